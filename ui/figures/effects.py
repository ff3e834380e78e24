"""Charts of the probability along one feature."""

from core import Model
from core.explain.effects import effect_curve, partner_values

from ..stage.colours import (
    ACCENT,
    ACCENT_BAND,
    PIN_COLOURS,
)
from ..stage.spec import Json, Panel
from . import parts


def effect_panel(model: Model, place: int) -> Panel:
    """A feature that is multiplied by another gets a curve for each of a few values of that other."""
    feature, cases = model.recipe.features[place], partner_values(model, place)
    data = []
    for at, ((name, held), colour) in enumerate(zip(cases, (ACCENT, *PIN_COLOURS), strict=False)):
        curve = effect_curve(model, place, held)
        if feature.steps:
            more: Json = {"error_y": parts.whiskers(curve.p, *curve.band, colour)} if curve.band else {}
            data.append(
                parts.points(
                    curve.x + 0.1 * (at - (len(cases) - 1) / 2), curve.p, name, colour, size=9, hoverinfo="y", **more
                )
            )
        else:
            data += [parts.band(curve.x, *curve.band, "", ACCENT_BAND)] if curve.band else []
            data.append(parts.line(curve.x, curve.p, name, colour, 2.5, hoverinfo="x+y"))
    layout = {"xaxis": parts.feature_axis(feature), "yaxis": parts.share_axis(f"P({model.outcome.names[1]})")}
    return Panel(f"effect-{place}", feature.name, data, layout, height=230)
