"""Learning a recipe from the training rows: which terms there are, and which must be left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import batched, combinations_with_replacement, product
from math import comb

import numpy as np

from ..errors import InputError
from ..fitting.far.rows import BlurredRows, FarRows, is_typically_within, steady_centre
from ..fitting.objective import Rows
from ..fitting.redundancy import redundant_columns
from ..limits import check_terms
from ..notes import Note, harmless
from ..parallel import each
from ..tables.columns.column import Column
from ..types import Floats, Ints, Progress, silent
from ..words import listing, names, quoted
from .features import Category, Feature, Input, Quantity, learn_category, learn_quantity, summaries
from .problem import Problem
from .recipe import Recipe, Term, has_powers, is_compound
from .shapes import STRAIGHT, Bands, Log, Shape, Spline, Square

# A value's highest power, in typical distances: from where it needs care, and from where its square overflows.
FAR_TERM, HOPELESS = 1e4, 1e130
BATCH_CELLS = 150_000  # short columns are learned together, up to this many values


@dataclass(frozen=True, eq=False)
class Design:
    recipe: Recipe
    rows: Rows
    index: Ints  # where these rows are in the table
    notes: tuple[str, ...] = ()
    whole: Recipe | None = None  # unscaled, with the redundant terms still in, if any were left out

    def applied_to(self, problem: Problem, index: Ints) -> Design:
        X = self.recipe.matrix(self.recipe.read(problem.table, index), len(index))
        return Design(self.recipe, Rows(X, problem.y[index]), index)


def learn_design(
    problem: Problem,
    index: Ints,
    standardise: bool | None = None,
    keep_redundant: bool = False,
    progress: Progress = silent,
) -> Design:
    """A run says whether to standardise. Otherwise the terms are scaled as suits the best fit."""
    scaled = standardise is not False
    rows = slice(None) if _is_every_row(index, len(problem.y)) else index  # all rows need no copy

    batches = list(batched(problem.columns, max(BATCH_CELLS // len(index), 1), strict=False))
    learn = partial(_learned, problem, rows, scaled)
    learned = []
    for batch in each(learn, batches, len(index) * len(problem.columns)):
        learned += batch
        progress(0)
    features, inputs = tuple(pair[0] for pair in learned), [pair[1] for pair in learned]
    recipe = Recipe(features, _terms(features, problem, len(index)))
    constant = [feature.name for feature in features if not feature.width]
    notes = [harmless(f"Left out {names(constant, 20)}: constant in the rows used.", kind="terms")] if constant else []
    notes += [_pooling_note(f) for f in features if isinstance(f, Category) and f.pooled]
    notes += filter(None, (_shape_note(f, problem.shapes[f.name]) for f in features if f.name in problem.shapes))

    y, complaint = problem.y[rows], _far_value_complaint(problem, features, inputs)
    if keep_redundant:  # a penalty bounds the weights, so the digits that standardising rounds off do not count
        recipe, X = _built(recipe, inputs, len(y), scaled, progress)
        made = FarRows(X, y, complaint) if complaint and not scaled else Rows(X, y)
        return Design(_without_unused(recipe), made, index, tuple(notes))

    if complaint:
        recipe = _steadied(recipe, problem, inputs)
    whole = recipe
    recipe, made, left_out = _without_redundant(recipe, inputs, y, scaled, complaint, progress)
    if left_out:
        said = f"Left out {names(left_out, 50)}: redundant, being constant or a combination of other terms."
        notes.append(harmless(said, kind="terms"))
    if isinstance(made, FarRows) and standardise is not None:  # a run trains on its usual terms even so
        sharp = recipe
        recipe, X = _built(_with_terms(features, sharp.terms), inputs, len(y), standardise, progress)
        made = BlurredRows(X, y, made, _change_of_terms(sharp, recipe))
    return Design(_without_unused(recipe), made, index, tuple(notes), whole if left_out else None)


def _learned(
    problem: Problem, rows: Ints | slice, scaled: bool, columns: Sequence[Column]
) -> list[tuple[Feature, Input]]:
    """Each column's feature, and its values in these rows."""
    numbers = {c: c.values[rows] for c in columns if c.is_quantity and c.name not in problem.categorical}
    complete = {column: values for column, values in numbers.items() if not column.missing_count}
    block = np.array(list(complete.values()))
    known = dict(zip(complete, summaries(block, block.shape[1]), strict=True)) if complete else {}

    def learn(column: Column) -> tuple[Feature, Input]:
        name = column.name
        if (values := numbers.get(column)) is not None:
            return learn_quantity(column, values, scaled, problem.shapes.get(name, STRAIGHT), known.get(column)), values
        category = learn_category(column, rows, problem.references.get(name), problem.merges.get(name, ()))
        return category, category.read(column)[rows]

    return [learn(column) for column in columns]


