"""A class on one server: visitors who speak Streamlit's websocket protocol, over loopback only."""

import asyncio
import json
import os
import random
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from .measure import Result, duration, frame_of, made_up, mixed_csv, speed_up
from .servers import ROOT, Server, logit_lab, plain_page, serving

VISITORS, PAUSE = 40, 3
SECONDS = int(os.environ.get("LOGITLAB_CROWD_SECONDS", 120))
FORGOTTEN_AFTER = 170  # Streamlit keeps a visitor for 120 s, and the server tidies every 20 s


class Visitor:
    """On Logit Lab it keeps the work and numbers its edits, as the page's script does."""

    def __init__(self, socket: ClientConnection, query: str = "") -> None:
        self.socket, self.query, self.tab = socket, query, secrets.token_hex(16)
        self.widgets: dict[str, str] = {}
        self.reply: dict[str, Any] = {}
        self.text, self.errors = "", 0
        self.supply: Callable[[], object] = lambda: None

    async def run(self, *states: WidgetState) -> float:
        """Seconds from the request to the end of the page. A page with an error, or with no chart, is counted."""
        request = BackMsg()
        request.rerun_script.query_string = self.query
        request.rerun_script.widget_states.widgets.extend(states)
        started, kinds, self.text = time.perf_counter(), set(), ""
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 180))
            kinds.add(self._note(message.delta.new_element))
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self.errors += "exception" in kinds or "ll-error" in self.text or not kinds & {"plotly_chart", "stage"}
                return time.perf_counter() - started

    def _note(self, element: Any) -> str:
        """Takes what it needs from one element of the page, and returns its kind."""
        kind = element.bidi_component.component_name or element.WhichOneof("type")
        self.text += element.html.body
        if kind == "number_input":
            self.widgets[element.number_input.label] = element.number_input.id
        elif kind == "outbox":
            self.widgets[kind] = element.bidi_component.id
        elif kind == "reply":
            self.reply = json.loads(element.bidi_component.bytes)
        elif kind == "request":
            self.supply()
        return str(kind)

    async def edit(self, **edit: Any) -> float:
        number = self.reply["number"]
        message = {"tab": self.tab, "line": self.tab, "serial": number, "number": number, "work": self.reply["work"]}
        text = json.dumps(message | {"edits": [{"number": number + 1, "edit": edit}]})
        return await self.run(WidgetState(id=self.widgets["outbox"], json_value=json.dumps({"message": text})))

    def fetch_ladder(self, server: Server) -> None:
        """As the page's script does after its first picture."""
        if self.reply:
            headers = {"X-Logitlab-Tab": self.reply["ticket"]}
            requests.post(f"{server.url}/glimpse", json={"type": "Ladder"}, headers=headers, timeout=60)

    async def retrain(self, rate: float) -> float:
        if not self.reply:
            return await self.run(WidgetState(id=self.widgets["Learning rate"], double_value=rate))
        wait = await self.edit(do="Set", name="learning_rate", value=f"{rate:.6f}")
        self.errors += f"learning_rate={float(f'{rate:.6f}')}" not in self.reply["address"]
        return wait


def _connect(server: Server) -> Any:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(address, max_size=None, ping_interval=None, open_timeout=120, proxy=None, compression=None)


async def _student(
    server: Server, seed: int, until: float, query: str = "", pause: float = PAUSE
) -> tuple[list[float], int]:
    chance, waits = random.Random(seed), []
    await asyncio.sleep(chance.uniform(0, PAUSE))
    async with _connect(server) as socket:
        visitor = Visitor(socket, query)
        await visitor.run()
        await asyncio.to_thread(visitor.fetch_ladder, server)
        while time.monotonic() < until:
            waits.append(await visitor.retrain(chance.uniform(0.1, 1)))
            await asyncio.sleep(max(chance.uniform(0.5, 1.5) * pause - waits[-1], 0))
        return waits, visitor.errors


async def _class(server: Server, big_query: str = "") -> tuple[float, int]:
    """The 95th percentile of the class's waits, and everyone's errors."""
    async with _connect(server) as socket:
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
    async with _connect(server) as socket:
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
