"""Generated inputs, kept between runs."""

from __future__ import annotations

import csv
import gzip
import json
import random
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import make_imdb
from daemon import ROOT

DATA = ROOT / ".build" / "bench" / "data"


def write_table(path: Path, header: str, rows: Iterable[tuple[object, ...]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def imdb(titles: int, day: int = 0, all_parts: bool = False) -> Path:
    folder = DATA / f"{titles}-day{day}{'-all' if all_parts else ''}"
    if not (folder / "manifest.json").exists():
        print(f"generating {folder.name}", file=sys.stderr)
        files = [] if all_parts else ["--files=basics,ratings"]
        command = [sys.executable, make_imdb.__file__, str(folder), f"--titles={titles}", f"--day={day}", *files]
        subprocess.run(command, check=True)
    return folder


def shuffled(source: Path) -> Path:
    folder = DATA / f"{source.name}-shuffled"
    if not (folder / "done").exists():
        folder.mkdir(exist_ok=True)
        for path in source.glob("*.gz"):
            header, *rows = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
            random.Random(0).shuffle(rows)
            (folder / path.name).write_bytes(gzip.compress(header + b"".join(rows), compresslevel=5))
        (folder / "done").touch()
    return folder


def json_movies(count: int) -> Path:
    """A list like Wikipedia's: a title, a year, cast and genres, and no ids."""
    path = DATA / f"movies-{count}.json"
    if not path.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        movies = []
        for index in range(count):
            r = make_imdb.draws(b"json", index)
            movies.append({
                "title": make_imdb.phrase(r[: 1 + r[15] % 4]),
                "year": 1920 + r[4] % 105,
                "cast": [make_imdb.phrase(r[n : n + 2], skip=100) for n in range(5, 7 + r[14] % 6)],
                "genres": sorted({make_imdb.GENRES[n % 28] for n in r[12:14]}),
            })
        path.write_text(json.dumps(movies, ensure_ascii=False))
    return path


def first_actor(path: Path) -> str:
    """As a query parameter."""
    return quote(json.loads(path.read_text())[0]["cast"][0])


def films(count: int) -> Path:
    """IMDb's titles and ratings with only films, three in five of them rated."""
    folder = DATA / f"films-{count}"
    if not (folder / "title.ratings.tsv.gz").exists():
        folder.mkdir(parents=True, exist_ok=True)
        basics = ["\t".join(make_imdb.DATASETS["basics"].columns.split()) + "\n"]
        ratings = ["tconst\taverageRating\tnumVotes\n"]
        for index in range(count):
            r = make_imdb.draws(b"film", index)
            key, title = f"tt{1 + index * 3:07d}", make_imdb.phrase(r[: 1 + r[15] % 4], skip=10)
            genres = ",".join(sorted({make_imdb.GENRES[n % 28] for n in r[12:14]}))
            basics.append(f"{key}\tmovie\t{title}\t{title}\t0\t{1920 + r[4] % 105}\t\\N\t{70 + r[5] % 60}\t{genres}\n")
            if r[6] % 5 < 3:
                votes = min(3_000_000, int(5 * (2**32 / (r[7] + 1)) ** 1.4))
                ratings.append(f"{key}\t{(20 + r[8] % 75) / 10}\t{votes}\n")
        for name, lines in (("basics", basics), ("ratings", ratings)):
            (folder / f"title.{name}.tsv.gz").write_bytes(gzip.compress("".join(lines).encode(), compresslevel=5))
    return folder
