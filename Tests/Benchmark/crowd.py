"""What slow queries and many watchers cost the others."""

from __future__ import annotations

import contextlib
import selectors
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from daemon import Daemon

# A title is in no packed column, so this reads every row.
SLOW_QUERY = "/v1/movies?count&where=title%3Dnone"


def worst_lookup_beside_slow_queries(daemon: Daemon) -> tuple[float, float]:
    """The slowest lookup by id while four slow lists run, and the quickest of those."""
    with ThreadPoolExecutor(4) as pool:
        lists = [pool.submit(daemon.get, SLOW_QUERY) for _ in range(4)]
        worst = daemon.get("/v1/movies/5")[0]
        while not all(future.done() for future in lists):
            worst = max(worst, daemon.get("/v1/movies/5")[0])
        return worst, min(future.result()[0] for future in lists)


@contextlib.contextmanager
def watchers(daemon: Daemon, count: int) -> Iterator[None]:
    """Clients that each watch another query, and read all that they are sent."""
    sorts = ("votes", "rating", "year", "added", "title")
    selector, is_done = selectors.DefaultSelector(), threading.Event()
    with contextlib.ExitStack() as stack:
        for index in range(count):
            connection = stack.enter_context(daemon.connect())
            query = f"sort={sorts[index % 5]}&year={2024 - index // 5}.."
            connection.sendall(f"GET /v1/watch?{query} HTTP/1.0\r\n\r\n".encode())
            connection.recv(1 << 16)
            selector.register(connection, selectors.EVENT_READ, connection)

        def drain() -> None:
            while not is_done.is_set():
                for key, _ in selector.select(timeout=0.1):
                    if not key.data.recv(1 << 16):
                        selector.unregister(key.data)

        thread = threading.Thread(target=drain)
        thread.start()
        try:
            yield
        finally:
            is_done.set()
            thread.join()
        if len(selector.get_map()) != count:
            raise SystemExit("a watcher was dropped")
