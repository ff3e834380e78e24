"""The run's optimum: the minimum of a run's own objective, on its training rows."""

from dataclasses import dataclass, replace

from ..types import Floats, Progress, silent
from .far.newton import solve_far
from .far.rows import BlurredRows, FarRows
from .newton import solve
from .objective import Objective, Rows, mean_loss
from .penalised import minimum


@dataclass(frozen=True, eq=False)
class Optimum:
    weights: Floats
    loss: float  # with the penalty
    # Under separation with no penalty the weights grow for ever. `loss` is then the value that the loss approaches.
    exists: bool = True


def find_optimum(rows: Rows, l1: float, l2: float, progress: Progress = silent) -> Optimum:
    if l1 or l2:
        found = minimum(rows, l1, l2, progress)
        return Optimum(found.weights, found.loss)
    if isinstance(rows, BlurredRows):
        sharp = find_optimum(rows.sharp, 0, 0, progress)
        return replace(sharp, weights=rows.from_sharp @ sharp.weights)
    solution = solve_far(rows, 0.0, progress) if isinstance(rows, FarRows) else solve(Objective(rows), progress)
    if solution.escape is not None:
        return _approached(rows, solution.weights)
    loss = float(mean_loss(rows, solution.weights)) if solution.loss is None else solution.loss
    return Optimum(solution.weights, loss)


def _approached(rows: Rows, w: Floats) -> Optimum:
    """From where the search saw the separation. By then the loss is flat, or else every row is on its own side."""
    wholly = ((rows.X @ w) * (2 * rows.y - 1) > 0).all()
    return Optimum(w, 0.0 if wholly else float(mean_loss(rows, w)), exists=False)
