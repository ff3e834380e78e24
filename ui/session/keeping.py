"""Edits that keep a model to compare, and rename, remove or bring back a kept one."""

from dataclasses import replace
from itertools import count

from core import InputError
from core.evaluate.traits import BY_FEATURE, difference, feature_of, model_alone, own_choices, same_model
from core.tables.values.spelling import tidy
from core.words import quoted

from .choices import with_checked
from .edit import Edit
from .targeting import ChooseTarget
from .undo import restudying
from .visitor import Visitor
from .work import LONGEST_NAME, MOST_KEPT, Kept, Note, Work

LONGEST_SUGGESTION = 22  # characters, which a chart's axis shows whole


def kept_as(me: Visitor) -> Kept | None:
    """The kept model that the current settings describe, if there is one."""
    return next((kept for kept in me.study.kept if same_model(kept.settings, me.settings)), None)


def suggested_name(me: Visitor) -> str:
    """What sets it apart from the first model kept for this target, if that is short. Otherwise a number."""
    first = next((kept for kept in me.study.kept if kept.settings.target == me.settings.target), None)
    name = difference(me.settings, first.settings) if first else ""
    if 0 < len(name) <= LONGEST_SUGGESTION:
        return name
    taken = {name for kept in me.study.kept for name in (kept.name, f"Model {kept.number}")}
    return next(name for number in count(1) if (name := f"Model {number}") not in taken)


def _numbered(me: Visitor, number: int) -> Kept:
    found = next((kept for kept in me.study.kept if kept.number == number), None)
    if found is None:
        raise InputError("That model is no longer kept.")
    return found


class KeepModel(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        if twin := kept_as(me):
            again = f"This model is kept already, as {quoted(twin.name)}. Change a feature to compare another with it."
            return me.work.noting(Note("info", again))
        if len(me.study.kept) >= MOST_KEPT:
            raise InputError(f"{MOST_KEPT} models are kept already. Remove one first.")
        return me.work.with_study(
            me.study.keeping([*me.study.kept, Kept(suggested_name(me), model_alone(me.settings))])
        )


class RenameKept(Edit, frozen=True):
    number: int
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        old, name = _numbered(me, self.number), tidy(self.value)
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A model's name must have 1 to {LONGEST_NAME} characters.")
        if any(kept.name == name and kept is not old for kept in me.study.kept):
            raise InputError(f"Another model is called {quoted(name)}.")
        models = [replace(kept, name=name) if kept is old else kept for kept in me.study.kept]
        return me.work.with_study(me.study.keeping(models))


class RemoveKept(Edit, frozen=True):
    number: int

    def apply(self, me: Visitor) -> Work:
        old = _numbered(me, self.number)
        work = me.work.with_study(me.study.keeping(kept for kept in me.study.kept if kept is not old))
        return restudying(me.study, work, f"the model {quoted(old.name)}")


class UseKept(Edit, frozen=True):
    """Makes a kept model's settings the current ones, on every page."""

    number: int

    def apply(self, me: Visitor) -> Work:
        kept, aimed = _numbered(me, self.number), me
        if kept.settings.target != me.settings.target:
            aimed = me.at(ChooseTarget(kept.settings.target or "").apply(me))
            if aimed.settings.target != kept.settings.target:
                raise InputError(f"First choose the target {quoted(kept.settings.target or '')} on the Data page.")
        study, wanted = aimed.study, own_choices(kept.settings)
        features = wanted.pop("features") or ()
        for name in BY_FEATURE:  # what was chosen for other columns stays
            wanted[name] += tuple(c for c in getattr(study.settings, name) if feature_of(c) not in features)
        study = study.ticking(dict.fromkeys(study.settings.features or (), False)).ticking(
            dict.fromkeys(features, True)
        )
        changes = {name: value for name, value in wanted.items() if value != getattr(study.settings, name)}
        work = replace(with_checked(aimed, study.choosing(**changes)), past=me.work.past)
        done = Note("info", f"The settings are now those of {quoted(kept.name)}. Undo brings back the earlier ones.")
        return restudying(me.study, work, "your settings").noting(done)
