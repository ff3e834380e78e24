"""What heavy work costs everyone else, and how soon Stop ends it."""

import asyncio
import json
import os
import random
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import psutil
import requests
from streamlit.proto.WidgetStates_pb2 import WidgetState

from core import read_table, train
from core.tables.writing.sheet import Sheet
from ui import turns

from .measure import Result, duration, frame_of, made_up, mixed_csv
from .servers import Server, logit_lab, serving
from .visitor import Visitor, connected

STUDENTS, PAUSE, FOLLOWERS = 40, 3, 20
SECONDS = float(os.environ.get("LOGITLAB_NEIGHBOUR_SECONDS", 20))
BIG, MEDIUM, OUTLIER = (f"dataset=class/{name}.parquet" for name in ("big", "medium", "outlier"))
PINS = "&".join(f"pin={quote(f'learning_rate={rate}&epochs=3000')}" for rate in (0.1, 0.2, 0.3, 0.5))
ROUNDS = 5
STOP_AFTER = (0.5, 1.2, 2.5)  # seconds
GLANCE, IDLE = 0.1, 0.2  # the server is idle once it uses under this share of a core for so many seconds

Neighbour = Callable[[Server], Awaitable[None]]


class Guest(Visitor):
    """One who also uploads, and presses Stop."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.stop: dict[str, Any] = {}
        self.was_told_to_wait = False

    def _note(self, element: Any) -> str:
        kind = super()._note(element)
        self.was_told_to_wait |= ": waiting for " in element.progress.text
        if kind == "controls":
            controls = json.loads(element.bidi_component.bytes)["controls"]
            self.stop = next((control for control in controls if control["kind"] == "stop"), self.stop)
        return kind

    async def send_file(self, server: Server, name: str, data: bytes) -> float:
        file_id, loop = f"file{self.reply['number']}", asyncio.get_running_loop()
        address, headers = f"{server.url}/files/{file_id}", {"X-Logitlab-Tab": self.tab}
        self.supply = lambda: loop.run_in_executor(None, lambda: requests.put(address, data, headers=headers))
        return await self.edit(do="Receive", box="upload", files=[{"id": file_id, "name": name, "size": len(data)}])

    async def press_stop(self) -> None:
        """It takes an edit back, on a new line, or else is an edit itself."""
        number, edit = self.reply["number"], self.stop["edit"] or {"do": "Withdrawn"}
        message = {"tab": self.tab, "line": "stop", "number": number, "work": self.reply["work"]}
        text = json.dumps(message | {"edits": [{"number": number + 1, "edit": edit}]})
        await self.run(WidgetState(id=self.widgets["outbox"], json_value=json.dumps({"message": text})))


@asynccontextmanager
async def _guest(server: Server, query: str = "") -> AsyncIterator[Guest]:
    async with connected(server) as socket:
        yield Guest(socket, query)


def _reading(workbook: bytes, times: list[float]) -> Neighbour:
    async def read(server: Server) -> None:
        async with _guest(server) as guest:
            await guest.run()
            await guest.edit(do="Go", value="data")
            while True:
                times.append(await guest.send_file(server, "slow.xlsx", workbook))
                if "Your upload" not in guest.text:
                    raise RuntimeError("The workbook was not taken.")

    return read


async def _training(server: Server) -> None:
    async with _guest(server, f"{BIG}&epochs=500") as guest:
        await guest.run()
        for step in count(1):
            await guest.retrain(step / 1000)


def _following(guests: list[Guest]) -> Neighbour:
    async def follow(server: Server, delay: float) -> None:
        await asyncio.sleep(delay)
        async with _guest(server, f"{MEDIUM}&{PINS}") as guest:
            guests.append(guest)
            await guest.run()

    async def all_follow(server: Server) -> None:
        await asyncio.gather(*(follow(server, PAUSE * at / FOLLOWERS) for at in range(FOLLOWERS)))

    return all_follow


async def _class_beside(server: Server, neighbour: Neighbour | None = None) -> tuple[float, int]:
    """The 95th percentile of the class's waits, from the moment that the neighbour arrives; and its errors."""
    waits: list[float] = []
    seated = asyncio.Barrier(STUDENTS + 1)

    async def student(seed: int) -> int:
        chance = random.Random(seed)
        await asyncio.sleep(seed / STUDENTS)
        async with connected(server) as socket:
            visitor = Visitor(socket)
            await visitor.run()
            await seated.wait()
            until = time.monotonic() + SECONDS
            await asyncio.sleep(chance.uniform(0, PAUSE))
            while time.monotonic() < until:
                waits.append(wait := await visitor.retrain(chance.uniform(0.1, 1)))
                await asyncio.sleep(min(chance.uniform(0.5, 1.5) * PAUSE - wait, until - time.monotonic()))
            return visitor.errors

    students = asyncio.gather(*map(student, range(STUDENTS)))
    await seated.wait()
    busy = asyncio.ensure_future(neighbour(server) if neighbour else asyncio.Event().wait())
    errors = sum(await students)
    if busy.done():
        busy.result()
        raise RuntimeError("The heavy work did not last as long as the class.")
    busy.cancel()  # which closes its tabs
    await asyncio.wait([busy])
    return float(np.percentile(waits, 95)), errors


async def _until_idle(server: Server) -> float:
    """In seconds. Child processes count."""
    process, started = psutil.Process(server.pid), time.monotonic()
    while True:
        at, before = time.monotonic(), sum(process.cpu_times()[:2])
        await asyncio.sleep(GLANCE)
        if sum(process.cpu_times()[:2]) - before < IDLE * GLANCE and not process.children():
            return at - started


