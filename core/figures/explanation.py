"""Charts of what a model says: what matters most, odds ratios, and one case's waterfall."""

import math
from collections.abc import Container, Sequence

import numpy as np

from ..explain.contributions import cancelling, largest_moves
from ..explain.importance import Comparable, Importance
from ..fitting.objective import sigmoid
from ..models.model import Model
from ..rounding import round_down
from ..stage.colours import (
    ACCENT,
    CLASS_COLOURS,
    INK,
    MUTED,
)
from ..stage.spec import Json, Panel
from ..words import figure, percent
from . import parts

OVERLAPPING = "overlaps other features, so its share is unsure"
PALE = "rgba(140,140,150,0.45)"
MOST_STEPS = 12
NO_MOVE = 5e-4  # log-odds. An average effect is 0 but for rounding.


def importance_panel(model: Model, shown: Sequence[Importance], overlapping: Container[int], longest: float) -> Panel:
    """`longest` is the greatest shift on any page, so that all share one scale."""
    shown, data = shown[::-1], []
    points = np.array([100 * one.shift for one in shown])
    overlaps = np.array([one.place in overlapping for one in shown])
    for rows, name, colour in ((~overlaps, "", ACCENT), (overlaps, OVERLAPPING, PALE)):
        if rows.any():
            style: Json = {"orientation": "h", "width": 0.7, "textposition": "outside", "hoverinfo": "skip"}
            texts = [f"{size:.1f}" for size in points[rows]]
            data.append(parts.bars(points[rows], np.flatnonzero(rows), name, colour, text=texts, **style))
    layout = {
        "xaxis": parts.axis("percentage points", (0, 115 * longest or 1)),
        "yaxis": parts.label_axis("", [one.name for one in shown], longest=28) | {"showgrid": False},
        "barmode": "overlay",
    }
    caption = [
        f"How far each feature moves a {model.unit}'s chance of {model.outcome.names[1]}, on average, from what it "
        "would be with that feature's average effect."
    ]
    return Panel("importance", "What matters most", data, layout, caption=caption, height=60 + 24 * len(shown))


def forest_panel(shown: Sequence[Comparable]) -> Panel:
    """Drawn in log-odds and labelled in odds ratios, so that an enormous ratio cannot overflow."""
    labels, found = [one.name for one in shown[::-1]], [one.ratio for one in shown[::-1]]
    value, low, high = np.array([(one.estimate, one.low, one.high) for one in found]).T
    known = not np.isnan(low).all()
    more: Json = {"error_x": parts.whiskers(value, low, high, ACCENT)} if known else {}
    name = "odds ratio, with its 95% interval" if known else "odds ratio"
    ends = np.concatenate([value, low, high, [0]])
    first, last = np.nanmin(ends), np.nanmax(ends)
    margin = 0.06 * (last - first) or 1
    data = [
        parts.line([0, 0], [-0.5, len(shown) - 0.5], "no effect", MUTED, 1.5, "dot"),
        parts.points(
            value,
            np.arange(len(shown)),
            name,
            ACCENT,
            size=9,
            text=[one.text() for one in found],
            hoverinfo="text",
            **more,
        ),
    ]
    layout = {
        "xaxis": parts.axis(
            "adjusted odds ratio", (first - margin, last + margin), **_ratio_ticks(first - margin, last + margin)
        ),
        "yaxis": parts.label_axis("", labels),
    }
    caption = [" ".join(dict.fromkeys(one.basis for one in shown))]
    return Panel("forest", "The adjusted odds ratios", data, layout, caption=caption, height=90 + 24 * len(shown))


def _ratio_ticks(low: float, high: float) -> Json:
    """Round odds ratios, placed at their logarithms."""
    reach = high - low
    if reach > 5:
        every = math.ceil(reach / math.log(10) / 6)
        powers = range(math.ceil(low / math.log(10) / every) * every, math.floor(high / math.log(10)) + 1, every)
        return {
            "tickvals": [k * math.log(10) for k in powers],
            "ticktext": [f"{10.0**k:g}" if abs(k) < 5 else f"10<sup>{k}</sup>" for k in powers],
        }
    step = round_down(reach / 5)
    ratios = [d * 10.0**k for k in range(-3, 3) for d in (1, 2, 5)] if reach > 1.8 else 1 + step * np.arange(-12, 40)
    ratios = [ratio for ratio in ratios if math.exp(low) <= ratio <= math.exp(high)]
    return {"tickvals": list(map(math.log, ratios)), "ticktext": [f"{ratio:.12g}" for ratio in ratios]}


def waterfall_panel(model: Model, start: float, moves: dict[str, float]) -> Panel:
    steps, sizes, ends = largest_moves(start, moves, MOST_STEPS)
    sizes = np.where(np.abs(sizes) < NO_MOVE, 0.0, sizes)
    rows = np.arange(len(steps), 0, -1)
    data = []
    for label, pushed in enumerate((sizes < 0, sizes >= 0)):
        texts = [f"{'+' * (move > 0)}{figure(move, 3)}" for move in sizes[pushed].tolist()]
        style = {
            "base": ends[:-1][pushed].tolist(),
            "text": texts,
            "orientation": "h",
            "width": 0.7,
            "textposition": "outside",
            "hoverinfo": "skip",
        }
        data.append(
            parts.bars(
                sizes[pushed].tolist(),
                rows[pushed].tolist(),
                f"towards {model.outcome.names[label]}",
                CLASS_COLOURS[label],
                **style,
            )
        )
    data.append(parts.points(ends[[0, -1]], [len(steps) + 1, 0], "log-odds", INK, size=11, key=()))
    chances = sigmoid(ends[[0, -1]])
    origin = f"the average {model.unit}" if model.knows_its_average else "a typical case"
    labels = [f"this case: {percent(chances[1])}", *steps[::-1], f"{origin}: {percent(chances[0])}"]
    margin = 0.18 * float(np.ptp(ends)) + 0.5
    layout = {
        "xaxis": parts.axis(f"log-odds of {model.outcome.names[1]}", (ends.min() - margin, ends.max() + margin)),
        "yaxis": parts.label_axis("", labels),
        "barmode": "overlay",
    }
    caption = [f"{model.reason_basis} {cancelling(model, moves)}".strip()]
    return Panel("waterfall", "What moved this case", data, layout, caption=caption, height=110 + 28 * len(steps))
