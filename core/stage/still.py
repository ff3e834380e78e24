"""A stage's words and tables at the frame that it opens on, for readers with no script to fill them in."""

import math
from collections.abc import Callable

from ..text_table import TextTable
from ..words import chance
from .spec import Json, Panel, Stage, Text

# Those of web/readouts.js that captions and tables use.
FORMATS: dict[str, Callable[[float], str]] = {
    "whole": "{:,.0f}".format,
    "percent": "{:.1%}".format,
    "fixed": "{:.3f}".format,
    "cents": "{:.2f}".format,
    "short": lambda value: chance(value, 4),
}


def first_frame(stage: Stage) -> int:
    frame = 0
    for slider in stage.sliders:
        frame = frame * len(slider.values) + slider.start
    return frame


def text_at(text: Text, frame: int) -> str:
    return "".join(part if isinstance(part, str) else _figure_at(part, frame) for part in text).strip()


def table_at(panel: Panel, frame: int) -> TextTable:
    header, *rows = ([text_at(cell, frame) for cell in row] for row in panel.table or ())
    return TextTable(header, rows, panel.title, note=text_at(panel.caption, frame))


def _figure_at(part: Json, frame: int) -> str:
    value = part["values"][min(frame, len(part["values"]) - 1)]
    if "words" in part:
        return str(part["words"][value])
    return str(part["absent"]) if math.isnan(value) else FORMATS[part["format"]](float(value))
