"""Newton's method with a line search, and the test for whether there is a minimum at all."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..types import Floats, Progress, part, silent
from .bar import Bar
from .escape import escape_by_linear_program
from .matrices import inverse_of, root_of
from .objective import Objective, Rows, logit, sigmoid

MOST_STEPS = 120
UNSURE = 30  # log-odds within which every row still counts in the Hessian
LEAST_VARIANCE = 1e-4  # p (1 − p), on average over the rows that a direction moves
LONG_TABLE, LEAP = 1000, 12  # rows; and log-odds
SAMPLE_FROM_CELLS = 15_000  # below this, exact Hessians are quicker than managing a sample


type Smooth = Callable[[Floats], tuple[float, Floats]]  # a value and its gradient


@dataclass(frozen=True, eq=False)
class Solution:
    weights: Floats
    # Under separation there is no minimum: the loss falls for ever along this direction.
    escape: Floats | None = None
    # Given only where far rows keep them from being worked out from the weights. The loss has its penalty.
    covariance: Floats | None = None
    loss: float | None = None


def solve(objective: Objective, progress: Progress = silent) -> Solution:
    rows, progress = objective.rows, Bar(progress)
    start = np.zeros(rows.X.shape[1])
    start[0] = logit(float(rows.y.sum()) / len(rows))
    size = max(15 * len(start), len(rows) // 40, 500)
    if rows.X.size > SAMPLE_FROM_CELLS and len(rows) > 2 * size:
        # The gradient decides where the minimum is. The Hessian only sets the pace, so a sample will do.
        sample = Objective(rows.sample(size), objective.l2)
        if len(rows) > 10 * size and len(sample.rows) > 100 * len(start):
            rough, settled = quasi_newton(sample, sample, start, 1e-5, 15, part(progress, 0, 0.1))
            start = rough if settled else start
        weights, settled = quasi_newton(objective, sample, start, 1e-15, 30, progress)
        if settled and (objective.l2 or _bends_every_way(sample.rows, weights)):
            return Solution(weights)
        if np.abs(rows.X @ weights).max() < UNSURE:
            start = weights
    return _newton(objective, start, progress)


def _bends_every_way(rows: Rows, w: Floats) -> bool:
    """The loss is flat on the way to infinity too. But there, some direction moves only rows that are certain."""
    p = sigmoid(rows.X @ w)
    doubts = p * (1 - p) - LEAST_VARIANCE
    return bool(doubts.min() > 0) or root_of((rows.X.T * doubts) @ rows.X) is not None


def _newton(objective: Objective, w: Floats, progress: Progress) -> Solution:
    rows = objective.rows
    value, gradient = objective.at(w)
    for count in range(MOST_STEPS):
        try:
            step = np.asarray(np.linalg.solve(objective.hessian(w, progress), -gradient))
        except np.linalg.LinAlgError:
            break
        expected_fall = -float(gradient @ step)
        if not expected_fall > -1e-25:  # rounding has swamped the Hessian
            break
        if not objective.l2 and value * len(rows) < 0.69:  # under ln 2 in all, so no row is on the wrong side
            return Solution(w, escape=w)
        if expected_fall < 1e-9:  # the loss is flat, either at a minimum or on the way to infinity
            gain = (rows.X @ step) * (2 * rows.y - 1)  # in each row's log-odds for its true class
            if np.abs(gain).max() < 2e-5:  # the next step would be about the square of this one
                return Solution(w + step)
            if not objective.l2 and gain.min() > -1e-10 * gain.max():
                return Solution(w, escape=step)
        elif expected_fall < 1e-3 and len(rows) > LONG_TABLE and not objective.l2:
            step = step * _leap((rows.X @ step) * (2 * rows.y - 1))
        w, value, gradient = line_search(objective.at, w, value, gradient, step, progress)
        progress(1 - 0.85**count)
    return Solution(w, None if objective.l2 else escape_by_linear_program(rows, progress=progress))


def _leap(gain: Floats) -> float:
    """How many times to lengthen a step that all but escapes. Otherwise a rare level gains only 1 at each step."""
    most = float(gain.max())
    return max(LEAP / most, 1) if most > 0.5 and gain.min() > -1e-3 * most else 1


def quasi_newton(
    objective: Objective, guide: Objective, w: Floats, tolerance: float, most_steps: int, progress: Progress = silent
) -> tuple[Floats, bool]:
    """Newton's steps with a rough Hessian from `guide`, which BFGS updates correct as they go.

    Also says whether the fall in loss still expected went below the tolerance.
    """
    value, gradient = objective.at(w)
    inverse, stale = None, 0.0
    for count in range(most_steps):
        if inverse is None or stale > 0.1:
            inverse, stale = inverse_of(guide.hessian(w, progress), smallest_pivot=1e-4), 0.0
            if inverse is None:
                break
        step = -inverse @ gradient
        if -gradient @ step < tolerance:
            return w + step, True
        before, slope_before = w, gradient
        w, value, gradient = line_search(objective.at, w, value, gradient, step, progress)
        moved, turned = w - before, gradient - slope_before
        bend = float(moved @ turned)
        stale += abs(bend) ** 0.5 / 2
        if bend > 0:
            expected = inverse @ turned
            change = np.outer(moved, ((1 + turned @ expected / bend) / 2 * moved - expected) / bend)
            inverse += change + change.T
        progress(1 - 0.7**count)
    return w, False


def line_search(
    at: Smooth, w: Floats, value: float, gradient: Floats, step: Floats, progress: Progress = silent, tries: int = 30
) -> tuple[Floats, float, Floats]:
    """Halve the step until the loss falls by a fair part of what its slope promised (Armijo's rule)."""
    promised = gradient @ step
    for _ in range(tries):
        trial = w + step
        new_value, new_gradient = at(trial)
        if new_value <= value + 1e-4 * promised + 1e-14 * abs(value):  # the last part allows for rounding
            return trial, new_value, new_gradient
        step, promised = step / 2, promised / 2
        progress(0)
    return w, value, gradient
