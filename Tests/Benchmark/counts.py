"""Counts, sorted pages and statistics beside DuckDB, which has the same films in memory."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import quote

import duckdb
import inputs
from daemon import Daemon
from report import Report

COMEDY, ROMANCE, WAR = (f"contains(genres, '{genre}')" for genre in ("Comedy", "Romance", "War"))
ADDED_VOTES = "(SELECT pow(2, floor(log2(greatest(32, max(votes) // 100)))) FROM films)"


@dataclass(frozen=True)
class Question:
    """`read` makes of our answer the rows that DuckDB's statements give."""

    name: str
    path: str
    statements: list[str]
    read: Callable[[Any], list[tuple[Any, ...]]]


def count(name: str, condition: str, sql: str) -> Question:
    path = f"/v1/movies?count&where={quote(condition)}"
    return Question(f"Count: {name}", path, [f"SELECT count(*) FROM films WHERE {sql}"], lambda answer: [(answer["count"],)])


def page(name: str, condition: str, sort: str, sql: str) -> Question:
    return Question(
        f"Page: {name}",
        f"/v1/movies?sort={sort}&where={quote(condition)}",
        [f"SELECT imdb_id, title FROM films WHERE {sql} LIMIT 20"],
        lambda answer: [(movie["imdb_id"], movie["title"]) for movie in answer["movies"]],
    )


def statistics(name: str, condition: str, by: str, value: str, sql: str) -> Question:
    order = "2 DESC, 1" if by == "genre" else "1"
    groups = f"SELECT value, count(*) FROM (SELECT {value} AS value FROM films WHERE {sql}) GROUP BY 1 ORDER BY {order}"
    return Question(
        f"Statistics: {name}",
        f"/v1/stats?by={by}&where={quote(condition)}",
        [f"SELECT count(*), sum(runtime) FROM films WHERE {sql}", groups],
        lambda answer: [(answer["count"], answer["minutes"]), *((row["value"], row["count"]) for row in answer["by"][by])],
    )


QUESTIONS = [
    count("a decade", "year = 1990..1999", "year BETWEEN 1990 AND 1999"),
    count("well rated and known", "rating >= 7.5 and votes >= 1000", "rating >= 7.5 AND votes >= 1000"),
    count(
        "short comedies or romances",
        "(genre = comedy or genre = romance) and runtime_minutes < 100",
        f"({COMEDY} OR {ROMANCE}) AND runtime < 100",
    ),
    count(
        "not owned, not war, and new or unrated",
        "not feed = owned and not genre = war and (year >= 2000 or not has rating)",
        f"NOT owned AND NOT {WAR} AND (year >= 2000 OR rating IS NULL)",
    ),
    page("comedies of a decade, by votes", "genre = comedy and year = 1970..1979", "votes",
         f"{COMEDY} AND year BETWEEN 1970 AND 1979 ORDER BY votes DESC, id"),
    page("known films, by rating", "votes >= 1000", "rating", "votes >= 1000 ORDER BY rating DESC, id"),
    page("short films, by `best`", "runtime_minutes <= 90", "best",
         f"runtime <= 90 ORDER BY (rating * votes + {ADDED_VOTES} * 6.5) / (votes + {ADDED_VOTES}) DESC, id"),
    page("good war films, by year", "genre = war and rating >= 9", "year",
         f"{WAR} AND rating >= 9 ORDER BY year DESC, id DESC"),
    statistics("all, by decade", "has year", "decade", "year - year % 10", "year IS NOT NULL"),
    statistics("the well rated, by genre", "rating >= 7", "genre", "unnest(string_split(genres, ','))", "rating >= 7"),
]  # fmt: skip


def load(folder: Path, store: Path, owned: Path) -> duckdb.DuckDBPyConnection:
    """From the generator's files. Only the ids, which decide ties, come from the store."""
    ids = owned.with_name("ids.csv")
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as catalogue:
        ids.write_text("id,tconst\n" + "".join(f"{a},{b}\n" for a, b in catalogue.execute("SELECT id, imdb_id FROM movies")))
    duck = duckdb.connect()
    duck.execute(
        """
        CREATE TABLE films AS
        SELECT id::INTEGER AS id, tconst AS imdb_id, primaryTitle AS title, startYear::SMALLINT AS year,
            runtimeMinutes::SMALLINT AS runtime, genres, averageRating AS rating, numVotes::INTEGER AS votes,
            tconst IN (SELECT imdb_id FROM read_csv($owned, header = true)) AS owned
        FROM read_csv($basics) b JOIN read_csv($ids) i USING (tconst) LEFT JOIN read_csv($ratings) r USING (tconst)
        ORDER BY id
        """,
        {"owned": str(owned), "ids": str(ids)} | {part: str(folder / f"title.{part}.tsv.gz") for part in ("basics", "ratings")},
    )
    return duck


def race(question: Question, daemon: Daemon, duck: duckdb.DuckDBPyConnection) -> tuple[float, float]:
    """The median seconds of each. They take turns."""
    ours, theirs = [], []
    for _ in range(21):
        seconds, body = daemon.get(question.path)
        start = time.perf_counter()
        rows = [row for statement in question.statements for row in duck.execute(statement).fetchall()]
        theirs.append(time.perf_counter() - start)
        ours.append(seconds)
        if question.read(json.loads(body)) != rows:
            raise SystemExit(f"WRONG ANSWER: {question.name}: {question.read(json.loads(body))} and {rows}")
    return median(ours), median(theirs)


def report_beside_duckdb(report: Report, work: Path, films: int) -> None:
    folder = inputs.films(films)
    with Daemon(work / "counts", f"preset = imdb\nurl = {folder}\n[feed owned]\ninterval = manual\nurl = owned") as daemon:
        owned = daemon.folder / "owned"
        owned.write_text("imdb_id\n" + "".join(f"tt{1 + index * 3:07d}\n" for index in range(0, films, 300)))
        daemon.sync("films")
        daemon.sync("owned")
        with closing(load(folder, daemon.store, owned)) as duck:
            times = [race(question, daemon, duck) for question in QUESTIONS]
        for question, (ours, theirs) in zip(QUESTIONS, times, strict=True):
            report.within(question.name, ours, "DuckDB", theirs, 3, "ms")
        ours, theirs = (median(column) for column in zip(*times, strict=True))
        report.within(f"The median, on {films:,} films", ours, "DuckDB", theirs, 1, "ms")
        report.memory("Memory after them", daemon.megabytes("VmRSS"), 50)
