"""IMDb, TMDB's export and Wikidata's links in their real proportions, with either of the last two coming last."""

from __future__ import annotations

import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import inputs
import verify
from daemon import Cost, Daemon
from report import Report

KEYS = {"imdb": "preset = imdb", "tmdb": "preset = tmdb-export", "links": "preset = wikidata"}
NAMES = {"links": "The links", "tmdb": "TMDB's export"}
ORDERS = [("imdb", "tmdb", "links"), ("imdb", "links", "tmdb")]


def generated(count: int) -> Path:
    """For so many films on IMDb, TMDB has 1.3 times as many and Wikidata links a third. No two agree in their order."""
    folder = inputs.DATA / f"merges-{count}"
    if (folder / "done").exists():
        return folder
    print(f"generating {folder.name}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    draw = random.Random(0)
    films = [(row[0], row[3]) for row in verify.rows(inputs.films(count), "title.basics")]
    titles = [title for _, title in films] + [f"{title} Again" for _, title in films[: count * 3 // 10]]
    numbers = draw.sample(range(1, len(titles) * 3 // 2), len(titles))
    with (folder / "tmdb").open("w") as file:
        for number, title in sorted(zip(numbers, titles, strict=True)):
            popularity = round(draw.paretovariate(1.5) * 0.6, 4)
            print(json.dumps({"id": number, "original_title": title, "popularity": popularity}), file=file)
    linked = zip(draw.sample(range(count), count // 3), draw.sample(range(1, 130_000_000), count // 3), strict=True)
    rows = [f"Q{item},{films[index][0]},{numbers[index]}\n" for index, item in linked]
    (folder / "links").write_text("wikidata_id,imdb_id,tmdb_id\n" + "".join(rows))
    (folder / "one").write_text("imdb_id,title\ntt0000002,Pier\n")
    (folder / "done").touch()
    return folder


def start(work: Path, count: int) -> Daemon:
    data = generated(count)
    urls = {"imdb": inputs.films(count), "tmdb": data / "tmdb", "links": data / "links"}
    sections = "".join(f"[feed {name}]\ninterval = manual\nurl = {url}\n{KEYS[name]}\n" for name, url in urls.items())
    return Daemon(work / "daemon", f"url = {data / 'one'}\n{sections}")


def measure(work: Path, count: int, order: tuple[str, ...]) -> list[Cost]:
    with start(work, count) as daemon:
        costs = [daemon.cost_of_sync(feed) for feed in order]
        if len(order) == len(KEYS):
            check(daemon.store, count)
    return costs


def check(store: Path, count: int) -> None:
    """Every linked film must be one movie, with IMDb's year and TMDB's popularity."""
    rows = [line.split(",") for line in (generated(count) / "links").read_text().splitlines()[1:]]
    expected = {(item, key, int(number)) for item, key, number in rows}
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as connection:
        found = set(connection.execute("SELECT wikidata_id, imdb_id, tmdb_id FROM movies WHERE year AND popularity"))
        (movies,) = connection.execute("SELECT count(*) FROM movies").fetchone()
    if found != expected or movies != count * 2 + count * 3 // 10 - len(expected):
        raise SystemExit(f"WRONG IMPORT: {len(found ^ expected)} merged movies differ, of {movies} in all")


def longest_wait(work: Path, count: int) -> float:
    """The slowest run of a feed of one row, while the links are imported."""
    with start(work, count) as daemon:
        for feed in ("imdb", "tmdb"):
            daemon.sync(feed)
        waits = []
        with daemon.syncing("links") as run:
            while run.poll() is None:
                waits.append(daemon.sync("films", "--force")[0])
    return max(waits, default=0)


def report_growth(report: Report, work: Path, count: int) -> None:
    peaks, seconds = [], {}
    for order in ORDERS:
        large, small = measure(work, count, order), measure(work, count // 10, order)
        name, last, tenth = f"{NAMES[order[-1]]}, last, with {count:,} films", large[-1], small[-1]
        against = f"with {count // 10:,}"
        report.within(f"{name}: time", last.cpu_seconds, against, tenth.cpu_seconds, 13, "s")
        report.within(f"{name}: writes", last.written_bytes / 1e6, against, tenth.written_bytes / 1e6, 13, "MB")
        worst = max(large, key=lambda cost: cost.written_bytes / cost.store_bytes)
        name = "The most bytes written in a run of that order"
        report.within(name, worst.written_bytes / 1e6, "the store", worst.store_bytes / 1e6, 4, "MB")
        peaks.append(last.peak_megabytes)
        seconds[order[-1]] = last.cpu_seconds
        if order[-1] == "tmdb":
            alone = measure(work, count, ("tmdb",))[0]
            report.within("TMDB's export, last: time", last.cpu_seconds, "alone", alone.cpu_seconds, 1.3, "s")
    report.memory("Peak memory, in either order", max(peaks), 100)
    name = "The slowest run of a feed of one row, beside the links"
    report.within(name, longest_wait(work, count), "their run", seconds["links"], 0.25, "s")
