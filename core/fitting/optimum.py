"""The run's optimum: the minimum of a run's own objective, on its training rows."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..types import Floats, Progress, silent
from .far.newton import solve_far
from .far.rows import BlurredRows, FarRows
from .newton import solve
from .objective import Objective, Rows, mean_loss, penalty, without_bias


@dataclass(frozen=True, eq=False)
class Optimum:
    weights: Floats
    loss: float  # with the penalty
    # Under separation with no penalty the weights grow for ever. `loss` is then the value that the loss approaches.
    exists: bool = True


def find_optimum(rows: Rows, l1: float, l2: float, progress: Progress = silent) -> Optimum:
    if isinstance(rows, BlurredRows) and not (l1 or l2):
        sharp = find_optimum(rows.sharp, 0, 0, progress)
        return replace(sharp, weights=rows.from_sharp @ sharp.weights)
    if isinstance(rows, FarRows):
        return _far_optimum(rows, l1, l2, progress)
    if l1:
        sample = rows.sample(2000).X
        centre, spread = without_bias(sample.mean(axis=0)), sample.std(axis=0)
        weights = _lasso(rows, l1, centre, np.where(spread > 0, spread, 1), np.zeros(len(centre)), progress)
    else:
        solution = solve(Objective(rows, l2), progress)
        if solution.escape is not None:
            return _approached(rows, solution.weights)
        weights = solution.weights
    return Optimum(weights, float(mean_loss(rows, weights) + penalty(weights, l1, l2)))


def _approached(rows: Rows, w: Floats) -> Optimum:
    """From where the search saw the separation. By then the loss is flat, or else every row is on its own side."""
    wholly = ((rows.X @ w) * (2 * rows.y - 1) > 0).all()
    return Optimum(w, 0.0 if wholly else float(mean_loss(rows, w)), exists=False)


def _far_optimum(rows: FarRows, l1: float, l2: float, progress: Progress) -> Optimum:
    if not l1:
        solution = solve_far(rows, l2, progress)
        return (
            _approached(rows, solution.weights) if solution.loss is None else Optimum(solution.weights, solution.loss)
        )
    # A far row is a wall in the loss, which stalls the search. Shrinking the row softens the wall without moving it,
    # so it is hardened by stages, until the rest changes the loss by under 10⁻⁵.
    weights = np.zeros(rows.X.shape[1])
    for largest in 10.0 ** np.arange(1, 8):
        softened = Rows(rows.X * np.minimum(largest / rows.sizes, 1)[:, None], rows.y)
        weights = _lasso(softened, l1, rows.medians, rows.typical, weights, progress)
    return Optimum(weights, float(mean_loss(softened, weights) + penalty(weights, l1, 0)))


def _lasso(rows: Rows, l1: float, centre: Floats, spread: Floats, start: Floats, progress: Progress) -> Floats:
    """Write w = up - down with both at least zero. Then |w| = up + down, and the objective is smooth."""
    size, objective = rows.X.shape[1], Objective(rows)
    # Searching in standardised units keeps the search quick when the features are not.
    to_weights = np.diag(1 / spread)
    to_weights[0] -= centre / spread
    price = np.tile(l1 * without_bias(1 / spread), 2)

    def at(parts: Floats) -> tuple[float, Floats]:
        progress(0.5)
        value, gradient = objective.at(to_weights @ (parts[:size] - parts[size:]))
        gradient = gradient @ to_weights
        return value + float(price @ parts), np.concatenate([gradient, -gradient]) + price

    options = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 3000, "maxcor": 30}
    first = np.linalg.solve(to_weights, start)
    parts = np.concatenate([first, -first]).clip(0)
    parts = scipy.optimize.minimize(
        at, parts, jac=True, method="L-BFGS-B", bounds=[(0, None)] * 2 * size, options=options
    ).x
    return np.asarray(to_weights @ (parts[:size] - parts[size:]))
