"""The penalty's controls, and the offer of one."""

from contextlib import suppress

from core import InputError
from core.models.strength import SCALES, Scale, on_scale
from core.settings import AUTO, MODELS
from core.words import count

from ..session.penalising import ChooseStrength, SetEqual
from ..session.visitor import Visitor
from .bound import setting
from .controls import button, number

CHOOSING = "Tries many values of λ, and takes the one that does best on rows held out by cross-validation."
MEANINGS: dict[Scale, str] = {
    "summed": "The λ of most courses, which is set against the sum of the rows' losses. It is λ × rows.",
    "c": "The C of scikit-learn's LogisticRegression. It is 1 / (λ × rows), so a smaller C is a stronger penalty.",
}


def penalty_controls(me: Visitor) -> None:
    setting(me, "penalty", help="Adds the size of the weights to the loss, which guards against overfitting.")
    if me.settings.penalty == "none":
        return
    strength = me.settings.strength
    setting(me, "strength", shown=_text(strength), help="It is set against the mean loss, as in R's glmnet.")
    with suppress(InputError):  # the page gives the reason
        _equals(me)
    button("Choose for me", ChooseStrength("sidebar", show=True), help=CHOOSING)


def _equals(me: Visitor) -> None:
    counts, unit, strength = me.setup.row_counts, me.setup.problem.cases.unit, me.settings.strength
    own = me.settings.model
    whose = f"It counts the {count(counts[own], unit)} that {MODELS[own]} learns from."
    whose += "".join(f" {MODELS[key]} learns from {rows:,}." for key, rows in counts.items() if rows != counts[own])
    for scale, name in SCALES.items():
        value = strength if strength == AUTO else on_scale(scale, strength, counts[own])
        number(f"{name} ({count(counts[own], unit)})", SetEqual(scale), _text(value), help=f"{MEANINGS[scale]} {whose}")


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.7g}".replace("inf", "∞")


def offer_a_penalty(place: str, primary: bool = False, is_too_weak: bool = False) -> None:
    label = "Standardise, and choose λ for me" if is_too_weak else "Fit with a penalty"
    button(label, ChooseStrength(place, standardise=is_too_weak), primary, CHOOSING)
