"""Asking for the class code. Every route is behind it but the health check, and the app never sees it."""

import hashlib
from collections import deque
from html import escape
from string import Template
from urllib.parse import parse_qsl, quote, unquote

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .. import assets
from ..class_code import PARAMETER, ClassCode, class_code
from ..hosting import Hosting, host_of
from .guards import own_path
from .guesses import Guesses
from .refusals import LOG

HEALTH_ROUTE = "_stcore/health"
COOKIE_SECONDS = 180 * 24 * 3600
LONGEST_REDIRECT = 3000  # by default nginx takes 4 KB of an answer's headers
UNCACHED = {"Cache-Control": "no-store"}
WRONG = "That is not this class’s code. Check it and try again."
BUSY = "Too many codes are being tried just now. Try again, or use the class’s link or QR code."


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.hosting = Hosting.current()
        self.code = class_code(self.hosting)
        # A browser sends a cookie to every port of a host, and two classes may differ by their port alone.
        address = str(self.hosting.public or self.hosting.on_network)
        self.cookie = f"logitlab_{hashlib.sha256(address.encode()).hexdigest()[:8]}"
        self.guesses = Guesses()
        # Tabs that are left open when the code changes keep asking with the old one. That is no new guess.
        self.old_cookies: deque[str] = deque(maxlen=16)
        if self.code:
            print(f"The class code is {self.code.text}", flush=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] == "lifespan" or own_path(scope) == HEALTH_ROUTE
        await (self.app if is_open else await self._choose(HTTPConnection(scope)))(scope, receive, send)

    async def _choose(self, request: HTTPConnection) -> ASGIApp:
        given = request.query_params.get(PARAMETER) if request.scope["type"] == "http" else None
        if not self.code:
            return self.app if given is None else _without_code(request)
        if not await self._has_cookie(request, self.code):
            verdict = await self._judge(request, given, self.code) if given else False
            if not verdict:
                return _asking(request, (BUSY if verdict is None else WRONG) if given else "")
        elif given is None:
            return self.app
        answer, public = _without_code(request), self.hosting.public
        through_tls = public and public.scheme == "https" and public.host == host_of(request.headers.get("host", ""))
        secure = bool(through_tls) or request.scope["scheme"] == "https"
        # With no path, the browser takes the folder of the page's address, which is the app's root.
        answer.set_cookie(self.cookie, self.code.sealed, COOKIE_SECONDS, path=None, secure=secure, httponly=True)
        return answer

    async def _has_cookie(self, request: HTTPConnection, code: ClassCode) -> bool:
        kept = unquote(request.cookies.get(self.cookie, ""))
        if not kept or kept in self.old_cookies:
            return False
        verdict = await self._judge(request, kept, code)
        if verdict is False:
            self.old_cookies.append(kept)
        return bool(verdict)

    async def _judge(self, request: HTTPConnection, given: str, code: ClassCode) -> bool | None:
        """None if it had to wait too long."""
        if code.is_sealed_in(given):
            return True
        is_right = code.is_typed_in(given)
        judged = await self.guesses.take_turn(request.client.host if request.client else "", is_right)
        return is_right if judged else None


def _without_code(request: HTTPConnection) -> Response:
    parts = request.scope["query_string"].decode("latin-1").split("&")
    query = "&".join(part for part in parts if unquote(part.partition("=")[0]) != PARAMETER)
    address = f"./{quote(own_path(request.scope).rpartition('/')[2])}{query and f'?{query}'}"
    if len(address) > LONGEST_REDIRECT:
        return HTMLResponse(f'<meta http-equiv="refresh" content="0;url={escape(address)}">', headers=UNCACHED)
    return RedirectResponse(address, 303, UNCACHED)


def _asking(request: HTTPConnection, fault: str) -> ASGIApp:
    what = "with a wrong" if fault else "without the"
    LOG.write(f"Refused a visitor {what} class code. To let everyone in, start with --no-class-code.", always=True)
    if request.scope["type"] == "websocket":
        return WebSocketClose()
    link = parse_qsl(request.scope["query_string"].decode("latin-1"), keep_blank_values=True)
    kept = (f'<input type="hidden" name="{escape(n)}" value="{escape(v)}">' for n, v in link if n != PARAMETER)
    page = Template(assets.read("server/web/class_code.html")).substitute(link="".join(kept), fault=fault)
    return HTMLResponse(page, 429 if fault == BUSY else 403, UNCACHED)
