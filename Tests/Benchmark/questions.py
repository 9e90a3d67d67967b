"""A film lover's questions, on two sizes of catalogue with the same personal lists."""

from __future__ import annotations

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import inputs
import latency
from daemon import Daemon
from report import Report

LISTS = ("diary", "top", "owned")


def write_lists(store: Path, folder: Path) -> None:
    """A diary of 2,000 viewings, a ranked list of 250 and a shelf of 500, all of well-known films."""
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as catalogue:
        query = "SELECT imdb_id FROM movies WHERE kind = 'movie' AND votes ORDER BY votes DESC LIMIT 3000"
        films = [row[0] for row in catalogue.execute(query)]
    draw = random.Random(0)
    # A small catalogue would otherwise have no unseen film left.
    seen = films if len(films) > 2000 else films[::2]
    diary = [f"{draw.choice(seen)},{draw.randint(1, 10)},{draw.randint(2016, 2025)}-06-15" for _ in range(2000)]
    (folder / "diary").write_text("\n".join(["imdb_id,my rating,watched date", *diary]))
    (folder / "top").write_text("\n".join(["rank,imdb_id", *(f"{n},{film}" for n, film in enumerate(films[:250], 1))]))
    (folder / "owned").write_text("\n".join(["imdb_id", *films[::6]]))


def subjects(store: Path) -> tuple[str, str]:
    """Of the best-known films' directors the first with 20 to 60 credits, and the series with the most episodes."""
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as catalogue:
        directors = catalogue.execute(
            "SELECT c.person_id, c.name FROM (SELECT id FROM movies WHERE votes ORDER BY votes DESC LIMIT 500)"
            " JOIN credits c ON movie_id = id WHERE role = 'director' AND name IS NOT NULL"
        ).fetchall()
        count = "SELECT count(*) FROM person_search WHERE person_search MATCH ?"
        director = next(name for id, name in directors if 20 <= catalogue.execute(count, [str(id)]).fetchone()[0] <= 60)
        (series,) = catalogue.execute("SELECT series FROM episode GROUP BY 1 ORDER BY count(*) DESC LIMIT 1").fetchone()
    return director, f"tt{series:07d}"


def measure(work: Path, titles: int) -> dict[str, float]:
    folder = work / "questions"
    lists = "".join(f"[feed {name}]\ninterval = manual\nurl = {name}\n" for name in LISTS)
    keys = f"preset = imdb\nurl = {inputs.imdb(titles, all_parts=True)}\nkinds = all\nparts = all\n{lists}"
    with Daemon(folder, keys) as daemon:
        daemon.sync("films")
        write_lists(daemon.store, folder)
        daemon.sync(*LISTS)
        director, series = subjects(daemon.store)
        filters = {
            "What I rated 9 or more": "min_my_rating=9&sort=my-rating",
            "What I watched in 2023": "watched=2023&sort=watched",
            "How many that were": "watched=2023&count",
            "The unseen films of a ranked list": "feed=top&unwatched&sort=position",
            "A random unwatched film": "unwatched&kind=movie&min_rating=7.5&max_runtime=99&sort=random&limit=1",
            "A director's films that I do not own": f"director={quote(director)}&not_feed=owned",
            "A series' best episodes": f"series={series}&sort=rating",
        }
        paths = {name: f"/v1/movies?{query}" for name, query in filters.items()}
        paths["`person`, by the whole name"] = f"/v1/people/{quote(director)}"
        paths["`person`, by the surname"] = f"/v1/people/{quote(director.split()[1])}"
        for name, path in paths.items():
            answer = json.loads(daemon.get(path)[1])
            if not any(answer.get(key) for key in ("movies", "count", "filmography")):
                raise SystemExit(f"WRONG ANSWER: nothing for {name}")
        return {name: latency.median_seconds(daemon, path) for name, path in paths.items()}


def report_growth(report: Report, work: Path, titles: int) -> None:
    small, large = measure(work, titles // 10), measure(work, titles)
    for name, seconds in large.items():
        report.within(f"{name}, at {titles:,} titles", seconds, f"at {titles // 10:,}", small[name], 3, "ms")