async def _stopping(server: Server, query: str, work: Callable[[Guest], Awaitable[object]], after: float) -> float:
    """Seconds from Stop until the page is drawn and the server is idle; NaN if the work had ended by then."""
    async with _guest(server) as guest:
        await guest.run()
        await guest.edit(do="Navigate", value=query)
        guest.stop = {}
        working = asyncio.ensure_future(work(guest))
        await asyncio.sleep(after)
        while not (guest.stop or working.done()):
            await asyncio.sleep(0.01)
        if working.done():
            working.result()
            return np.nan
        working.cancel()
        await asyncio.wait([working])
        started = time.monotonic()
        await guest.press_stop()
        return time.monotonic() - started + await _until_idle(server)


def _stops(server: Server, workbook: bytes) -> Iterator[Result]:
    def opening(address: str) -> Callable[[Guest], Awaitable[object]]:
        return lambda guest: guest.edit(do="Navigate", value=address)

    table = mixed_csv(1_000_000)
    cases: dict[str, tuple[str, Callable[[Guest], Awaitable[object]]]] = {
        "reading the workbook": ("data", lambda guest: guest.send_file(server, "slow.xlsx", workbook)),
        "reading 1,000,000 rows of CSV": ("data", lambda guest: guest.send_file(server, "big.csv", table)),
        "training on 1,000,000 rows": ("data", opening(f"?{BIG}&epochs=2000")),
        "the best fit of 1,000,000 rows with a huge outlier": ("data", opening(f"explain?{OUTLIER}")),
        "choosing λ on 1,000,000 rows": ("data", opening(f"explain?{BIG}&penalty=l1&strength=auto")),
        "a pin": (f"?{MEDIUM}", opening(f"?{MEDIUM}&{PINS}")),
        "writing predictions as .xlsx": (f"predict?{MEDIUM}", lambda guest: guest.edit(do="Predictions", form="xlsx")),
    }
    for what, (start, work) in cases.items():
        times = [asyncio.run(_stopping(server, start, work, after)) for after in STOP_AFTER]
        if np.isnan(times).all():
            yield Result(f"Stop to idle: {what}", "over before Stop", "", "")
        else:
            longest = float(np.nanmax(times))
            yield Result(f"Stop to idle: {what}", duration(longest), "", "", "1 s", longest <= 1)


def _classes(server: Server, workbook: bytes) -> Iterator[Result]:
    followers: list[Guest] = []
    readings: list[float] = []
    neighbours = {
        f"nonstop reading of a {len(workbook) / 1e6:.0f} MB workbook": _reading(workbook, readings),
        f"{FOLLOWERS} visitors on a link with four heavy pins": _following(followers),
        "nonstop training on 1,000,000 rows": _training,
    }
    calm, errors = asyncio.run(_class_beside(server))
    closings = []
    for what, neighbour in neighbours.items():
        busy, more = asyncio.run(_class_beside(server, neighbour))
        closings.append(asyncio.run(_until_idle(server)))
        errors += more
        what = f"{STUDENTS} visitors' 95th percentile beside {what}"
        yield Result(what, duration(busy), duration(calm), f"{busy / calm:.1f}x as long", "within 2x", busy <= 2 * calm)
    yield Result("Uploading that workbook beside the class", duration(float(np.median(readings))), "", "")
    told = sum(guest.was_told_to_wait for guest in followers)
    yield Result(f"Of the {FOLLOWERS}, those told that they were waiting", str(told), "", "")
    yield Result("Closed tabs to idle, the longest", duration(max(closings)), "", "", "1 s", max(closings) <= 1)
    errors += server.output().count("Traceback")
    yield Result("Errors", str(errors), "", "", "none", not errors)


def _time(job: Callable[[], object], within: AbstractContextManager[None]) -> float:
    started = time.perf_counter()
    with within:
        job()
    return time.perf_counter() - started


def _alone(workbook: bytes) -> Iterator[Result]:
    table = read_table(workbook)

    def progress(_share: float) -> None:
        turns.check_in()

    jobs: dict[str, Callable[[], object]] = {
        "reading the workbook": lambda: read_table(workbook, progress=progress),
        "training on it": lambda: train(table, "y", epochs=200, progress=progress),
    }
    for what, job in jobs.items():
        rounds = [(_time(job, nullcontext()), _time(job, turns.taking_turns(lambda _: None))) for _ in range(ROUNDS)]
        free, in_turn = np.median(rounds, axis=0)
        what = f"Alone on the server: {what}"
        yield Result(what, duration(in_turn), f"{duration(free)} with no turns", f"{in_turn / free:.2f}x as long")


@contextmanager
def _server_with_tables() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        big = frame_of(*made_up(1_000_000, 20))
        big.to_parquet(Path(folder) / "big.parquet")
        big[:200_000].to_parquet(Path(folder) / "medium.parquet")
        big.loc[0, "x0"] = 1e12
        big.to_parquet(Path(folder) / "outlier.parquet")
        with serving(logit_lab(f"--data={folder}")) as server:
            yield server


def beside_heavy_work() -> Iterator[Result]:
    workbook = Sheet.of(frame_of(*made_up(200_000, 12)).round(4), ",", ".").to_xlsx()
    with _server_with_tables() as server:
        yield from _classes(server, workbook)
        yield from _stops(server, workbook)
    yield from _alone(workbook)
