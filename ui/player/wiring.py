"""The edits that the player's panels and slider send."""

from dataclasses import replace

from core import Settings
from core.stage.spec import Panel, Stage

from ..session.drawing import GESTURES
from ..session.looking import SetEpoch
from ..session.playing import StartAt


def wired(stage: Stage) -> Stage:
    def with_gestures(panel: Panel) -> Panel:
        if panel.name == "landscape":
            return replace(panel, click=StartAt())
        return replace(panel, **GESTURES) if panel.is_drawing else panel

    return replace(stage, panels=list(map(with_gestures, stage.panels)))


def keeping_its_epoch(stage: Stage, settings: Settings) -> Stage:
    return replace(stage, sliders=[replace(stage.sliders[0], edit=SetEpoch(settings.dataset), param="epoch")])
