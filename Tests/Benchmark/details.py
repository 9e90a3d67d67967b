"""What TMDB's details cost IMDb's next day."""

from __future__ import annotations

import http.server
import json
import threading
from pathlib import Path
from statistics import median
from typing import Any

import inputs
from daemon import Daemon, Server
from report import Report


class TMDB(http.server.BaseHTTPRequestHandler):
    """Has every film, under the number of its IMDb id, and no changes."""

    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self) -> None:
        film = self.path.partition("?")[0].rpartition("/")[2]
        body = json.dumps({"results": []} if film == "changes" else self.film(film)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def film(self, imdb_id: str) -> dict[str, Any]:
        number = int(imdb_id[2:])
        releases = [{"type": 4, "release_date": "2020-01-14T00:00:00.000Z", "certification": "R"}]
        offers = [{"provider_name": f"Service {n}"} for n in range(number % 4)]
        return {
            "id": number,
            "imdb_id": imdb_id,
            "title": f"Film {number}",
            "overview": f"The plot of film {number}. " * 12,
            "poster_path": f"/{number:027d}.jpg",
            "release_date": "2019-10-11",
            "original_language": "en",
            "origin_country": ["US"],
            "vote_average": 6.5,
            "vote_count": number % 1000,
            "popularity": 1.5,
            "release_dates": {"results": [{"iso_3166_1": "US", "release_dates": releases}]},
            "watch/providers": {"results": {"US": {"flatrate": offers}}},
        }

    def log_message(self, format: str, *args: Any) -> None:
        pass


def report_cost(report: Report, work: Path, titles: int, films: int, rounds: int) -> None:
    """The detailed films are the best-known ones, whose ratings change the most."""
    imdb, tmdb = Server(), http.server.ThreadingHTTPServer(("127.0.0.1", 0), TMDB)
    threading.Thread(target=tmdb.serve_forever, daemon=True).start()
    alone = f"preset = imdb\nurl = {imdb.url}\nkinds = all\n"
    beside = (
        f"{alone}[query known]\nkind = movie, short, video, tvMovie\nlimit = {films}\n"
        f"[feed details]\npreset = tmdb-details\nurl = http://127.0.0.1:{tmdb.server_port}/3/\n"
        "query = known\ninterval = manual\nmax-requests = 10000"
    )
    seconds: dict[str, list[float]] = {alone: [], beside: []}
    peak = 0.0
    for keys in [alone, beside] * rounds:
        with Daemon(work / "details", keys) as daemon:
            imdb.serve(inputs.imdb(titles))
            daemon.sync("films")
            if keys == beside and daemon.sync("details")[1]["added"] != films:
                raise SystemExit("WRONG IMPORT: not every film has its details")
            imdb.serve(inputs.imdb(titles, day=1))
            seconds[keys].append(daemon.sync("films")[0])
            peak = max(peak, daemon.megabytes("VmHWM"))
    work_done = f"IMDb's next day, {titles:,} titles, beside {films:,} films with details"
    report.within(work_done, median(seconds[beside]), "alone", median(seconds[alone]), 1.5, "s")
    report.memory("Peak memory, with the first import and the fetch of those details", peak, 100)
