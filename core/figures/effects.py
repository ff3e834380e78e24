"""Charts of the probability along one feature, beside the rates that were seen."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..explain.effects import EffectCurve
from ..explain.observed import Effect, Layer, Rates
from ..explain.overlap import Overlap
from ..models.model import Model
from ..stage.colours import ACCENT, ACCENT_BAND, INK, PIN_COLOURS, faded
from ..stage.spec import Json, Panel
from ..words import count, percent
from . import parts

LAYER_COLOURS = (ACCENT, *PIN_COLOURS)
LAYER_SHAPES = ("diamond", "square", "triangle-down", "cross", "star")


def effect_panels(
    model: Model, effects: Sequence[Effect], overlaps: Mapping[int, Overlap] | None = None
) -> list[Panel]:
    """They share one scale, which stops short of 100% where the event is rare."""
    layers = [layer for effect in effects for layer in effect.layers]
    heights = [*(layer.rates.share for layer in layers), *(layer.curve.p for layer in layers)]
    top = min(1.25 * float(np.concatenate(heights).max()), 1) or 1
    return [_panel(model, effect, top, overlaps or {}) for effect in effects]


def _panel(model: Model, effect: Effect, top: float, overlaps: Mapping[int, Overlap]) -> Panel:
    feature, is_split, data = effect.feature, len(effect.layers) > 1, []
    for at, layer in enumerate(effect.layers):
        shift = 0.7 * ((at + 0.5) / len(effect.layers) - 0.5) if feature.steps else 0
        beside = 0.14 / len(effect.layers) if feature.steps else 0
        colour = LAYER_COLOURS[at]
        draw = _steps if feature.steps else _line
        data += draw(layer.curve, layer.name or "model", colour, shift - beside, not is_split)
        data += _observed(model, layer, shift + beside, colour if is_split else INK, LAYER_SHAPES[at], is_split)
    if not (is_split or feature.steps) and len(model.recipe.features) > 1 and effect.layers[0].rates.rows.size:
        rates = effect.layers[0].rates
        data.append(parts.points(rates.x, rates.expected, "model, same rows", ACCENT, "circle-open", hoverinfo="y"))
    layout = {
        "xaxis": parts.feature_axis(feature),
        "yaxis": parts.share_axis(f"P({model.outcome.names[1]})", (-0.03 * top, 1.03 * top)) | {"tickformat": "~%"},
    }
    caption = [f"Not shown: the {count(effect.unshown, 'rarest level')}."] * bool(effect.unshown)
    place = model.recipe.features.index(feature)
    if overlap := overlaps.get(place):
        caption = [" ".join([f"⚠ {overlap.warning} The model can run against the observed rates.", *caption])]
    return Panel(f"effect-{place}", feature.name, data, layout, caption=caption, height=230)


def _line(curve: EffectCurve, name: str, colour: str, _shift: float, with_band: bool) -> list[Json]:
    band = [parts.band(curve.x, *curve.band, "", ACCENT_BAND)] if curve.band and with_band else []
    return [*band, parts.line(curve.x, curve.p, name, colour, 2.5, hoverinfo="x+y")]


def _steps(curve: EffectCurve, name: str, colour: str, shift: float, _with_band: bool) -> list[Json]:
    more: Json = {"error_y": parts.whiskers(curve.p, *curve.band, colour)} if curve.band else {}
    return [parts.points(curve.x + shift, curve.p, name, colour, size=9, hoverinfo="y", **more)]


def _observed(model: Model, layer: Layer, shift: float, colour: str, shape: str, is_split: bool) -> list[Json]:
    rates = layer.rates
    if not rates.rows.size:
        return []
    more: Json = {"text": _counts(rates, model.unit), "hoverinfo": "text"}
    if not is_split:  # several sets of whiskers would hide the curves
        more["error_y"] = parts.whiskers(rates.share, *rates.interval, faded(colour)) | {"thickness": 1}
    name = f"observed, {layer.name}" if is_split else "observed"
    key = () if is_split else None  # the curve's colour names it
    return [parts.points(rates.x + shift, rates.share, name, colour, shape, 7, key=key, **more)]


def _counts(rates: Rates, unit: str) -> list[str]:
    pairs = zip(rates.events.tolist(), rates.rows.tolist(), strict=True)
    return [f"{events:,.0f} of {count(rows, unit)}: {percent(events / rows)}" for events, rows in pairs]
