"""The front page and the static files, served so that a first visit is quick."""

import gzip
from functools import cache
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .. import assets
from . import guards, streamlit_private

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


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
    """Streamlit's page, told to fetch all that the first picture needs before it is asked for."""
    head = (
        f'<link id="ll-style" rel="stylesheet" href="./{assets.address("style.css")}">'
        + "".join(f'<link rel="modulepreload" href="./{path}">' for path in streamlit_private.first_bundles())
        # This runs after Streamlit's script, so Plotly does not slow that down, and arrives while the socket opens.
        + f'<script type="module">import {{ start }} from "./{assets.address("app.js")}";'
        f'start(new URL(".", document.baseURI), {assets.for_start()});</script>'
        + assets.read("server/web/socket_check.html")
    )
    page = streamlit_private.front_page()
    return page.replace("<title>Streamlit", "<title>Logit Lab").replace("</head>", f"{head}</head>")


def static_files(app: ASGIApp) -> ASGIApp:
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
