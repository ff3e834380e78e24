"""The model over one or two features, in a form that a browser can replay for any weights.

Every term is a product of factors, so on a grid it is (something of x) × (something of y) × a constant:

    z[j, i] = Σ_g  (weights @ fold)[g] · across[g, i] · up[g, j]

That is a few short rows instead of a grid for each term, and terms without x or y fold into one number.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ..prepare.design import Design
from ..prepare.features import Category, Feature, Input, Quantity
from ..prepare.recipe import Factor, Recipe
from ..tables.values.spelling import label_key
from ..types import Floats

POINTS, SAMPLE_ROWS, FEW_LEVELS = 64, 2000, 6
MARGIN = 0.07  # of an axis's length, to each side of the data


@dataclass(frozen=True, eq=False)
class Axis:
    feature: Feature
    positions: Floats  # a category's levels stand at 0, 1, 2, …
    is_stepped: bool = False

    @classmethod
    def of(cls, feature: Feature, span: tuple[float, float] | None = None) -> Axis:
        if isinstance(feature, Category) or (feature.is_yes_no and not span):
            levels = len(feature.steps)
            each = max(2 * POINTS // levels, 2)
            return cls(feature, (np.arange(levels * each) + 0.5) / each - 0.5, True)
        low, high = span or (feature.low, feature.high)
        margin = 0 if span else MARGIN * (high - low)
        start = low - margin if feature.shape.takes(np.array([low - margin]))[0] else low
        points = POINTS if feature.shape.is_polynomial else 2 * POINTS  # a step or a sharp bend needs more
        return cls(feature, np.linspace(start, high + margin, points))

    def including(self, value: float) -> Axis:
        """Widened, if need be, to hold a mark at this value."""
        margin = MARGIN * np.ptp([*self.positions, value])
        low, high = min(self.positions[0], value - margin), max(self.positions[-1], value + margin)
        return replace(self, positions=np.linspace(low, high, len(self.positions)))

    def holding(self, values: Floats) -> Axis:
        """A test row may lie beyond all the training rows."""
        if self.is_stepped:
            return self
        outside = [end for end in (values.min(), values.max()) if not self.positions[0] <= end <= self.positions[-1]]
        return reduce(Axis.including, outside, self)

    def at(self, position: float) -> Axis:
        """The nearest round value alone."""
        if self.is_stepped:
            return replace(self, positions=np.clip([round(position)], 0, len(self.feature.steps) - 1).astype(float))
        decimals = 2 - int(np.floor(np.log10(np.ptp(self.positions) or 1)))
        return replace(self, positions=np.array([round(position, decimals)]))

    def input_for(self, feature: Feature) -> Input:
        """These positions as another recipe's feature of the same name reads them."""
        if isinstance(self.feature, Quantity) and isinstance(feature, Quantity):
            if feature.is_yes_no and self.is_stepped:
                return self.positions.round().clip(0, 1)
            return np.where(feature.shape.takes(self.positions), self.positions, feature.low)  # an axis has margins
        if isinstance(self.feature, Category) and isinstance(feature, Category):
            place = [feature.level_of.get(label_key(level), feature.unknown) for level in self.feature.levels]
            return np.array(place)[self.positions.round().astype(int)]
        return np.full(len(self.positions), feature.unknown)


@dataclass(frozen=True, eq=False)
class Slice:
    across: Floats
    up: Floats
    fold: Floats


def slice_of(recipe: Recipe, x: Axis, y: Axis | None) -> Slice:
    """Features on neither axis are held at their medians or average effects."""
    axes, inputs, side_of = [x, y], recipe.unknown(), {}
    for place, feature in enumerate(recipe.features):
        for side, axis in enumerate(axes):
            if axis and axis.feature.name == feature.name:
                inputs[place], side_of[place] = axis.input_for(feature), side

    def part(factors: tuple[Factor, ...], side: int | None) -> tuple[Factor, ...]:
        return tuple(factor for factor in factors if side_of.get(factor[0]) == side)

    moving = [(part(term.factors, 0), part(term.factors, 1)) for term in recipe.terms]
    groups = {pair: at for at, pair in enumerate(dict.fromkeys([((), ()), *moving]))}
    fold = np.zeros((len(recipe.terms) + 1, len(groups)))
    fold[0, 0] = 1
    for row, (term, pair) in enumerate(zip(recipe.terms, moving, strict=True), start=1):
        held = part(term.factors, None)
        fold[row, 0] -= term.mean / term.scale
        fold[row, groups[pair]] += (recipe.product(held, inputs)[0] if held else 1) / term.scale

    def basis(side: int) -> Floats:
        axis = axes[side]
        ones = np.ones(len(axis.positions) if axis else 1)
        return np.array([recipe.product(pair[side], inputs) if pair[side] else ones for pair in groups])

    return Slice(basis(0), basis(1), fold)


def strongest_features(design: Design, weights: Floats) -> list[Feature]:
    """First the one whose terms move the log-odds most, from row to row."""
    recipe, X = design.recipe, design.rows.sample(SAMPLE_ROWS).X

    def strength(place: int) -> float:
        own = [at for at, term in enumerate(recipe.terms, start=1) if term.uses(place)]
        return float((X[:, own] @ weights[own]).std())

    return [recipe.features[place] for place in sorted(range(len(recipe.features)), key=strength, reverse=True)]


def axis_features(design: Design, weights: Floats, wanted: Sequence[str]) -> list[Feature]:
    """Up to two features: those asked for, and then, if there is a choice, the strongest."""
    features = design.recipe.features
    by_name = {f.name: f for f in (strongest_features(design, weights) if len(features) > 2 else features)}
    pair = [by_name[name] for name in dict.fromkeys([*wanted, *by_name]) if name in by_name][:2]
    # A long list of levels reads better down the side.
    return pair if wanted else sorted(pair, key=lambda feature: max(len(feature.steps), FEW_LEVELS))
