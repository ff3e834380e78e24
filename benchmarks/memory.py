"""The server's memory, as visitors upload and leave."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from .measure import Result, frame_of, made_up, mixed_csv
from .servers import Server, logit_lab, serving
from .visitor import Visitor, connected

FORGOTTEN_AFTER = 170  # Streamlit keeps a visitor for 120 s, and the server tidies every 20 s
BUDGET, GIGABYTE = 2, 2**30


@contextmanager
def sampled_memory(pid: int) -> Iterator[list[int]]:
    process, finished = psutil.Process(pid), threading.Event()
    seen = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.02):
            seen.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield seen
    finally:
        finished.set()
        watcher.join()


async def _upload_and_leave(server: Server, data: bytes) -> bool:
    """Whether the upload was taken."""
    async with connected(server) as socket:
        visitor = Visitor(socket)
        await visitor.run()
        return await visitor.upload(server, data)


def within_the_budget() -> Iterator[Result]:
    data = frame_of(*made_up(360_000, 20)).to_csv(index=False).encode()
    with serving(logit_lab(f"--memory={BUDGET}")) as server, sampled_memory(server.pid) as seen:
        taken = sum(asyncio.run(_upload_and_leave(server, data)) for _ in range(10))
    what = f"Peak memory, ten uploads of {len(data) / 1e6:.0f} MB from tabs that then close"
    peak, met = max(seen) / GIGABYTE, max(seen) <= BUDGET * GIGABYTE and taken == 10
    yield Result(
        what, f"{peak:.2f} GB, {taken} taken", f"{BUDGET} GB budget", f"{peak / BUDGET:.2f}x", "within 1x", met
    )


def after_visitors() -> Iterator[Result]:
    data = mixed_csv(20_000)
    with serving(logit_lab()) as server:
        levels = []
        for visitors, rest in ((5, FORGOTTEN_AFTER), (200, 0), (0, FORGOTTEN_AFTER)):
            if not all(asyncio.run(_upload_and_leave(server, data)) for _ in range(visitors)):
                raise RuntimeError("An upload was not taken.")
            time.sleep(rest)
            levels.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    before, peak, after = levels
    what = f"Memory once 200 visitors have uploaded {len(data) / 1e6:.1f} MB each and gone"
    ours, met = f"{after:.0f} MB, from {peak:.0f} MB", after < 1.2 * before
    yield Result(what, ours, f"{before:.0f} MB before", f"{after / before:.2f}x", "within 1.2x", met)