def _pooling_note(feature: Category) -> Note:
    said = f"In {quoted(feature.name)}, {len(feature.pooled)} levels with under five rows each were pooled"
    return Note(f"{said}: {names(feature.pooled)}.", f"{said}.")


def _shape_note(feature: Feature, asked: Shape) -> Note | None:
    if not (isinstance(feature, Quantity) and feature.width):
        return None
    name, knots = quoted(feature.name), feature.shape.knots
    if isinstance(asked, Spline):
        inner = f"knots at {listing(map(feature.text, knots[1:-1]))}" if knots[2:] else "no knot, having two values"
        ends = f"{feature.text(feature.low)} and {feature.text(feature.high)}"
        said = f"The spline in {name} has {inner}. It is straight beyond"
        return Note(f"{said} {ends}.", f"{said} the least and greatest values.", kind="terms")
    unused = [feature.exact_text(edge) for edge in asked.knots if edge not in knots]
    said = f"In {name}, no band starts at {listing(unused, last='or')}, since one would have no rows."
    return harmless(said, kind="terms") if unused else None


def _without_redundant(
    recipe: Recipe, inputs: list[Input], y: Floats, standardise: bool, complaint: str, progress: Progress
) -> tuple[Recipe, Rows, list[str]]:
    """The scaled recipe, its rows, and the names of the terms left out."""

    def build(recipe: Recipe) -> tuple[Recipe, Rows]:
        if complaint:
            recipe, X = _built(recipe, inputs, len(y), standardise=True, progress=progress, steady=True)
            return recipe, FarRows(X, y, complaint)
        recipe, X = _built(recipe, inputs, len(y), standardise, progress)
        return recipe, Rows(X, y)

    recipe, rows = build(recipe)
    redundant = redundant_columns(rows, progress)
    if not redundant:
        return recipe, rows, []
    del rows
    kept = [term for at, term in enumerate(recipe.terms, start=1) if at not in redundant]
    return *build(_with_terms(recipe.features, kept)), [recipe.names[place] for place in redundant]


def _with_terms(features: tuple[Feature, ...], terms: Iterable[Term]) -> Recipe:
    """Centring x inside a product brings the lower terms with it, so it stops where one is left out."""
    unscaled = tuple(Term(term.factors) for term in terms)
    orphaned = Recipe(features, unscaled).orphaned()
    features = tuple(
        replace(f, centre=0.0) if at in orphaned and isinstance(f, Quantity) else f for at, f in enumerate(features)
    )
    return Recipe(features, unscaled)


def _far_value_complaint(problem: Problem, features: tuple[Feature, ...], inputs: list[Input]) -> str:
    """Empty unless some feature has a far value. Then it is what to say if floating point cannot cope."""
    multiplied = any(all(isinstance(features[place], Quantity) for place in pair) for pair in problem.interactions)
    squared = any(isinstance(shape, Square) for shape in problem.shapes.values())
    degree = max(problem.degree, 1 + multiplied + squared)
    far_from = max(FAR_TERM ** (1 / degree), 10)
    found, hopeless = [], False
    for feature, values in zip(features, inputs, strict=True):
        if isinstance(feature, Quantity) and not isinstance(feature.shape, Log | Bands):  # those tame any value
            below, above = feature.median - feature.low, feature.high - feature.median
            if is_typically_within(values, feature.median, max(below, above) / far_from):
                value = feature.low if below > above else feature.high
                found.append(f"{feature.text(value)} in {quoted(feature.name)}")
                hopeless |= is_typically_within(values, feature.median, max(below, above) / HOPELESS ** (1 / degree))
    if not found:
        return ""
    complaint = (
        f"This model cannot be worked out accurately with {listing(found)}, so far from the other values. "
        "Correct what is a mistake, mark it as missing, or use fewer terms."
    )
    if hopeless:
        raise InputError(complaint)
    return complaint


