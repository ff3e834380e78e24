"""The loss over two weights, with the path that training took."""

from collections.abc import Sequence

import numpy as np

from ..fitting.descent import at_most
from ..models.run import Run
from ..stage.colours import INK, SAMPLED
from ..stage.spec import Json, Panel
from ..types import Floats
from . import parts
from .look import Ground

PATH_POINTS = 120
CLICK_TO_START = "Click to start from there. "


def landscape_panel(run: Run, ground: Ground, weights: Floats, ladder: Sequence[Run] = ()) -> Panel:
    """`weights` has a row for each frame: the run's path, or the end of each run of the ladder."""
    names, landscape, places = (
        run.setup.training.recipe.names,
        ground.landscape,
        {"x": ground.first, "y": ground.second},
    )
    # The shading follows the root of the height, which spaces the rings evenly around the bottom.
    height = np.sqrt(landscape.loss - landscape.loss.min())
    shades = [[0, "rgba(125,95,220,0.02)"], [1, "rgba(125,95,220,0.55)"]]
    rings = {
        "contours": {"coloring": "heatmap"},
        "line": {"color": "rgba(125,95,220,0.5)", "width": 0.7},
        "ncontours": 14,
    }
    hover = {"customdata": landscape.loss, "hovertemplate": "loss %{customdata:.3f}<extra></extra>"}
    if ladder:
        paths = np.array([_same_length(rung.path.weights) for rung in ladder])
        path = {axis: {"row": paths[:, :, place]} for axis, place in places.items()}
    else:
        path = {axis: {"upto": weights[:, place]} for axis, place in places.items()}
    data: list[Json] = [
        {
            "type": "contour",
            "x": landscape.x,
            "y": landscape.y,
            "z": height,
            "colorscale": shades,
            "showscale": False,
            **rings,
            **hover,
        },
        parts.line(None, None, "path", INK, live=path),
    ]
    if run.optimum:
        best = run.optimum.weights
        data.append(parts.points([best[ground.first]], [best[ground.second]], "optimum", SAMPLED, "star", 14))
    caption = ["Fainter is lower. ", CLICK_TO_START]
    if len(names) > 2:
        caption.append(
            f"A slice: the other weights are held at {'the optimum' if run.optimum else 'their last values'}. "
        )
    if landscape.rows < len(run.setup.training.rows):
        caption.append(f"Drawn from {landscape.rows:,} training rows.")
    title = "Loss by standardised weights" if run.settings.standardise else "Loss by weights in the data's own units"
    layout = {
        f"{axis}axis": parts.axis(
            f"weight of {names[place]}" if place else "bias", getattr(landscape, axis)[[0, -1]].tolist()
        )
        for axis, place in places.items()
    }
    overlays = [parts.dot(weights[:, ground.first], weights[:, ground.second], INK, 11)]
    return Panel("landscape", title, data, layout, overlays, caption, subject=run.settings.dataset)


def _same_length(path: Floats) -> Floats:
    kept = at_most(len(path), PATH_POINTS)
    return path[np.pad(kept, (0, PATH_POINTS - len(kept)), "edge")]
