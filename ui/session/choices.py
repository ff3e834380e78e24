"""Edits that choose a dataset or a setting. One that would leave nothing to train is refused."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import InputError, Model, Settings, Table
from core.models.first_choices import first_choices
from core.prepare.cases import cases_of
from core.prepare.targets import suggest_outcome
from core.settings import RULES
from core.words import quoted

from .cache import Halted
from .catalogue import catalogue
from .edit import Edit
from .typed import typed_number
from .undo import replacing, restudying
from .visitor import Visitor
from .work import CLASSES, COUNTING, SAVED, UPLOAD, Note, Rejection, Source, Study, Work

TO_UPLOAD = "upload your own"  # in the picker, among the datasets


def fresh_work() -> Work:
    key, dataset = next(iter(catalogue().items()))
    return Work(key, studies={key: Study(dataset.settings)})


def opened(work: Work, key: str) -> Work:
    """With this dataset on screen, as it was left, in place of any saved model."""
    work = work.using_saved(False)
    if key == work.dataset:
        return work
    first_time = {key: Study(catalogue()[key].settings)} if key != UPLOAD and key not in work.studies else {}
    return replace(work, dataset=key, studies=work.studies | first_time).showing(rejected={})


def change(me: Visitor, **changes: Any) -> Work:
    rejected = {name: typed for name, typed in me.view.rejected.items() if name not in changes}
    return with_checked(me, me.study.choosing(**changes)).showing(rejected=rejected)


def with_checked(me: Visitor, study: Study) -> Work:
    changed = study.settings.differences(me.study.settings)
    if any(RULES[name].stage in ("data", "terms", "split", "penalty") for name in changed):
        study = _with_fitting_start(me, me.at(me.work.with_study(study)))
    if study.epoch is not None and study.epoch >= study.settings.epochs:
        study = replace(study, epoch=None)
    if changed.keys() & CLASSES and study.pins:
        cleared = Note("info", "The pins predicted something else, so they are cleared. Undo brings them back.")
        return restudying(me.study, me.work.with_study(replace(study, pins=())), "the pins").noting(cleared)
    work = me.work.with_study(study)
    return restudying(me.study, work, "the earlier target") if "target" in changed else work


def _with_fitting_start(me: Visitor, after: Visitor) -> Study:
    """The later study, if it can be trained. A chosen start goes if its weights would mean something else."""

    def meaning(one: Visitor) -> object:
        return None if one.is_unfinished else (one.setup.training.recipe.names, one.settings.standardise)

    study, before = after.study, meaning(me) if after.study.settings.start else None
    for reason in () if after.is_unfinished else after.set_aside:
        if me.is_unfinished or reason not in me.set_aside:
            raise InputError(reason)
    return study.choosing(start=()) if meaning(after) != before and study.settings.start else study


def suggested_for(table: Table, settings: Settings) -> Settings:
    """The first choices, with the positive class by name, so that no later correction can swap the classes."""
    outcome = cases_of(table, settings).outcome
    positive = () if outcome.counting.counts_events else outcome.positive
    return first_choices(table, settings.but(positive=positive), wary=settings.dataset == UPLOAD)


class OpenDataset(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        if self.value == TO_UPLOAD:
            return me.work.showing(page="data", dialog="")
        if self.value == SAVED and me.work.saved:
            return me.work.using_saved(True).showing(rejected={})
        if self.value not in me.titles:
            raise InputError(f"There is no dataset {quoted(self.value)}.")
        work = opened(me.work, self.value)
        return work if work.second else with_suitable_second(me, work)


def with_suitable_second(me: Visitor, work: Work) -> Work:
    """A file to score may come before its training table. It goes along if it has most of that table's features."""
    own = me.at(work).source
    for source in filter(None, (me.work.second, work.second)):
        if not (own and own.files == source.files) and has_most_of(me, source, work.study.settings.features):
            return work.with_second(source)
    return work.with_second(None)


