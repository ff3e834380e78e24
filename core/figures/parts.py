"""The pieces that figures are made of: colours, traces, axes and panels.

A trace may be live: then `live` gives, for x, y or z, where each frame's values come from.

    {"each": [a, b]}                      the point a[frame], b[frame], …
    {"row": m}                            m[frame]
    {"upto": a}                           a[: frame + 1]
    {"only": bits, "of": a}               the items of a whose bit is set in bits[frame]
    {"weights", "across", "up", "sigmoid"}  a product, as in core/explore/slices.py

`live` may instead hold "boundary": such a product with x, y and level, drawn where it crosses the level.
"""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from ..prepare.features import Category, Feature
from ..stage.colours import (
    GRID,
    INK,
    MUTED,
    VEIL,
)
from ..stage.spec import Json, Text
from ..tables.values.dates import date_text

MANY_LEVELS = 18


def safe(text: str) -> str:
    """Plotly reads a few HTML tags, links among them, and %{…} in any text that it draws."""
    return escape(text, quote=False).replace("%{", "%&#123;")


def number(values: Any, form: str = "fixed", absent: str = "–") -> Json:
    """A figure that follows the frame. The forms are those of FORMATS in web/readouts.js."""
    return {"values": values, "format": form, "absent": absent}


def _trace(name: str, live: Json | None, key: Text | None, **trace: Any) -> Json:
    meta = {"live": live, "key": [name] if key is None else key}
    return {"name": safe(name), "showlegend": bool(name) and key != (), "meta": meta, **trace}


def line(
    x: Any, y: Any, name: str = "", colour: str = INK, width: float = 2, dash: str = "solid",
    live: Json | None = None, key: Text | None = None, **more: Any,
) -> Json:  # fmt: skip
    """`key` is its entry in the legend, if that is more than its name; () leaves it out."""
    style = {"color": colour, "width": width, "dash": dash}
    more.setdefault("hoverinfo", "x+y+name" if name else "skip")
    return _trace(name, live, key, type="scatter", mode="lines", x=x, y=y, line=style, **more)


def points(
    x: Any, y: Any, name: str = "", colour: str = INK, shape: str = "circle", size: float = 7,
    live: Json | None = None, key: Text | None = None, **more: Any,
) -> Json:  # fmt: skip
    marker = {"color": colour, "symbol": shape, "size": size, "line": {"width": 1.3 * shape.endswith("open")}}
    more.setdefault("hoverinfo", "x+y+name" if name else "skip")
    return _trace(name, live, key, **{"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker} | more)


def bars(x: Any, y: Any, name: str, colour: str, live: Json | None = None, **more: Any) -> Json:
    return _trace(name, live, None, type="bar", x=x, y=y, marker={"color": colour}, **more)


def out_and_back(x: Any, out: Any, back: Any) -> tuple[Any, Any]:
    """The closed outline between two curves."""
    return np.concatenate([x, x[::-1]]), np.concatenate([out, back[::-1]])


def band(x: Any, low: Any, high: Any, name: str, colour: str) -> Json:
    return line(*out_and_back(x, low, high), name, colour, 0, fill="toself", fillcolor=colour, hoverinfo="skip")


def whiskers(value: Any, low: Any, high: Any, colour: str) -> Json:
    return {"array": high - value, "arrayminus": value - low, "symmetric": False, "color": colour, "width": 0}


def level(span: Sequence[float], value: float, name: str = "", colour: str = MUTED, key: Text | None = None) -> Json:
    return line(list(span), [value, value], name, colour, 1.5, "dot", key=key)


def labelled(trace: Json, words: Text, heights: Any) -> Json:
    """A line that is named at its end, level with its value in each frame, and not in the key."""
    return trace | {"meta": trace["meta"] | {"label": {"words": words, "heights": heights}}}


def unlisted(trace: Json) -> Json:
    """Left out of the chart's own key, but named in its PNG."""
    return trace | {"meta": trace["meta"] | {"unlisted": True}}


def beyond(values: Any, reach: float, what: str) -> list[str | Json]:
    """For a caption: how many of each frame's values are off the chart. It is empty if none ever is."""
    counts = (np.abs(values) > reach).sum(axis=1)
    return [f"{what} beyond the axis: ", number(counts, "whole"), ". "] if counts.any() else []


def veil(x: Any) -> Json:
    """Fades what lies to the right of x."""
    return line(None, None, width=0, live={"x": {"each": [x]}}, fillcolor=VEIL)


def cursor(x: Any) -> Json:
    return line(None, None, colour=MUTED, width=1.5, live={"x": {"each": [x]}})


def dot(x: Any, y: Any, colour: str = INK, size: float = 9) -> Json:
    return points(None, None, colour=colour, size=size, live={"x": {"each": [x]}, "y": {"each": [y]}})


def axis(title: str, span: Sequence[float] | None = None, **more: Any) -> Json:
    style = {
        "gridcolor": GRID,
        "zeroline": False,
        "hoverformat": ".5~g",
        "exponentformat": "power",
        "minexponent": 6,
        "type": "linear",
    }
    limits = {"range": [float(end) for end in span]} if span else {}
    return {"title": {"text": safe(title), "standoff": 6}, **style, **limits, **more}


def share_axis(title: str, span: Sequence[float] = (-0.02, 1.02)) -> Json:
    return axis(title, span, tickformat=".0%", hoverformat=".1%")


def label_axis(title: str, labels: Sequence[str], span: Sequence[float] | None = None, longest: int = 44) -> Json:
    texts = list(map(safe, shortened(labels, longest)))
    ticks: Json = {"tickvals": list(range(len(labels))), "ticktext": texts}
    ticks |= {"tickfont": {"size": 10}} if len(labels) > MANY_LEVELS else {}
    return axis(title, span or (-0.5, len(labels) - 0.5), automargin=True, **ticks)


def shortened(labels: Sequence[str], longest: int) -> list[str]:
    """Without their middles. Those that would then look alike show where they differ instead."""
    half = longest // 2
    short = [label if len(label) <= longest else f"{label[:half]}…{label[1 - half :]}" for label in labels]

    def distinct(label: str, cut: str) -> str:
        twins = [other for other, own in zip(labels, short, strict=True) if own == cut and other != label]
        if not twins:
            return cut
        forks = [_fork(label, twin) for twin in twins]
        start = max(label.rfind(" ", 0, min(forks)) + 1, min(forks) - 6)
        return f"{label[:6]}…{label[start : max(start + longest - 8, max(forks) + 3)]}…"

    return list(map(distinct, labels, short, strict=False))


def _fork(first: str, second: str) -> int:
    """Where two labels first differ."""
    return next(at for at in range(len(first) + 1) if first[at : at + 1] != second[at : at + 1])


def feature_axis(feature: Feature, span: Sequence[float] | None = None) -> Json:
    if isinstance(feature, Category):
        return label_axis(feature.name, feature.levels, longest=24) | {"showgrid": False}
    if feature.is_yes_no:
        return label_axis(feature.name, feature.steps) | {"showgrid": False}
    if feature.is_date:
        days = np.linspace(feature.low, feature.high, 4).tolist()
        return axis(feature.name, span, tickvals=days, ticktext=list(map(date_text, days)), automargin=True)
    return axis(f"{feature.name} ({feature.unit})" if feature.unit else feature.name, span)
