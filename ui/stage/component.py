"""Putting a stage on the page."""

from dataclasses import replace

from core.stage.spec import Panel, Slider, Stage

from ..bridge import mount
from ..session.address import KNOB
from ..session.exchange import scope_of
from ..session.looking import Slide
from ..session.visitor import Visitor


def show(me: Visitor, stage: Stage, copy: int = 0) -> None:
    """One that is drawn again later in the same run needs another `copy` each time."""
    mount("stage", f"{stage.name} {copy}", replace(stage, scope=scope_of(me.work)).packed(me.view.present))


def charts(me: Visitor, name: str, *panels: Panel, grid: str = "row") -> None:
    show(me, Stage(name, panels, grid=grid))


def linked(me: Visitor, name: str, slider: Slider) -> Slider:
    """The slider as a knob of this page, so that its link keeps where it stands."""
    return replace(slider, edit=Slide(me.view.place, name), param=KNOB + name)
