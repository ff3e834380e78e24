"""The model over one or two features, in a form that a browser can replay for any weights.

Every term is a product of factors, so on a grid it is (something of x) × (something of y) × a constant:

    z[j, i] = Σ_g  (weights @ fold)[g] · across[g, i] · up[g, j]

That is a few short rows instead of a grid for each term, and terms without x or y fold into one number.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..prepare.features import Category, Feature, Input, Quantity
from ..prepare.recipe import Factor, Recipe
from ..types import Floats

POINTS = 64


@dataclass(frozen=True, eq=False)
class Axis:
    feature: Feature
    positions: Floats  # a category's levels stand at 0, 1, 2, …
    is_stepped: bool = False

    @classmethod
    def of(cls, feature: Feature, span: tuple[float, float] | None = None) -> "Axis":
        if isinstance(feature, Category) or (feature.is_yes_no and not span):
            levels = len(feature.steps)
            each = max(2 * POINTS // levels, 2)
            return cls(feature, (np.arange(levels * each) + 0.5) / each - 0.5, True)
        low, high = span or (feature.low, feature.high)
        margin = 0 if span else 0.07 * (high - low)
        return cls(feature, np.linspace(low - margin, high + margin, POINTS))

    def input_for(self, feature: Feature) -> Input:
        """These positions as another recipe's feature of the same name reads them."""
        if isinstance(self.feature, Quantity) and isinstance(feature, Quantity):
            return self.positions.round().clip(0, 1) if feature.is_yes_no and self.is_stepped else self.positions
        if isinstance(self.feature, Category) and isinstance(feature, Category):
            place = [feature.levels.index(n) if n in feature.levels else feature.unknown for n in self.feature.levels]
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


def axis_features(recipe: Recipe, wanted: Sequence[str]) -> list[Feature]:
    """Up to two features: those asked for, and then measurements before small counts and categories."""

    def coarse(feature: Feature) -> bool:
        return isinstance(feature, Category) or (feature.looks_whole and feature.high - feature.low < 10)

    by_name = {f.name: f for f in sorted(recipe.features, key=lambda f: len(recipe.features) > 2 and coarse(f))}
    return [by_name[name] for name in dict.fromkeys([*wanted, *by_name]) if name in by_name][:2]
