"""The scripts and styles that the browser needs. All come from this server, compressed once and cached for good."""

import hashlib
import json
from functools import cache
from pathlib import Path

from core.stage.plotly_private import plotly_script
from core.stage.scripts import bundle, stage_styles

UI = Path(__file__).parent
STYLES = (
    "web/page.css",
    "player/web/player.css",
    "widgets/web/controls.css",
    "widgets/web/columns.css",
    "widgets/web/output.css",
    "widgets/web/rows.css",
    "lessons/web/lessons.css",
    "web/print.css",
    "web/streamlit_private.css",
)


@cache
def read(name: str) -> str:
    return (UI / name).read_text("utf-8")


SOURCES = {
    # The comment asks Chromium to compile it while it downloads, off the page's own thread.
    "plotly.js": lambda: "//# allFunctionsCalledOnLoad\n" + plotly_script(False),
    "plotly-3d.js": lambda: plotly_script(True),
    "app.js": lambda: bundle(UI / "web/main.js"),
    "style.css": lambda: stage_styles() + "".join(map(read, STYLES)),
}


@cache
def address(name: str) -> str:
    """It changes with the content, so a browser never needs to ask again."""
    return f"assets/{hashlib.sha256(SOURCES[name]().encode()).hexdigest()[:12]}/{name}"


def for_start() -> str:
    """The addresses that `start` takes, in web/main.js."""
    return json.dumps([address(name) for name in ("style.css", "plotly.js", "plotly-3d.js")])
