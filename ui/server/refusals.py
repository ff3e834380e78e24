"""Turning a request away, and telling the host why."""

import sys
import time

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Scope
from starlette.websockets import WebSocketClose

QUIET_SECONDS = 600
MOST_LINES = 20  # in that time
LONGEST_QUOTE = 100


class Log:
    """Anyone can cause a refusal, so each line is written once in a while, and only so many."""

    def __init__(self) -> None:
        self.since = time.monotonic()
        self.written: set[str] = set()

    def write(self, line: str, always: bool = False) -> None:
        """`always` is for a line that quotes no request: there are few, and a flood of others must not hide them."""
        if time.monotonic() - self.since > QUIET_SECONDS:
            self.since, self.written = time.monotonic(), set()
        if line in self.written or (len(self.written) >= MOST_LINES and not always):
            return
        self.written.add(line)
        more = " Further refusals are not logged for a few minutes." if len(self.written) == MOST_LINES else ""
        print(time.strftime("%Y-%m-%d %H:%M:%S"), line + more, file=sys.stderr, flush=True)


LOG = Log()


def refusal(scope: Scope, status: int, reason: str, always: bool = False) -> ASGIApp:
    LOG.write(reason, always)
    if scope["type"] == "websocket":
        return WebSocketClose()
    return PlainTextResponse(reason, status, {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"})


def quoted(header: str) -> str:
    """With no character that a terminal would obey."""
    return ascii(header[:LONGEST_QUOTE])
