"""What grows in one home: its lists, its diary, its saved queries and its folder of films."""

from __future__ import annotations

import random
import shutil
from pathlib import Path

import inputs
import verify
from daemon import Cost, Daemon
from report import Report


def films(count: int) -> list[tuple[str, str, str]]:
    """The id, title and year of each."""
    return [(row[0], row[2], row[5]) for row in verify.rows(inputs.films(count), "title.basics")]


def day(draw: random.Random) -> str:
    return f"{draw.randint(2005, 2024)}-{draw.randint(1, 12):02d}-{draw.randint(1, 28):02d}"


def with_catalogue(work: Path, count: int, sections: str) -> Daemon:
    daemon = Daemon(work / "daemon", f"preset = imdb\nurl = {inputs.films(count)}\n{sections}")
    daemon.sync("films")
    return daemon


def require(daemon: Daemon, query: str, expected: int) -> None:
    found = verify.count(daemon.store, query)
    if found != expected:
        raise SystemExit(f"WRONG IMPORT: {query} gives {found}, not {expected}")


def same_films(work: Path, feeds: int, count: int) -> float:
    """The first imports of so many ranked lists."""
    rows = [(place, *film) for place, film in enumerate(films(count), 1)]
    path = inputs.write_table(work / "list.csv", "position imdb_id title year", rows)
    sections = "".join(f"[feed list{n}]\ninterval = manual\nurl = {path}\n" for n in range(feeds))
    with Daemon(work / "daemon", f"url = unused\n{sections}") as daemon:
        seconds = sum(daemon.cost_of_sync(f"list{n}").cpu_seconds for n in range(feeds))
        require(daemon, "SELECT count(*) FROM entries", feeds * count)
        require(daemon, "SELECT count(*) FROM movies", count)
    return seconds


def diary(work: Path, rows: int, watched: int, catalogue: int) -> Cost:
    """So many viewings of `watched` different films, with no ids."""
    draw = random.Random(0)
    chosen = draw.sample(films(catalogue), watched)
    viewings = [(*draw.choice(chosen)[1:], day(draw), draw.randint(1, 10)) for _ in range(rows)]
    path = inputs.write_table(work / "diary.csv", "title year date_watched my_rating", viewings)
    with with_catalogue(work, catalogue, f"[feed diary]\ninterval = manual\nurl = {path}\nmatch = best") as daemon:
        cost = daemon.cost_of_sync("diary")
        require(daemon, "SELECT count(*) FROM entries", rows)
    return cost


def folder(work: Path, count: int) -> Cost:
    """A file for each film of the catalogue."""
    root = work / "films"
    for index, (_, title, year) in enumerate(films(count)):
        shelf = root / f"shelf{index % 100}"
        shelf.mkdir(parents=True, exist_ok=True)
        (shelf / f"{title.replace('/', ' ')} ({year}).mkv").touch()
    with with_catalogue(work, count, f"[feed owned]\ninterval = manual\npreset = folder\nurl = {root}") as daemon:
        cost = daemon.cost_of_sync("owned")
    shutil.rmtree(root)
    return cost


def one_change(work: Path, queries: int, catalogue: int) -> float:
    """The elapsed time of a sync that changes one film, which ends when the saved queries are judged."""
    film = films(catalogue)[0][0]
    path = work / "one.csv"
    sections = f"[feed one]\ninterval = manual\npriority = 1\nurl = {path}\n"
    for n in range(queries):
        filters = [f"min-rating = {7 + n % 20 / 10}\nmin-votes = 1000", f"year = {1920 + n % 100}\ngenre = Drama"]
        sections += f"[query q{n}]\n{filters[n % 2]}\n" + ("sort = votes\nlimit = 50\n" if n % 5 == 0 else "")
    with with_catalogue(work, catalogue, sections) as daemon:
        seconds = []
        for runtime in (90, 91, 92):
            inputs.write_table(path, "imdb_id runtime", [(film, runtime)])
            seconds.append(daemon.sync("one")[0])
    return seconds[-1]


def report_growth(report: Report, work: Path, count: int) -> None:
    """The sizes are those of the manual if `count` is 200,000."""
    listed = count // 100
    many, few = same_films(work, 60, listed), same_films(work, 6, listed)
    report.within(f"60 feeds of the same {listed:,} films", many, "6 feeds", few, 13, "s")
    rows = count * 3 // 100
    many, few = (diary(work, size, 1, listed).cpu_seconds for size in (rows, rows // 10))
    report.within(f"{rows:,} diary rows of one film", many, f"{rows // 10:,} rows", few, 13, "s")
    seconds = one_change(work, 500, count)
    name = "A sync that changes one film, beside 500 saved queries"
    report.row(name, f"{seconds:.2f} s", "", "", "under 0.5 s", seconds < 0.5)
    long_lists = {
        f"A diary of {count // 2:,} rows": [diary(work, size // 2, size // 4, size) for size in (count, count // 10)],
        f"A folder of {count:,} files": [folder(work, size) for size in (count, count // 10)],
    }
    for name, (large, small) in long_lists.items():
        report.within(f"{name}: time", large.cpu_seconds, "a tenth", small.cpu_seconds, 13, "s")
        report.within(f"{name}: writes", large.written_bytes / 1e6, "a tenth", small.written_bytes / 1e6, 13, "MB")
        report.memory(f"{name}: peak memory", large.peak_megabytes, 100)
