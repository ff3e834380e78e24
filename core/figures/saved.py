"""A saved model's probability over one or two features. It has no rows to draw among."""

from collections.abc import Sequence

from ..explore.slices import Axis, slice_of
from ..fitting.objective import sigmoid
from ..models.model import Model
from ..prepare.features import Feature
from ..stage.colours import INK, SURFACE
from ..stage.spec import Json, Panel
from ..words import chance
from . import parts
from .surface import boundary

HEIGHT = 400


def saved_surface(model: Model, features: Sequence[Feature]) -> Panel:
    recipe, positive, axes = model.recipe, model.outcome.names[1], [Axis.of(feature) for feature in features]
    layout: Json = {
        name: parts.feature_axis(axis.feature, axis.positions[[0, -1]].tolist())
        for name, axis in zip(("xaxis", "yaxis"), axes, strict=False)
    }
    x, y = axes[0], axes[1] if len(axes) > 1 else None
    cut = slice_of(recipe, x, y)
    p = sigmoid(cut.up.T * (model.weights @ cut.fold) @ cut.across)
    caption = ["The axes span the training range. "]
    if y is None:
        layout["yaxis"] = parts.share_axis(f"P({positive})")
        threshold = parts.level(layout["xaxis"]["range"], model.threshold, "threshold")
        data = [threshold, parts.line(x.positions, p[0], f"P({positive})", INK, 2.5)]
    else:
        colours: Json = {"colorscale": SURFACE, "zmin": 0, "zmax": 1, "zsmooth": "fast", "showscale": False}
        hover = "P = %{z:.1%}<extra></extra>"
        edge = boundary(recipe, model.weights, x, y, model.threshold)
        data = [
            {"type": "heatmap", "x": x.positions, "y": y.positions, "z": p, "hovertemplate": hover, **colours},
            parts.line(None, None, f"P = {chance(model.threshold)}", live=edge, hoverinfo="skip"),
        ]
        caption.append(f"Orange is {positive}, and blue is {model.outcome.names[0]}. ")
    if len(recipe.features) > len(axes):
        caption.append("Other numbers are at their training medians, and other categories at their average effects.")
    return Panel("surface", f"Probability of {positive}", data, layout, caption=caption, height=HEIGHT)
