"""The one Streamlit component. Every control and chart goes through it, to `mount` in web/main.js."""

import hashlib
from functools import cache
from typing import Any

import streamlit as st

from core.notes import as_json

from . import assets
from .streamlit_private import stateless_component

# Every page is one step below the app's address, whatever front page or proxy it came from.
LOADER = """export default (component) => {
  const root = new URL(".", document.baseURI);
  const mounted = import(new URL("%(app)s", root))
    .then((app) => app.start(root, %(assets)s).then(() => app.mount(component, root)));
  return () => mounted.then((unmount) => unmount?.());
}"""
Width = int | str


@cache
def _loader() -> str:
    return LOADER % {"app": assets.address("app.js"), "assets": assets.for_start()}


def mount(kind: str, name: str, data: bytes | dict[str, Any], width: Width = "stretch") -> None:
    """`name` tells it from the others on the page, and stays the same from run to run."""
    key = f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    stateless_component(kind, _loader(), key, as_json(data) if isinstance(data, dict) else data, width)


def outbox() -> str | None:
    """The one component that the browser speaks through, and its last message."""
    # Registering is cheap, and a registration does not outlive the server that it was made on.
    component = st.components.v2.component("outbox", js=_loader(), isolate_styles=False)
    return component(key="outbox", on_message_change=lambda: None).get("message")
