"""The gains of the model in use, and their profit at the visitor's prices."""

from core import Model
from core.evaluate.gains import COST, VALUE, Gains, Profit, break_even
from core.evaluate.held_out import Evaluation

from .judging import evaluation_job
from .looking import Knob
from .visitor import Visitor

# Prices are the user's own business, so they stay out of links.
VALUE_OF_A_HIT = Knob("value of a hit", VALUE, 0.0, linked=False)
COST_OF_A_TRY = Knob("cost of a try", COST, 0.0, linked=False)


def gains_of(me: Visitor, found: Evaluation, model: Model) -> Gains:
    job = evaluation_job(me).then("gains")
    return me.cache.remember(job, lambda: Gains(found.judged, model.outcome.names[1], found.unit))


def profit_of(me: Visitor, gains: Gains) -> Profit | None:
    value = VALUE_OF_A_HIT.of(me)
    return gains.profit(value, COST_OF_A_TRY.of(me)) if value else None


def break_even_of(me: Visitor) -> float | None:
    return break_even(VALUE_OF_A_HIT.of(me), COST_OF_A_TRY.of(me))
