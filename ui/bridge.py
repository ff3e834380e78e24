"""The one Streamlit component. Every control and chart goes through it, to `mount` in web/main.js."""

import hashlib
from functools import cache
from typing import Any

import streamlit as st

from core.notes import as_json

from . import assets

# Every page is one step below the app's address, whatever front page or proxy it came from.
LOADER = """export default (component) => {
  const root = new URL(".", document.baseURI);
  const mounted = import(new URL("%(app.js)s", root))
    .then((app) => app.start(root, "%(style.css)s", "%(plotly.js)s").then(() => app.mount(component, root)));
  return () => mounted.then((unmount) => unmount?.());
}"""
Width = int | str


@cache
def _loader() -> str:
    return LOADER % {name: assets.address(name) for name in assets.SOURCES}


def mount(
    kind: str, name: str, data: bytes | dict[str, Any] | None = None, width: Width = "stretch", **more: Any
) -> Any:
    """`name` tells it from the others on the page, and stays the same from run to run."""
    # Registering is cheap, and a registration does not outlive the server that it was made on.
    component = st.components.v2.component(kind, js=_loader(), isolate_styles=False)
    key = f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    # As bytes, or Streamlit would spend longer looking for data frames in it than sending it.
    packed = as_json(data) if isinstance(data, dict) else data
    return component(key=key, data=packed, width=width, **more)  # type: ignore[arg-type]
