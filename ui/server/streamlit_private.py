"""All that the server takes from Streamlit's private parts. tests/test_streamlit_private.py fails if one moves."""

import gc
import re
import socket
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent

STATIC = Path(st.__file__).parent / "static"
UPLOAD_ROUTE = "_stcore/upload_file/"
GATHERING = 0.05  # seconds, which is longer than most pages take


def front_page() -> str:
    """Its script would fetch a large font of icons at once. This way the browser fetches it when an icon is shown."""
    lazy_fonts = "<script>document.fonts.load = async () => []</script>"
    return (STATIC / "index.html").read_text("utf-8").replace("</head>", f"{lazy_fonts}</head>")


def bundles() -> dict[str, Path]:
    """Its scripts and styles, by their addresses."""
    found = (path for path in STATIC.glob("static/*/*") if path.suffix in (".js", ".css"))
    return {path.relative_to(STATIC).as_posix(): path for path in found}


def first_bundles() -> list[str]:
    """Those that it would fetch only on meeting our components and our text, with all that they import."""
    folder = STATIC / "static" / "js"
    found = [path.name for name in ("BidiComponent", "Html") for path in folder.glob(f"{name}.*.js")]
    for name in found:
        imported = re.findall(r'from"\./([^"]+)"', (folder / name).read_text("utf-8"))
        found += [other for other in imported if other not in found and other not in front_page()]
    return [f"static/js/{name}" for name in found]


def expire_sessions() -> None:
    """Streamlit forgets a visitor who has left only when the next one leaves, so prompt it."""
    Runtime.instance()._session_mgr._session_storage._cache.expire()  # type: ignore[attr-defined]


def send_without_delay() -> None:
    """Streamlit's socket holds small messages back for up to 40 ms, and it gives no handle to change that."""
    for found in gc.get_objects():
        if type(found) is socket.socket and found.fileno() >= 0 and found.family in (socket.AF_INET, socket.AF_INET6):
            found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this


def send_in_batches() -> None:
    """Streamlit wakes its server's thread for each element, which then looks at every visitor's queue."""
    gathered: WeakKeyDictionary[AppSession, deque[Callable[[], None]]] = WeakKeyDictionary()
    lock = threading.Lock()

    def pass_on(events: deque[Callable[[], None]]) -> None:
        while events:
            events.popleft()()

    def gather(session: AppSession, sender: Any, event: ScriptRunnerEvent, **details: Any) -> None:
        with lock:
            events = gathered.setdefault(session, deque())
            events.append(partial(session._handle_scriptrunner_event_on_event_loop, sender, event, **details))
            is_first = len(events) == 1
        if event != ScriptRunnerEvent.ENQUEUE_FORWARD_MSG:  # the page has begun or ended
            session._call_soon_on_event_loop(partial(pass_on, events))
        elif is_first:
            session._call_soon_on_event_loop(partial(session._event_loop.call_later, GATHERING, pass_on, events))  # type: ignore[arg-type]

    AppSession._on_scriptrunner_event = gather  # type: ignore[assignment,method-assign]
