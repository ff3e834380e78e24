"""What the code has to do, in neither language: the file's columns, the formula's terms and the estimator."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...prepare.design import Design
from ...prepare.features import Category, Feature, Quantity
from ...prepare.problem import Problem
from ...prepare.recipe import Factor, Recipe, Term, has_powers, is_compound
from ...types import Floats
from .spelling import Namer, cells_for

ROWS_FILE = "model_rows.csv"
# Beyond this condition number, terms in the data's own units cost glm and statsmodels digits that the report shows.
ILL_CONDITIONED = 1e8
WRITABLE_DAYS = (-100_000, 100_000)  # about 1696 to 2243, which every version of pandas can hold

Part = tuple[str, str]  # a column, and its level if the formula takes it as a factor


@dataclass(frozen=True)
class Estimator:
    is_firth: bool = False
    penalty: str = ""  # "l1" or "l2"
    strength: float = 0.0
    standardise: bool = False  # the terms that the penalty weighs


@dataclass(frozen=True)
class Variable:
    """A feature as a column of the file."""

    name: str
    feature: Feature
    cells: tuple[str, ...]  # a category's levels
    has_gaps: bool
    is_written_as_date: bool
    is_standardised: bool
    made: dict[int, str]  # the columns that the code makes from it, by factor; none if the formula takes it as it is

    @property
    def is_factor(self) -> bool:
        return bool(self.cells) and not self.made

    def part(self, k: int) -> Part:
        return self.made.get(k, self.name), self.cells[k] if self.is_factor else ""


@dataclass(frozen=True, eq=False)
class Plan:
    problem: Problem  # on the rows that the model learned from
    recipe: Recipe
    estimator: Estimator
    target: str
    variables: tuple[Variable, ...]
    fitted: tuple[int, ...]  # the places of the recipe's terms that the code fits

    @property
    def is_counted(self) -> bool:
        return self.problem.cases.weights is not None

    @cached_property
    def parts(self) -> list[list[Part]]:
        """Of each fitted term, in the order in which the formula first names them, as R puts them."""
        terms = [[self.variables[at].part(k) for at, k in self.recipe.terms[place].factors] for place in self.fitted]
        order = list(dict.fromkeys(column for parts in terms for column, _ in parts))
        return [sorted(parts, key=lambda part: order.index(part[0])) for parts in terms]

    @property
    def formula_terms(self) -> list[str]:
        return list(dict.fromkeys(":".join(column for column, _ in parts) for parts in self.parts)) or ["1"]

    @property
    def change(self) -> Floats:
        """The matrix that turns the code's coefficients into the report's."""
        features = tuple(v.feature if v.is_standardised else _in_own_units(v.feature) for v in self.variables)
        change = Recipe(features, tuple(Term(term.factors) for term in self.recipe.terms)).to_own_units
        return change[:, [0, *(place + 1 for place in self.fitted)]]


def plan_for(problem: Problem, design: Design, estimator: Estimator) -> Plan:
    """`design` is the best fit's, on the problem's rows."""
    plan = _plan(problem, design, estimator, with_factors=True)
    # R joins a factor's name to its level, so “a” at “b1” and “ab” at “1” would share a name.
    in_r = Counter(":".join(map("".join, parts)) for parts in plan.parts)
    return plan if len(in_r) == len(plan.parts) else _plan(problem, design, estimator, with_factors=False)


def is_ill_conditioned(recipe: Recipe) -> bool:
    """Of a standardised recipe: whether its terms would be, in the data's own units."""
    return not np.linalg.cond(recipe.to_own_units) < ILL_CONDITIONED


def _plan(problem: Problem, design: Design, estimator: Estimator, with_factors: bool) -> Plan:
    recipe, namer = design.recipe, Namer()
    target = namer.name(problem.outcome.column, "y")
    names = [namer.name(feature.name) for feature in recipe.features]
    fitted = tuple(place for place in range(len(recipe.terms)) if not _is_idle(design, place))
    terms = [recipe.terms[place] for place in fitted]
    standardised = _to_standardise(recipe, estimator)

    def variable(place: int, name: str, feature: Feature) -> Variable:
        column = problem.table[feature.name]
        has_gaps = bool(column.missing[problem.rows].any())
        used = sorted({k for term in terms for at, k in term.factors if at == place})
        if isinstance(feature, Category):
            is_factor = with_factors and not has_gaps and _is_whole(terms, place, feature.width)
            cells, own = cells_for(feature.levels), [] if is_factor else used
        else:
            cells, own = (), [k for k in used if feature.shape.formula(k) != "x"]
        made = {k: namer.name(replace(feature, name=name).factor_name(k)) for k in own}
        is_date = isinstance(feature, Quantity) and _is_plain_date(feature, column.values[problem.rows])
        return Variable(name, feature, cells, has_gaps, is_date, place in standardised, made)

    variables = tuple(variable(place, names[place], feature) for place, feature in enumerate(recipe.features))
    return Plan(problem, recipe, estimator if fitted else Estimator(estimator.is_firth), target, variables, fitted)


def _is_idle(design: Design, place: int) -> bool:
    """A penalised fit keeps a constant power, with a weight of 0. Other programs would standardise its rounding."""
    recipe = design.recipe
    is_power = all(has_powers(recipe.features[at]) for at, _ in recipe.terms[place].factors)
    return is_power and not design.rows.X[:, place + 1].any()


def _to_standardise(recipe: Recipe, estimator: Estimator) -> set[int]:
    """The numbers that the code standardises before it multiplies them. It is plainer without, where it can be."""
    numbers = {place for place, feature in enumerate(recipe.features) if has_powers(feature)}
    if not estimator.penalty:
        return numbers if is_ill_conditioned(recipe) else set()
    multiplied = {at for term in recipe.terms if is_compound(term, recipe.features) for at, _ in term.factors}
    return numbers & multiplied if estimator.standardise else set()


def _is_whole(terms: list[Term], place: int, width: int) -> bool:
    """Whether a formula would give this category just these terms: every level each time, beside the lower term."""
    present: set[frozenset[Factor]] = {frozenset(), *(frozenset(term.factors) for term in terms)}
    rests = {frozenset(factor for factor in term.factors if factor[0] != place) for term in terms if term.uses(place)}
    return all(rest in present and all(rest | {(place, k + 1)} in present for k in range(width)) for rest in rests)


def _is_plain_date(feature: Quantity, days: Floats) -> bool:
    first, last = WRITABLE_DAYS
    return feature.is_date and first < feature.low and feature.high < last and not (days % 1 > 0).any()


def _in_own_units(feature: Feature) -> Feature:
    return replace(feature, centre=0.0, scale=1.0) if isinstance(feature, Quantity) else feature


def is_standardised(recipe: Recipe) -> bool:
    """Whether its terms were, as a run or a penalised fit learned them. Where that changed nothing, they were not."""
    as_typed = all(feature == _in_own_units(feature) for feature in recipe.features)
    return not (as_typed and all(term == Term(term.factors) for term in recipe.terms))
