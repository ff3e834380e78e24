"""The target column as two classes."""

import re
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from ..errors import InputError
from ..notes import SMALLEST_GROUP, Note, harmless
from ..tables.columns.column import Column
from ..tables.columns.guided import labels_like, numbers_like
from ..tables.values.missing import is_no_answer
from ..tables.values.spelling import label_key, number_label
from ..tables.values.yes_no import BLANK, MOST_OTHER_ANSWERS, NO, YES, pair_among, spelled_as
from ..types import Floats
from ..words import listing, names, quoted
from .event_words import GRANTS, NEGATIVES, POSITIVES, RESPONSES, are_opposites, is_a_kind_of
from .scales import MOST_POINTS, Scale, numbered_scale, worded_scale

DENIAL = re.compile(r"(no|not|non|did not)\b|un[a-z]{4}|<")
NUMBERING = re.compile(r"^-?\d+ ?[-=.:)] ?(?=\D)| ?\(-?\d+\)$")  # as in “9 - Don't know”
MOST_CLASSES, MOST_STRAYS, STRAY_SHARE = 100, 8, 0.15


@dataclass(frozen=True)
class Counting:
    """The one column, if any, that makes a row stand for many cases."""

    counts: str = ""  # this many cases, all of the target's class
    trials: str = ""  # this many cases, and the target counts the events among them
    failures: str = ""  # this many cases without the event, beside the target's number with it

    @property
    def column(self) -> str:
        return self.counts or self.trials or self.failures

    @property
    def unit(self) -> str:
        return "case" if self.column else "row"

    @property
    def counts_events(self) -> bool:
        return bool(self.trials or self.failures)


@dataclass(frozen=True)
class Outcome:
    column: str
    positive: tuple[str, ...]  # the labels that count as positive; empty where numbers are cut
    negative: tuple[str, ...]
    cut: float | None = None  # positive means above this
    coded: bool = False  # the labels are numbers
    counting: Counting = Counting()
    former_name: str = ""
    former_counting_name: str = ""

    @property
    def labels(self) -> tuple[str, str]:
        """What a prediction is called: negative, then positive."""
        if self.cut is not None:
            return f"{number_label(self.cut)} or below", f"above {number_label(self.cut)}"
        positive, negative = (listing(side, 8, last="or") for side in (self.positive, self.negative))
        return negative if len(self.negative) < 3 and negative != BLANK else f"not {positive}", positive

    @property
    def names(self) -> tuple[str, str]:
        """The classes as a sentence names them: 1 or “yes” alone would say nothing."""
        negative, positive = self.labels
        if self.cut is not None:
            return f"{self.column} {negative}", f"{self.column} {positive}"
        if self.coded or label_key(positive) in YES | NO or len(positive) == 1 or not any(map(str.isalpha, positive)):
            return f"{self.column} = {negative}", f"{self.column} = {positive}"
        return negative, positive

    def read(self, column: Column) -> Floats:
        """1 for positive, 0 for negative, NaN for a row whose class is missing or unknown."""
        if self.counting.counts_events:  # such a row has both classes
            return np.full(len(column.cells), np.nan)
        if self.cut is not None:
            values = numbers_like(column).values
            return np.where(np.isnan(values), np.nan, values > self.cut)
        labels = labels_like(column, self.coded, self.positive + self.negative, is_the_target=True)
        classes = dict.fromkeys(map(label_key, self.negative), 0.0) | dict.fromkeys(map(label_key, self.positive), 1.0)
        return np.array([*(classes.get(label_key(name), np.nan) for name in labels.names), np.nan])[labels.codes]


def outcome_of(column: Column, positive: tuple[str, ...], cut: float | None, negative: tuple[str, ...] = ()) -> Outcome:
    target, coded = quoted(column.name), column.kind == "number"
    if column.question and coded:
        raise column.question.again()
    if cut is not None:
        if not coded:
            raise InputError(f"{target} does not hold numbers, so it cannot be cut at a value.")
        return Outcome(column.name, (), (), cut, coded, former_name=column.former_name)
    found = column.labels.names
    if len(found) < 2:
        holds = f"only one class, {quoted(found[0])}" if found else "no values"
        raise InputError(f"The target {target} has {holds}. Logistic regression needs rows of two classes.")
    answers = real_answers(column)
    if len(found) > MOST_CLASSES or (len(answers) > 2 and not positive and not negative):
        advice = "Cut it at a value" if len(found) > MOST_CLASSES else "Say which count as positive"
        raise InputError(
            f"The target {target} has {len(found):,} classes: {names(found)}. {advice}, or choose another target."
        )
    against = _among(negative, column, "negative")
    others = tuple(label for label in answers if label not in against)
    chosen = _among(positive, column, "positive") or (others if against else (usual_positive(column),))
    if both := [label for label in chosen if label in against]:
        raise InputError(f"{names(both)} cannot be both positive and negative.")
    against = against or tuple(label for label in answers if label not in chosen)
    if len(answers) < 2 and not (against and chosen):
        raise InputError(f"The target {target} has only one class, {names(answers)}. Its other rows give no answer.")
    if not (against and chosen):
        raise InputError(f"Every class of {target} is on one side. Leave at least one for the other.")
    return Outcome(column.name, chosen, against, None, coded, former_name=column.former_name)


