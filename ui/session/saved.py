"""Taking up a saved model with a file for it to score, and leaving it."""

from contextlib import suppress
from dataclasses import replace

from core import InputError, Model
from core.words import quoted

from .cache import Halted
from .choices import has_most_of, suits
from .edit import Edit
from .results import saved_model
from .undo import replacing
from .visitor import Visitor
from .work import SAVED, File, Note, SavedModel, Source, Work

KEPT = "The saved model stays in the list under Dataset."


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
        return me.work.using_saved(False).noting(Note("info", KEPT))
