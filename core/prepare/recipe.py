"""From features to the design matrix, and from its weights back to the data's own units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import comb, prod

import numpy as np

from ..errors import InputError
from ..parallel import each
from ..tables.table import Table
from ..types import Floats, Ints, Progress, silent
from ..words import names
from .features import Category, Feature, Input, Quantity
from .shapes import Bands

Factor = tuple[int, int]  # a feature's place, and a column of its shape (for a quantity) or a level (for a category)
INTERCEPT = "Intercept"


@dataclass(frozen=True)
class Term:
    """One column of the design matrix: (the product of its factors - mean) / scale."""

    factors: tuple[Factor, ...]
    mean: float = 0.0
    scale: float = 1.0

    def uses(self, feature: int) -> bool:
        return any(place == feature for place, _ in self.factors)


@dataclass(frozen=True)
class Recipe:
    features: tuple[Feature, ...]
    terms: tuple[Term, ...]

    @cached_property
    def names(self) -> list[str]:
        """One for each weight, the intercept first."""
        taken = [INTERCEPT]
        for term in self.terms:
            name = self.name_of(term)
            while name in taken:
                name += " (feature)"
            taken.append(name)
        return taken

    @property
    def equation_names(self) -> list[str]:
        """The terms as an equation writes them: [Sex = male] is 1 where that holds, and 0 elsewhere."""
        return [
            " × ".join(
                f"[{name}]" if is_grouped(self.features[place]) else name
                for place, k in term.factors
                for name in [self.features[place].factor_name(k)]
            )
            for term in self.terms
        ]

    def name_of(self, term: Term) -> str:
        return " × ".join(self.features[place].factor_name(k) for place, k in term.factors)

    def read(self, table: Table, rows: Ints | slice = slice(None)) -> list[Input]:
        absent = [feature.name for feature in self.features if table.find(feature.name) is None]
        if absent:
            raise InputError(
                f"The model needs {names(absent, 12)}, which this file does not have. "
                f"Its columns are {names(table.names, 12)}."
            )
        return [feature.read(table[feature.name])[rows] for feature in self.features]

    def product(self, factors: Sequence[Factor], inputs: Sequence[Input]) -> Floats:
        return reduce(np.multiply, (self.features[place].factor(inputs[place], k) for place, k in factors))

    def rest_of(self, term: Term, place: int, inputs: Sequence[Input]) -> Floats:
        """What multiplies this feature's factor in the term."""
        others = [(other, k) for other, k in term.factors if other != place]
        return (self.product(others, inputs) if others else np.ones(len(inputs[place]))) / term.scale

    def column(self, term: Term, inputs: Sequence[Input]) -> Floats:
        values = self.product(term.factors, inputs)
        return (values - term.mean) / term.scale if term.mean or term.scale != 1 else values

    def matrix(self, inputs: Sequence[Input], rows: int, progress: Progress = silent) -> Floats:
        """Rows by weights, with a first column of ones. Stored by column, which halves the time of X.T @ r."""
        X = np.empty((rows, len(self.terms) + 1), order="F")
        X[:, 0] = 1

        def fill(place: int) -> None:
            X[:, place + 1] = self.column(self.terms[place], inputs)

        for _ in each(fill, range(len(self.terms)), X.size):
            progress(0)
        return X

    def unknown(self, rows: int = 1) -> list[Input]:
        """Inputs with every feature missing, and so at its median or its average effect."""
        return [np.full(rows, feature.unknown) for feature in self.features]

    def expansion(self, term: Term) -> dict[tuple[Factor, ...], float]:
        """The term's product multiplied out into powers of the features as they were typed."""
        choices: list[list[tuple[tuple[Factor, ...], float]]] = []
        for place, k in term.factors:
            feature = self.features[place]
            if isinstance(feature, Category):
                choices.append([(((place, k),), 1.0)])
            else:
                shift, stretch = np.float64(-feature.centre / feature.scale), np.float64(1 / feature.scale)
                powers = range(0 if shift else k, k + 1)
                choices.append(
                    [(((place, i),) if i else (), comb(k, i) * stretch**i * shift ** (k - i)) for i in powers]
                )
        return {
            sum((factors for factors, _ in pick), ()): float(prod(size for _, size in pick))
            for pick in product(*choices)
        }

    @cached_property
    def to_own_units(self) -> Floats:
        """The matrix that turns weights as trained into coefficients in the data's own units."""
        row_of = {(): 0} | {term.factors: row for row, term in enumerate(self.terms, start=1)}
        change = np.zeros((len(row_of), len(row_of)))
        change[0, 0] = 1
        for place, term in enumerate(self.terms, start=1):
            change[0, place] = -term.mean / term.scale
            for factors, size in self.expansion(term).items():
                change[row_of[factors], place] += size / term.scale
        return change

    def in_own_units(self, weights: Floats, most: int) -> Floats:
        """The first coefficients, each with a value for every row of `weights`."""
        return self.to_own_units[:most] @ weights.T

    def orphaned(self) -> set[int]:
        """Quantities in terms whose expansion needs a lower term that is not in the model."""
        present = {(), *(term.factors for term in self.terms)}
        return {
            place
            for term in self.terms
            if is_compound(term, self.features) and not self.expansion(term).keys() <= present
            for place, _ in term.factors
            if isinstance(self.features[place], Quantity)
        }


def has_powers(feature: Feature) -> bool:
    return isinstance(feature, Quantity) and feature.shape.is_polynomial


def is_grouped(feature: Feature) -> bool:
    """Whether its factors are indicators: of levels, or of bands."""
    return isinstance(feature, Category) or isinstance(feature.shape, Bands)


def is_compound(term: Term, features: Sequence[Feature]) -> bool:
    """Whether this is a further power or spline column, or an interaction, and so has no effect of its own."""
    (place, k), *others = term.factors
    return bool(others) or (k > 1 and not is_grouped(features[place]))
