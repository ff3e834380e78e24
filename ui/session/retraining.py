"""From a saved model to a new one like it, trained on the file that it was scoring."""

from core import InputError, Model, Settings
from core.models.remaking import REMADE, settings_of
from core.settings import RULES
from core.words import names

from .adoption import adopt
from .edit import Edit
from .renaming import Names
from .results import saved_model
from .saved import KEPT
from .usable import most_of, usable
from .visitor import Visitor
from .work import SAVED, SIDES, Note, Work


class Retrain(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        source, model = me.work.seconds.get(SAVED), saved_model(me)
        if source is None:
            raise InputError("There is no file to train on. Upload one first.")
        table, outcome = me.read(source).answering_to(model.former_names), model.outcome
        wanted = {"target": outcome.column, **vars(outcome.counting)}
        given = {role: column.name for role, name in wanted.items() if name and (column := table.find(name))}
        work = adopt(me, source, **(given if "target" in given else {}))
        if work.refused:
            return work.showing(page="data")
        if "target" not in given:
            guessed = f"This file has no {names([outcome.column])}, so check what the new model predicts. {KEPT}"
            return work.showing(page="data").noting(Note("warning", guessed))
        return _like(me.at(work), model)


def _like(me: Visitor, model: Model) -> Work:
    """With each of the saved model's choices that this table can meet."""
    wanted, set_aside = usable(_in_the_tables_names(me, model), me.table)
    chosen = [*REMADE, *["strength"] * bool(model.strength), *SIDES * (not model.outcome.counting.counts_events)]
    now = me.settings
    changes = {name: getattr(wanted, name) for name in ("features", *chosen)}
    possible, faults = most_of(now.but(**changes), now, me.setup_for)
    study = me.study.ticking(dict.fromkeys(me.study.settings.features or (), False))
    study = study.ticking(dict.fromkeys(possible.features or (), True))
    study = study.choosing(**{name: value for name, value in possible.differences(now).items() if name in chosen})
    done = f"This is a new model, with the saved one's target, terms, penalty and threshold, but no filter. {KEPT}"
    warnings = [f"{reason} The new model does without." for reason in set_aside]
    warnings += [f"{fault} The choice of {RULES[name].label.lower()} differs." for name, fault in faults.items()]
    return me.work.with_study(study).noting(Note("info", done), *(Note("warning", text) for text in warnings))


def _in_the_tables_names(me: Visitor, model: Model) -> Settings:
    table, settings = me.table.answering_to(model.former_names), settings_of(model)
    used = (model.outcome.column, *(settings.features or ()))
    places = {name: column.name for name in used if (column := table.find(name))}
    has_other_classes = len(table[model.outcome.column].labels.names) > len(settings.positive + settings.negative)
    return Names(places, table).settings(settings if has_other_classes else settings.but(negative=()))
