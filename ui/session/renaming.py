"""Following columns and labels to the names that they have in another reading of their table."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import Settings, Table
from core.prepare.conditions import LABEL_TESTS, Condition
from core.tables.columns.column import Column

from .work import Study


class Names:
    """`places` gives each old column's new name. With `before`, the old table, labels follow their rows too."""

    def __init__(self, places: dict[str, str], after: Table, before: Table | None = None) -> None:
        self.places, self.after = places, after
        self.before = before if before and len(before) == len(after) else None

    def column(self, name: str) -> str:
        return self.places.get(name, name)

    def label(self, name: str, label: str) -> str:
        known = self.before and name in self.places and name in self.before.names
        if not (self.before and known and label in self.before[name].labels.names):
            return label
        return _same_row(self.before[name], self.after[self.places[name]], label)

    def condition(self, condition: Condition) -> Condition:
        name, test, value = condition
        return self.column(name), test, self.label(name, value) if test in LABEL_TESTS else value

    def settings(self, settings: Settings) -> Settings:
        target = settings.target or ""
        return settings.but(
            target=self.column(target),
            positive=[self.label(target, label) for label in settings.positive],
            negative=[self.label(target, label) for label in settings.negative],
            counts=settings.counts and self.column(settings.counts),
            trials=settings.trials and self.column(settings.trials),
            failures=settings.failures and self.column(settings.failures),
            references=[(self.column(name), self.label(name, level)) for name, level in settings.references],
            shapes=[(self.column(name), text) for name, text in settings.shapes],
            merges=[
                (self.column(n), self.label(n, label), self.label(n, first)) for n, label, first in settings.merges
            ],
            keep=list(map(self.condition, settings.keep)),
            learn_from=list(map(self.condition, settings.learn_from)),
            shuffled_last=self.label(target, settings.shuffled_last),
            interactions=[tuple(map(self.column, pair)) for pair in settings.interactions],
            **{
                name: list(map(self.column, getattr(settings, name) or ()))
                for name in ("features", "categorical", "axes", "landscape_axes")
            },
        )

    def chosen(self, settings: Settings, choices: dict[str, Any]) -> dict[str, Any]:
        renamed = self.settings(settings.but(**choices))
        return {name: getattr(renamed, name) for name in choices}

    def study(self, study: Study) -> Study:
        return replace(
            study,
            suggested=self.settings(study.suggested),
            chosen=self.chosen(study.suggested, study.chosen),
            ticks={self.column(name): on for name, on in study.ticks.items()},
            pins=tuple(map(self.settings, study.pins)),
            kept=tuple(replace(kept, settings=self.settings(kept.settings)) for kept in study.kept),
            case={self.column(name): self.label(name, text) for name, text in study.case.items()},
            classes={
                self.column(target): self.chosen(study.suggested.but(target=target), choices)
                for target, choices in study.classes.items()
            },
        )


def _same_row(old: Column, new: Column, label: str) -> str:
    row = np.argmax(old.labels.codes == old.labels.names.index(label))
    return new.labels.names[new.labels.codes[row]] if new.labels.codes[row] >= 0 else label
