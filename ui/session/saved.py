"""Taking up a saved model, the file that it scores, and the ways from it to a model of one's own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import InputError, Model, Table
from core.prepare.features import Category
from core.words import names, quoted

from .adoption import adopt
from .choices import has_most_of, suits
from .edit import Edit
from .results import saved_model
from .undo import replacing
from .visitor import Halted, Visitor
from .work import SAVED, UPLOAD, File, Note, SavedModel, Source, Work


def with_model(me: Visitor, file: File, to_score: Source | None = None) -> Work:
    """With no file `to_score`, it takes the one that the visitor has brought for it already."""
    old = me.work
    work = replace(old, saved=SavedModel(file)).using_saved(True)
    model = saved_model(me.at(work))
    source = to_score or _brought_for(me, model)
    work = work.with_second(source)
    if source and source == old.seconds.get(old.dataset) and not has_most_of(me, source, old.study.settings.features):
        work = replace(work, seconds={key: other for key, other in work.seconds.items() if key != old.dataset})
    if source != old.seconds.get(SAVED) and not old.uses_saved:
        work = work.with_output(None)
    next_step = f"It scores {quoted(source.name)}." if source else "Now upload a file for it to score."
    done = Note("info", f"The saved model {quoted(file.name)} is in use, on every page. {next_step}")
    return replacing(old, work, quoted(old.saved.file.name) if old.saved else "the work before the model").noting(done)


def _brought_for(me: Visitor, model: Model) -> Source | None:
    work = me.work
    if work.refused and not work.refused_a_correction and not is_unrelated(me, work.refused.source, model):
        return work.refused.source
    sources = (work.second, work.upload.source if work.upload else None, work.seconds.get(SAVED))
    return next((one for one in sources if one and suits(me, one, model)), None)


def is_unrelated(me: Visitor, source: Source, model: Model) -> bool:
    """Whether it has none of the model's features. One that cannot be read yet may well have them."""
    with suppress(InputError, Halted):
        table = me.read(source).answering_to(model.former_names)
        return bool(model.recipe.features) and not any(table.find(f.name) for f in model.recipe.features)
    return False


class LeaveSaved(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        if not me.work.uses_saved:
            return me.work
        return me.work.using_saved(False).noting(Note("info", "The saved model stays in the list under Dataset."))


class Retrain(Edit, frozen=True):
    """Makes the file that is being scored the visitor's own table."""

    def apply(self, me: Visitor) -> Work:
        source, model = me.work.seconds.get(SAVED), saved_model(me)
        if source is None:
            raise InputError("There is no file to train on. Upload one first.")
        table = me.read(source).answering_to(model.former_names)
        target = table.find(model.outcome.column)
        given = {
            kind: c.name for kind, name in vars(model.outcome.counting).items() if name and (c := table.find(name))
        }
        work = adopt(me, source, **({"target": target.name, **given} if target else {})).showing(page="data")
        if work.refused:
            return work
        after = me.at(work)
        if (
            target
            and work.dataset == UPLOAD
            and not (after.study.ticks or after.study.chosen.keys() - {"target", *given})
        ):
            with suppress(InputError):  # then the usual suggestions stand
                work = _like(after, model, table)
        return work.noting(Note("info", "This is a new model. The saved one stays in the list under Dataset."))


def _like(me: Visitor, model: Model, table: Table) -> Work:
    """With the saved model's classes, features and threshold."""
    outcome, features = model.outcome, [f for f in model.recipe.features if table.find(f.name)]
    choices: dict[str, Any] = {
        "threshold": model.threshold,
        "categorical": [table[f.name].name for f in features if isinstance(f, Category) and f.coded],
    }
    if not outcome.counting.counts_events:
        choices |= {"positive": outcome.positive, "cut": outcome.cut}
    study = me.study.ticking(dict.fromkeys(me.study.settings.features or (), False))
    study = study.ticking({table[feature.name].name: True for feature in features}).choosing(**choices)
    after = me.at(me.work.with_study(study))
    after.check()
    said = "It has the saved model's target, features and threshold. Any shapes, interactions or penalty start afresh."
    notes = [Note("info", said), *(Note("warning", reason) for reason in after.set_aside)]
    if absent := [feature.name for feature in model.recipe.features if feature not in features]:
        notes.append(Note("warning", f"This file has no {names(absent)}, so the new model does without."))
    return after.work.noting(*notes)
