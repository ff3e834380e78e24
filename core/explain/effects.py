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


def effect_curve(model: Model, place: int, held: tuple[int, float] | None = None) -> EffectCurve:
    """p along one feature. The others are at their medians or average effects, but for one that is `held`."""
    feature = model.recipe.features[place]
    x: Input = np.arange(len(feature.steps))
    if isinstance(feature, Quantity):
        x = x.astype(float) if feature.steps else _along(feature)
    inputs = model.recipe.unknown(len(x))
    inputs[place] = x
    if held:
        inputs[held[0]] = np.full(len(x), held[1])
    X = model.recipe.matrix(inputs, len(x))
    z = X @ model.weights
    if model.covariance is None:
        return EffectCurve(x, sigmoid(z), None)
    margin = Z_95 * np.sqrt(np.maximum(((X @ model.covariance) * X).sum(axis=1), 0))
    return EffectCurve(x, sigmoid(z), (sigmoid(z - margin), sigmoid(z + margin)))


def _along(feature: Quantity) -> Floats:
    """Closer together where a shape can turn sharply: at its knots, and near the least value."""
    low, high, knots = feature.low, feature.high, np.array(feature.shape.knots)
    even = np.linspace(low, high, 80)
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
            others = [(p, k) for p, k in term.factors if p != place]
            rest = recipe.product(others, inputs) if others else 1.0
            slopes[at] = rest * feature.slope(inputs[place], dict(term.factors)[place]) / term.scale
    p = sigmoid(X @ model.weights)
    variance = p * (1 - p)
    change = variance * sum(model.weights[at] * slope for at, slope in slopes.items())
    gradient = (change * (1 - 2 * p)) @ X
    for at, slope in slopes.items():
        gradient[at] += variance @ slope
    yield feature.name, float(change.mean()), gradient / len(X)


def _level_changes(model: Model, place: int, inputs: Sequence[Input], X: Floats) -> Iterator[Effect]:
    recipe, feature = model.recipe, model.recipe.features[place]
    own = [at for at, term in enumerate(recipe.terms, start=1) if term.uses(place)]
    without = X @ np.where(np.isin(np.arange(len(model.weights)), own), 0, model.weights)

    def with_everyone_at(level: int) -> tuple[float, Floats]:
        changed = [
            np.full(len(X), feature.in_group(level), values.dtype) if at == place else values
            for at, values in enumerate(inputs)
        ]
        columns = np.array([recipe.column(recipe.terms[at - 1], changed) for at in own])
        p = sigmoid(without + model.weights[own] @ columns)
        gradient = (p * (1 - p)) @ X
        gradient[own] = columns @ (p * (1 - p))
        return float(p.mean()), gradient / len(X)

    base, base_gradient = with_everyone_at(0)
    estimable = {k for at in own for p, k in recipe.terms[at - 1].factors if p == place}
    for level in sorted(estimable) if is_grouped(feature) else [1]:
        mean, gradient = with_everyone_at(level)
        yield feature.factor_name(level), mean - base, gradient - base_gradient
