"""Charts of what a model says: odds ratios, and one case's waterfall."""

import math

import numpy as np
import pandas as pd

from core import Model
from core.explain.contributions import largest_moves
from core.fitting.objective import sigmoid
from core.models.run import round_rate
from core.words import figure

from ..stage.colours import (
    ACCENT,
    CLASS_COLOURS,
    INK,
    MUTED,
)
from ..stage.spec import Json, Panel
from . import parts

MOST_ROWS = 40
MOST_STEPS = 12


def forest_panel(coefficients: pd.DataFrame, per: str) -> Panel:
    """Drawn in log-odds and labelled in odds ratios, so that an enormous ratio cannot overflow."""
    shown = coefficients.iloc[1 : MOST_ROWS + 1].iloc[::-1]
    value, low, high = (shown[name].to_numpy() for name in ("estimate", "low", "high"))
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
            text=list(map(figure, shown["odds_ratio"])),
            hoverinfo="text",
            **more,
        ),
    ]
    layout = {
        "xaxis": parts.axis(
            f"odds ratio {per}", (first - margin, last + margin), **_ratio_ticks(first - margin, last + margin)
        ),
        "yaxis": parts.label_axis("", list(shown.index)),
    }
    caption = [f"The first {MOST_ROWS} terms."] * (len(coefficients) > MOST_ROWS + 1)
    return Panel("forest", "Odds ratios", data, layout, caption=caption, height=90 + 24 * len(shown))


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
    step = round_rate(reach / 5)
    ratios = [d * 10.0**k for k in range(-3, 3) for d in (1, 2, 5)] if reach > 1.8 else 1 + step * np.arange(-12, 40)
    ratios = [ratio for ratio in ratios if math.exp(low) <= ratio <= math.exp(high)]
    return {"tickvals": list(map(math.log, ratios)), "ticktext": [f"{ratio:.12g}" for ratio in ratios]}


def waterfall_panel(model: Model, start: float, moves: dict[str, float]) -> Panel:
    steps, sizes, ends = largest_moves(start, moves, MOST_STEPS)
    rows = np.arange(len(steps), 0, -1)
    data = []
    for label, pushed in enumerate((sizes < 0, sizes >= 0)):
        texts = [f"{move:+.3g}" for move in sizes[pushed]]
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
    labels = [f"this case: {chances[1]:.1%}", *steps[::-1], f"a typical case: {chances[0]:.1%}"]
    margin = 0.18 * float(np.ptp(ends)) + 0.5
    layout = {
        "xaxis": parts.axis(f"log-odds of {model.outcome.names[1]}", (ends.min() - margin, ends.max() + margin)),
        "yaxis": parts.label_axis("", labels),
        "barmode": "overlay",
    }
    caption = ["A typical case has every number at its median and every category at its average effect."]
    return Panel("waterfall", "What moved this case", data, layout, caption=caption, height=110 + 28 * len(steps))
