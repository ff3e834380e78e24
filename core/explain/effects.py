"""What each feature does to the prediction: curves, and average effects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..fitting.objective import sigmoid
from ..models.fitted import Z_95
from ..models.model import Model
from ..prepare.features import Input, Quantity
from ..prepare.recipe import is_grouped
from ..types import Floats, Progress, silent


@dataclass(frozen=True, eq=False)
class EffectCurve:
    x: Input
    p: Floats
    band: tuple[Floats, Floats] | None


def effect_curve(model: Model, place: int, inputs: Sequence[Input]) -> EffectCurve:
    """The mean p of these rows, if this feature were set to each value in turn and the others stayed as they are."""
    recipe, feature, rows = model.recipe, model.recipe.features[place], len(inputs[place])
    x = _along(feature) if isinstance(feature, Quantity) else np.arange(len(feature.levels))
    chances, gradients = _with_everyone_at(model, place, inputs, recipe.matrix(inputs, rows), x)
    if model.covariance is None:
        return EffectCurve(x, chances, None)
    # On the log-odds scale, where the interval cannot pass 0 or 1.
    inside = chances.clip(1e-300, 1 - 1e-16)
    error = np.sqrt(np.maximum(((gradients @ model.covariance) * gradients).sum(axis=1), 0)) / (inside * (1 - inside))
    z = np.log(inside / (1 - inside))
    return EffectCurve(x, chances, (sigmoid(z - Z_95 * error), sigmoid(z + Z_95 * error)))


def _with_everyone_at(
    model: Model, place: int, inputs: Sequence[Input], X: Floats, values: Input
) -> tuple[Floats, Floats]:
    """For each of the feature's values, the rows' mean p, and its gradient by the weights."""
    recipe, feature = model.recipe, model.recipe.features[place]
    own = [at for at, term in enumerate(recipe.terms, start=1) if term.uses(place)]
    terms = [recipe.terms[at - 1] for at in own]
    without = X @ np.where(np.isin(np.arange(len(model.weights)), own), 0, model.weights)
    factors = np.array([feature.factor(values, dict(t.factors)[place]) for t in terms])
    rests = np.array([recipe.rest_of(term, place, inputs) for term in terms])
    offsets = np.array([term.mean / term.scale for term in terms])
    chances, gradients = np.empty(len(values)), np.empty((len(values), len(model.weights)))
    for at, factor in enumerate(factors.T):
        p = sigmoid(without + (model.weights[own] * factor) @ rests - model.weights[own] @ offsets)
        variance = p * (1 - p)
        chances[at], gradients[at] = p.mean(), variance @ X
        gradients[at, own] = factor * (rests @ variance) - offsets * variance.sum()
    return chances, gradients / len(X)


def _along(feature: Quantity) -> Floats:
    """Closer together where a shape can turn sharply: at its knots, and near the least value."""
    low, high = feature.low, feature.high
    knots = np.array(feature.shape.knots if feature.groups else feature.shape.knots[1:-1])
    even = np.linspace(low, high, len(feature.steps) or 80)
    if feature.shape.is_polynomial:
        return even
    near_low, below_knots = low + (high - low) * np.geomspace(1e-4, 0.3, 30), np.nextafter(knots, low)
    return np.unique(np.concatenate([even, near_low, knots, below_knots]))


def partner_of(model: Model, place: int) -> int | None:
    """The first other feature that this one is multiplied by."""
    return next((p for t in model.recipe.terms if t.uses(place) for p, _ in t.factors if p != place), None)


def marginal_effects(model: Model, inputs: Sequence[Input], X: Floats, progress: Progress = silent) -> pd.DataFrame:
    """The mean change in p over the rows: for one unit of a quantity, or for a level or a yes against its reference."""
    rows = {}
    for place, feature in enumerate(model.recipe.features):
        effects = _level_changes if feature.groups else _slope
        for name, effect, gradient in effects(model, place, inputs, X):
            error = np.nan
            if model.method == "maximum likelihood" and model.covariance is not None:
                error = float(gradient @ model.covariance @ gradient) ** 0.5  # the delta method
            rows[name] = effect, error, effect - Z_95 * error, effect + Z_95 * error
        progress((place + 1) / len(model.recipe.features))
    return pd.DataFrame.from_dict(rows, orient="index", columns=["effect", "std_error", "low", "high"])


Effect = tuple[str, float, Floats]  # a name, the effect, and its gradient by the weights


def _slope(model: Model, place: int, inputs: Sequence[Input], X: Floats) -> Iterator[Effect]:
    recipe, feature = model.recipe, model.recipe.features[place]
    assert isinstance(feature, Quantity)
    slopes = {}  # of each term that has this feature, by the product rule
    for at, term in enumerate(recipe.terms, start=1):
        if term.uses(place):
            slopes[at] = recipe.rest_of(term, place, inputs) * feature.slope(inputs[place], dict(term.factors)[place])
    p = sigmoid(X @ model.weights)
    variance = p * (1 - p)
    change = variance * sum(model.weights[at] * slope for at, slope in slopes.items())
    gradient = (change * (1 - 2 * p)) @ X
    for at, slope in slopes.items():
        gradient[at] += variance @ slope
    yield feature.name, float(change.mean()), gradient / len(X)


def _level_changes(model: Model, place: int, inputs: Sequence[Input], X: Floats) -> Iterator[Effect]:
    feature = model.recipe.features[place]
    estimable = {k for term in model.recipe.terms for p, k in term.factors if p == place}
    groups = sorted(estimable) if is_grouped(feature) else [1]
    values = np.array([feature.in_group(group) for group in (0, *groups)])
    chances, gradients = _with_everyone_at(model, place, inputs, X, values)
    for at, group in enumerate(groups, start=1):
        yield feature.factor_name(group), float(chances[at] - chances[0]), gradients[at] - gradients[0]
