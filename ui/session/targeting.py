"""Edits that choose what is predicted: the target, its two classes, and how many cases a row holds."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from core import InputError, Table
from core.errors import Question
from core.prepare.targets import suggest_classes, suggest_outcome
from core.words import quoted

from .choices import Tick, change, suggested_for, with_checked
from .edit import Edit
from .visitor import Visitor
from .work import COUNTING, SIDES, UPLOAD, Refused, Study, Work


class ChooseTarget(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        study, target = me.study, me.table[self.value].name
        if target == study.settings.target:
            return _unasked(me.work).with_study(study.choosing(target=target))
        try:
            classes = _outcome_for(me.table, target, study)
        except Question as question:
            if me.source and me.work.dataset == UPLOAD:
                return replace(me.work, refused=Refused(me.source, question.for_the_page, question.answers, target))
            classes = suggest_outcome(me.table, target, counts="")
        return with_target(me, classes)


def _unasked(work: Work) -> Work:
    """A question about one target goes when a target is chosen."""
    return replace(work, refused=None) if work.refused_a_correction and work.refused and work.refused.target else work


def with_target(me: Visitor, classes: dict[str, Any]) -> Work:
    """`classes` are from `suggest_outcome`."""
    me, study, target = me.at(_unasked(me.work)), me.study, classes["target"]
    if me.source or me.dataset.path:
        suggested = suggested_for(me.table, study.suggested.but(**classes))
    elif target == me.dataset.settings.target:
        suggested = me.dataset.settings
    else:  # a built-in dataset's features belong to its preset, and stay
        suggested = study.suggested.but(**classes | {"counts": None})
    own = {name: value for name, value in study.chosen.items() if name in (*SIDES, *COUNTING)}
    chosen = {name: value for name, value in study.chosen.items() if name not in own} | {"target": target}
    earlier = study.classes | {study.settings.target or "": own}
    study = replace(study, suggested=suggested, chosen=chosen, classes=earlier)
    with suppress(InputError):  # the classes chosen for this target before may be gone
        return with_checked(me, study.choosing(**earlier.get(target, {})))
    return with_checked(me, study)


def _outcome_for(table: Table, target: str, study: Study) -> dict[str, Any]:
    """What has been settled about counts holds for the next target too."""
    counts = study.settings.counts
    if counts and counts != target:
        return suggest_outcome(table, target, counts=counts)
    if study.chosen.get("counts") == "" and not (study.settings.trials or study.settings.failures):
        return suggest_outcome(table, target, counts="")
    settled = {kind: name for kind, name in study.classes.get(target, {}).items() if kind in COUNTING}
    return suggest_outcome(table, target, **settled)


class ChooseCounting(Edit, frozen=True):
    """The value is a kind of counting and its column, or empty for one case a row."""

    value: tuple[str, ...] = ()

    def apply(self, me: Visitor) -> Work:
        study, given = me.study, dict(zip(self.value[:1], self.value[1:], strict=False))
        counting: dict[str, Any] = {"counts": "", "trials": None, "failures": None} | given
        if counting.keys() != set(COUNTING):
            raise InputError("That is no way of counting cases.")
        settings, chosen, sides = study.settings, study.chosen, {}
        if given.keys() & {"trials", "failures"} or settings.trials or settings.failures:
            chosen = {name: value for name, value in chosen.items() if name not in SIDES}
            sides = dict.fromkeys(SIDES)
            if not given.keys() - {"counts"}:
                sides |= suggest_classes(me.table[settings.target or ""], me.table, counting["counts"])
        suggested = suggested_for(me.table, study.suggested.but(**counting, **sides))
        return with_checked(me, replace(study, suggested=suggested, chosen=chosen | counting))


class ChooseRole(Edit, frozen=True):
    """The value is "feature", "out", "target" or a kind of counting."""

    column: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        name, outcome = me.table[self.column].name, me.setup.problem.outcome
        if self.value == "target":
            return ChooseTarget(name).apply(me)
        if name == outcome.column:
            raise InputError(f"{quoted(name)} is the target. Make another column the target first.")
        if self.value not in ("feature", "out"):
            return ChooseCounting((self.value, name)).apply(me)
        if name == outcome.counting.column:
            me = me.at(ChooseCounting().apply(me))
        return Tick(name, self.value == "feature").apply(me)


class JoinClass(Edit, frozen=True):
    """Puts a label on one side, and so off the other; or takes it off."""

    side: Literal["positive", "negative"]
    value: str = ""
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        outcome, stored, in_use = me.setup.problem.outcome, me.study.settings, me.settings
        sides = {}
        for side in ("positive", "negative"):
            set_aside = (label for label in getattr(stored, side) if label not in getattr(in_use, side))
            sides[side] = [label for label in (*getattr(outcome, side), *set_aside) if label != self.value]
        if self.on or self.side == "positive":  # a label that is no longer positive is negative
            sides[self.side if self.on else "negative"].append(self.value)
        for side, labels in sides.items():
            if not labels:
                raise InputError(f"At least one class must be {side}. Add the new one first.")
        if self.side == "positive" and not stored.negative:  # the other side goes on following the table
            del sides["negative"]
        return change(me, **sides)


class SplitBy(Edit, frozen=True):
    """How a numeric target becomes two classes: by a "cut", or by a "pick" of its values."""

    value: str = ""

    def apply(self, me: Visitor) -> Work:
        column = me.table[me.settings.target or ""]
        if self.value == "cut":
            return change(me, positive=(), negative=(), cut=suggest_classes(column).get("cut"))
        return change(me, positive=column.labels.names[-1], cut=None)
