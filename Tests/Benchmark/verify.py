"""Holds the store's views against the generator's files, so that a wrong import cannot win."""

from __future__ import annotations

import gzip
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from daemon import Daemon

Row = tuple[Any, ...]


def rows(folder: Path, name: str) -> Iterator[list[Any]]:
    with gzip.open(folder / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
        next(file)
        for line in file:
            yield [None if cell == "\\N" else cell for cell in line[:-1].split("\t")]


def number(text: str | None) -> int | None:
    return None if text is None else int(text)


def digest(table: Iterable[Row]) -> tuple[int, int]:
    """The same for the same rows in any order."""
    count = total = 0
    for row in table:
        count, total = count + 1, total + hash(row)
    return count, total


def same(store: Path, query: str, expected: Iterable[Row]) -> None:
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as connection:
        found, wanted = digest(connection.execute(query)), digest(expected)
    if found != wanted or not found[0]:
        raise SystemExit(f"WRONG IMPORT: {found[0]} rows against {wanted[0]} expected, or other values, in: {query}")


def titles(store: Path, folder: Path, kinds: tuple[str, ...] = ()) -> None:
    ratings = {row[0]: (float(row[1]), int(row[2])) for row in rows(folder, "title.ratings")}
    same(
        store,
        "SELECT imdb_id, kind, title, original_title, adult, year, runtime_minutes,"
        " (SELECT group_concat(genre) FROM genres WHERE movie_id = id), rating, votes"
        " FROM movies WHERE +imdb_id IS NOT NULL",
        (
            (*row[:4], int(row[4]), number(row[5]), number(row[7]), row[8], *ratings.get(row[0], (None, None)))
            for row in rows(folder, "title.basics")
            if not kinds or row[1] in kinds
        ),
    )


def searchable_titles(daemon: Daemon, folder: Path) -> None:
    """A large first import builds the index of titles apart from the rows, so films from all over the file are sought."""
    titles(daemon.store, folder)
    films = [row for row in rows(folder, "title.basics") if row[1] == "movie" and row[5] and row[2].count(" ") >= 2]
    for key, _, title, _, _, year, *_ in films[:: 1 + len(films) // 200] + films[-20:]:
        answer = json.loads(daemon.get(f"/v1/search?year={year}&q={quote(title)}")[1])
        if key not in [movie["imdb_id"] for movie in answer["movies"]]:
            raise SystemExit(f"WRONG IMPORT: a search for {title} of {year} does not find {key}")


def credits(folder: Path) -> Iterator[Row]:
    """The principals, then the crew who are not among them. The generator gives every title rows in both files."""
    principals = groupby(rows(folder, "title.principals"), itemgetter(0))
    for (title, group), (_, directors, writers) in zip(principals, rows(folder, "title.crew"), strict=True):
        listed = [(row[2], row[3], row[5] and row[5][2:-2]) for row in group]
        for role, people in (("director", directors), ("writer", writers)):
            listed += [(p, role, None) for p in (people.split(",") if people else []) if (p, role, None) not in listed]
        for position, (person, role, character) in enumerate(listed, 1):
            yield title, position, int(person[2:]), role, character


def all_parts(store: Path, folder: Path) -> None:
    titles(store, folder)
    joined = "CROSS JOIN movies m ON m.id = movie_id"
    same(store, f"SELECT m.imdb_id, position, person_id, role, character FROM credits {joined}", credits(folder))
    same(
        store,
        "SELECT imdb_id, name, birth_year, death_year FROM people",
        ((*row[:2], number(row[2]), number(row[3])) for row in rows(folder, "name.basics")),
    )
    same(
        store,
        f"SELECT m.imdb_id, a.title, region, language FROM alternate_titles a {joined}",
        ((row[0], *row[2:5]) for row in rows(folder, "title.akas")),
    )
    known = {row[0] for row in rows(folder, "title.basics")}
    same(
        store,
        f"SELECT m.imdb_id, s.imdb_id, season, number FROM episodes {joined} LEFT JOIN movies s ON s.id = series_id",
        ((r[0], r[1] if r[1] in known else None, number(r[2]), number(r[3])) for r in rows(folder, "title.episode")),
    )


def json_movies(store: Path, path: Path) -> None:
    same(
        store,
        "SELECT title, year, position, name FROM credits CROSS JOIN movies ON id = movie_id",
        (
            (movie["title"], movie["year"], position, name)
            for movie in json.loads(path.read_text())
            for position, name in enumerate(movie["cast"], 1)
        ),
    )


def count(store: Path, query: str) -> int:
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as connection:
        return int(connection.execute(query).fetchone()[0])