def suits(me: Visitor, source: Source, model: Model) -> bool:
    return has_most_of(me, source, [feature.name for feature in model.recipe.features], model.former_names)


def has_most_of(
    me: Visitor, source: Source, features: Sequence[str] | None, former_names: Mapping[str, str] | None = None
) -> bool:
    with suppress(InputError, Halted):
        table = me.read(source).answering_to(former_names or {})
        return 2 * sum(table.find(name) is not None for name in features or ()) > len(features or ())
    return False


class Reset(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        work = me.work.with_output(None).showing(rejected={})
        if work.saved and work.uses_saved:
            as_saved = replace(work, saved=replace(work.saved, case={}, threshold=None))
            return replacing(me.work, as_saved, "your settings")
        first = _first_settings(me) if me.source else me.dataset.settings
        fresh = work.with_study(Study(first, columns=me.study.columns))
        return restudying(me.study, fresh, "your settings", me.work.output)


def _first_settings(me: Visitor) -> Settings:
    """A table's suggestions follow its target and its way of counting, so they are made again."""
    now = me.study.settings
    target = next((name for name in (*me.study.classes, now.target or "") if name in me.table.names), "")
    for counting in ({}, {"counts": now.counts, "trials": now.trials}):  # an answered question is not asked again
        with suppress(InputError):
            return suggested_for(me.table, me.study.suggested.but(**suggest_outcome(me.table, target, **counting)))
    return me.study.suggested


class Set(Edit, frozen=True):
    """A number may come as typed. If it cannot be used, it stays in its box with the reason."""

    name: str
    value: Any = None

    def apply(self, me: Visitor) -> Work:
        if self.name not in RULES or self.name in ("dataset", "target", "features"):
            raise InputError(f"There is no setting {quoted(self.name)}.")
        rule = RULES[self.name]
        if rule.kind not in ("whole", "number") or not isinstance(self.value, str):
            return change(me, **{self.name: self.value})
        try:
            is_word = rule.word and self.value.strip().lower() == rule.word
            return change(me, **{self.name: rule.word if is_word else typed_number(self.value, rule)})
        except InputError as error:
            rejected = me.view.rejected | {self.name: Rejection(self.value[:40], str(error))}
            unused = Note("warning", f"{quoted(self.value, 40)} was not used. {error}")  # its box may be out of sight
            return me.work.showing(rejected=rejected).noting(unused)


class Step(Edit, frozen=True):
    """From wherever the setting stands by then."""

    name: str
    value: float = 0

    def apply(self, me: Visitor) -> Work:
        now = getattr(me.study.settings, self.name) or 0
        if isinstance(now, str):
            raise InputError(f"{RULES[self.name].label} is {quoted(now)}, so there is no number to step from.")
        return change(me, **{self.name: float(f"{now + self.value:.12g}")})


class Include(Edit, frozen=True):
    """Puts an item into a setting that is a list, or takes it out."""

    name: str
    value: Any = None
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        (item,) = RULES[self.name].checked([self.value])
        now = getattr(me.study.suggested.but(**me.study.chosen), self.name)  # with those that are set aside for now
        return change(me, **{self.name: [*(other for other in now if other != item), *[item] * self.on]})


class Tick(Edit, frozen=True):
    value: str = ""
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        if self.on and self.value == me.study.settings.target:
            raise InputError(f"{quoted(self.value)} is the target, so it cannot be a feature too.")
        if self.on and self.value in (getattr(me.study.settings, kind) for kind in COUNTING):
            raise InputError(f"{quoted(self.value)} counts the cases, so it cannot be a feature too.")
        return with_checked(me, me.study.ticking({self.value: self.on}))


class ClearFeatures(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        cleared = with_checked(me, me.study.ticking(dict.fromkeys(me.study.settings.features or (), False)))
        return restudying(me.study, cleared, "the features")


class ChooseReference(Edit, frozen=True):
    column: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        return change(me, references=dict(me.study.settings.references) | {self.column: self.value})
