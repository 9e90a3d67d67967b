"""The release daemon in a folder of its own, and a loopback server for its feeds."""

from __future__ import annotations

import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("MOVIESYNC_PROGRAMS", ROOT / ".build" / "release"))


@dataclass(frozen=True)
class Cost:
    """Of one run. The peak is that of the daemon's life so far."""

    cpu_seconds: float
    written_bytes: float
    store_bytes: float
    peak_megabytes: float


class Server:
    """Serves whichever folder `serve` last named. It sends no validators, so every run downloads."""

    def __init__(self) -> None:
        self.folder = ROOT
        outer = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                path = outer.folder / Path(self.path).name
                self.send_response(200)
                self.send_header("Content-Length", str(path.stat().st_size))
                self.end_headers()
                with path.open("rb") as file:
                    self.connection.sendfile(file)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}/"

    def serve(self, folder: Path) -> None:
        self.folder = folder


class Daemon:
    """One manual feed with the given keys, on an empty store."""

    def __init__(self, folder: Path, keys: str) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        self.folder, self.store, self.socket = folder, folder / "movies.db", str(folder / "socket")
        (folder / "conf").write_text(f"[feed films]\ninterval = manual\n{keys}\n")
        command = [str(PROGRAMS / "moviesyncd"), f"--config={folder}/conf", f"--state-dir={folder}"]
        self.process = subprocess.Popen([*command, f"--socket={self.socket}"], stderr=subprocess.PIPE, text=True)
        assert self.process.stderr and "answers on" in self.process.stderr.readline()
        self.drain = threading.Thread(target=self.process.stderr.read, daemon=True)
        self.drain.start()
        self.client = [str(PROGRAMS / "syncctl"), "--socket", self.socket]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.drain.join()
        self.process.communicate()
        shutil.rmtree(self.folder)

    def sync(self, *feeds: str, expects_success: bool = True) -> tuple[float, dict[str, Any]]:
        """The seconds that `syncctl sync --wait` took, and the run."""
        start = time.perf_counter()
        done = subprocess.run([*self.client, "sync", *feeds, "--wait", "--json"], capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if (done.returncode == 0) != expects_success:
            raise SystemExit(f"the run did not end as expected: {done.stdout.decode()}{done.stderr.decode()}")
        return seconds, json.loads(done.stdout)[0]

    def syncing(self, feed: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen([*self.client, "sync", feed, "--wait", "--json"], stdout=subprocess.DEVNULL)

    def cost_of_sync(self, feed: str) -> Cost:
        cpu, written = self.cpu_seconds(), self.written_bytes()
        self.sync(feed)
        size = self.store.stat().st_size
        return Cost(self.cpu_seconds() - cpu, self.written_bytes() - written, size, self.megabytes("VmHWM"))

    def connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(self.socket)
        return connection

    def get(self, path: str) -> tuple[float, bytes]:
        return self.request("GET", path)

    def request(self, method: str, path: str, sent: str = "") -> tuple[float, bytes]:
        """The seconds from connecting to the last byte, and the body."""
        start = time.perf_counter()
        with self.connect() as connection:
            connection.sendall(f"{method} {path} HTTP/1.0\r\nContent-Length: {len(sent)}\r\n\r\n{sent}".encode())
            answer = b"".join(iter(functools.partial(connection.recv, 1 << 16), b""))
        seconds = time.perf_counter() - start
        head, _, body = answer.partition(b"\r\n\r\n")
        if head.split()[1] != b"200":
            raise SystemExit(f"{path}: {answer.decode()}")
        return seconds, body

    def status(self) -> Any:
        return json.loads(self.get("/v1/status")[1])

    def kernel_figure(self, name: str) -> int:
        """A line of /proc/PID/status, such as VmHWM in KiB or Threads."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))

    def megabytes(self, name: str) -> float:
        return self.kernel_figure(name) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        """Of all its threads, also those that have ended. The number is that of Linux's clock for the process."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def written_bytes(self) -> int:
        """All that it has handed to the kernel: the store, the WAL, the spool and temporary files."""
        lines = Path(f"/proc/{self.process.pid}/io").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("wchar:"))

    def disk_megabytes(self) -> float:
        """All of the state folder, with the spool."""
        return sum(path.stat().st_size for path in self.folder.rglob("*") if path.is_file()) / 1e6
