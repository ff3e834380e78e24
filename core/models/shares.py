"""Each feature's share of a row's log-odds, measured from the average training row.

A term adds weight × (its value - its training mean), so the shares add up to the row's log-odds less the average's.
A product ab is first multiplied out about its factors' means, as b̄(a - ā) + ā(b - b̄) + (a - ā)(b - b̄). The first two
parts have one owner each, and the last is split evenly. So no centring and no reference level changes a share.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod

import numpy as np

from ..prepare.features import Input
from ..prepare.recipe import Factor, Recipe, Term
from ..types import Floats


@dataclass(frozen=True, eq=False)
class Shares:
    recipe: Recipe
    weights: Floats
    term_means: Floats

    @property
    def start(self) -> float:
        """The log-odds of the average training row."""
        return float(self.weights[0] + self.weights[1:] @ self.term_means)

    @cached_property
    def factor_means(self) -> dict[Factor, float]:
        """A factor that is no term on its own, being redundant, is taken at its median or its level's share."""
        features, terms = self.recipe.features, self.recipe.terms
        filled = {
            (place, k): float(features[place].factor(np.array([features[place].unknown]), k)[0])
            for term in terms
            for place, k in term.factors
        }
        pairs = zip(terms, self.term_means.tolist(), strict=True)
        return filled | {t.factors[0]: t.mean + t.scale * mean for t, mean in pairs if len(t.factors) == 1}

    @np.errstate(over="ignore", invalid="ignore")  # an absurd value raised to a power
    def of(self, inputs: Sequence[Input], rows: int) -> Floats:
        """Features by rows."""
        shares = np.zeros((len(self.recipe.features), rows))
        for term, weight, mean in zip(self.recipe.terms, self.weights[1:], self.term_means, strict=True):
            if len(term.factors) == 1:
                shares[term.factors[0][0]] += weight * (self.recipe.column(term, inputs) - mean)
            else:
                for (place, _), part in zip(term.factors, self._parts(term, mean, inputs), strict=True):
                    shares[place] += weight / term.scale * part
        return shares

    def _parts(self, term: Term, term_mean: float, inputs: Sequence[Input]) -> list[Floats]:
        """A product less its mean, as a part for each factor.

        A factor's part is its move times the others' product, averaged along the straight way from the means to the
        row. That splits whatever k factors do together into k equal parts.
        """
        means = [self.factor_means[factor] for factor in term.factors]
        moves = [self.recipe.product([f], inputs) - mean for f, mean in zip(term.factors, means, strict=True)]
        constant = (prod(means) - term.mean - term.scale * term_mean) / len(means)
        parts = [np.full(len(move), constant) for move in moves]
        for along, weight in _stops(len(means)):
            there = [mean + along * move for mean, move in zip(means, moves, strict=True)]
            for at, move in enumerate(moves):
                parts[at] += weight * move * prod(there[:at] + there[at + 1 :])
        return parts


@cache
def _stops(factors: int) -> list[tuple[float, float]]:
    """Gauss and Legendre's places from 0 to 1, and their weights: enough to average such a product exactly."""
    places, weights = np.polynomial.legendre.leggauss((factors + 1) // 2)
    return list(zip(((places + 1) / 2).tolist(), (weights / 2).tolist(), strict=True))
