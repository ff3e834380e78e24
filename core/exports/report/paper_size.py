"""Fitting a chart to a sheet of paper, where nobody can scroll or point at a label to read it."""

from dataclasses import replace
from html import unescape

from ...figures.parts import safe, shortened
from ...stage.spec import Json, Panel, Stage

# In pixels. With its title and caption, the tallest chart fits on a sheet of Letter.
TALLEST, USUAL_HEIGHT, LETTER = 820, 220, 7.5
PLOT_WIDTHS = {"pairs": 255, "single": 600}
MARGINS = {"l": 54, "r": 22, "t": 6, "b": 38}  # with room for the last tick's label


def for_paper(stage: Stage) -> Stage:
    return replace(stage, panels=[_fitted(panel, stage.grid) for panel in stage.panels])


def _fitted(panel: Panel, grid: str) -> Panel:
    height, width = min(panel.height or USUAL_HEIGHT, TALLEST), PLOT_WIDTHS[grid]
    across, up = _titled(panel.layout["xaxis"], width), _titled(panel.layout["yaxis"], height)
    labels = across.get("ticktext", ())
    longest = LETTER * max(map(len, labels), default=0)
    if across.get("automargin") and longest * len(labels) > width:  # slanted, the last ones would run off the side
        across, height = across | {"tickangle": -90}, min(height + int(longest), TALLEST)
    layout = panel.layout | {"xaxis": across, "yaxis": up} | ({"margin": MARGINS} if grid == "pairs" else {})
    return replace(panel, layout=layout, height=height, scrubs=None)


def _titled(axis: Json, room: int) -> Json:
    (text,) = shortened([unescape(axis["title"]["text"])], max(int(room / (LETTER - 0.5)), 24))
    return axis | {"title": axis["title"] | {"text": safe(text)}}
