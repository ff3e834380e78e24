"""What the web server does besides Streamlit's pages: its files, and tidying up."""

import asyncio
import gc
import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import pyarrow as pa
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from core.parallel import one_core_each

from .. import assets
from ..session.catalogue import catalogue
from . import glimpses, guards, offer, streamlit_private, transfers

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
TIDY_SECONDS = 20


@cache
def _paths() -> dict[str, str | Path]:
    """Ours, and Streamlit's own bundles, which it would send uncompressed to forty laptops."""
    ours: dict[str, str | Path] = {assets.address(name): name for name in assets.SOURCES}
    return ours | streamlit_private.bundles()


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
        f'<link rel="modulepreload" href="./{assets.address("app.js")}">'
    )
    page = streamlit_private.front_page()
    return page.replace("<title>Streamlit", "<title>Logit Lab").replace("</head>", f"{head}</head>")


def _serving_files(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path = guards.own_path(scope)
        if scope["type"] != "http" or scope["method"] != "GET":
            await app(scope, receive, send)
        elif path in _paths():
            compressed = "gzip" in Headers(scope=scope).get("accept-encoding", "")
            headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
            headers |= {"Content-Encoding": "gzip"} if compressed else {}
            content = await run_in_threadpool(_content, path, compressed)
            await Response(content, 200, headers, MEDIA_TYPES[Path(path).suffix])(scope, receive, send)
        elif "text/html" in Headers(scope=scope).get("accept", "") and (path.isalpha() or not path):
            await Response(_front_page(), 200, {"Cache-Control": "no-cache"}, "text/html")(scope, receive, send)
        else:
            await app(scope, receive, send)

    return serve


MIDDLEWARE = [
    Middleware(layer)
    for layer in (
        guards.known_hosts,
        guards.own_pages,
        transfers.file_routes,
        offer.offer_route,
        glimpses.glimpse_route,
        _serving_files,
    )
]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    one_core_each()
    streamlit_private.send_without_delay()
    catalogue()
    gc.collect()
    gc.freeze()  # what is loaded by now stays, so later collections need not look at it
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()


async def _tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        streamlit_private.expire_sessions()
        gc.collect()
        pa.default_memory_pool().release_unused()  # this also hands back what NumPy and Python have freed
