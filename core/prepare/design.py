"""Learning a recipe from the training rows: which terms there are, and which must be left out."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product
from math import comb

import numpy as np

from ..errors import InputError
from ..fitting.newton import root_of
from ..fitting.objective import Rows
from ..limits import check_terms
from ..parallel import each
from ..tables.column import Column
from ..types import Floats, Ints
from ..words import names, quoted
from .features import Category, Feature, Input, Quantity, learn_category, learn_quantity
from .problem import Problem
from .recipe import Recipe, Term, is_compound

# A term is redundant when the terms before it explain all but this share of its variance.
REDUNDANT = 1e-12


@dataclass(frozen=True, eq=False)
class Design:
    recipe: Recipe
    rows: Rows
    index: Ints  # where these rows are in the table
    notes: tuple[str, ...] = ()

    def applied_to(self, problem: Problem, index: Ints) -> "Design":
        X = self.recipe.matrix(self.recipe.read(problem.table, index), len(index))
        return Design(self.recipe, Rows(X, problem.y[index]), index)


def learn_design(problem: Problem, index: Ints, standardise: bool = True, keep_redundant: bool = False) -> Design:
    rows = slice(None) if _is_every_row(index, len(problem.y)) else index  # all rows need no copy

    def learn(column: Column) -> tuple[Feature, Input]:
        if column.is_quantity and column.name not in problem.categorical:
            values = column.values[rows]
            return learn_quantity(column, values, standardise), values
        category = learn_category(column, rows, problem.references.get(column.name))
        return category, category.read(column)[rows]

    learned = list(each(learn, problem.columns, len(index) * len(problem.columns)))
    features, inputs = tuple(pair[0] for pair in learned), [pair[1] for pair in learned]
    recipe = Recipe(features, _terms(features, problem, len(index)))
    constant = [feature.name for feature in features if not _varies(feature)]
    notes = [f"Left out {names(constant, 20)}: constant in the rows used."] if constant else []
    notes += [
        f"In {quoted(f.name)}, {len(f.pooled)} levels with under five rows each were pooled: {names(f.pooled)}."
        for f in features
        if isinstance(f, Category) and f.pooled
    ]

    recipe, X = _built(recipe, inputs, len(index), standardise)
    redundant = [] if keep_redundant else _redundant(X)
    if redundant:
        left_out = names((recipe.names[place] for place in redundant), 50)
        notes.append(f"Left out {left_out}: redundant, being constant or a combination of other terms.")
        kept = tuple(Term(term.factors) for at, term in enumerate(recipe.terms, start=1) if at not in redundant)
        # Centring x inside a product brings the lower terms with it, so it stops where one is left out.
        orphaned = Recipe(features, kept).orphaned()
        features = tuple(
            replace(f, centre=0.0) if at in orphaned and isinstance(f, Quantity) else f for at, f in enumerate(features)
        )
        del X
        recipe, X = _built(Recipe(features, kept), inputs, len(index), standardise)
    return Design(_without_unused(recipe), Rows(X, problem.y[rows]), index, tuple(notes))


def _is_every_row(index: Ints, rows: int) -> bool:
    """Each row once, in order. The length alone cannot tell, because a counted row repeats its number."""
    return len(index) == rows and bool((index[1:] > index[:-1]).all())


def _varies(feature: Feature) -> bool:
    return feature.low < feature.high if isinstance(feature, Quantity) else len(feature.levels) > 1


def _terms(features: tuple[Feature, ...], problem: Problem, rows: int) -> tuple[Term, ...]:
    """Main effects, then powers and products of the quantities, then the chosen interactions."""
    mains = [
        [(place, k) for k in range(1, len(f.levels) if isinstance(f, Category) else 1 + _varies(f))]
        for place, f in enumerate(features)
    ]
    numeric = [place for place, f in enumerate(features) if isinstance(f, Quantity) and _varies(f)]
    higher = comb(len(numeric) + problem.degree, problem.degree) - 1 - len(numeric)
    crossed = sum(len(mains[first]) * len(mains[second]) for first, second in problem.interactions)
    check_terms(sum(map(len, mains)) + higher + crossed, rows)
    terms: list[tuple[tuple[int, int], ...]] = [(factor,) for main in mains for factor in main]
    for degree in range(2, problem.degree + 1):
        terms += [tuple(Counter(pick).items()) for pick in combinations_with_replacement(numeric, degree)]
    for first, second in problem.interactions:
        terms += product(mains[first], mains[second])
    return tuple(map(Term, dict.fromkeys(terms)))


def _built(recipe: Recipe, inputs: list[Input], rows: int, standardise: bool) -> tuple[Recipe, Floats]:
    X = recipe.matrix(inputs, rows)

    def scaled(place: int) -> Term:
        term, column = recipe.terms[place], X[:, place + 1]
        feature = recipe.features[term.factors[0][0]]
        if not is_compound(term, recipe.features) and isinstance(feature, Quantity) and feature.centre:
            return term  # the feature's own centre and scale did it
        if not standardise:
            if not np.abs(column).max() < 1e120:
                raise InputError(f"The term {quoted(recipe.name_of(term))} is too large. Standardise the features.")
            return term
        mean = float(column.mean())
        column -= mean
        spread = (float(np.einsum("i,i", column, column)) / rows) ** 0.5
        if spread <= 1e-12 * abs(mean):  # what is left of a constant is rounding error
            column[:], spread = 0, 1.0
        column /= spread
        return Term(term.factors, mean, spread)

    return Recipe(recipe.features, tuple(each(scaled, range(len(recipe.terms)), X.size))), X


def _redundant(X: Floats) -> list[int]:
    """The columns that earlier ones already determine. As in R, the later column goes."""
    sample = X[:: max(len(X) // (3 * X.shape[1] + 1000), 1)]
    if root_of(_correlations(sample), 1e-3) is not None:  # full rank in some rows is full rank in all
        return []
    remaining = _correlations(X)
    redundant: list[int] = []
    for place in range(len(remaining)):
        unexplained = remaining[place, place]
        if unexplained <= REDUNDANT * (place + 10) or place - len(redundant) >= len(X) - 1:
            redundant.append(place + 1)
        else:
            shared = remaining[place + 1 :, place]
            remaining[place + 1 :, place + 1 :] -= np.outer(shared, shared / unexplained)
    return redundant


def _correlations(X: Floats) -> Floats:
    mean = X[:, 1:].mean(axis=0)
    products = np.zeros((len(mean), len(mean)))
    for start in range(0, len(X), 8192):
        centred = X[start : start + 8192, 1:] - mean
        products += centred.T @ centred
    spread = np.sqrt(products.diagonal())
    spread = np.where(spread > 1e-12 * np.abs(mean) * len(X) ** 0.5, spread, np.inf)
    return products / spread / spread[:, None]


def _without_unused(recipe: Recipe) -> Recipe:
    """A second file need not have a feature that no term uses."""
    used = sorted({place for term in recipe.terms for place, _ in term.factors})
    if len(used) == len(recipe.features):
        return recipe
    terms = (replace(t, factors=tuple((used.index(place), k) for place, k in t.factors)) for t in recipe.terms)
    return Recipe(tuple(recipe.features[place] for place in used), tuple(terms))
