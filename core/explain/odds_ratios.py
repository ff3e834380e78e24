"""What an odds ratio compares: a group with the reference, or a number with itself one step lower."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..models.fitted import Fitted
from ..prepare.features import Quantity
from ..prepare.recipe import Factor, Recipe, is_grouped
from ..prepare.shapes import Log
from ..rounding import round_down
from ..words import figure, ratios

Steps = Mapping[str, float]  # by feature: what is added to a number, or under a log what multiplies it


@dataclass(frozen=True)
class LogRatio:
    """The logarithm of an odds ratio, with its 95% interval. A figure that the model lacks is NaN."""

    estimate: float
    low: float
    high: float
    method: str  # of the interval: "Wald", "profile", "Firth" for a crude fit that needed that, or ""
    p_value: float = math.nan
    is_rough: bool = False  # Wald's, though it rests on too few rows for that

    def times(self, units: float) -> LogRatio:
        return replace(self, estimate=units * self.estimate, low=units * self.low, high=units * self.high)

    @property
    def odds(self) -> list[float]:
        with np.errstate(over="ignore"):
            return list(np.exp([self.estimate, self.low, self.high]).tolist())

    def text(self, digits: int = 0, decimals: int = 0) -> str:
        ratio, low, high = ratios(*self.odds, digits=digits, decimals=decimals)
        return ratio if math.isnan(self.low) else f"{ratio} ({low} to {high})"


def curved(recipe: Recipe) -> set[int]:
    """Numbers with a power or a spline."""
    factors = (factor for term in recipe.terms for factor in term.factors)
    bent = {place for place, k in factors if k > 1 and not is_grouped(recipe.features[place])}
    return bent | {
        place
        for place, feature in enumerate(recipe.features)
        if isinstance(feature, Quantity) and feature.shape.knots and not feature.groups
    }


def partners(recipe: Recipe) -> dict[int, list[int]]:
    """For each feature in an interaction, those that it is multiplied by."""
    found: dict[int, set[int]] = {}
    for places in ({place for place, _ in term.factors} for term in recipe.terms if len(term.factors) > 1):
        for place in places:
            found.setdefault(place, set()).update(places - {place})
    return {place: sorted(others) for place, others in found.items()}


def tangled(recipe: Recipe) -> set[int]:
    """Features that no single odds ratio describes."""
    return curved(recipe) | partners(recipe).keys()


def adjusted_ratios(model: Fitted) -> dict[Factor, LogRatio]:
    """For one unit of each term that has an odds ratio of its own."""
    skipped, found = tangled(model.recipe), {}
    figures = model.coefficients[["estimate", "low", "high", "p_value"]].to_numpy().tolist()
    methods = model.interval_methods().tolist()
    for at, term in enumerate(model.recipe.terms, start=1):
        if term.factors[0][0] not in skipped:
            (estimate, low, high, p_value), method = figures[at], methods[at]
            found[term.factors[0]] = LogRatio(estimate, low, high, method, p_value, bool(model.is_rough[at]))
    return found


def stepped(recipe: Recipe) -> list[Quantity]:
    """The numbers whose odds ratio, crude or adjusted, is for a step."""
    skipped = curved(recipe)
    return [f for at, f in enumerate(recipe.features) if isinstance(f, Quantity) and not f.groups and at not in skipped]


def units_between(feature: Quantity, low: float, high: float) -> float:
    """Of the term of a straight number or a log."""
    return float(np.diff(feature.shape.column(np.array([low, high]), 1))[0])


@dataclass(frozen=True)
class Step:
    feature: Quantity
    size: float

    @classmethod
    def of(cls, feature: Quantity, steps: Steps) -> Step:
        """Unless it is chosen, it is 1, or a round tenth of the range where 1 would be too much or too little."""
        span = feature.high - feature.low
        usual = 2.0 if isinstance(feature.shape, Log) else 1.0 if 1 <= span < 200 else round_down(span / 10)
        return cls(feature, steps.get(feature.name, usual))

    @property
    def multiplies(self) -> bool:
        return isinstance(self.feature.shape, Log)

    @property
    def units(self) -> float:
        """Of the feature's term."""
        return math.log(self.size) if self.multiplies else self.size

    @property
    def label(self) -> str:
        if self.multiplies:
            return "per doubling" if self.size == 2 else f"per {self._amount}-fold rise"
        return f"per {self._amount}"

    @property
    def action(self) -> str:
        name = self.feature.name
        if self.multiplies:
            return f"Doubling {name}" if self.size == 2 else f"Making {name} {self._amount} times as large"
        return f"Adding {self._amount} to {name}"

    @property
    def _amount(self) -> str:
        days = " day" if self.size == 1 else " days"
        return f"{self.size:,.10g}{days * self.feature.is_date}" if self.size >= 1 else figure(self.size, 10)
