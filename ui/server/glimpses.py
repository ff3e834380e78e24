"""The route for the stage's questions. They are in ui/player/glimpses.py."""

import asyncio

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..player.glimpses import Declined, glimpse
from .guards import own_path
from .transfers import TAB

MOST_BYTES = 200_000
AT_ONCE = 2  # so that a class of moving hands leaves time for the pages


def glimpse_route(app: ASGIApp) -> ASGIApp:
    turns = asyncio.Semaphore(AT_ONCE)

    async def answer(request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MOST_BYTES:
            return Response(status_code=413)
        try:
            body = await request.body()
            async with turns:
                content = await run_in_threadpool(glimpse, request.headers.get(TAB, ""), body)
        except (Declined, ClientDisconnect):
            return Response(status_code=204)
        return Response(content, headers={"Cache-Control": "no-store"}, media_type="application/octet-stream")

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (scope["method"], own_path(scope)) == ("POST", "glimpse"):
            await (await answer(Request(scope, receive)))(scope, receive, send)
        else:
            await app(scope, receive, send)

    return route
