"""One test for each whole feature: the likelihood ratio for dropping all its terms, on the same rows.

Under separation it is the ratio of Firth's penalised likelihoods, as in the drop1 of R's logistf.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..errors import InputError
from ..fitting.far.newton import solve_far
from ..fitting.far.rows import FarRows
from ..fitting.newton import solve
from ..fitting.objective import Objective, mean_loss, root_variance
from ..prepare.design import Design, learn_design
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe, Term
from ..types import Floats, Progress, part, silent
from .fitted import Fitted

# A returning term stands in for dropped ones if the remaining terms miss more than this share of its spread.
STANDS_IN = 1e-5
COLUMNS = pd.Index(["df", "chi2", "p_value"])  # making it takes as long as a small table's refit


def feature_tests(model: Fitted, progress: Progress = silent) -> pd.DataFrame:
    """A feature that the others wholly determine has 0 degrees of freedom and no p-value, as in R."""
    problem = model.problem
    if problem is None or model.why_no_refits:
        raise InputError(model.why_no_refits)
    names = [column.name for column in problem.columns]
    design = model.design(progress)
    progress(0.1)
    if isinstance(design.rows, FarRows) and model.method != "Firth":
        df, chi2 = _by_fitting_afresh(model, problem, part(progress, 0.1, 1))
    else:
        zeroed = _constraints(model, problem, design, names)
        df, chi2 = np.array(list(map(len, zeroed)), int), np.zeros(len(names))
        chi2[df > 0] = model.refits(design.rows).rises([C for C in zeroed if len(C)], part(progress, 0.1, 1))
    p_value = np.where(df > 0, chdtrc(np.maximum(df, 1), chi2), np.nan)
    table = pd.DataFrame(dict(enumerate([df, chi2, p_value])), pd.Index(names, name="feature"), copy=False)
    table.columns = COLUMNS.copy()
    return table


def _constraints(model: Fitted, problem: Problem, design: Design, names: list[str]) -> list[Floats]:
    """For each feature, the matrix C for which C w = 0 is the model without it.

    A term that was left out as redundant comes back when the feature goes, and keeps some of its weights free.
    """
    assert model.covariance is not None
    uses = [set(), *(_features_in(model.recipe, term) for term in model.recipe.terms)]
    left_out, mixtures = _left_out(model, problem, design)
    identity, found = np.eye(len(uses)), []
    for place, name in enumerate(names):
        dropped = [at for at, features in enumerate(uses) if name in features]
        returning = [at for at, features in enumerate(left_out) if name not in features]
        constraint = identity[dropped]
        if dropped and returning:
            whitened = np.linalg.solve(np.linalg.cholesky(model.covariance[np.ix_(dropped, dropped)]), constraint)
            directions, sizes, _ = np.linalg.svd(whitened @ mixtures[:, returning])
            freed = int(np.count_nonzero(sizes > STANDS_IN))
            if isinstance(design.rows, FarRows):  # a huge value hides the others' spread, so count the terms
                remaining = learn_design(_without(problem, place), problem.rows).rows.X.shape[1]
                freed = max(remaining + len(dropped) - len(uses), 0)
            constraint = directions[:, freed:].T @ whitened
        found.append(constraint)
    return found


def _features_in(recipe: Recipe, term: Term) -> set[str]:
    return {recipe.features[place].name for place, _ in term.factors}


def _left_out(model: Fitted, problem: Problem, design: Design) -> tuple[list[set[str]], Floats]:
    """Each redundant term's features, and a column of the weights that make it from the model's terms."""
    assert model.covariance is not None
    whole, X = design.whole, design.rows.X
    if whole is None:
        return [], np.zeros((X.shape[1], 0))
    kept = {_named(model.recipe, term) for term in model.recipe.terms}
    terms = [term for term in whole.terms if _named(whole, term) not in kept]
    inputs = whole.read(problem.table, design.index)
    columns = np.column_stack([whole.column(term, inputs) for term in terms])
    variances = root_variance(X @ model.weights) ** 2
    means = variances @ columns / variances.sum()
    columns -= means
    spreads = np.sqrt(variances @ columns**2)
    columns /= np.where(spreads > 1e-12 * np.abs(means) * variances.sum() ** 0.5, spreads, np.inf)
    mixtures = np.zeros((X.shape[1], len(terms)))
    for _ in range(2):  # weighted least squares; the second round mends the rounding of the first
        mixtures += model.covariance @ (X.T @ (variances[:, None] * (columns - X @ mixtures)))
    return [_features_in(whole, term) for term in terms], mixtures


def _named(recipe: Recipe, term: Term) -> tuple[tuple[str, int], ...]:
    return tuple((recipe.features[place].name, k) for place, k in term.factors)


def _by_fitting_afresh(model: Fitted, problem: Problem, progress: Progress) -> tuple[Floats, Floats]:
    """Without one feature, a far row that the model is certain of may count again. Only the full solver sees that."""
    df, chi2 = np.zeros(len(problem.columns), int), np.zeros(len(problem.columns))
    for place in range(len(problem.columns)):
        watch = part(progress, place / len(df), (place + 1) / len(df))
        rows = learn_design(_without(problem, place), problem.rows, progress=watch).rows
        df[place] = len(model.weights) - rows.X.shape[1]
        try:
            found = solve_far(rows, 0, watch) if isinstance(rows, FarRows) else solve(Objective(rows), watch)
        except InputError:
            chi2[place] = np.nan
            continue
        loss = float(mean_loss(rows, found.weights)) if found.loss is None else found.loss
        chi2[place] = max(2 * len(rows) * loss - model.deviance, 0) if df[place] else 0
    return df, chi2


def _without(problem: Problem, place: int) -> Problem:
    pairs = ((a - (a > place), b - (b > place)) for a, b in problem.interactions if place not in (a, b))
    return replace(problem, columns=problem.columns[:place] + problem.columns[place + 1 :], interactions=tuple(pairs))
