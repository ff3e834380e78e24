"""What a stage is made of: panels, and sliders that choose their frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from .colours import INK, MUTED, PAPER
from .payload import pack

Json = dict[str, Any]
Action = msgspec.Struct  # what a gesture sends to the page's server: one of its edits
Text = Sequence[str | Json]  # words, and figures made by figures.parts.number
PRESENTING = 1.45  # type and lines are this much larger in presentation mode
LABEL_WIDTH = 96  # pixels, for the words at the ends of lines


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    data: Sequence[Json] = ()
    layout: Json = field(default_factory=dict)
    overlays: Sequence[Json] = ()  # live traces that only the canvas draws, such as cursors
    caption: Text = ()
    table: Sequence[Sequence[Text]] | None = None  # shown in place of a chart
    height: int = 0  # the least, in pixels
    click: Action | None = None  # sent with [x, y] as its value
    drags: dict[str, Action] | None = None  # in place of zooming: to "move" a point, and to "paint" from anywhere else
    is_drawing: bool = False  # the user's own points, on their own axes
    scrubs: Any = None  # each frame's x. In place of zooming, a click or a drag moves the slider to the nearest.
    explains: Literal["", "rows", "anywhere"] = ""  # where pointing asks for the probability, worked out
    subject: str = ""  # a zoom lasts until this or an axis's title changes

    def spec(self, scale: float = 1) -> Json:
        right = LABEL_WIDTH if any("label" in trace.get("meta", ()) for trace in self.data) else 10
        layout = {
            "paper_bgcolor": PAPER,
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"color": INK, "size": 12 * scale, "family": '"Source Sans", system-ui, sans-serif'},
            "margin": {"l": 54 * scale, "r": right * scale, "t": 6, "b": 38 * scale},
            "modebar": {"color": MUTED, "activecolor": INK},
            "hoverlabel": {"namelength": -1},
            "showlegend": False,
            **self.layout,
        }
        titles = [part["title"]["text"] for part in self.layout.values() if isinstance(part, dict) and "title" in part]
        traces = {name: [_scaled(trace, scale) for trace in getattr(self, name)] for name in ("data", "overlays")}
        return {
            **vars(self),
            **traces,
            "layout": layout,
            "zoomKey": str([self.subject, *titles]),
            "click": msgspec.to_builtins(self.click),
            "drags": msgspec.to_builtins(self.drags),
        }


def _scaled(trace: Json, scale: float) -> Json:
    if scale != 1:
        for part, size in (("line", "width"), ("marker", "size")):
            if size in trace.get(part, {}):
                trace = trace | {
                    part: trace[part] | {size: trace[part][size] * (scale if part == "marker" else scale * 1.2)}
                }
    return trace


@dataclass(frozen=True)
class Slider:
    label: str
    values: Any
    start: int
    format: str = "short"
    speed: float = 0  # above 0, it has the player's buttons
    edit: Action | None = None  # sent with its value on release
    param: str = ""  # with this name in the address, it only looks things up: its edit waits for the next message
    paces: Any = None  # how many frames to play for each refresh of the screen, at each frame, if not one

    def spec(self) -> Json:
        exact = self.values.tolist() if self.edit and self.values.dtype.kind == "f" else self.values
        return {**vars(self), "values": exact, "edit": msgspec.to_builtins(self.edit)}


@dataclass(frozen=True)
class Stage:
    name: str
    panels: Sequence[Panel]
    sliders: Sequence[Slider] = ()
    footer: Text = ()
    grid: str = "row"  # the name of a layout in web/stage.css
    subject: str = ""  # when this changes, the sliders go back to their starts
    scope: str = ""  # the page and dataset that its sliders' places in the address belong to
    rows: int | None = None  # the usable ones, shown as data-rows
    key: Sequence[tuple[str, str]] = ()  # colours and names of lines that several panels share
    ladder: str = ""  # names the same stage at other learning rates, if those are quick to train
    autoplay: bool = False  # if this is a first visit
    preview: bool = False
    version: int = 0  # makes the browser draw it again, though nothing else changed
    stamp: str = ""  # shown as data-drawn once this version is on screen

    def packed(self, large: bool = False) -> bytes:
        panels = [panel.spec(PRESENTING if large else 1) for panel in self.panels]
        return pack({**vars(self), "panels": panels, "sliders": [slider.spec() for slider in self.sliders]})
