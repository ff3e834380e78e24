"""One probability worked out by hand: values, times weights, to z, through the sigmoid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..fitting.objective import sigmoid
from ..prepare.features import Input, Quantity
from ..prepare.recipe import Recipe, Term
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
    """`case` has one value for each feature. A term whose value is 0, such as another level, is left out."""
    features = tuple(replace(f, centre=0.0, scale=1.0) if isinstance(f, Quantity) else f for f in recipe.features)
    values = Recipe(features, tuple(Term(term.factors) for term in recipe.terms)).matrix(case, 1)[0]
    bias, *slopes = (recipe.to_own_units @ weights).tolist()
    products = map(Product, recipe.equation_names, values[1:].tolist(), slopes)
    z = recipe.matrix(case, 1) @ weights
    return Working(bias, tuple(p for p in products if p.value), float(z[0]), float(sigmoid(np.asarray(z))[0]))
