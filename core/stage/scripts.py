"""The stage's scripts and styles, as text."""

import re
from pathlib import Path

WEB = Path(__file__).with_name("web")
IMPORT = re.compile(r'(?m)^import .* from "(.*)";\n')


def stage_styles() -> str:
    return "".join((WEB / name).read_text("utf-8") for name in ("stage.css", "plotly_private.css"))


def bundle(entry: Path) -> str:
    """A module and all that it imports, end to end. That is one request, and an offline page can carry it inline."""
    texts: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text("utf-8")
        for name in IMPORT.findall(text):
            if (needed := (path.parent / name).resolve()) not in texts:
                add(needed)
        texts[path] = IMPORT.sub("", text)

    add(entry.resolve())
    return "".join(texts.values())
