"""An effect curve with the rates that were really seen, whole or split by another feature."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..evaluate.metrics import wilson
from ..fitting.objective import sigmoid
from ..models.model import Model
from ..prepare.features import MISSING, Category, Feature, Input, Quantity, learn_category
from ..prepare.problem import Problem
from ..streams import scattered
from ..tables.table import Table
from ..types import Floats, Ints, Mask
from .effects import EffectCurve, effect_curve, partner_of

MOST_LAYERS, MOST_GROUPS, ROWS_A_GROUP = 5, 12, 25
CURVE_CELLS = 100_000  # rows × terms that a curve is averaged over


@dataclass(frozen=True, eq=False)
class Rates:
    """Of groups of rows along a feature."""

    x: Floats  # a group's mean value, or its level
    rows: Ints
    events: Floats
    expected: Floats  # the mean probability that the model gives the same rows

    @property
    def share(self) -> Floats:
        return self.events / self.rows

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return wilson(self.events, self.rows)


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    curve: EffectCurve
    rates: Rates


@dataclass(frozen=True, eq=False)
class Effect:
    feature: Feature
    layers: list[Layer]
    unshown: int = 0  # the splitting feature's rarest levels


@dataclass(frozen=True, eq=False)
class Seen:
    """The rows that a model was made from, or those of a file that stand in for them."""

    model: Model
    table: Table
    index: Ints
    y: Floats  # NaN where a file does not give the class
    inputs: Sequence[Input]
    p: Floats

    @classmethod
    def of(cls, model: Model, problem: Problem, index: Ints) -> Seen:
        return cls.of_rows(model, problem.table, index, problem.y[index])

    @classmethod
    def of_rows(cls, model: Model, table: Table, index: Ints, y: Floats) -> Seen:
        inputs = model.recipe.read(table, index)
        return cls(model, table, index, y, inputs, sigmoid(model.log_odds(inputs, len(index))))

    def effect(self, place: int, split_by: str = "") -> Effect:
        """With no column to split by, a feature that is multiplied by another is split by that one."""
        features, partner = self.model.recipe.features, partner_of(self.model, place)
        if split_by not in ("", features[place].name):
            parts, unshown = _parts(*self._read(split_by))
        elif partner is not None:
            parts, unshown = _parts(features[partner], self.inputs[partner])
        else:
            parts, unshown = {"": np.ones(len(self.index), bool)}, 0
        layers = [Layer(name, self._curve(place, rows), self._rates(place, rows)) for name, rows in parts.items()]
        return Effect(features[place], layers, unshown)

    def _read(self, name: str) -> tuple[Feature, Input]:
        """As the model reads that column, or else as a category."""
        for feature, values in zip(self.model.recipe.features, self.inputs, strict=True):
            if feature.name == name:
                return feature, values
        column = self.table[name]
        category = learn_category(column, self.index, None)
        return category, category.read(column)[self.index]

    def _curve(self, place: int, rows: Mask) -> EffectCurve:
        places = np.flatnonzero(rows)
        sample = places[scattered(len(places), int(np.clip(CURVE_CELLS // len(self.model.weights), 500, 10_000)))]
        return effect_curve(self.model, place, [values[sample] for values in self.inputs])

    def _rates(self, place: int, rows: Mask) -> Rates:
        feature, values = self.model.recipe.features[place], self.inputs[place]
        rows = rows & ~np.isnan(self.y) & (values >= 0 if isinstance(feature, Category) else ~np.isnan(values))
        values, y = values[rows], self.y[rows]
        group = values.astype(int) if feature.steps else _grouped(feature, values)
        counts = np.bincount(group)
        total, events, expected = (np.bincount(group, each).astype(float) for each in (values, y, self.p[rows]))
        seen = counts > 0
        return Rates(total[seen] / counts[seen], counts[seen], events[seen], expected[seen] / counts[seen])


def observed_groups(feature: Feature, values: Input) -> Ints:
    """Negative for a missing value, which the model itself may fill."""
    groups = feature.group_of(values)
    return np.where(np.isnan(values), MISSING, groups) if isinstance(feature, Quantity) else groups


def _grouped(feature: Feature, values: Floats) -> Ints:
    """About equal numbers of rows, in which equal values stay together and no group crosses a band's edge."""
    distinct = np.unique(values)
    how_many = int(np.clip(len(values) // ROWS_A_GROUP, 3, MOST_GROUPS))
    if len(distinct) <= how_many:
        return np.searchsorted(distinct, values)
    tops = np.unique(np.quantile(values, np.arange(1, how_many) / how_many, method="lower"))
    if isinstance(feature, Quantity) and feature.groups:
        tops = np.union1d(tops, np.nextafter(feature.shape.knots, -np.inf))
    return np.searchsorted(tops, values)


def _parts(feature: Feature, values: Input) -> tuple[dict[str, Mask], int]:
    """Each layer's rows by its name, and how many levels got none."""
    if isinstance(feature, Quantity) and not feature.groups:
        below_the_top = float(values[values < feature.high].max(initial=feature.low))
        middle = feature.median if feature.median < feature.high else below_the_top
        halves = {"up to": values <= middle, "above": values > middle}
        return {f"{feature.name} {side} {feature.text(middle)}": rows for side, rows in halves.items() if rows.any()}, 0
    group = observed_groups(feature, values)
    counts = np.bincount(group[group >= 0])
    shown = sorted(k for k in np.argsort(-counts, kind="stable")[:MOST_LAYERS].tolist() if counts[k])
    parts = {f"{feature.name} = {feature.groups[k]}": group == k for k in shown}
    return parts or {"": np.ones(len(values), bool)}, int(np.count_nonzero(counts)) - len(shown)
