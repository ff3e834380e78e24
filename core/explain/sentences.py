"""What a model says, in words."""

import numpy as np

from ..models.model import Model
from ..models.run import round_rate
from ..prepare.features import Category
from ..prepare.recipe import is_compound
from ..words import figure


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
