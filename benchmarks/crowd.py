"""A whole course on one server, over loopback only."""

import asyncio
import os
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from websockets.exceptions import WebSocketException

from .measure import Result, mixed_csv, speed_up
from .servers import ROOT, Server, logit_lab, plain_page, serving
from .visitor import Visitor, connected

VISITORS, PAUSE = 200, 15
UPLOADED_ROWS = np.geomspace(200, 20_000, VISITORS // 10).astype(int)
ARRIVING, SECONDS = 30, int(os.environ.get("LOGITLAB_CROWD_SECONDS", 60))
PATIENCE = 45  # after either period. A wait that has not ended by then counts with its length so far.


@dataclass
class Course:
    """Everyone arrives, and then everyone retrains. Each has rates of their own, so no result can be shared."""

    server: Server
    uploads: dict[int, bytes]  # by visitor
    arrivals: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    errors: int = 0
    all_here: asyncio.Event = field(default_factory=asyncio.Event)

    async def meet(self) -> None:
        async with connected(self.server) as socket:
            await Visitor(socket).run()
        students = [asyncio.create_task(self._student(seed)) for seed in range(VISITORS)]
        with suppress(TimeoutError):
            await asyncio.wait_for(self.all_here.wait(), ARRIVING + PATIENCE)
        self.all_here.set()
        ended, waiting = await asyncio.wait(students, timeout=SECONDS + PATIENCE)
        for student in waiting:
            student.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)
        for student in ended:
            student.result()
        self.errors += len(waiting) + self.server.output().count("Traceback")

    async def _student(self, seed: int) -> None:
        chance = random.Random(seed)
        await asyncio.sleep(chance.uniform(0, ARRIVING))
        try:
            async with connected(self.server) as socket:
                visitor = Visitor(socket)
                await self._arrive(visitor, self.uploads.get(seed))
                await self._retrain(visitor, chance, seed in self.uploads)
                self.errors += visitor.errors
        except OSError, WebSocketException:
            self.errors += 1

    async def _arrive(self, visitor: Visitor, upload: bytes | None) -> None:
        wait = await visitor.run()
        await asyncio.to_thread(visitor.fetch_ladder, self.server)
        if upload:
            self.errors += not await visitor.upload(self.server, upload)
            await visitor.edit(do="Go", value="playground")
        self.arrivals.append(wait)
        if len(self.arrivals) == VISITORS:
            self.all_here.set()
        await self.all_here.wait()

    async def _retrain(self, visitor: Visitor, chance: random.Random, has_upload: bool) -> None:
        until, pause = time.monotonic() + SECONDS, chance.uniform(0, PAUSE)
        while time.monotonic() + pause < until:
            await asyncio.sleep(pause)
            if has_upload:  # with many features each rate has its own ladder, which a hand near the slider asks for
                await asyncio.to_thread(visitor.fetch_ladder, self.server)
            started = time.monotonic()
            try:
                await visitor.retrain(chance.uniform(0.1, 1))
            finally:
                self.waits.append(wait := time.monotonic() - started)
            pause = max(chance.uniform(0.5, 1.5) * PAUSE - wait, 0)


def _course(server: Server, uploads: dict[int, bytes]) -> Course:
    course = Course(server, uploads)
    asyncio.run(course.meet())
    return course


def classroom() -> Iterator[Result]:
    """The plain page has the lighter job: all of its visitors stay on the small built-in dataset."""
    with serving(logit_lab()) as server:
        ours = _course(server, {10 * place: mixed_csv(rows) for place, rows in enumerate(UPLOADED_ROWS)})
    with serving(plain_page(), folder=ROOT / "docs") as server:
        plain = _course(server, {})
    for what, waits, target in (
        (f"{VISITORS} visitors retraining for {SECONDS} s", (ours.waits, plain.waits), 25),
        (f"Their first pages, all within {ARRIVING} s", (ours.arrivals, plain.arrivals), None),
    ):
        yield speed_up(f"{what}, 95th percentile", np.percentile(waits[0], 95), np.percentile(waits[1], 95), target)
    counts = (f"{course.errors} in {len(course.waits)} changes" for course in (ours, plain))
    yield Result("Errors, and visitors left waiting", next(counts), next(counts), "", "none", not ours.errors)
