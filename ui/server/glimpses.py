"""The routes for questions that change nothing: the stage's glimpses, and a table's windows of rows."""

import asyncio
import time
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..player.glimpses import PATIENCE, Declined, glimpse
from ..session.cache import cache_with
from ..session.windows import window
from ..turns import taking_turns
from ..turns.queue import Turn
from .guards import own_path
from .transfers import TAB

MOST_BYTES = 200_000
AT_ONCE = 2  # of each kind, so that a class of moving hands leaves time for the pages
ANSWERS = {"glimpse": glimpse, "rows": window}


def _in_turn(answer: Callable[[str, bytes], bytes | None], ticket: str, body: bytes) -> bytes | None:
    def give_up_waiting(turn: Turn) -> None:
        if turn.waiting_since is not None and time.monotonic() - turn.arrived > PATIENCE:
            raise Declined

    with taking_turns(give_up_waiting, is_optional=answer is glimpse):
        return answer(ticket, body)


def glimpse_route(app: ASGIApp) -> ASGIApp:
    turns = {path: asyncio.Semaphore(AT_ONCE) for path in ANSWERS}

    async def answer(request: Request, path: str) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MOST_BYTES:
            return Response(status_code=413)
        if (cache := cache_with(request.headers.get(TAB, ""))) and cache.was_dropped:
            return Response(status_code=410)
        try:
            body = await request.body()
            async with turns[path]:
                content = await run_in_threadpool(_in_turn, ANSWERS[path], request.headers.get(TAB, ""), body)
        except Declined, ClientDisconnect:
            content = None
        if content is None:
            return Response(status_code=204)
        return Response(content, headers={"Cache-Control": "no-store"}, media_type="application/octet-stream")

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "POST" and own_path(scope) in ANSWERS:
            await (await answer(Request(scope, receive), own_path(scope)))(scope, receive, send)
        else:
            await app(scope, receive, send)

    return route
