"""Requests that are turned away before Streamlit sees them."""

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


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


def own_path(scope: Scope) -> str:
    """The request's path, relative to the app's address."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return str(scope.get("path", "").removeprefix("/").removeprefix(base).removeprefix("/"))
