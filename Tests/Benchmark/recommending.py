"""The cost of learning from ratings, and of a recommendation."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import duckdb
import inputs
import judging
import latency
import numpy as np
from daemon import Daemon
from report import Report


def imdb_number(film: int, spacing: int) -> int:
    """One of `inputs.films`, which lie all over the catalogue."""
    return 1 + film * spacing * 3


def generated(count: int, catalogue: int) -> Path:
    """With MovieLens's skew: 160 ratings for each person and 365 for each film on average, and far fewer for most."""
    folder = inputs.DATA / f"ratings-{count}"
    if (folder / "links.csv").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    draw, films = np.random.default_rng(0), max(500, count // 365)
    fame = np.cumsum((1 + np.arange(films) / 1100) ** -2.3 * (1 + 300 / (np.arange(films) + 40)) ** 0.6)
    sizes = np.minimum(20 + draw.lognormal(4.25, 1.35, count // 60), films // 4).astype(int)
    people = np.repeat(np.arange(len(sizes)), sizes)
    # Half of what a person picks is of the one of twenty tastes that is theirs.
    picks = np.searchsorted(fame, draw.random(len(people)) * fame[-1])
    picks = np.where(draw.random(len(people)) < 0.5, np.minimum(picks - picks % 20 + people % 20, films - 1), picks)
    pairs = np.unique(people * films + picks)[:count]
    stars = draw.choice(np.arange(1, 11) / 2, len(pairs), p=[0.016, 0.03, 0.017, 0.063, 0.053, 0.189, 0.134, 0.261, 0.093, 0.144])
    table = {"userId": pairs // films + 1, "movieId": pairs % films, "rating": stars, "timestamp": 1_000_000_000 + pairs % 600_000_000}
    if len(pairs) < count:
        raise SystemExit("too few ratings were generated")
    with duckdb.connect() as duck:
        duck.register("ratings", table)
        duck.table("ratings").write_csv(str(folder / "ratings.csv"))
    links = "".join(f"{film},{imdb_number(film, catalogue // films):07d}\n" for film in range(films))
    (folder / "links.csv").write_text(f"movieId,imdbId\n{links}")
    return folder


def report_learning(report: Report, daemon: Daemon, ratings: Path, count: int) -> None:
    start, lookups = time.perf_counter(), []
    with daemon.syncing("ratings") as run:
        while run.poll() is None:
            lookups.append(daemon.get("/v1/movies/5")[0])
            time.sleep(0.02)
    seconds = time.perf_counter() - start
    if run.returncode:
        raise SystemExit("WRONG IMPORT: nothing was learnt")
    start = time.perf_counter()
    command: list[str | Path] = [sys.executable, Path(__file__).with_name("als.py"), ratings / "ratings.csv"]
    subprocess.run(command, check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    report.faster(f"Learning from {count:,} ratings", seconds, "implicit's ALS", time.perf_counter() - start, 1)
    report.memory("Its peak memory", daemon.megabytes("VmHWM"), 512)
    report.memory("Memory afterwards", daemon.megabytes("VmRSS"), 50)
    worst = latency.p99(lookups)
    report.row("p99 of a lookup meanwhile", f"{worst * 1000:.1f} ms", "", "", "under 100 ms", worst < 0.1)


def report_answering(report: Report, daemon: Daemon, films: int) -> None:
    """Each question follows a rating of the film that led the last answer."""
    times, rated = [], set()
    for _ in range(21):
        seconds, body = daemon.get("/v1/movies?unwatched&sort=recommended")
        first = json.loads(body)["movies"][0]["id"]
        if first in rated:
            raise SystemExit("WRONG ANSWER: a film that was just rated is recommended")
        rated.add(first)
        times.append(seconds)
        daemon.request("PUT", f"/v1/profiles/me/ratings/{first}", '{"rating": 9}')
    work, against = f"A recommendation for 2,000 rated films, among {films:,}", f"the slowest, {max(times) * 1000:.0f} ms"
    report.row(work, f"{median(times) * 1000:.0f} ms", against, "", "under 50 ms", median(times) < 0.05)


def report_all(report: Report, work: Path, scale: int) -> None:
    """`scale` is 200,000 for the real sizes."""
    if "MOVIESYNC_RATINGS" in os.environ:
        imdb = os.environ.get("MOVIESYNC_IMDB")
        judging.report_quality(report, work, Path(os.environ["MOVIESYNC_RATINGS"]).resolve(), Path(imdb).resolve() if imdb else None)
    films, count = scale * 9 // 2, scale * 160
    ratings = generated(count, films)
    feeds = f"[feed ratings]\ninterval = manual\npreset = movielens-ratings\nurl = {ratings}\n[feed mine]\ninterval = manual\nurl = mine"
    with Daemon(work / "recommending", f"preset = imdb\nurl = {inputs.films(films)}\n{feeds}") as daemon:
        spacing = films // max(500, count // 365)
        history = "".join(f"tt{imdb_number(film * 2, spacing):07d},{4 + film % 7}\n" for film in range(2000))
        (daemon.folder / "mine").write_text(f"imdb_id,my_rating\n{history}")
        daemon.sync("films")
        daemon.sync("mine")
        report_learning(report, daemon, ratings, count)
        report_answering(report, daemon, films)
