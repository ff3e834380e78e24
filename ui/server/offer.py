"""The files that `logitlab FILE` was started on. They go only to a browser on this computer that has the secret."""

import json
import os
import secrets
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..hosting import Hosting, host_of, is_loopback
from .guards import is_forwarded, own_path
from .transfers import TAB

UNCACHED = {"Cache-Control": "no-store"}


def offer_route(app: ASGIApp) -> ASGIApp:
    offer = {} if Hosting.current().is_proxied else json.loads(os.environ.get("LOGITLAB_OFFER", "{}"))
    secret, paths = offer.get("secret", ""), [Path(path) for path in offer.get("files", ())]

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        kind, _, name = own_path(scope).partition("/")
        if scope["type"] == "http" and kind == "offer":
            is_owner = _is_owner(Request(scope), secret)
            await (_answer(name, paths) if is_owner else Response(status_code=404))(scope, receive, send)
        else:
            await app(scope, receive, send)

    return route


def _is_owner(request: Request, secret: str) -> bool:
    """The secret keeps out this computer's other accounts. It is of no use to a class that sees it on the projector."""
    has_secret = bool(secret) and secrets.compare_digest(request.headers.get(TAB, "").encode(), secret.encode())
    is_local = request.client is not None and request.client.host == "127.0.0.1"
    # A proxy on this computer is local too. No browser speaks HTTP/1.0, and by default nginx does.
    is_direct = not is_forwarded(request.scope) and request.scope["http_version"] != "1.0"
    return has_secret and is_local and is_direct and is_loopback(host_of(request.headers.get("host", "")))


def _answer(name: str, paths: list[Path]) -> Response:
    if name == "names":
        names = [os.fsencode(path.name).decode(errors="replace") for path in paths]
        return Response(json.dumps(names), headers=UNCACHED, media_type="application/json")
    path = {str(place): path for place, path in enumerate(paths)}.get(name)
    if path and path.is_file() and os.access(path, os.R_OK):
        return FileResponse(path, headers=UNCACHED, media_type="application/octet-stream")
    return Response(status_code=404)
