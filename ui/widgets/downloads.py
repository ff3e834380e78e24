"""Download buttons. A file is built only when someone asks for it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.types import Progress, silent

from ..session.results import compute
from ..session.visitor import visitor

QUICK_SECONDS = 0.7


def download(label: str, file_name: str, build: Callable[[], bytes | str], **more: Any) -> None:
    st.download_button(label, build, file_name, on_click="ignore", key=f"download {file_name}", **more)


def slow_download(
    what: str, file_name: str, build: Callable[[Progress], bytes], key: Any, seconds: float, **more: Any
) -> None:
    """A big file is prepared first, where progress can be shown and the work stopped."""
    me = visitor()
    if seconds < QUICK_SECONDS:
        download(f"Download {what}", file_name, lambda: build(silent), **more)
    elif me.holds("wanted file", (file_name, key)) and not me.holds("stopped", ("file", (file_name, key))):
        data = compute("file", (file_name, key), "Writing the file", build)
        download(f"Download {what}", file_name, lambda: data, **more)
    else:

        def want() -> None:
            me.forget("stopped")
            me.remember("wanted file", (file_name, key), bool)

        wait = f"about {seconds / 60:.0f} min" if seconds > 60 else f"about {max(seconds, 1):.0f} s"
        st.button(f"Prepare {what} ({wait})", on_click=want, **more)
