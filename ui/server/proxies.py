"""What a proxy makes necessary: a sub-path that it may or may not pass on, and a websocket that it may block."""

from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from ..hosting import Hosting
from .guards import own_path
from .refusals import refusal

SOCKET_ROUTE = "_stcore/stream"
NO_UPGRADE = """Logit Lab needs a WebSocket, and something on the way does not pass it on. Behind nginx, add:
    proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection upgrade;"""


def sub_path(app: ASGIApp) -> ASGIApp:
    """Gives each request the path that Streamlit expects. Redirects are relative, so they suit any proxy."""
    hosting = Hosting.current()
    prefixes = hosting.sub_paths

    def choose(scope: Scope) -> ASGIApp:
        path, query = scope["path"], scope["query_string"].decode("latin-1")
        prefix = next((prefix for prefix in prefixes if f"{path}/".startswith(f"{prefix}/")), "")
        own = path.removeprefix(prefix)
        # The page finds its files from its own address, so that must be the root or one step below.
        if scope["type"] == "http" and not own:
            return RedirectResponse(f"./{prefix.rpartition('/')[2]}/{query and f'?{query}'}")
        if scope["type"] == "http" and own.endswith("/") and own[1:-1].isalpha():
            return RedirectResponse(f"..{own[:-1]}{query and f'?{query}'}")
        scope["path"] = hosting.base_path + own
        return app

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        await (app if scope["type"] == "lifespan" else choose(scope))(scope, receive, send)

    return route


def socket_check(app: ASGIApp) -> ASGIApp:
    """Answers web/socket_check.html, which tries the socket's route and asks why if that fails."""

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if own_path(scope) != SOCKET_ROUTE:
            await app(scope, receive, send)
        elif scope["type"] == "http" and scope["method"] == "POST":  # its host and origin were not refused
            await Response(NO_UPGRADE, media_type="text/plain")(scope, receive, send)
        elif scope["type"] == "http":
            await refusal(scope, 400, NO_UPGRADE, always=True)(scope, receive, send)
        elif scope["query_string"] == b"check":
            socket = WebSocket(scope, receive, send)
            await socket.accept()
            await socket.close()
        else:
            await app(scope, receive, send)

    return route