def _steadied(recipe: Recipe, problem: Problem, inputs: list[Input]) -> Recipe:
    """With every quantity standardised, but centred on its median where a far value has dragged the mean away."""
    features = list(recipe.features)
    for place, (column, values) in enumerate(zip(problem.columns, inputs, strict=True)):
        if isinstance(old := features[place], Quantity) and old.shape.is_polynomial:
            feature = learn_quantity(column, values, True, old.shape)
            features[place] = replace(feature, centre=steady_centre(values, feature.centre, feature.median))
    return Recipe(tuple(features), recipe.terms)


def _change_of_terms(old: Recipe, new: Recipe) -> Floats:
    """The matrix that turns weights on the old terms into weights on the same terms centred and scaled anew."""
    in_new_units = tuple(
        replace(f, centre=(f.centre - g.centre) / g.scale, scale=f.scale / g.scale)
        if isinstance(f, Quantity) and isinstance(g, Quantity)
        else f
        for f, g in zip(old.features, new.features, strict=True)
    )
    from_products = np.diag([1.0, *(term.scale for term in new.terms)])
    from_products[0, 1:] = [term.mean for term in new.terms]
    return np.asarray(from_products @ Recipe(in_new_units, old.terms).to_own_units)


def _is_every_row(index: Ints, rows: int) -> bool:
    """Each row once, in order. The length alone cannot tell, because a counted row repeats its number."""
    return len(index) == rows and bool((index[1:] > index[:-1]).all())


def _terms(features: tuple[Feature, ...], problem: Problem, rows: int) -> tuple[Term, ...]:
    """Main effects, then powers and products of the quantities, then the chosen interactions."""
    mains = [[(place, k + 1) for k in range(feature.width)] for place, feature in enumerate(features)]
    numeric = [at for at, f in enumerate(features) if f.width and has_powers(f)]
    higher = comb(len(numeric) + problem.degree, problem.degree) - 1 - len(numeric)
    crossed = sum(len(mains[first]) * len(mains[second]) for first, second in problem.interactions)
    check_terms(sum(map(len, mains)) + higher + crossed, rows)
    terms: list[tuple[tuple[int, int], ...]] = [(factor,) for main in mains for factor in main]
    for degree in range(2, problem.degree + 1):
        terms += [tuple(Counter(pick).items()) for pick in combinations_with_replacement(numeric, degree)]
    for first, second in problem.interactions:
        terms += product(mains[first], mains[second])
    return tuple(map(Term, dict.fromkeys(terms)))


def _built(
    recipe: Recipe, inputs: list[Input], rows: int, standardise: bool, progress: Progress, steady: bool = False
) -> tuple[Recipe, Floats]:
    X = recipe.matrix(inputs, rows, progress)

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
        centre = steady_centre(column, mean, float(np.median(column))) if steady else mean
        column -= centre
        spread = max(float(np.einsum("i,i", column, column)) / rows - (mean - centre) ** 2, 0) ** 0.5
        if spread <= 1e-12 * abs(mean):  # what is left of a constant is rounding error
            column[:], spread = 0, 1.0
        column /= spread
        return Term(term.factors, centre, spread)

    terms = []
    for term in each(scaled, range(len(recipe.terms)), X.size):
        terms.append(term)
        progress(0)
    return Recipe(recipe.features, tuple(terms)), X


def _without_unused(recipe: Recipe) -> Recipe:
    """A second file need not have a feature that no term uses."""
    used = sorted({place for term in recipe.terms for place, _ in term.factors})
    if len(used) == len(recipe.features):
        return recipe
    terms = (replace(t, factors=tuple((used.index(place), k) for place, k in t.factors)) for t in recipe.terms)
    return Recipe(tuple(recipe.features[place] for place in used), tuple(terms))
