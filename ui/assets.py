"""The scripts and styles that the browser needs. All come from this server, compressed once and cached for good."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

UI = Path(__file__).parent
IMPORT = re.compile(r'(?m)^import .* from "(.*)";\n')
STAGE_STYLES = ("stage/web/stage.css", "stage/web/plotly_private.css")
STYLES = (
    *STAGE_STYLES,
    "web/page.css",
    "player/web/player.css",
    "widgets/web/controls.css",
    "widgets/web/columns.css",
    "widgets/web/rows.css",
    "lessons/web/lessons.css",
    "web/streamlit_private.css",
)


@cache
def read(name: str) -> str:
    return (UI / name).read_text("utf-8")


def bundle(entry: str) -> str:
    """A module and all that it imports, end to end. That is one request, and an offline page can carry it inline."""
    texts: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text("utf-8")
        for name in IMPORT.findall(text):
            if (needed := (path.parent / name).resolve()) not in texts:
                add(needed)
        texts[path] = IMPORT.sub("", text)

    add((UI / entry).resolve())
    return "".join(texts.values())


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


SOURCES = {
    # The comment asks Chromium to compile it while it downloads, off the page's own thread.
    "plotly.js": lambda: "//# allFunctionsCalledOnLoad\n" + plotly_script(),
    "app.js": lambda: bundle("web/main.js"),
    "style.css": lambda: "".join(map(read, STYLES)),
}


@cache
def address(name: str) -> str:
    """It changes with the content, so a browser never needs to ask again."""
    return f"assets/{hashlib.sha256(SOURCES[name]().encode()).hexdigest()[:12]}/{name}"
