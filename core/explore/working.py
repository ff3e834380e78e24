"""One probability worked out by hand: values, times weights, to z, through the sigmoid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..fitting.objective import sigmoid
from ..prepare.features import Feature, Input, Quantity
from ..prepare.recipe import Recipe, Term, is_compound, is_grouped
from ..types import Floats


@dataclass(frozen=True)
class Product:
    name: str
    value: float
    weight: float

    @property
    def size(self) -> float:
        return self.value * self.weight


@dataclass(frozen=True)
class Working:
    """In the data's own units, like the equation on screen."""

    bias: float
    products: tuple[Product, ...]
    z: float
    probability: float


def worked_out(recipe: Recipe, weights: Floats, case: Sequence[Input]) -> Working:
    """`case` has one value for each feature. A category's levels make one line, and a product that is 0 none."""
    features = tuple(replace(f, centre=0.0, scale=1.0) if isinstance(f, Quantity) else f for f in recipe.features)
    values = Recipe(features, tuple(Term(term.factors) for term in recipe.terms)).matrix(case, 1)[0]
    bias, *slopes = (recipe.to_own_units @ weights).tolist()
    products: dict[str, Product] = {}
    for term, name, value, slope in zip(recipe.terms, recipe.equation_names, values[1:].tolist(), slopes, strict=True):
        place = term.factors[0][0]
        feature = features[place]
        if is_grouped(feature) and not is_compound(term, features):
            name = _level_name(feature, int(feature.group_of(case[place])[0]))
            products[name] = Product(name, 1, value * slope + (products[name].weight if name in products else 0))
        elif value or not is_compound(term, features):
            products[name] = Product(name, value, slope)
    z = recipe.matrix(case, 1) @ weights
    return Working(bias, tuple(products.values()), float(z[0]), float(sigmoid(np.asarray(z))[0]))


def _level_name(feature: Feature, level: int) -> str:
    if level < 0:
        return f"{feature.name}, at its average effect"
    return f"[{feature.factor_name(level)}]" + ", the reference" * (level == 0)
