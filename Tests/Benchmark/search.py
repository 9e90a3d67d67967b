"""Search beside Meilisearch, if that is installed. With a folder of IMDb's files as its argument, it runs on those."""

from __future__ import annotations

import heapq
import http.client
import json
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import inputs
import verify
from daemon import Daemon
from report import Report

# The first title for a text.
Engine = Callable[[str], str | None]
Scores = dict[str, tuple[float, int]]
TITLES = 300
PASSES = 5


def documents(folder: Path) -> Iterator[dict[str, Any]]:
    votes = {row[0]: int(row[2]) for row in verify.rows(folder, "title.ratings")}
    for row in verify.rows(folder, "title.basics"):
        yield {"id": row[0], "kind": row[1], "title": row[2], "original": row[3], "votes": votes.get(row[0], 0)}


def typed(folder: Path) -> dict[str, list[tuple[str, str]]]:
    """For each way of typing, what is typed and the title that is meant."""
    films = (film for film in documents(folder) if film["kind"] == "movie" and len(film["title"]) >= 5)
    titles = [film["title"] for film in heapq.nlargest(TITLES, films, key=lambda film: film["votes"])]
    draw = random.Random(0)

    def dropping_a_letter(title: str) -> str:
        place = draw.choice([index for index, letter in enumerate(title) if index and letter.isalnum()])
        return title[:place] + title[place + 1 :]

    ways: dict[str, Callable[[str], str]] = {
        "the whole title": str,
        "its first two thirds": lambda title: title[: len(title) * 2 // 3],
        "a title with a letter dropped": dropping_a_letter,
    }
    return {name: [(way(title), title) for title in titles] for name, way in ways.items()}


def ask(connection: http.client.HTTPConnection, method: str, path: str, body: Any = None) -> Any:
    connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
    return json.loads(connection.getresponse().read())


@contextmanager
def moviesync(work: Path, folder: Path) -> Iterator[Engine]:
    with Daemon(work / "search", f"preset = imdb\nurl = {folder}\nkinds = all") as daemon:
        daemon.sync()

        connection = http.client.HTTPConnection("localhost")

        def first(text: str) -> str | None:
            movies = ask(connection, "GET", f"/v1/search?limit=10&q={quote(text)}")["movies"]
            return str(movies[0]["title"]) if movies else None

        connection.sock = daemon.connect()
        yield first


@contextmanager
def meilisearch(program: str, work: Path, folder: Path) -> Iterator[Engine]:
    """Titles are searchable, and votes are its last ranking rule."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [program, "--no-analytics", f"--http-addr=127.0.0.1:{port}", "--log-level=OFF"]
    with tempfile.TemporaryDirectory(dir=work) as home:
        process = subprocess.Popen(command, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            connection = connect(port, process)
            rules = ["words", "typo", "proximity", "attribute", "sort", "exactness", "votes:desc"]
            settings = {"searchableAttributes": ["title", "original"], "rankingRules": rules}
            ask(connection, "PATCH", "/indexes/films/settings", settings)
            task = ask(connection, "POST", "/indexes/films/documents?primaryKey=id", list(documents(folder)))["taskUid"]
            while (status := ask(connection, "GET", f"/tasks/{task}")["status"]) != "succeeded":
                if status == "failed":
                    raise SystemExit("Meilisearch could not index the titles")
                time.sleep(0.5)

            def first(text: str) -> str | None:
                hits = ask(connection, "GET", f"/indexes/films/search?limit=10&q={quote(text)}")["hits"]
                return str(hits[0]["title"]) if hits else None

            yield first
        finally:
            process.terminate()
            process.wait()


def connect(port: int, process: subprocess.Popen[bytes]) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    while process.poll() is None:
        try:
            connection.connect()
            return connection
        except ConnectionRefusedError:
            time.sleep(0.1)
    raise SystemExit("Meilisearch did not start")


def timed(engine: Engine, text: str) -> float:
    start = time.perf_counter()
    engine(text)
    return time.perf_counter() - start


def score(engines: list[Engine], questions: dict[str, list[tuple[str, str]]]) -> list[Scores]:
    """Each engine's median time and right first results. They take turns, so that a slow spell falls on all."""
    scores: list[Scores] = [{} for _ in engines]
    for name, pairs in questions.items():
        rights = [sum(engine(text) == title for text, title in pairs) for engine in engines]
        timings: list[list[float]] = [[] for _ in engines]
        for _ in range(PASSES):
            for engine, seconds in zip(engines, timings, strict=True):
                seconds += [timed(engine, text) for text, _ in pairs]
        for own, seconds, right in zip(scores, timings, rights, strict=True):
            own[name] = (statistics.median(seconds), right)
    return scores


def report_beside_meilisearch(report: Report, work: Path, folder: Path) -> Scores:
    questions, program = typed(folder), shutil.which("meilisearch")
    if not program:
        print("meilisearch is not on the PATH, so search is measured alone", file=sys.stderr)
        with moviesync(work, folder) as engine:
            return score([engine], questions)[0]
    with meilisearch(program, work, folder) as rival_engine, moviesync(work, folder) as engine:
        ours, theirs = score([engine, rival_engine], questions)
    for name, (seconds, right) in ours.items():
        report.faster(f"Search for {name}", seconds, "Meilisearch", theirs[name][0], 1, "ms")
        rival = theirs[name][1]
        report.row("Its first result is right", f"{right} of {TITLES}", f"Meilisearch, {rival}", "", "as often", right >= rival)
    return ours


def report_growth(report: Report, work: Path, titles: int) -> None:
    small = report_beside_meilisearch(report, work, inputs.imdb(titles // 10))
    questions = typed(inputs.imdb(titles))
    with moviesync(work, inputs.imdb(titles)) as engine:
        large = score([engine], questions)[0]
    for name, (seconds, _) in large.items():
        report.within(f"Search for {name}, at {titles:,} titles", seconds, f"at {titles // 10:,}", small[name][0], 3, "ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="moviesync-bench-", dir="/var/tmp") as scratch:
        report_beside_meilisearch(Report(), Path(scratch), Path(sys.argv[1]).resolve())
