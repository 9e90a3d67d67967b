"""Several feeds that share their films: what each run costs alone, and beside the others."""

from __future__ import annotations

import csv
import gzip
import json
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import median

import inputs
import verify
from daemon import Cost, Daemon
from report import Report

KEYS = {
    "imdb": "preset = imdb\nkinds = all",
    "tmdb": "preset = tmdb-export",
    "links": "",
    "list": "match = title-year",
    "one": "",
}
# Each run is a feed, and the day of its files.
RUNS = [("imdb", 0), ("tmdb", 0), ("links", 0), ("list", 0), ("one", 0), ("imdb", 1), ("tmdb", 1), ("one", 1)]
TARGETS = {
    ("links", 0): ("First import of the links", 4),
    ("list", 0): ("First import of the list", 4),
    ("imdb", 1): ("IMDb's next day (a tenth of the votes)", 1.5),
    ("tmdb", 1): ("TMDB's next day (every popularity)", 1.5),
}


Costs = dict[tuple[str, int], Cost]


def generated(count: int) -> Path:
    """The files of every feed, for so many generated films."""
    folder = inputs.DATA / f"feeds-{count}"
    if not (folder / "done").exists():
        print(f"generating {folder.name}", file=sys.stderr)
        derive(inputs.films(count), folder)
    return folder


def derive(source: Path, folder: Path) -> None:
    """Makes each feed's files, for two days, from a folder with IMDb's titles and ratings."""
    draw = random.Random(0)
    films = [(row[0], row[2], row[3], row[5]) for row in verify.rows(source, "title.basics")]
    ratings = [row[:3] for row in verify.rows(source, "title.ratings")]
    rated = {row[0] for row in ratings}
    tmdb_ids = draw.sample(range(1, len(films) * 2), len(films))
    for day in (0, 1):
        (folder / f"imdb{day}").mkdir(parents=True, exist_ok=True)
        shutil.copy(source / "title.basics.tsv.gz", folder / f"imdb{day}")
        lines = [f"{key}\t{rating}\t{int(votes) + day * (n % 10 == 0)}\n" for n, (key, rating, votes) in enumerate(ratings)]
        text = "tconst\taverageRating\tnumVotes\n" + "".join(lines)
        (folder / f"imdb{day}" / "title.ratings.tsv.gz").write_bytes(gzip.compress(text.encode(), compresslevel=5))
        with (folder / f"tmdb{day}").open("w") as file:
            for number, film in sorted(zip(tmdb_ids, films, strict=True)):
                popularity = random.Random(number).paretovariate(1.5) * 0.6 * draw.uniform(0.9, 1.1)
                print(json.dumps({"id": number, "original_title": film[2], "popularity": round(popularity, 4)}), file=file)
        inputs.write_table(folder / f"one{day}", "imdb_id runtime", [(ratings[0][0], str(90 + day))])
    links = [(film[0], str(number)) for film, number in zip(films, tmdb_ids, strict=True) if film[0] in rated]
    inputs.write_table(folder / "links0", "imdb_id tmdb_id", links)
    listed = [(film[1], film[3]) for film in draw.sample(films, len(films) * 15 // 100)]
    inputs.write_table(folder / "list0", "title year", listed)
    (folder / "done").touch()


def measure(work: Path, data: Path, feeds: list[str]) -> Costs:
    """The runs of these feeds, in one store."""
    sections = "".join(f"[feed {name}]\ninterval = manual\nurl = {name}-now\n{KEYS[name]}\n" for name in feeds)
    costs = {}
    with Daemon(work / "daemon", f"url = unused\n{sections}") as daemon:
        for feed, day in (run for run in RUNS if run[0] in feeds):
            link = daemon.folder / f"{feed}-now"
            link.unlink(missing_ok=True)
            link.symlink_to(data / f"{feed}{day}")
            costs[feed, day] = daemon.cost_of_sync(feed)
        if len(feeds) == len(KEYS):
            check(daemon.store, data)
    return costs


def check(store: Path, data: Path) -> None:
    """Every linked film must be one movie, with the second day's votes and popularity."""
    votes = {row[0]: int(row[2]) for row in verify.rows(data / "imdb1", "title.ratings")}
    with (data / "tmdb1").open() as file:
        popularity = {film["id"]: film["popularity"] for film in map(json.loads, file)}
    with (data / "links0").open() as file:
        expected = {(key, int(n), votes[key], popularity[int(n)]) for key, n in list(csv.reader(file))[1:]}
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as connection:
        found = set(connection.execute("SELECT imdb_id, tmdb_id, votes, popularity FROM movies WHERE votes AND tmdb_id"))
    if found != expected:
        raise SystemExit(f"WRONG IMPORT: {len(found ^ expected)} merged movies differ")


def medians(work: Path, data: Path, feeds: list[str], rounds: int) -> Costs:
    turns = [measure(work, data, feeds) for _ in range(rounds)]
    return {
        run: Cost(
            median(turn[run].cpu_seconds for turn in turns), median(turn[run].written_bytes for turn in turns),
            turns[0][run].store_bytes, max(turn[run].peak_megabytes for turn in turns),
        )
        for run in turns[0]
    }


def report_sharing(report: Report, work: Path, data: Path, rounds: int) -> Costs:
    together = medians(work, data, list(KEYS), rounds)
    for run, (name, target) in TARGETS.items():
        alone = medians(work, data, [run[0]], rounds)[run]
        report.within(name, together[run].cpu_seconds, "alone", alone.cpu_seconds, target, "s")
    edit = together["one", 1].cpu_seconds
    report.row("One edit in the feed of one row", f"{edit:.3f} s", "", "", "under 0.05 s", edit < 0.05)
    worst = max(together.values(), key=lambda cost: cost.written_bytes / cost.store_bytes)
    report.within("The most bytes written in a run", worst.written_bytes / 1e6, "the store", worst.store_bytes / 1e6, 4, "MB")
    return together


def report_growth(report: Report, small: Costs, large: Costs, count: int) -> None:
    """`large` is of `count` films, and `small` of a tenth as many."""
    name, against = f"All eight runs with {count:,} films", f"with {count // 10:,}"
    seconds = [sum(cost.cpu_seconds for cost in costs.values()) for costs in (large, small)]
    written = [sum(cost.written_bytes for cost in costs.values()) / 1e6 for costs in (large, small)]
    report.within(f"{name}: time", seconds[0], against, seconds[1], 13, "s")
    report.within(f"{name}: writes", written[0], against, written[1], 13, "MB")
    report.memory(f"{name}: peak memory", max(cost.peak_megabytes for cost in large.values()), 100)
