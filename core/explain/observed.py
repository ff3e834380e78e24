"""An effect curve with the rates that were really seen, whole or split by another feature."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..evaluate.metrics import wilson
from ..fitting.objective import sigmoid
from ..models.model import Model
from ..prepare.features import Category, Feature, Input, Quantity, learn_category
from ..prepare.problem import Problem
from ..types import Floats, Ints, Mask
from .effects import EffectCurve, effect_curve, partner_of

MOST_LAYERS, MOST_GROUPS, ROWS_A_GROUP = 5, 12, 25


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
    curve: EffectCurve | None  # None where it would only repeat the first layer's
    rates: Rates


@dataclass(frozen=True, eq=False)
class Effect:
    feature: Feature
    layers: list[Layer]
    unshown: int = 0  # the splitting feature's rarest levels


@dataclass(frozen=True, eq=False)
class Seen:
    """The rows that a model was made from."""

    model: Model
    problem: Problem
    index: Ints
    inputs: Sequence[Input]
    p: Floats

    @classmethod
    def of(cls, model: Model, problem: Problem, index: Ints) -> "Seen":
        inputs = model.recipe.read(problem.table, index)
        return cls(model, problem, index, inputs, sigmoid(model.log_odds(inputs, len(index))))

    def effect(self, place: int, split_by: str = "") -> Effect:
        """With no column to split by, a feature that is multiplied by another is split by that one."""
        features = self.model.recipe.features
        names = [feature.name for feature in features]
        if split_by and split_by not in names:
            return self._split_by_an_outsider(place, split_by)
        other = names.index(split_by) if split_by not in ("", names[place]) else partner_of(self.model, place)
        if other is None:
            whole = Layer("", effect_curve(self.model, place), self._rates(place, np.ones(len(self.index), bool)))
            return Effect(features[place], [whole])
        parts, unshown = _parts(features[other], self.inputs[other])
        layers = [
            Layer(name, effect_curve(self.model, place, (other, held)), self._rates(place, rows))
            for name, held, rows in parts
        ]
        return Effect(features[place], layers, unshown)

    def _split_by_an_outsider(self, place: int, name: str) -> Effect:
        column = self.problem.table[name]
        category = learn_category(column, self.index, None)
        parts, unshown = _parts(category, category.read(column)[self.index])
        whole = self.effect(place).layers[0]
        nobody = self._rates(place, np.zeros(len(self.index), bool))
        layers = [Layer(whole.name or "all", whole.curve, nobody)]
        layers += [Layer(name, None, self._rates(place, rows)) for name, _, rows in parts[: MOST_LAYERS - 1]]
        return Effect(self.model.recipe.features[place], layers, unshown + (len(parts) == MOST_LAYERS))

    def _rates(self, place: int, rows: Mask) -> Rates:
        feature, values = self.model.recipe.features[place], self.inputs[place]
        rows = rows & (values >= 0 if isinstance(feature, Category) else ~np.isnan(values))
        values, y = values[rows], self.problem.y[self.index[rows]]
        group = values.astype(int) if feature.steps else _grouped(feature, values)
        counts = np.bincount(group)
        total, events, expected = (np.bincount(group, each).astype(float) for each in (values, y, self.p[rows]))
        seen = counts > 0
        return Rates(total[seen] / counts[seen], counts[seen], events[seen], expected[seen] / counts[seen])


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


def _parts(feature: Feature, values: Input) -> tuple[list[tuple[str, float, Mask]], int]:
    """For each layer its name, the value to hold, and its rows; and how many levels got none."""
    if isinstance(feature, Quantity) and not feature.groups:
        is_upper = values > feature.median if (values > feature.median).any() else values >= feature.median
        halves = [rows for rows in (~is_upper & ~np.isnan(values), is_upper) if rows.any()]
        middles = [float(np.quantile(values[rows], 0.5, method="lower")) for rows in halves]
        named = [f"{feature.name} around {feature.text(middle)}" for middle in middles]
        return list(zip(named, middles, halves, strict=True)), 0
    group = feature.group_of(values)
    counts = np.bincount(group[group >= 0], minlength=len(feature.groups))
    shown = sorted(np.argsort(-counts, kind="stable")[:MOST_LAYERS].tolist())
    parts = [(f"{feature.name} = {feature.groups[k]}", feature.in_group(k), group == k) for k in shown]
    return parts, len(counts) - len(shown)