def real_answers(column: Column) -> tuple[str, ...]:
    """Without “Don't know” and its like, or any third answer beside yes and no."""
    labels = column.labels.names
    if labels == ("0", "1"):
        return labels
    if pair := _pair_among_strays(column):
        return pair
    if scale := rating_scale(column):
        return tuple(label for label in labels if label in scale.upper + scale.rest)
    sides = opposite_sides(labels)
    words = {label: word_of(label) for label in ((*sides[0], *sides[1]) if sides else labels)}
    answers = tuple(label for label in labels if label in words and _is_an_answer(words[label], [*words.values()]))
    # “Not done” is the other class beside “Done”, but “Don't know” is none beside “Yes”.
    return answers if len(answers) > 1 or (answers and words[answers[0]] in YES | NO) else labels


def _pair_among_strays(column: Column) -> tuple[str, ...]:
    """0 and 1, or 1 and 2, beside a few other numbers. A fraction among those shows that the column counts nothing."""
    labels, counts = column.labels.names, column.labels.counts
    if column.kind != "number" or not 2 < len(labels) <= 2 + MOST_STRAYS:
        return ()
    are_usual = counts > 2
    pair = tuple(label for label, is_usual in zip(labels, are_usual, strict=True) if is_usual)
    has_a_fraction = any("." in label for label in labels)
    are_few = counts[~are_usual].sum() <= STRAY_SHARE * counts.sum()
    return pair if pair in (("0", "1"), ("1", "2")) and has_a_fraction and are_few else ()


def rating_scale(column: Column) -> Scale | None:
    labels = column.labels.names
    if column.kind != "category" or not 3 <= len(labels) <= 2 * MOST_POINTS:
        return None
    answers = [label for label in labels if not is_no_answer(word_of(label))]
    scale = numbered_scale({a: label_key(a) for a in answers}) or worded_scale({a: word_of(a) for a in answers})
    return scale if scale and (scale.is_graded or not opposite_sides(labels)) else None


def opposite_sides(labels: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Yes and no, or two other opposites, each with the labels that only qualify it. Empty if there is no such pair."""
    pair = pair_among(labels) or _opposites_among(labels) or ()
    others = [label for label in labels if label not in pair and not is_no_answer(word_of(label))]
    return [(own, *(label for label in others if is_a_kind_of(word_of(label), word_of(own)))) for own in pair]


def _opposites_among(labels: tuple[str, ...]) -> tuple[str, str] | None:
    if len(labels) > 2 + MOST_OTHER_ANSWERS:
        return None
    pairs = [
        (event, other) for event, other in permutations(labels, 2) if are_opposites(word_of(event), word_of(other))
    ]
    return pairs[0] if len(pairs) == 1 else None


def _is_an_answer(word: str, every: list[str]) -> bool:
    """“Refused” is one beside “Granted”, “Invalid” beside “Valid”, and “No response” beside “Partial response”."""
    if not is_no_answer(word):
        return True
    others = [other for other in every if not is_no_answer(other)]
    if word == "refused":
        return bool(GRANTS.intersection(others))
    if word.removeprefix("in") in others or (word == "no response" and any(map(RESPONSES.search, others))):
        return True
    return " " in word and any(other.endswith(word.rpartition(" ")[2]) for other in others)


def word_of(label: str) -> str:
    return NUMBERING.sub("", label_key(label))


def _among(wanted: tuple[str, ...], column: Column, side: str) -> tuple[str, ...]:
    found = column.labels.names
    spelled = {spelled_as(re.sub(r"\.0+$", "", w) if column.kind == "number" else w, found) for w in wanted}
    if not spelled <= set(found):
        absent = quoted(min(spelled - set(found)))
        raise InputError(f"The {side} class {absent} is not in {quoted(column.name)}, which has {names(found)}.")
    return tuple(label for label in found if label in spelled)


def usual_positive(column: Column) -> str:
    """Yes, true, the event, the higher number; failing those the later label, as in R."""

    answers = real_answers(column)

    def merit(label: str) -> tuple[bool, bool, int]:
        key = word_of(label)
        opposes = any(re.fullmatch(rf"(dis|in|non-?){re.escape(word_of(other))}", key) for other in answers)
        denial = opposes or key in NEGATIVES or bool(DENIAL.match(key)) or is_no_answer(key)
        return not denial, key in POSITIVES, answers.index(label)

    return max(answers, key=merit)


def sides_of(outcome: Outcome, column: Column) -> str:
    """Which labels are on each side, and which on neither."""
    said = f"The positive class is {quoted(outcome.labels[1])} in {quoted(outcome.column)}"
    briefly = f"{said}, and the negative class is {quoted(outcome.labels[0])}."
    if outcome.cut is not None:
        values = column.values[~column.missing]
        if len(np.unique(values[:2000])) > 20:
            return harmless(briefly)
        low, high = (
            listing(map(number_label, np.unique(values[(values > outcome.cut) == s]).tolist()), 10) for s in (0, 1)
        )
        return Note(f"{said}: {high or 'none'}. The negative class is {low or 'none'}.", briefly)
    neither = [label for label in column.labels.names if label not in outcome.positive + outcome.negative]
    apart = f" {names(neither)} {'is' if len(neither) == 1 else 'are'} in neither class." if neither else ""
    said += f", and the negative class is {listing(map(quoted, outcome.negative), 12, 'or')}.{apart}"
    if column.labels.counts.min(initial=SMALLEST_GROUP) >= SMALLEST_GROUP:
        return harmless(said)
    return Note(said, briefly + " Other labels are in neither class." * bool(neither))
