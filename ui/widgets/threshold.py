"""The box for the threshold of whichever model the page shows."""

from ..session.judging import SetSavedThreshold
from ..session.results import saved_model, uses_saved
from ..session.visitor import Visitor
from .bound import setting
from .controls import button, number

MEANING = "A row is classed positive when its probability is at least this."


def threshold_box(me: Visitor) -> None:
    if me.work.saved and uses_saved(me):
        number("Threshold", SetSavedThreshold(), saved_model(me).threshold, step=0.05, low=0, high=1, help=MEANING)
        if me.work.saved.threshold is not None:
            button("Use the saved threshold", SetSavedThreshold())
    else:
        setting(me, "threshold", 0.05, help=MEANING)
