"""The rows as points. Colour and shape give the class, hollow means a test row, and a cross means classed wrongly."""

from typing import Any

import numpy as np

from ..stage.colours import CLASS_COLOURS, CLASS_SHAPES, INK, PAPER
from ..stage.spec import Json
from ..types import Floats, Mask
from . import parts

SYMBOLS, HOLLOW = np.array([0, 5], np.uint8), 100  # Plotly's numbers for CLASS_SHAPES, and what makes one open


def point_size(count: int) -> float:
    return 11 if count < 60 else 8.5 if count < 250 else 7


def class_points(x: Any, y: Any, positive: Mask, hollow: Mask | None = None, size: float = 7, **more: Any) -> Json:
    """Both classes are one trace, drawn in the rows' order, so that neither lies on top of the other."""
    classes = positive.astype(np.uint8)
    trace = parts.points(x, y, size=size, **more)
    trace["marker"] |= {
        "color": classes,
        "colorscale": [[0, CLASS_COLOURS[0]], [1, CLASS_COLOURS[1]]],
        "opacity": 1,
        "cmin": 0,
        "cmax": 1,
        "symbol": SYMBOLS[classes] if hollow is None else SYMBOLS[classes] + HOLLOW * hollow.astype(np.uint8),
        "size": size * (1 + 0.25 * classes),  # a triangle of the same size has less ink
        "line": {"width": 0.6 if hollow is None else np.where(hollow, 1.5, 0.6), "color": PAPER},
    }
    return trace


def class_key(names: tuple[str, ...]) -> list[Json]:
    """Traces with no points, which name the classes in the key."""
    return [parts.points([None], [None], *mark) for mark in zip(names, CLASS_COLOURS, CLASS_SHAPES, strict=True)]


def hollow_key(name: str) -> Json:
    return parts.points([None], [None], name, INK, "circle-open")


def crosses(x: Floats, y: Floats, wrong: Mask, size: float) -> Json:
    """`wrong` has a row for each frame."""
    bits = np.packbits(wrong, axis=1)
    live = {"x": {"only": bits, "of": x}, "y": {"only": bits, "of": y}}
    trace = parts.points(None, None, "classed wrongly", INK, "x-thin-open", 0.55 * size, live, hoverinfo="skip")
    trace["marker"]["line"]["width"] = 0.9  # small and thin, so that the class shows under it
    return trace
