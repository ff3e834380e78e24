"""Carrying a study over to another reading of its table, or to a new version of it."""

from dataclasses import replace
from typing import Any

from core import InputError, Table
from core.prepare.outcome import outcome_of
from core.prepare.suggest import suggest_classes, suggest_features, suggest_target
from core.words import quoted

from .choices import CLASSES
from .renaming import Names
from .usable import present_labels
from .work import Note, Study


def kinds_of(table: Table) -> dict[str, str]:
    return {column.name: "unclear" if column.doubt else column.kind for column in table.columns}


def carried_over(study: Study, table: Table, names: Names, target: str | None = None) -> tuple[Study, list[Note]]:
    """The study under the table's names. The notes, if any, say that it had to predict something else."""
    kinds = {names.places[name]: kind for name, kind in study.columns.items() if name in names.places}
    study, notes = names.study(study), []
    if target or study.settings.target not in table.names:
        study = _with_classes(study, suggest_classes(table[target]) if target else suggest_target(table))
        notes += [] if target else [Note("warning", f"The target is gone, so it is now {quoted(_target(study))}.")]
    column = table[_target(study)]
    try:
        outcome = outcome_of(column, present_labels(study.settings.positive, column), study.settings.cut)
    except InputError as error:
        if study.chosen.keys() & {"positive", "cut"}:  # any other choice could turn the model upside down
            raise
        study = _with_classes(study, suggest_classes(column))
        outcome = outcome_of(column, study.settings.positive, study.settings.cut)
        notes.append(Note("warning", f"{error} The positive class is now {quoted(outcome.labels[1])}."))

    # Only a column that is new, or has become another kind, gets a new suggestion.
    features, now = study.suggested.features or (), kinds_of(table)
    changed = {name for name in now if kinds.get(name) != now[name]}
    if changed:
        advised = suggest_features(table, column.name, outcome.read(column), study.settings.fill_missing).features
        fresh = [name for name in advised if name in changed and not table[name].doubt]
        features = tuple(name for name in now if name in fresh or (name in features and name not in changed))
    return replace(study, suggested=study.suggested.but(features=features), columns=now), notes


def _target(study: Study) -> str:
    return study.settings.target or ""


def _with_classes(study: Study, classes: dict[str, Any]) -> Study:
    chosen = {name: value for name, value in study.chosen.items() if name not in CLASSES}
    return replace(study, suggested=study.suggested.but(**classes), chosen=chosen, pins=())
