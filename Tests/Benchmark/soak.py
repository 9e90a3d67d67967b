"""Syncs a changing feed 1,000 times while clients come and go, and shows whether the daemon's resources stay flat."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

from daemon import Daemon, Server

SYNCS = 1000
STREAMS = ("/v1/watch?sort=year", "/v1/changes?follow=true", "/v1/movies?all=true")


def main() -> None:
    server = Server()
    with tempfile.TemporaryDirectory() as work, Daemon(Path(work, "daemon"), f"url = {server.url}films") as daemon:
        server.serve(Path(work))
        print("| Syncs | Memory | Descriptors | Threads | Disk |\n| --- | --- | --- | --- | --- |")
        for sync in range(1, SYNCS + 1):
            films = [{"id": n, "title": f"Film {n}", "year": 1950 + (n + sync * (n < 50)) % 70} for n in range(1000)]
            # Every tenth answer is cut short.
            Path(work, "films").write_text(json.dumps(films)[: -5 if sync % 10 == 5 else None])
            clients = [daemon.connect() for _ in STREAMS]
            for client, path in zip(clients, STREAMS, strict=True):
                client.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
            daemon.sync(expects_success=sync % 10 != 5)
            daemon.get(f"/v1/search?q=film+{sync}")
            for client in clients:
                client.close()
            if sync % 200 == 0:
                descriptors = len(list(Path(f"/proc/{daemon.process.pid}/fd").iterdir()))
                memory, threads = daemon.megabytes("VmRSS"), daemon.kernel_figure("Threads")
                print(f"| {sync} | {memory:.1f} MB | {descriptors} | {threads} | {daemon.disk_megabytes():.2f} MB |")


if __name__ == "__main__":
    main()
