"""All that the server takes from Streamlit's private parts. tests/test_streamlit_private.py fails if one moves."""

import gc
import socket
from pathlib import Path

import streamlit as st
from streamlit.runtime import Runtime

STATIC = Path(st.__file__).parent / "static"
UPLOAD_ROUTE = "_stcore/upload_file/"


def front_page() -> str:
    return (STATIC / "index.html").read_text("utf-8")


def bundles() -> dict[str, Path]:
    """Its scripts and styles, by their addresses."""
    found = (path for path in STATIC.glob("static/*/*") if path.suffix in (".js", ".css"))
    return {path.relative_to(STATIC).as_posix(): path for path in found}


def expire_sessions() -> None:
    """Streamlit forgets a visitor who has left only when the next one leaves, so prompt it."""
    Runtime.instance()._session_mgr._session_storage._cache.expire()  # type: ignore[attr-defined]


def send_without_delay() -> None:
    """Streamlit's socket holds small messages back for up to 40 ms, and it gives no handle to change that."""
    for found in gc.get_objects():
        if type(found) is socket.socket and found.fileno() >= 0 and found.family in (socket.AF_INET, socket.AF_INET6):
            found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
