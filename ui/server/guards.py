"""Requests that are turned away before Streamlit sees them."""

from collections import Counter

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.runtime import Runtime

from core.limits import MAX_BYTES, MEGABYTE


def known_hosts(app: ASGIApp) -> ASGIApp:
    """Streamlit checks the Host header of its websocket only."""
    return TrustedHostMiddleware(app, st.get_option("server.allowedHosts") or ["*"], www_redirect=False)


def own_pages(app: ASGIApp) -> ASGIApp:
    """Before refusing another site's page, Streamlit would ask an outside service for this computer's address."""

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        if "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host"):
            await app(scope, receive, send)
        else:
            refusal = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse("Wrong origin", 403)
            await refusal(scope, receive, send)

    return check


def bounded_uploads(app: ASGIApp) -> ASGIApp:
    """Streamlit limits each file, but would take any number of them at once."""
    arriving: Counter[str] = Counter()

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal arriving
        session = scope.get("path", "").partition("/_stcore/upload_file/")[2].partition("/")[0]
        if not session or scope.get("method") != "PUT":
            return await app(scope, receive, send)
        size = int(Headers(scope=scope).get("content-length", MAX_BYTES))
        held = Runtime.instance().uploaded_file_mgr.file_storage.get(session, {})  # type: ignore[attr-defined]
        if size + arriving[session] + sum(len(file.data) for file in list(held.values())) > MAX_BYTES + MEGABYTE:
            return await PlainTextResponse("The files are too large together", 413)(scope, receive, send)
        arriving[session] += size
        try:
            await app(scope, receive, send)
        finally:
            arriving -= Counter({session: size})

    return check
