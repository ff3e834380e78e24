"""Requests that are turned away before Streamlit sees them."""

import os
from collections.abc import Sequence

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ..hosting import Address, Hosting, host_of
from .refusals import LONGEST_QUOTE, quoted, refusal

FORWARDING = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def own_site(app: ASGIApp) -> ASGIApp:
    """Streamlit checks the Host and Origin of its websocket only, and does not say how to allow one."""
    hosting = Hosting.current()
    hosts, data_is_private = hosting.hosts, bool(os.environ.get("LOGITLAB_DATA")) and not hosting.is_shared

    def choose(scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not _is_among(host_of(host), hosts):
            return refusal(scope, 400, _wrong_host(host))
        if origin is not None and not _may_ask(origin, host, hosting):
            return refusal(scope, 403, _wrong_origin(origin, hosting))
        if data_is_private and is_forwarded(scope):
            reason = "Refused a request through a proxy, since --data is for this computer only. Give --public-url."
            return refusal(scope, 403, reason, always=True)
        if scope["type"] == "websocket":
            # Streamlit would judge it again, and to do so ask an outside service for this computer's address.
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"origin"]
        return app

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        await (app if scope["type"] == "lifespan" else choose(scope))(scope, receive, send)

    return check


def own_path(scope: Scope) -> str:
    """The request's path, relative to the app's address."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return str(scope.get("path", "").removeprefix("/").removeprefix(base).removeprefix("/"))


def is_forwarded(scope: Scope) -> bool:
    """Whether a proxy says so. One that says nothing cannot be told from a browser on this computer."""
    return any(name.decode("latin-1") in FORWARDING for name, _ in scope["headers"])


def _is_among(name: str, patterns: Sequence[str]) -> bool:
    below = tuple(pattern[1:] for pattern in patterns if pattern.startswith("*."))
    return "*" in patterns or name in patterns or name.endswith(below)


def _may_ask(origin: str, host: str, hosting: Hosting) -> bool:
    page = _address(origin)
    own = (page and _address(f"{page.scheme}://{host}"), hosting.public)
    is_own = page is not None and any(address and address.origin == page.origin for address in own)
    return is_own or _is_among(host_of(origin), hosting.origin_hosts)


def _address(header: str) -> Address | None:
    try:
        return Address.parse(header) if len(header) < 3 * LONGEST_QUOTE else None
    except ValueError:
        return None


def _wrong_host(host: str) -> str:
    name = host_of(host[:LONGEST_QUOTE]) or "NAME"
    return (
        f"Refused a request for the host {quoted(host)}, which is not one of this server's names. To allow it, start "
        f"Logit Lab with --public-url and the address that visitors open, or with --server.allowedHosts={name}. "
        "If that is the name of nginx's upstream, add: proxy_set_header Host $host;"
    )


def _wrong_origin(origin: str, hosting: Hosting) -> str:
    page = _address(origin)
    site, path = page.origin if page else "https://NAME", hosting.public.path if hosting.public else hosting.base_path
    return (
        f"Refused a request from a page at {quoted(origin)}. If visitors open Logit Lab there, start it with "
        f"--public-url {site}{path or ' (and the sub-path, if any)'}. "
        f"If it is another site that you trust, add --server.corsAllowedOrigins={site}"
    )
