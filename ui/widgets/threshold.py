"""The box for the threshold of whichever model the page shows."""

from ..session.judging import SetSavedThreshold
from ..session.results import saved_model, uses_saved
from ..session.visitor import Visitor
from .bound import setting
from .controls import number

MEANING = "A row is classed positive when its probability is at least this."


def threshold_box(me: Visitor) -> None:
    if uses_saved(me) and me.view.page in ("evaluate", "predict"):
        number("Threshold", SetSavedThreshold(), saved_model(me).threshold, step=0.05, low=0, high=1, help=MEANING)
    else:
        setting(me, "threshold", 0.05, help=MEANING)
