"""The weights and the held-out loss against a penalty's strength."""

import math

import numpy as np

from ..explore.penalty_path import PenaltyPath
from ..models.strength import SCALES, on_scale
from ..stage.colours import ACCENT, ACCENT_BAND, INK, PIN_COLOURS, SAMPLED, faded
from ..stage.spec import Action, Json, Panel, Slider, Stage, Text
from ..types import Floats
from ..words import count
from . import parts

COLOURS = (ACCENT, SAMPLED, *PIN_COLOURS)  # for the largest weights, which are named
MOST_PATHS = 150
IN_VIEW = 30  # times weaker than the best. Beyond that, losses can grow so large as to flatten the rest.
HEIGHT = 230


def penalty_stage(found: PenaltyPath, strength: float, unit: str = "row", edit: Action | None = None) -> Stage:
    """A frame for each strength. Letting go of the slider, or of either chart, sets it."""
    strengths, rows = found.strengths, found.tuning.row_count
    first_in_view = found.place_of(min(found.tuning.best / IN_VIEW, strength))
    panels = [_weights_panel(found)]
    if found.tuning.fold_count:
        panels.insert(0, _loss_panel(found, first_in_view, unit))
    summed, c = (parts.number(np.array([on_scale(s, one, rows) for one in strengths]), "short") for s in SCALES)
    footer: Text = [
        f"For {count(rows, unit)}, that is a summed-loss λ of ",
        summed,
        ", or C = ",
        c,
        " in scikit-learn.",
    ]
    slider = Slider("λ", strengths.copy(), found.place_of(strength), edit=edit)
    return Stage("penalty path", panels, [slider], footer, stamp=f"{found.penalty} {strength:g}")


def _strength_axis(x: Floats) -> Json:
    powers = range(math.ceil(x[0]), math.floor(x[-1]) + 1)
    powers = powers[:: math.ceil(len(powers) / 5) or 1]
    ticks = {"tickvals": list(powers), "ticktext": [f"{10.0**power:g}" for power in powers]}
    return parts.axis("λ: stronger to the right", (x[0] - 0.1, x[-1] + 0.1), **ticks)


def _span(values: Floats) -> tuple[float, float]:
    room = 0.06 * float(np.ptp(values)) or 0.1
    return float(values.min()) - room, float(values.max()) + room


def _loss_panel(found: PenaltyPath, first_in_view: int, unit: str) -> Panel:
    x, losses, best = np.log10(found.strengths), found.losses, found.place_of(found.tuning.best)
    low, high = losses - found.errors, losses + found.errors
    data = [
        parts.band(x, low, high, "± 1 standard error", ACCENT_BAND),
        parts.line(x, losses, "log loss", ACCENT, 2.5, key=["log loss ", parts.number(losses)], hoverinfo="y"),
        parts.points([x[best]], [losses[best]], "lowest", ACCENT, "circle-open", 16, hoverinfo="y+name"),
    ]
    span = _span(np.append(low[first_in_view:], high[first_in_view:]))
    layout = {"xaxis": _strength_axis(x), "yaxis": parts.axis("held-out log loss", span)}
    caption = [f"Lower is better. Each {unit} is scored by a fit that never saw it ({found.tuning.fold_count} folds)."]
    overlays = [parts.cursor(x), parts.dot(x, losses, INK)]
    return Panel("held out", "Held-out loss", data, layout, overlays, caption, height=HEIGHT, scrubs=x)


def _weights_panel(found: PenaltyPath) -> Panel:
    x, weights = np.log10(found.strengths), found.weights
    # Under L1 some weights are zero at the best strength, so those are ranked by how long they last.
    at_best = np.abs(weights[min(found.place_of(found.tuning.best), len(x) - 1)])
    order = np.lexsort((-np.count_nonzero(weights, axis=0), -at_best))
    named, others = order[: len(COLOURS)], order[len(COLOURS) : MOST_PATHS]
    data = [_other_paths(x, weights[:, others], len(order) - len(named))] if len(others) else []
    data += [
        parts.line(x, weights[:, term], found.names[term], colour, hoverinfo="y+name")
        for term, colour in zip(named, COLOURS, strict=False)
    ]
    span = _span(np.append(weights, 0))
    layout = {"xaxis": _strength_axis(x), "yaxis": parts.axis("weight per standard deviation", span, zeroline=True)}
    kept = parts.number(np.count_nonzero(weights, axis=1), "whole")
    caption: Text = ["L2 shrinks the weights towards zero, but drops no term."]
    if found.penalty == "l1":
        caption = ["Terms still in the model: ", kept, f" of {len(order):,}. L1 sets the others to exactly zero."]
    return Panel("paths", "Weights", data, layout, [parts.cursor(x)], caption, height=HEIGHT, scrubs=x)


def _other_paths(x: Floats, weights: Floats, total: int) -> Json:
    """As one line with gaps, which Plotly draws far more quickly than many."""
    paths = weights.shape[1]
    name = count(total, "other") if paths == total else f"the largest {paths} of {total:,} others"
    y = np.vstack([weights, np.full(paths, np.nan)]).T.ravel()
    return parts.line(np.tile(np.append(x, np.nan), paths), y, name, faded(INK), 1, hoverinfo="skip")
