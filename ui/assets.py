"""The scripts and styles that the browser needs. All come from this server, compressed once and cached for good."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

WEB = Path(__file__).parent / "stage" / "web"
MODULES = ("payload", "frames", "paint", "readouts", "panel", "controls", "stage")


@cache
def read(name: str) -> str:
    return (WEB / name).read_text("utf-8")


def stage_script() -> str:
    """The modules end to end, which makes one request, and lets an offline page carry them inline."""
    return re.sub(r"(?m)^import .*\n", "", "".join(read(f"{name}.js") for name in MODULES))


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


SOURCES = {
    # The comment asks Chromium to compile it while it downloads, off the page's own thread.
    "plotly.js": lambda: "//# allFunctionsCalledOnLoad\n" + plotly_script(),
    "stage.js": stage_script,
    "style.css": lambda: read("style.css") + read("page.css"),
}


@cache
def address(name: str) -> str:
    """It changes with the content, so a browser never needs to ask again."""
    return f"assets/{hashlib.sha256(SOURCES[name]().encode()).hexdigest()[:12]}/{name}"
