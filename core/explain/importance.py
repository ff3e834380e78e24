"""How much each feature matters to a model's predictions, on one scale for every kind of feature and fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..fitting.far.rows import typical_distance
from ..fitting.objective import sigmoid
from ..models.fitted import Fitted
from ..prepare.features import Feature, Input, Quantity
from ..streams import scattered
from ..types import Floats, Mask, Progress, silent
from ..words import span
from .odds_ratios import LogRatio, adjusted_ratios, units_between

OUTLYING = 100  # typical distances from the median. A value beyond this would be its feature's whole average.
OF_GROUPS = "A level or band is compared with its reference, and yes with no."
OF_MIDDLES = "A number is compared across the middle half of its values, so that its units do not matter."
OF_RANGES = "A number with no middle half to go by is compared across its whole range."


@dataclass(frozen=True)
class Importance:
    place: int
    name: str
    shift: float  # the mean distance by which the probability moves when the feature is replaced by its average
    middle: tuple[float, float] | None = None  # a number's quartiles, or its range if those are equal


@dataclass(frozen=True)
class Comparable:
    name: str
    ratio: LogRatio
    basis: str  # a sentence on what ratios of its kind compare


def importances(model: Fitted, inputs: Sequence[Input], X: Floats, progress: Progress = silent) -> list[Importance]:
    """The most important first. `inputs` and `X` are those of the model's own rows."""
    z, found = X @ model.weights, []
    p = sigmoid(z)
    for place, feature in enumerate(model.recipe.features):
        shift = np.abs(p - sigmoid(z - _share(model, place, inputs))).mean()
        found.append(Importance(place, feature.name, float(shift), _middle(feature, inputs[place])))
        progress((place + 1) / len(inputs))
    return sorted(found, key=lambda one: -one.shift)


def comparable_ratios(model: Fitted, ranked: Sequence[Importance]) -> list[Comparable]:
    """The adjusted ratios in that order. A number's is across its middle half, which no unit changes."""
    by_feature: dict[int, list[Comparable]] = {one.place: [] for one in ranked}
    middles = {one.place: one.middle for one in ranked}
    for (place, k), ratio in adjusted_ratios(model).items():
        feature, name = model.recipe.features[place], model.recipe.features[place].factor_name(k)
        basis = OF_GROUPS
        if isinstance(feature, Quantity) and (middle := middles[place]):
            basis = OF_RANGES if middle == (feature.low, feature.high) else OF_MIDDLES
            name = f"{feature.name}, {span(*map(feature.text, middle))}"
            ratio = ratio.times(units_between(feature, *middle))
        by_feature[place].append(Comparable(name, ratio, basis))
    return [one for own in by_feature.values() for one in own]


def _share(model: Fitted, place: int, inputs: Sequence[Input]) -> Floats:
    """Each row's log-odds, less their average over the feature's values. No centring or reference level changes it."""
    recipe, feature, values = model.recipe, model.recipe.features[place], inputs[place]
    share, ordinary = np.zeros(len(values)), _ordinary(feature, values)
    for term, weight in zip(recipe.terms, model.weights[1:], strict=True):
        if term.uses(place) and weight:
            factor = feature.factor(values, dict(term.factors)[place])
            share += (factor - factor[ordinary].mean()) * weight * recipe.rest_of(term, place, inputs)
    return share


def _ordinary(feature: Feature, values: Input) -> Mask | slice:
    if not isinstance(feature, Quantity) or feature.groups or feature.shape.needs:
        return slice(None)
    reach = OUTLYING * typical_distance(values[scattered(len(values), 2000)], feature.median)
    if max(feature.high - feature.median, feature.median - feature.low) <= reach:
        return slice(None)
    near = ~(np.abs(values - feature.median) > reach)
    return near if near.any() else slice(None)


def _middle(feature: Feature, values: Input) -> tuple[float, float] | None:
    if not isinstance(feature, Quantity) or feature.groups:
        return None
    low, high = np.quantile(values[~np.isnan(values)], [0.25, 0.75], method="inverted_cdf").tolist()
    return (low, high) if low < high else (feature.low, feature.high)
