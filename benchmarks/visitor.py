"""A visitor with no browser, who speaks Streamlit's websocket protocol over loopback."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from .servers import Server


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

    async def upload(self, server: Server, data: bytes) -> bool:
        """Whether it was taken. The Data page has no chart, and that is no error."""
        errors = self.errors
        await self.edit(do="Go", value="data")
        with requests.Session() as http:
            http.trust_env = False
            self.supply = lambda: http.put(f"{server.url}/files/a", data, headers={"X-Logitlab-Tab": self.tab})
            await self.edit(do="Receive", box="upload", files=[{"id": "a", "name": "mine.csv", "size": len(data)}])
        self.errors = errors
        return "Your upload" in self.text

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


def connected(server: Server) -> Any:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(address, max_size=None, ping_interval=None, open_timeout=120, proxy=None, compression=None)
