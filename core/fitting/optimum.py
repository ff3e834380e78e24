"""The run's optimum: the minimum of a run's own objective, on its training rows."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ..types import Floats, Progress, silent
from .far_newton import solve_far
from .far_rows import BlurredRows, FarRows
from .newton import solve
from .objective import Objective, Rows, mean_loss, penalty, without_bias


@dataclass(frozen=True, eq=False)
class Optimum:
    weights: Floats
    loss: float  # with the penalty


def find_optimum(rows: Rows, l1: float, l2: float, progress: Progress = silent) -> Optimum | None:
    """None under separation with no penalty, where the weights grow for ever."""
    if isinstance(rows, BlurredRows) and not (l1 or l2):
        sharp = find_optimum(rows.sharp, 0, 0, progress)
        return None if sharp is None else Optimum(rows.from_sharp @ sharp.weights, sharp.loss)
    if isinstance(rows, FarRows) and not l1:
        solution = solve_far(rows, l2, progress)
        return None if solution.loss is None else Optimum(solution.weights, solution.loss)
    if l1:
        weights = _lasso(rows, l1, progress)
    else:
        solution = solve(Objective(rows, l2), progress)
        if solution.escape is not None:
            return None
        weights = solution.weights
    return Optimum(weights, float(mean_loss(rows, weights) + penalty(weights, l1, l2)))


def _lasso(rows: Rows, l1: float, progress: Progress) -> Floats:
    """Write w = up - down with both at least zero. Then |w| = up + down, and the objective is smooth."""
    size, objective = rows.X.shape[1], Objective(rows)
    # Searching in standardised units keeps the search quick when the features are not.
    sample = rows.sample(2000).X
    centre, spread = without_bias(sample.mean(axis=0)), sample.std(axis=0)
    spread[spread == 0] = 1
    to_weights = np.diag(1 / spread)
    to_weights[0] -= centre / spread
    price = np.tile(l1 * without_bias(1 / spread), 2)

    def at(parts: Floats) -> tuple[float, Floats]:
        progress(0.5)
        value, gradient = objective.at(to_weights @ (parts[:size] - parts[size:]))
        gradient = gradient @ to_weights
        return value + float(price @ parts), np.concatenate([gradient, -gradient]) + price

    options = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 3000, "maxcor": 30}
    parts = minimize(
        at, np.zeros(2 * size), jac=True, method="L-BFGS-B", bounds=[(0, None)] * 2 * size, options=options
    ).x
    return np.asarray(to_weights @ (parts[:size] - parts[size:]))
