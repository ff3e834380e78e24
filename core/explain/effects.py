"""What each feature does to the prediction: curves, average effects, sentences, and one case's parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..fitting.objective import sigmoid
from ..models.fitted import Z_95
from ..models.model import Model
from ..models.run import round_rate
from ..prepare.features import Category, Input, Quantity
from ..prepare.recipe import is_compound
from ..types import Floats, Progress, silent
from ..words import figure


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
        x = np.linspace(feature.low, feature.high, len(feature.steps) or 80)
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


def partner_values(model: Model, place: int) -> list[tuple[str, tuple[int, float] | None]]:
    """Where to hold the first other feature that this one is multiplied by: a name and a `held` for each curve."""
    other = next((p for t in model.recipe.terms if t.uses(place) for p, _ in t.factors if p != place), None)
    if other is None:
        return [("", None)]
    mate = model.recipe.features[other]
    if isinstance(mate, Category):
        return [(mate.factor_name(level), (other, level)) for level in range(min(len(mate.levels), 4))]
    if mate.is_yes_no:
        return [(f"{mate.name} = {answer}", (other, float(value))) for value, answer in enumerate(mate.steps)]
    values = dict.fromkeys([(mate.low + mate.median) / 2, (mate.high + mate.median) / 2])
    return [(f"{mate.name} = {mate.text(value)}", (other, value)) for value in values]


def marginal_effects(model: Model, inputs: Sequence[Input], X: Floats, progress: Progress = silent) -> pd.DataFrame:
    """The mean change in p over the rows: for one unit of a quantity, or for a level or a yes against its reference."""
    rows = {}
    for place, feature in enumerate(model.recipe.features):
        effects = _level_changes if feature.steps else _slope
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
            power = dict(term.factors)[place]
            lowered = [(p, k - (p == place)) for p, k in term.factors if (p, k) != (place, 1)]
            rest = recipe.product(lowered, inputs) if lowered else np.ones(len(X))
            slopes[at] = rest * (power / feature.scale / term.scale)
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
        changed = [np.full(len(X), level, values.dtype) if at == place else values for at, values in enumerate(inputs)]
        columns = np.array([recipe.column(recipe.terms[at - 1], changed) for at in own])
        p = sigmoid(without + model.weights[own] @ columns)
        gradient = (p * (1 - p)) @ X
        gradient[own] = columns @ (p * (1 - p))
        return float(p.mean()), gradient / len(X)

    base, base_gradient = with_everyone_at(0)
    estimable = {k for at in own for p, k in recipe.terms[at - 1].factors if p == place}
    for level in sorted(estimable) if isinstance(feature, Category) else [1]:
        mean, gradient = with_everyone_at(level)
        yield feature.factor_name(level), mean - base, gradient - base_gradient


def tangled(model: Model) -> list[int]:
    """Features in a power or an interaction. No single odds ratio describes them."""
    recipe = model.recipe
    return sorted({place for t in recipe.terms if is_compound(t, recipe.features) for place, _ in t.factors})


def sentences(model: Model) -> list[str]:
    """One for each term that has an odds ratio of its own. Each holds with the other features unchanged."""
    recipe, skip, said = model.recipe, tangled(model), []
    for term, row in zip(recipe.terms, model.coefficients.iloc[1:].itertuples(), strict=True):
        place, k = term.factors[0]
        if place in skip:
            continue
        feature, step = recipe.features[place], 1.0
        if isinstance(feature, Category):
            change = f"Having {feature.factor_name(k)} instead of {feature.levels[0]} (the reference level)"
        elif feature.is_yes_no:
            change = f"Having {feature.name} = yes (1) instead of no (0)"
        else:
            span = feature.high - feature.low
            step = 1.0 if 1 <= span < 200 else round_rate(span / 10)
            change = f"Adding {figure(step)}{' days' * feature.is_date} to {feature.name}"
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp(step * np.array([row.estimate, row.low, row.high]))
        size = f"{figure(100 * abs(ratio - 1), 2)}% {'higher' if ratio > 1 else 'lower'}"
        plainly = f", making them {size}" if 0.01 < ratio < 2 else ""
        doubt = " The data cannot tell this apart from no change." if low < 1 < high else ""
        said.append(f"{change} multiplies the odds of {model.outcome.names[1]} by {figure(ratio, 3)}{plainly}.{doubt}")
    return said


def equation(model: Model, most: int = 12) -> str:
    estimates = model.coefficients["estimate"]
    terms = [
        f" {'−' if w < 0 else '+'} {figure(abs(w))} × {name}"
        for name, w in zip(model.recipe.equation_names, estimates.iloc[1:], strict=True)
    ]
    more = f" + … ({len(terms) - most} more terms)" if len(terms) > most else ""
    return f"log-odds({model.outcome.names[1]}) = {figure(estimates.iloc[0])}{''.join(terms[:most])}{more}"


def contributions(model: Model, case: Sequence[Input]) -> tuple[float, dict[str, float]]:
    """The log-odds of a typical case, and how far each feature moves this case from it. They add up exactly."""
    recipe = model.recipe
    typical, actual = (recipe.matrix(inputs, 1)[0] * model.weights for inputs in (recipe.unknown(), case))
    moves: dict[str, float] = {}
    for term, move in zip(recipe.terms, (actual - typical)[1:], strict=True):
        name = " × ".join(recipe.features[place].name for place, _ in term.factors)
        moves[name] = moves.get(name, 0.0) + float(move)
    return float(typical.sum()), moves


def largest_moves(start: float, moves: dict[str, float], most: int) -> tuple[list[str], Floats, Floats]:
    """Names, sizes, and the log-odds before and after each. The smallest moves are added up as one."""
    steps = sorted(moves.items(), key=lambda move: -abs(move[1]))
    if len(steps) > most:
        rest = steps[most - 1 :]
        steps[most - 1 :] = [(f"{len(rest)} others", sum(size for _, size in rest))]
    sizes = np.array([size for _, size in steps])
    return [name for name, _ in steps], sizes, start + np.concatenate([[0], np.cumsum(sizes)])
