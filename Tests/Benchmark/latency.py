"""How long the daemon takes to answer."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import quote

import verify
from daemon import Daemon

Samples = dict[str, list[float]]


def p99(samples: list[float]) -> float:
    return sorted(samples)[len(samples) * 99 // 100]


def median_seconds(daemon: Daemon, path: str) -> float:
    return statistics.median(daemon.get(path)[0] for _ in range(21))


class Probe:
    """Asks in turn for a film by id and by title. The films are among the first that an import saves."""

    def __init__(self, daemon: Daemon, folder: Path) -> None:
        self.daemon = daemon
        self.films = [row for row in islice(verify.rows(folder, "title.basics"), 1500) if row[1] != "tvEpisode"]

    def sample(self, goes_on: Callable[[int], bool]) -> Samples:
        samples: Samples = {"a lookup by id": [], "a search": []}
        for count, film in enumerate(cycle(self.films)):
            if count and not goes_on(count):
                break
            samples["a lookup by id"].append(self.daemon.get(f"/v1/movies/{film[0]}")[0])
            samples["a search"].append(self.daemon.get(f"/v1/search?q={quote(film[2])}")[0])
            time.sleep(0.005)
        return samples

    def write(self, goes_on: Callable[[int], bool]) -> Samples:
        seconds: list[float] = []
        while not seconds or goes_on(len(seconds)):
            viewing = json.dumps({"movie": self.films[len(seconds) % len(self.films)][0], "rating": 7})
            seconds.append(self.daemon.request("POST", "/v1/profiles/me/viewings", viewing)[0])
            time.sleep(0.05)
        return {"a viewing": seconds}

    def during_sync(self, measure: Callable[[Callable[[int], bool]], Samples]) -> Samples:
        with ThreadPoolExecutor() as pool:
            run = pool.submit(self.daemon.sync)
            while not run.done() and self.daemon.status()["movies"] < 1500:
                time.sleep(0.01)
            samples = measure(lambda _: not run.done())
            run.result()
        return samples
