"""A class on one server: visitors who speak Streamlit's websocket protocol, over loopback only."""

import asyncio
import os
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
import requests

from .measure import Result, duration, frame_of, made_up, mixed_csv, speed_up
from .servers import ROOT, Server, logit_lab, plain_page, serving
from .visitor import Visitor, connected

VISITORS, PAUSE = 40, 3
SECONDS = int(os.environ.get("LOGITLAB_CROWD_SECONDS", 120))
FORGOTTEN_AFTER = 170  # Streamlit keeps a visitor for 120 s, and the server tidies every 20 s


async def _student(
    server: Server, seed: int, until: float, query: str = "", pause: float = PAUSE
) -> tuple[list[float], int]:
    chance, waits = random.Random(seed), []
    await asyncio.sleep(chance.uniform(0, PAUSE))
    async with connected(server) as socket:
        visitor = Visitor(socket, query)
        await visitor.run()
        await asyncio.to_thread(visitor.fetch_ladder, server)
        while time.monotonic() < until:
            waits.append(await visitor.retrain(chance.uniform(0.1, 1)))
            await asyncio.sleep(max(chance.uniform(0.5, 1.5) * pause - waits[-1], 0))
        return waits, visitor.errors


async def _class(server: Server, big_query: str = "") -> tuple[float, int]:
    """The 95th percentile of the class's waits, and everyone's errors."""
    async with connected(server) as socket:
        await Visitor(socket).run()
    until = time.monotonic() + SECONDS
    students = [_student(server, seed, until) for seed in range(VISITORS)]
    results = await asyncio.gather(*students, *([_student(server, 99, until, big_query, 0)] if big_query else []))
    waits = [wait for own, _ in results[:VISITORS] for wait in own]
    return float(np.percentile(waits, 95)), sum(errors for _, errors in results) + server.output().count("Traceback")


def classroom() -> Iterator[Result]:
    with serving(plain_page(), folder=ROOT / "docs") as server:
        plain, _ = asyncio.run(_class(server))
    with tempfile.TemporaryDirectory() as folder:
        frame_of(*made_up(1_000_000, 20)).to_parquet(Path(folder) / "big.parquet")
        with serving(logit_lab(f"--data={folder}")) as server:
            calm, errors = asyncio.run(_class(server))
            busy, more = asyncio.run(_class(server, "dataset=class/big.parquet&epochs=500"))
    yield speed_up(f"{VISITORS} visitors for {SECONDS} s, 95th percentile", calm, plain, 10)
    what = "The same beside nonstop training on 1,000,000 rows"
    yield Result(what, duration(busy), duration(calm), f"{busy / calm:.1f}x slower", "within 2x", busy <= 2 * calm)
    yield Result("Errors in both", str(errors + more), "", "", "none", not errors + more)


async def _upload_and_leave(server: Server, data: bytes) -> None:
    async with connected(server) as socket:
        visitor = Visitor(socket)
        await visitor.run()
        await visitor.edit(do="Go", value="data")
        with requests.Session() as http:
            http.trust_env = False
            visitor.supply = lambda: http.put(f"{server.url}/files/a", data, headers={"X-Logitlab-Tab": visitor.tab})
            await visitor.edit(do="Receive", box="upload", files=[{"id": "a", "name": "mine.csv", "size": len(data)}])
        if "Your upload" not in visitor.text:
            raise RuntimeError("The upload was not taken.")


def memory_after_visitors() -> Iterator[Result]:
    data = mixed_csv(20_000)
    with serving(logit_lab()) as server:
        levels = []
        for visitors, rest in ((5, FORGOTTEN_AFTER), (200, 0), (0, FORGOTTEN_AFTER)):
            for _ in range(visitors):
                asyncio.run(_upload_and_leave(server, data))
            time.sleep(rest)
            levels.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    before, peak, after = levels
    what = f"Memory once 200 visitors have uploaded {len(data) / 1e6:.1f} MB each and gone"
    yield Result(
        what,
        f"{after:.0f} MB, from {peak:.0f} MB",
        f"{before:.0f} MB before",
        f"{after / before:.2f}x",
        "within 1.2x",
        after < 1.2 * before,
    )
