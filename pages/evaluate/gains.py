"""How much is found by trying only the likeliest rows, and what that earns."""

import msgspec

from core import InputError, Model
from core.evaluate.held_out import Evaluation
from core.figures.gains import gains_stage
from ui.session.edit import Edit
from ui.session.gaining import COST_OF_A_TRY, VALUE_OF_A_HIT, break_even_of, gains_of, profit_of
from ui.session.judging import threshold_edit
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.widgets.bound import knob
from ui.widgets.controls import button, together
from ui.widgets.text import say


class ThresholdFromProfit(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        threshold = break_even_of(me)
        if threshold is None:
            raise InputError("Give a cost for a try that is above 0 and below the value of a hit.")
        return msgspec.structs.replace(threshold_edit(me), value=threshold).apply(me)


def show(me: Visitor, found: Evaluation, model: Model) -> None:
    gains = gains_of(me, found, model)
    profit = profit_of(me, gains)
    say(gains.sentence, "large")
    stage.show(me, gains_stage(gains, profit))
    with together("profit"):
        knob(me, VALUE_OF_A_HIT, help=f"What you gain from a {found.unit} that is really {gains.event}.", width=170)
        knob(me, COST_OF_A_TRY, help=f"What you pay for each {found.unit} that you try, hit or miss.", width=170)
        button("Set the threshold where a try pays", ThresholdFromProfit())
    if profit:
        say(profit.sentence)
    else:
        say("Give a value for a hit and a cost for a try, to see the profit.", "small")
