"""Collinearity: how far the other features can stand in for a term."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..models.fitted import Fitted
from ..prepare.features import Input, Quantity
from ..prepare.recipe import Factor, Recipe
from ..types import Floats
from ..words import figure, listing
from .odds_ratios import curved

SERIOUS = 10  # the variance inflation at which other features explain nine tenths of a term
ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Overlap:
    inflation: float  # from other features alone
    partners: tuple[str, ...]  # those that it overlaps most

    @property
    def size(self) -> str:
        if self.inflation == np.inf:
            return "other features determine it exactly"
        return f"variance inflation {figure(self.inflation, 3)}"

    @property
    def warning(self) -> str:
        return f"Overlaps {listing(self.partners)} ({self.size}), so its own effect is hard to tell."


def variance_inflation(model: Fitted, X: Floats) -> pd.Series:
    """1 / (1 - R²) of each term on the others. X holds the terms for the rows that the model was fitted to."""
    return pd.Series(_finite(_inverse(_correlations(X[:, 1:])).diagonal()), model.recipe.names[1:])


def overlaps(model: Fitted, inputs: Sequence[Input], X: Floats) -> dict[Factor, Overlap]:
    """The serious ones, by factor. For a curve, its first factor stands for the number itself.

    Powers and products overlap their own features by design, as a category's levels do each other, and do no harm.
    So the first two are left out, and each term's inflation is divided by what it has among its own feature's terms.
    """
    recipe, bent = model.recipe, curved(model.recipe)
    plain = _plain_terms(recipe)
    columns = X[:, list(plain.values())]
    for at, (place, _) in enumerate(plain):
        if place in bent and isinstance(feature := recipe.features[place], Quantity):
            columns[:, at] = feature.scaled(inputs[place])
    return _serious(recipe, list(plain), _correlations(columns))


def inflation_from_covariance(model: Fitted) -> pd.Series:
    """As `variance_inflation`, for a best fit that has lost its rows. Each row then counts by p(1 - p), as in R."""
    return pd.Series(_finite(_inverse(_weighted_correlations(model)).diagonal()), model.recipe.names[1:])


def overlaps_from_covariance(model: Fitted) -> dict[Factor, Overlap]:
    """Likewise for `overlaps`. A fit with no covariance cannot tell."""
    if model.covariance is None or len(model.recipe.features) < 2:
        return {}
    plain = _plain_terms(model.recipe)
    places = np.array(list(plain.values()), int) - 1
    return _serious(model.recipe, list(plain), _weighted_correlations(model)[np.ix_(places, places)])


def _weighted_correlations(model: Fitted) -> Floats:
    """The inverse of the weights' covariance, without the bias, holds the terms' centred and weighted products."""
    assert model.covariance is not None
    return _scaled(_inverse(_scaled(model.covariance[1:, 1:])))


def _plain_terms(recipe: Recipe) -> dict[Factor, int]:
    """The place among the weights of each factor that has a term to itself. Of a curve, only the first."""
    bent = curved(recipe)
    plain = {t.factors[0]: at for at, t in enumerate(recipe.terms, start=1) if len(t.factors) == 1}
    return {(place, k): at for (place, k), at in plain.items() if k == 1 or place not in bent}


def _serious(recipe: Recipe, factors: list[Factor], correlations: Floats) -> dict[Factor, Overlap]:
    owners, inverse, found = np.array([place for place, _ in factors]), _inverse(correlations), {}
    for place in np.unique(owners).tolist():
        own = np.flatnonzero(owners == place)
        inflations = _finite(inverse.diagonal()[own]) / _inverse(correlations[np.ix_(own, own)]).diagonal()
        for at, inflation in zip(own.tolist(), inflations.tolist(), strict=True):
            if inflation >= SERIOUS and correlations[at, at] > 0.5:  # a constant term overlaps nothing
                pulls = np.bincount(owners, inverse[at] ** 2 * (owners != place))  # its regression on the others
                strongest = [other for other in np.argsort(-pulls)[:3] if pulls[other] > pulls.max() / 20]
                found[factors[at]] = Overlap(inflation, tuple(recipe.features[other].name for other in strongest))
    return found


def worst_overlaps(found: dict[Factor, Overlap]) -> dict[int, Overlap]:
    """By feature."""
    return {place: overlap for (place, _), overlap in sorted(found.items(), key=lambda pair: pair[1].inflation)}


def _correlations(columns: Floats) -> Floats:
    mean = columns.mean(axis=0)
    products = np.zeros((len(mean), len(mean)))
    for at in range(0, len(columns), ROWS_AT_ONCE):
        centred = columns[at : at + ROWS_AT_ONCE] - mean
        products += centred.T @ centred
    return _scaled(products)


def _scaled(products: Floats) -> Floats:
    spread = np.sqrt(products.diagonal().clip(1e-300))
    return products / spread / spread[:, None]


def _inverse(correlations: Floats) -> Floats:
    """A penalty keeps redundant terms, so the matrix may be singular."""
    sizes, directions = np.linalg.eigh(correlations)
    return np.asarray(directions / sizes.clip(1e-15) @ directions.T)


def _finite(inflation: Floats) -> Floats:
    return np.where(inflation < 1e12, inflation, np.inf)
