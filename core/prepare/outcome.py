"""The target column as two classes."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..tables.column import Column
from ..tables.guided import labels_like, numbers_like
from ..tables.missing import NO, YES
from ..tables.spelling import label_key, number_label
from ..types import Floats
from ..words import listing, names, quoted

EVENTS = YES | {"positive", "pos", "+", "pass", "passed", "success", "win", "won", "present", "high", "good"}
EVENTS |= {"malignant", "dead", "died", "death", "deceased", "sick", "disease", "case", "fraud", "spam"}
EVENTS |= {"survived", "cured", "churn", "churned", "default", "admitted", "accepted", "approved"}
NON_EVENTS = NO | {"none", "negative", "neg", "control", "healthy", "normal", "absent", "benign"}
MOST_CLASSES = 100


@dataclass(frozen=True)
class Outcome:
    column: str
    positive: tuple[str, ...]  # the labels that count as positive; empty where numbers are cut
    negative: tuple[str, ...]
    cut: float | None = None  # positive means above this
    coded: bool = False  # the labels are numbers

    @property
    def labels(self) -> tuple[str, str]:
        """What a prediction is called: negative, then positive."""
        if self.cut is not None:
            return f"{number_label(self.cut)} or below", f"above {number_label(self.cut)}"
        positive, negative = (listing(side, 8, last="or") for side in (self.positive, self.negative))
        return negative if len(self.negative) < 3 else f"not {positive}", positive

    @property
    def names(self) -> tuple[str, str]:
        """The classes as a sentence names them: 1 or “yes” alone would say nothing."""
        negative, positive = self.labels
        if self.cut is not None:
            return f"{self.column} {negative}", f"{self.column} {positive}"
        if self.coded or label_key(positive) in YES | NO or len(positive) == 1:
            return f"{self.column} = {negative}", f"{self.column} = {positive}"
        return negative, positive

    def read(self, column: Column) -> Floats:
        """1 for positive, 0 for negative, NaN for a row whose class is missing or unknown."""
        if self.cut is not None:
            values = numbers_like(column)
            return np.where(np.isnan(values), np.nan, values > self.cut)
        labels = labels_like(column, self.coded, self.positive + self.negative)
        classes = dict.fromkeys(map(label_key, self.negative), 0.0) | dict.fromkeys(map(label_key, self.positive), 1.0)
        return np.array([*(classes.get(label_key(name), np.nan) for name in labels.names), np.nan])[labels.codes]


def outcome_of(column: Column, positive: tuple[str, ...], cut: float | None) -> Outcome:
    target, coded = quoted(column.name), column.kind == "number"
    if cut is not None:
        if not coded or column.doubt:
            raise InputError(column.doubt or f"{target} does not hold numbers, so it cannot be cut at a value.")
        return Outcome(column.name, (), (), cut, coded)
    found = column.labels.names
    if len(found) < 2:
        holds = f"only one class, {quoted(found[0])}" if found else "no values"
        raise InputError(f"The target {target} has {holds}. Logistic regression needs rows of two classes.")
    if len(found) > MOST_CLASSES or (len(found) > 2 and not positive):
        advice = "Cut it at a value" if len(found) > MOST_CLASSES else "Say which count as positive"
        raise InputError(
            f"The target {target} has {len(found):,} classes: {names(found)}. {advice}, or choose another target."
        )
    wanted = {_as_key(label, coded) for label in positive or [usual_positive(column)]}
    chosen = tuple(label for label in found if label_key(label) in wanted)
    if len(chosen) < len(wanted):
        raise InputError(f"The positive class {names(positive)} is not in {target}, which has {names(found)}.")
    if len(chosen) == len(found):
        raise InputError(f"Every class of {target} is marked positive. Leave at least one as negative.")
    return Outcome(column.name, chosen, tuple(label for label in found if label not in chosen), None, coded)


def _as_key(label: str, coded: bool) -> str:
    key = label_key(label)
    return {"true": "1", "false": "0"}.get(key, re.sub(r"\.0+$", "", key)) if coded else key


def usual_positive(column: Column) -> str:
    """Yes, true, the event, the higher number; failing those the later label, as in R."""

    def merit(place: int) -> tuple[bool, bool, int]:
        key = label_key(column.labels.names[place])
        denial = key in NON_EVENTS or bool(re.match(r"(no|not|non|did not)\b|un[a-z]{4}|<", key))
        return not denial, key in EVENTS, place

    return column.labels.names[max(range(len(column.labels.names)), key=merit)]
