"""The page's end of the exchange with the browser, in components that show nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import msgspec
import streamlit as st

from core.links import encode

from ..bridge import mount
from ..session.address import Navigate
from ..session.cache import Cache
from ..session.exchange import Connection, Message, Numbered, answer
from ..session.visitor import Visitor
from ..session.work import UPLOAD
from .progress import ProgressBox


@contextmanager
def answering() -> Iterator[Visitor | None]:
    """Applies the browser's edits and replies. After the block, it tells the browser that the page is drawn."""
    with st.container(key="hidden-line"):
        message = heard() or _first_visit()
        reply_place, requests = st.container(), st.empty()
    if message is None:
        with reply_place:
            mount("reply", "", {"line": "", "work": None})
        yield None
        return
    connection = st.session_state.setdefault("connection", Connection(Cache()))
    me, reply = answer(message, connection, ProgressBox(st.empty(), requests))
    with reply_place:
        mount("reply", "", reply)
    try:
        yield me
    finally:
        with st.container(key="hidden-end"):
            mount("drawn", "", {name: reply[name] for name in ("line", "serial", "number")})


def heard() -> Message | None:
    text = mount("outbox", "", on_message_change=lambda: None).get("message")
    return msgspec.json.decode(text, type=Message) if text else None


def _first_visit() -> Message | None:
    """What a new tab would say, so that its first picture need not wait for it to speak."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if UPLOAD in query.get("dataset", ()):  # only the browser can know what that is
        return None
    page = urlsplit(st.context.url or "").path.rstrip("/").rpartition("/")[2]
    navigate = Navigate(f"{page}?{encode(query)}", by_history=True)
    return Message(edits=(Numbered(1, msgspec.to_builtins(navigate)),))
