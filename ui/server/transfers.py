"""Files on their way in and out. A request names its tab's token in a header, and reaches that tab's cache alone."""

import io
from collections.abc import Iterator

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from core.limits import MEGABYTE

from ..session.cache import CACHES, Arrival, Cache
from .guards import own_path
from .refusals import LOG
from .streamlit_private import UPLOAD_ROUTE

TAB = "x-logitlab-tab"
UNKNOWN_TAB = (
    "Refused a file for a tab that this server does not know. That is usual just after a restart. "
    "With several copies, the proxy must send each browser to one of them: see docs/hosting.md."
)


def file_routes(app: ASGIApp) -> ASGIApp:
    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        path = own_path(scope)
        if scope["type"] == "http" and path.startswith(("files/", "downloads/")):
            await (await _answer(Request(scope, receive), path))(scope, receive, send)
        elif scope["type"] == "http" and path.startswith(UPLOAD_ROUTE):  # unused, and it would take any amount
            await Response(status_code=404)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return route


async def _answer(request: Request, path: str) -> Response:
    cache = CACHES.get(request.headers.get(TAB, "")) or Cache()
    kind, _, name = path.partition("/")
    if (request.method, kind) == ("PUT", "files") and name in cache.awaited:
        return await _take(request, cache.awaited[name])
    delivery = cache.deliveries.get(int(name)) if kind == "downloads" and name.isdecimal() else None
    if delivery and request.method == "GET":
        headers = {"Content-Length": str(len(delivery[1])), "Cache-Control": "no-store"}
        return StreamingResponse(_pieces(delivery[1]), headers=headers, media_type="application/octet-stream")
    if delivery and request.method == "DELETE":
        cache.deliveries.pop(int(name), None)
        return Response(status_code=204)
    if request.headers.get(TAB, "") not in CACHES:
        LOG.write(UNKNOWN_TAB, always=True)
    return Response(status_code=404)


async def _take(request: Request, arrival: Arrival) -> Response:
    """Only a file that the page is waiting for, and no more of it than was announced."""
    data = io.BytesIO()
    try:
        async for piece in request.stream():
            data.write(piece)
            arrival.received = data.tell()
            if data.tell() > arrival.size:
                return Response(status_code=400)  # to the browser, 413 means a proxy's limit
    except ClientDisconnect:
        return Response(status_code=400)
    if data.tell() < arrival.size:
        return Response(status_code=400)
    arrival.data = data.getvalue()
    arrival.done.set()
    return Response(status_code=204)


def _pieces(data: bytes) -> Iterator[bytes]:
    """Sent whole, a big download would be copied again and again on its way to the socket."""
    return (data[at : at + MEGABYTE] for at in range(0, len(data), MEGABYTE))
