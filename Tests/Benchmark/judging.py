"""How good the recommendations are, by real people's ratings that are withheld."""

from __future__ import annotations

import csv
import io
import json
import random
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from daemon import Daemon
from report import Report

Ratings = dict[str, float]
DISCOUNTS = [1 / float(np.log2(rank + 2)) for rank in range(10)]


@dataclass
class Split:
    """Films go by their IMDb ids. Each of the people who are held out has a history, and liked films that are withheld."""

    training: list[Ratings]
    histories: list[Ratings]
    withheld: list[set[str]]

    def ndcg(self, lists: Iterable[list[str]]) -> float:
        return mean(
            sum(gain for gain, film in zip(DISCOUNTS, films) if film in liked) / sum(DISCOUNTS[: len(liked)])
            for films, liked in zip(lists, self.withheld, strict=True)
        )


def read(path: Path) -> list[Ratings]:
    with zipfile.ZipFile(path) as archive:

        def rows(name: str) -> list[list[str]]:
            member = next(member for member in archive.namelist() if Path(member).name == name)
            return list(csv.reader(io.TextIOWrapper(archive.open(member), encoding="utf-8")))[1:]

        films = {row[0]: f"tt{int(row[1]):07d}" for row in rows("links.csv")}
        people: dict[str, Ratings] = defaultdict(dict)
        for person, film, rating, *_ in rows("ratings.csv"):
            people[person][films[film]] = float(rating)
    return list(people.values())


def split(people: list[Ratings], seed: int) -> Split:
    draw = random.Random(seed)
    shuffled = draw.sample(people, len(people))
    result = Split(shuffled[100:], [], [])
    for ratings in shuffled[:100]:
        hidden = set(draw.sample(list(ratings), len(ratings) // 5))
        if liked := {film for film in hidden if ratings[film] >= 4}:
            result.histories.append({film: rating for film, rating in ratings.items() if film not in hidden})
            result.withheld.append(liked)
    return result


def dense_ease(data: Split, ridge: float) -> list[list[str]]:
    """By Woodbury's identity, which inverts a matrix of the people and gives the same weights."""
    films = sorted({film for ratings in data.training for film, rating in ratings.items() if rating >= 4})
    likes, asked = (np.array([[r.get(film, 0) >= 4 for film in films] for r in rows], float) for rows in (data.training, data.histories))
    solved = np.linalg.solve(likes @ likes.T + ridge * np.eye(len(likes)), likes)
    scores = asked - (asked - asked @ likes.T @ solved) / (1 - (likes * solved).sum(axis=0))
    return [[films[i] for i in np.argsort(-row) if films[i] not in seen][:10] for row, seen in zip(scores, data.histories)]


def ask(work: Path, catalogue: str, data: Split, sorts: list[str], learns: bool) -> list[float]:
    """The nDCG of each sort. Every person who is held out is a profile."""
    feeds = {f"p{n}": f"profile = p{n}\nadds-movies = no\nrating-scale = 5" for n in range(len(data.histories))}
    feeds |= {"ratings": "preset = movielens-ratings"} if learns else {}
    sections = "".join(f"[feed {name}]\ninterval = manual\nurl = {name}\n{keys}\n" for name, keys in feeds.items())
    with Daemon(work / "judging", f"{catalogue}\n{sections}") as daemon:
        for name, ratings in zip(feeds, data.histories):
            (daemon.folder / name).write_text("imdb_id,my_rating\n" + "".join(f"{f},{r}\n" for f, r in ratings.items()))
        (daemon.folder / "ratings").mkdir()
        rows = [(person, int(film[2:]), rating) for person, own in enumerate(data.training) for film, rating in own.items()]
        (daemon.folder / "ratings/ratings.csv").write_text("userId,movieId,rating\n" + "".join(f"{p},{f},{r}\n" for p, f, r in rows))
        (daemon.folder / "ratings/links.csv").write_text("movieId,imdbId\n" + "".join(f"{f},{f}\n" for f in {row[1] for row in rows}))
        daemon.sync("films")
        daemon.sync(*feeds)

        def top(person: int, sort: str) -> list[str]:
            answer = daemon.get(f"/v1/movies?profile=p{person}&unwatched&sort={sort}&limit=10&fields=imdb_id")[1]
            return [movie["imdb_id"] for movie in json.loads(answer)["movies"]]

        return [data.ndcg(top(person, sort) for person in range(len(data.histories))) for sort in sorts]


def report_quality(report: Report, work: Path, ratings: Path, imdb: Path | None) -> None:
    people = read(ratings)
    splits = [split(people, seed) for seed in range(5)]
    ours = mean(ask(work, f"preset = movielens\nurl = {ratings}", data, ["recommended"], True)[0] for data in splits)
    ease = max(mean(data.ndcg(dense_ease(data, ridge)) for data in splits) for ridge in (100, 200, 500))
    report.row("nDCG@10, with the ratings", f"{ours:.3f}", f"dense EASE, {ease:.3f}", f"{ours / ease:.1%}", "97%", ours >= 0.97 * ease)
    for learns in (False, True) if imdb else ():
        runs = [ask(work, f"preset = imdb\nurl = {imdb}\nparts = basics, ratings, crew, principals", data, ["recommended", "votes"], learns) for data in splits[:2]]
        ours, voted = (mean(column) for column in zip(*runs, strict=True))
        work_name = f"nDCG@10 among IMDb's films, {'with' if learns else 'without'} the ratings"
        report.row(work_name, f"{ours:.3f}", f"the most voted, {voted:.3f}", f"{ours / voted:.2f}×", "above 1×", ours > voted)
