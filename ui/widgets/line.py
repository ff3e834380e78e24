"""The page's end of the exchange with the browser, in components that show nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import msgspec
import streamlit as st

from core import InputError
from core.links import encode

from ..bridge import mount, outbox
from ..hosting import Hosting
from ..session import offered  # noqa: F401 - its edit has no control, so no page imports it
from ..session.address import Navigate
from ..session.cache import Cache
from ..session.exchange import Connection, Message, Numbered, answer
from ..session.visitor import Visitor
from ..session.work import SAVED, UPLOAD
from .controls import control
from .progress import ProgressBox
from .text import say


@contextmanager
def answering() -> Iterator[Visitor | None]:
    """Applies the browser's edits and replies. After the block, it tells the browser that the page is drawn."""
    with st.container(key="hidden-line"):
        message = heard() or _first_visit()
        reply_place, requests = st.container(), st.empty()
    me, reply = None, {"line": message.line if message else "", "serial": message.serial if message else 0}
    connection = st.session_state.setdefault("connection", Connection(Cache()))
    try:
        if message:
            me, reply = answer(message, connection, ProgressBox(st.empty(), requests))
    except InputError as error:  # the reply then has no work, so the browser keeps its own
        say(f"This tab's work cannot be opened by this server, and is left as it is. {error}", "error")
        say("Use a new tab to start afresh.")
        control("forget", "Forget my data", None, "content")
    with reply_place:
        mount("reply", "", reply)
    try:
        yield me
    finally:
        mount("drawn", "", {name: reply.get(name, 0) for name in ("line", "serial", "number")})


def heard() -> Message | None:
    text = outbox()
    return msgspec.json.decode(text, type=Message) if text else None


def _first_visit() -> Message | None:
    """What a new tab would say, so that its first picture need not wait for it to speak."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if {UPLOAD, SAVED} & set(query.get("dataset", ())):  # only the browser can know what that is
        return None
    if "present" in query:  # or whether the screen is a phone's
        return None
    path = urlsplit(st.context.url or "").path.rstrip("/")
    page = "" if path in Hosting.current().sub_paths else path.rpartition("/")[2]  # one may be named like a page
    navigate = Navigate(f"{page}?{encode(query)}", by_history=True)
    return Message(edits=(Numbered(1, msgspec.to_builtins(navigate)),))
