"""The three ways in which people state a penalty's strength.

λ weighs the penalty against the mean loss. Courses weigh it against the summed loss, which for n rows takes n λ, and
scikit-learn's C is one over that. The same holds for L1 and for L2.
"""

import math
from typing import Literal

from ..notes import harmless
from ..prepare.problem import Problem
from ..settings import Settings
from ..words import count, figure

Scale = Literal["summed", "c"]
SCALES: dict[Scale, str] = {"summed": "Summed-loss λ", "c": "scikit-learn's C"}
READ_AS_SUMMED = "Use it as the summed-loss λ"  # the button beside the hint that λ crushes the weights


def on_scale(scale: Scale, strength: float, rows: int) -> float:
    if scale == "summed":
        return strength * rows
    return 1 / (strength * rows) if strength else math.inf


def from_scale(scale: Scale, value: float, rows: int) -> float:
    return value / rows if scale == "summed" else 1 / (value * rows)


def penalty_words(penalty: str, strength: float) -> str:
    return f"an {penalty.upper()} penalty of λ = {figure(strength)}"


def equals(strength: float, rows: int) -> str:
    summed, c = (figure(on_scale(scale, strength, rows)) for scale in SCALES)
    return f"a summed-loss λ of {summed}, or C = {c} in scikit-learn"


def penalty_note(settings: Settings, problem: Problem) -> str:
    """For settings whose strength is a number."""
    strength = settings.l1 + settings.l2
    terms = "standardised terms" if settings.standardise else "terms in the data's own units"
    return harmless(
        f"Fitted with {penalty_words(settings.penalty, strength)}, on {terms}. "
        f"For {count(len(problem.rows), problem.cases.unit)}, that is {equals(strength, len(problem.rows))}."
    )
