"""Carrying a study over to another reading of its table, or to a new version of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import InputError, Settings, Table
from core.prepare.outcome import outcome_of
from core.prepare.suggest import suggest_classes, suggest_features, suggest_target
from core.tables.column import Column
from core.words import quoted

from .choices import CLASSES
from .work import Note, Reading, Study


def kinds_of(table: Table) -> dict[str, str]:
    return {column.name: "unclear" if column.doubt else column.kind for column in table.columns}


def renamed_reading(reading: Reading, places: dict[str, str]) -> dict[str, Any]:
    return {
        option: {places[name]: value for name, value in getattr(reading, option).items() if name in places}
        for option in ("types", "missing")
    }


def carried_over(
    study: Study, table: Table, places: dict[str, str], target: str | None = None, before: Table | None = None
) -> tuple[Study, list[Note]]:
    """`places` gives each old column's new name. With `before`, the old table, labels follow their rows too."""
    kinds = {places[name]: kind for name, kind in study.columns.items() if name in places}
    study, notes = _renamed(study, _Names(places, before, table)), []
    if target or study.settings.target not in table.names:
        study = _with_classes(study, suggest_classes(table[target]) if target else suggest_target(table))
        notes += [] if target else [Note("warning", f"The target is gone, so it is now {quoted(_target(study))}.")]
    column = table[_target(study)]
    try:
        outcome = outcome_of(column, study.settings.positive, study.settings.cut)
    except InputError as error:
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


class _Names:
    def __init__(self, places: dict[str, str], before: Table | None, after: Table) -> None:
        self.places, self.after = places, after
        self.before = before if before and len(before) == len(after) else None

    def column(self, name: str) -> str:
        return self.places.get(name, name)

    def label(self, name: str, label: str) -> str:
        if not self.before or name not in self.places or label not in self.before[name].labels.names:
            return label
        return _same_row(self.before[name], self.after[self.places[name]], label)

    def settings(self, settings: Settings) -> Settings:
        target = settings.target or ""
        return settings.but(
            target=self.column(target),
            positive=[self.label(target, label) for label in settings.positive],
            references=[(self.column(name), self.label(name, level)) for name, level in settings.references],
            interactions=[tuple(map(self.column, pair)) for pair in settings.interactions],
            **{
                name: list(map(self.column, getattr(settings, name) or ()))
                for name in ("features", "categorical", "axes", "landscape_axes")
            },
        )


def _same_row(old: Column, new: Column, label: str) -> str:
    row = np.argmax(old.labels.codes == old.labels.names.index(label))
    return new.labels.names[new.labels.codes[row]] if new.labels.codes[row] >= 0 else label


def _renamed(study: Study, names: _Names) -> Study:
    chosen = names.settings(study.suggested.but(**study.chosen))
    return replace(
        study,
        suggested=names.settings(study.suggested),
        chosen={name: getattr(chosen, name) for name in study.chosen},
        ticks={names.column(name): on for name, on in study.ticks.items()},
        pins=tuple(map(names.settings, study.pins)),
        case={names.column(name): text for name, text in study.case.items()},
    )
