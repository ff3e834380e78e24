"""What the web server does besides Streamlit's pages: its files, and tidying up."""

import asyncio
import gc
import gzip
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path

import pyarrow as pa
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.runtime import Runtime

from core.limits import MEGABYTE
from core.parallel import one_core_each

from .. import assets
from ..session.catalogue import catalogue
from . import guards

STREAMLIT_FILES = Path(st.__file__).parent / "static"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
TIDY_SECONDS = 20


@cache
def _paths() -> dict[str, str | Path]:
    """Ours, and Streamlit's own bundles, which it would send uncompressed to forty laptops."""
    bundles = (path for path in STREAMLIT_FILES.glob("static/*/*") if path.suffix in (".js", ".css"))
    ours: dict[str, str | Path] = {assets.address(name): name for name in assets.SOURCES}
    return ours | {path.relative_to(STREAMLIT_FILES).as_posix(): path for path in bundles}


@cache
def _content(path: str, compressed: bool) -> bytes:
    source = _paths()[path]
    data = source.read_bytes() if isinstance(source, Path) else assets.SOURCES[source]().encode()
    return gzip.compress(data, 6) if compressed else data


@cache
def _front_page() -> str:
    """Streamlit's page, told to fetch our files at once instead of after the first picture is asked for."""
    head = (
        f'<link rel="stylesheet" href="./{assets.address("style.css")}">'
        f'<script async id="plotly" src="./{assets.address("plotly.js")}"></script>'
        f'<link rel="modulepreload" href="./{assets.address("stage.js")}">'
    )
    page = (STREAMLIT_FILES / "index.html").read_text("utf-8")
    return page.replace("<title>Streamlit", "<title>Logit Lab").replace("</head>", f"{head}</head>")


def _serving_files(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        base = st.get_option("server.baseUrlPath").strip("/")
        path = scope.get("path", "").removeprefix("/").removeprefix(base).removeprefix("/")
        if scope["type"] != "http" or scope["method"] != "GET":
            await app(scope, receive, send)
        elif path in _paths():
            compressed = "gzip" in Headers(scope=scope).get("accept-encoding", "")
            headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
            headers |= {"Content-Encoding": "gzip"} if compressed else {}
            content = await run_in_threadpool(_content, path, compressed)
            await Response(content, 200, headers, MEDIA_TYPES[Path(path).suffix])(scope, receive, send)
        elif path.startswith("media/"):  # compressing a 400 MB download takes longer than sending it
            plain = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
            await app({**scope, "headers": plain}, receive, partial(_send_in_pieces, send))
        elif "text/html" in Headers(scope=scope).get("accept", "") and (path.isalpha() or not path):
            await Response(_front_page(), 200, {"Cache-Control": "no-cache"}, "text/html")(scope, receive, send)
        else:
            await app(scope, receive, send)

    return serve


async def _send_in_pieces(send: Send, message: Message) -> None:
    """Sent whole, a big download would be copied again and again on its way to the socket."""
    body = message.get("body", b"")
    if len(body) <= MEGABYTE:
        return await send(message)
    for at in range(0, len(body), MEGABYTE):
        await send({**message, "body": body[at : at + MEGABYTE], "more_body": True})
    await send({**message, "body": b""})


MIDDLEWARE = [
    Middleware(layer) for layer in (guards.known_hosts, guards.own_pages, guards.bounded_uploads, _serving_files)
]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    one_core_each()
    _send_without_delay()
    catalogue()
    gc.collect()
    gc.freeze()  # what is loaded by now stays, so later collections need not look at it
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()


def _send_without_delay() -> None:
    """Streamlit's socket holds small messages back for up to 40 ms, and it gives no handle to change that."""
    for found in gc.get_objects():
        if type(found) is socket.socket and found.fileno() >= 0 and found.family in (socket.AF_INET, socket.AF_INET6):
            found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this


async def _tidy() -> None:
    """Streamlit forgets a visitor who has left only when the next one leaves, so prompt it."""
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        Runtime.instance()._session_mgr._session_storage._cache.expire()  # type: ignore[attr-defined]
        gc.collect()
        pa.default_memory_pool().release_unused()  # this also hands back what NumPy and Python have freed
