"""The sentence that says what a model is: how it was fitted, to which rows, and with what penalty."""

from ..prepare.conditions import in_words
from ..settings import Settings
from ..words import count
from .fitted import Fitted
from .strength import equals, penalty_words


def about(model: Fitted, settings: Settings, in_full: bool = True) -> str:
    """`settings` are those that it was made with."""
    if model.method == "gradient descent":
        rows = count(model.row_count, f"training {model.unit}")
        return f"My run: the weights after the last epoch, from {rows}{_penalty(model, settings)}."
    rows = count(model.row_count, f"usable {model.unit}")
    conditions = (*settings.keep, *settings.learn_from)
    where = in_words(conditions) if in_full or not model.problem else model.problem.cases.where(conditions).discreet
    rows = f"the {rows} where {where}" if conditions else f"all {rows}"
    if model.method == "Firth":
        return f"{model.title}: a finite fit to {rows}, at least some of which can be classed without error."
    return f"{model.title}: the exact optimum on {rows}{_penalty(model, settings) or ', with no penalty'}."


def _penalty(model: Fitted, settings: Settings) -> str:
    if not model.strength:
        return ""
    return (
        f", with {penalty_words(model.penalty, model.strength)}{' (chosen for you)' * settings.is_tuned}"
        f" on {'standardised terms' if settings.standardise else 'terms that are not standardised'}. "
        f"On those terms, that is {equals(model.strength, model.row_count)}"
    )
