"""A drawing that is too small to train on. It keeps the player's layout, so that nothing moves under the pen."""

import numpy as np

from ..datasets.drawing import TOO_FEW, rows_of
from ..settings import Settings
from ..stage.spec import Panel, Slider, Stage
from . import marks, parts


def blank_stage(settings: Settings) -> Stage:
    x, y, orange = rows_of(settings.points).T
    points = marks.class_points(x, y, orange != 0, size=marks.point_size(len(x)), hoverinfo="skip")
    points["meta"]["rows"] = np.arange(len(x))
    layout = {"xaxis": parts.axis("x", (0, 10)), "yaxis": parts.axis("y", (0, 10))}
    data = [*marks.class_key(("blue", "orange")), points]
    panels = [Panel("surface", "Your drawing", data, layout, is_drawing=True)]
    for name in ("loss", "accuracy"):
        empty = {"xaxis": parts.axis("epoch", (0, max(settings.epochs, 1))), "yaxis": parts.axis(name, (0, 1))}
        panels.append(Panel(name, name.title(), layout=empty))
    slider = Slider("Epoch", np.zeros(1, int), 0, "whole", 1)
    footer = ["Click to add a point, or drag to paint many. ", TOO_FEW]
    return Stage("player", panels, [slider], footer, "player", settings.dataset, rows=len(x))
