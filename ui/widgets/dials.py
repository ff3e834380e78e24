"""The learning rate and the epochs: each a box to type in, beside a slider of round values on a log scale."""

from contextlib import suppress

from core import InputError
from core.explore.sweep import LADDER

from ..player.staging import rates
from ..session.cache import Halted
from ..session.looking import StartJob
from ..session.results import run_settings
from ..session.visitor import Visitor
from .bound import setting
from .controls import button
from .text import say

EPOCHS = [digit * 10**power for power in range(6) for digit in (1, 2, 3, 5)][:-3]


def dials(me: Visitor) -> None:
    stops, rate = LADDER, me.study.settings.learning_rate
    with suppress(InputError, Halted):  # the page gives the reason
        rate = run_settings(me).learning_rate
        stops = _stops(me)
    meaning = "How far each step goes. Too low crawls; too high overshoots."
    setting(me, "learning_rate", shown=rate or me.study.suggested.learning_rate, stops=stops, help=meaning)
    setting(me, "epochs", 100, stops=EPOCHS, help="An epoch is one pass through the training rows.")


def _stops(me: Visitor) -> list[float]:
    try:
        return rates(me)
    except Halted as halt:
        if halt.job.kind == "rates" and me.view.page != "playground":  # no other page needs them, or would say so
            say(str(halt), "small")
            button(halt.button, StartJob(halt.stop))
        raise
