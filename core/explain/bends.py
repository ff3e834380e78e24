"""Finding the numbers for which a spline fits clearly better than a straight line."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from ..fitting.far.rows import FarRows
from ..fitting.newton import solve
from ..fitting.objective import Objective, Rows, mean_loss, sigmoid
from ..prepare.design import Design, learn_design
from ..prepare.features import Quantity
from ..prepare.problem import Problem
from ..prepare.recipe import is_compound
from ..prepare.shapes import STRAIGHT, Spline
from ..streams import scattered
from ..types import Floats, Progress, part, silent

MOST_BENDS, ROWS_A_TERM, MOST_WORK = 5, 5, 2e10  # work is rows × terms²
MOST_ROWS = 50_000
FAINT_PENALTY = 1e-9  # so that there is a minimum even where the classes are separable
LEAST_GAIN = 0.001  # of the deviance. Among a million rows, a bend too slight to see has a tiny p.


@dataclass(frozen=True)
class Bend:
    feature: str
    chi2: float  # the fall in deviance
    df: int

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.df, self.chi2))


def searched(problem: Problem) -> Problem:
    """A big table's sample, in which any bend worth a look still shows."""
    sample = problem.rows[scattered(len(problem.rows), MOST_ROWS)]
    return problem.on(sample) if 0 < problem.y[sample].sum() < len(sample) else problem


def bends(problem: Problem, progress: Progress = silent) -> list[Bend]:
    """The clearest first, by likelihood-ratio tests with no penalty. Only a score test's suspects are refitted."""
    design = learn_design(problem, problem.rows)
    rows, lines = design.rows, _lines(design)
    size = rows.X.shape[1]
    if not lines or isinstance(rows, FarRows) or len(rows) < ROWS_A_TERM * size or len(rows) * size**2 > MOST_WORK:
        return []
    weights, deviance = _best(rows, part(progress, 0, 0.2))
    level = min(0.01, 0.05 / len(lines))  # or one in many straight features would pass by chance
    p = sigmoid(rows.X @ weights)
    inverse = np.asarray(np.linalg.pinv(Objective(rows).hessian(weights) * len(rows), hermitian=True), float)
    suspects = {}
    for at, feature in enumerate(lines):
        progress(0.2 + 0.4 * at / len(lines))
        if (curves := _curves(feature, problem)).size:
            suspects[feature] = Bend(feature.name, _score(rows, p, inverse, curves), curves.shape[1])
    likely = [f for f, bend in suspects.items() if bend.p_value < 10 * level and bend.chi2 > LEAST_GAIN * deviance / 2]
    found = []
    for feature in sorted(likely, key=lambda feature: -suspects[feature].chi2)[:MOST_BENDS]:
        bent = Rows(np.asfortranarray(np.column_stack([rows.X, _curves(feature, problem)])), rows.y)
        found.append(Bend(feature.name, deviance - _best(bent, part(progress, 0.6, 1))[1], suspects[feature].df))
    clear = [bend for bend in found if bend.chi2 > LEAST_GAIN * deviance and bend.p_value < level]
    return sorted(clear, key=lambda bend: -bend.chi2)


def _lines(design: Design) -> list[Quantity]:
    """The numbers that have one straight term, and no other."""
    features = design.recipe.features
    tangled = {place for term in design.recipe.terms if is_compound(term, features) for place, _ in term.factors}
    return [
        feature
        for place, feature in enumerate(features)
        if isinstance(feature, Quantity) and feature.shape == STRAIGHT and not (feature.is_yes_no or place in tangled)
    ]


def _best(rows: Rows, progress: Progress) -> tuple[Floats, float]:
    weights = solve(Objective(rows, FAINT_PENALTY), progress).weights
    return weights, 2 * len(rows) * float(mean_loss(rows, weights))


def _curves(feature: Quantity, problem: Problem) -> Floats:
    """What the spline adds to the line, as columns of unit spread. A feature with few values may get none."""
    values = problem.table[feature.name].values[problem.rows]
    spline, x = Spline().learned(values[~np.isnan(values)]), np.nan_to_num(values, nan=feature.median)
    columns = [np.ones(len(x)), (x - x.mean()) / x.std(), *(spline.column(x, k + 1) for k in range(spline.width))]
    basis, triangle = np.linalg.qr(np.column_stack(columns))
    if len(triangle) < 3:
        return np.empty((len(x), 0))
    directions, sizes, _ = np.linalg.svd(triangle[2:, 2:])
    return np.asarray(basis[:, 2:] @ directions[:, sizes > 1e-8 * len(x) ** 0.5] * len(x) ** 0.5)


def _score(rows: Rows, p: Floats, inverse: Floats, added: Floats) -> float:
    """Rao's statistic for adding these columns: the fall in deviance that one Newton's step expects."""
    weighted = added * (p * (1 - p))[:, None]
    shared, slope = weighted.T @ rows.X, (rows.y - p) @ added
    return float(slope @ np.linalg.pinv(weighted.T @ added - shared @ inverse @ shared.T, hermitian=True) @ slope)
