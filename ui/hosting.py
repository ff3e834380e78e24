"""Who can reach this server, and at which address. It follows from the environment and Streamlit's own options."""

import ipaddress
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit

import streamlit as st

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
DEFAULT_PORTS = {"http": 80, "https": 443}
HOST_NAME = re.compile(r"[\w.-]+|[0-9a-f:.]+", re.ASCII)
PLAIN_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


@dataclass(frozen=True)
class Address:
    """Where an app is, spelt as a browser would spell it."""

    scheme: str
    host: str
    port: int
    path: str = ""  # empty, or with a slash before it and none after

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError, with what is wrong."""
        parts = urlsplit(text.strip())
        host, path = (parts.hostname or "").encode("idna").decode(), parts.path.rstrip("/")
        if parts.scheme not in DEFAULT_PORTS or not HOST_NAME.fullmatch(host):
            raise ValueError("it must begin with https:// or http:// and a host's name")
        if parts.query or parts.fragment or "@" in parts.netloc:
            raise ValueError("it must hold no ?, # or @")
        if not PLAIN_PATH.fullmatch(path):
            raise ValueError("its path may hold only letters, digits, single slashes and - _ . ~")
        return cls(parts.scheme, host, parts.port or DEFAULT_PORTS[parts.scheme], path)

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port == DEFAULT_PORTS[self.scheme] else f":{self.port}")

    def __str__(self) -> str:
        return self.origin + self.path


@dataclass(frozen=True)
class Hosting:
    listens_on: str
    named_hosts: tuple[str, ...]  # as in Streamlit, * is any and *.example.edu any below that
    origin_hosts: tuple[str, ...]  # other sites whose pages may ask. As in Streamlit, the scheme and port do not count.
    base_path: str
    public: Address | None  # from --public-url
    on_network: str  # the origin that --share hands out

    @classmethod
    def current(cls, option: Callable[[str], Any] | None = None) -> Self:
        """The launcher gives the options that Streamlit is about to have."""
        option = option or st.get_option
        origins = [*(option("server.corsAllowedOrigins") or ()), option("browser.serverAddress") or ""]
        # This computer's other servers are other sites, so Streamlit's default of localhost does not count.
        origin_hosts = [host_of(origin) for origin in origins if origin not in ("", "localhost")]
        public, base = os.environ.get("LOGITLAB_PUBLIC_URL"), (option("server.baseUrlPath") or "").strip("/")
        return cls(
            listens_on=option("server.address") or "0.0.0.0",
            named_hosts=tuple(name.strip().lower().rstrip(".") for name in option("server.allowedHosts") or ()),
            origin_hosts=("*",) if option("server.enableCORS") is False else tuple(filter(None, origin_hosts)),
            base_path=base and f"/{base}",
            public=Address.parse(public) if public else None,
            on_network=os.environ.get("LOGITLAB_ADDRESS", ""),
        )

    @property
    def is_shared(self) -> bool:
        names = (self.listens_on, *self.named_hosts, *self.origin_hosts)
        return bool(self.public or self.on_network) or not all(map(is_loopback, names))

    @property
    def is_proxied(self) -> bool:
        """Then a request from this computer may be anybody's."""
        return bool(self.public) or (self.is_shared and is_loopback(self.listens_on))

    @property
    def hosts(self) -> tuple[str, ...]:
        """The names that it answers to. Opened by Streamlit's option with no name given, it is any, as in Streamlit."""
        if self.named_hosts:
            return self.named_hosts
        if self.public:
            return (*LOOPBACK_NAMES, self.public.host.rstrip("."), self.listens_on)
        return (*LOOPBACK_NAMES, self.listens_on) if is_loopback(self.listens_on) else ("*",)

    @property
    def sub_paths(self) -> list[str]:
        """What may stand before a page's name in a path."""
        return [path for path in (self.public and self.public.path, self.base_path) if path]

    def root_for_others(self, own_root: str) -> str:
        """The start of a link, given the app's address in the browser of the one who shares it."""
        own = urlsplit(own_root)
        return f"{self.public}/" if self.public else f"{self.on_network or f'{own.scheme}://{own.netloc}'}{own.path}"


def is_shared() -> bool:
    """Whether other computers can reach this server, directly or through a proxy."""
    return Hosting.current().is_shared


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"


def host_of(address: str) -> str:
    """The name in a URL or a Host header; "" if it has none."""
    try:
        name = urlsplit(address.strip() if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""
    return name.rstrip(".") if HOST_NAME.fullmatch(name) else ""
