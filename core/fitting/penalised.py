"""The minimum of the loss with an L1 or L2 penalty, at one strength or along a path of them.

It is Newton's method, with the penalty kept exact in each step (proximal Newton; see quadratic.py). Neither the
gradient nor the Hessian of the loss depends on the strength, so a search carries both from one strength to the next.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..types import Floats, Ints, Progress, part, silent
from .far.newton import solve_far
from .far.rows import FarRows
from .matrices import root_of
from .objective import BLOCK_CELLS, Objective, Rows, logit, penalty, without_bias
from .quadratic import Curvature, RootCurvature, lasso_step, ridge_step

MOST_STEPS = 400
EXACT = 1e-16  # a fit ends when its next step would save less than this share of the loss
NEAR = 1e-4  # a point on a path ends at this share of one row's loss
NEAR_BY_NEWTON = 100 * NEAR  # or at this, since a step by a fresh Hessian leaves about the square of the share
FEW_TERMS = 60  # up to here, leaving idle terms out of the Hessian saves nothing
HARDEST, HARD_ENOUGH = 10, 4  # far rows are shrunk to this power of ten typical distances, for a fit and for a path


@dataclass(frozen=True, eq=False)
class Minimum:
    weights: Floats
    loss: float  # with the penalty
    settled: bool = True


def minimum(rows: Rows, l1: float, l2: float, progress: Progress = silent) -> Minimum:
    """One of l1 and l2 is above zero, and the other is zero."""
    if isinstance(rows, FarRows):
        return _far_minimum(rows, l1, l2, progress)
    search = _Search(rows, _means(rows), progress, rotate=not l1)
    if l1 and len(rows) < 10 * rows.X.shape[1]:  # few rows: from a stronger penalty, few weights change at a time
        for stronger in search.strengths_down_to(l1):
            search.settle(stronger, 0, 1e-3, part(progress, 0, 0))
    return search.settle(l1, l2, EXACT, progress)


def path(rows: Rows, strengths: Floats, lasso: bool, progress: Progress = silent) -> Floats:
    """A row of weights for each strength, from the strongest down. They are good enough to judge and to draw."""
    if isinstance(rows, FarRows):
        search = _Search(_softened(rows, HARD_ENOUGH), rows.medians, progress)
    else:
        search = _Search(rows, _means(rows), progress, rotate=not lasso)
    found: list[Floats] = []
    for place, strength in enumerate(strengths.tolist()):
        l1, l2 = (strength, 0.0) if lasso else (0.0, strength)
        share = part(progress, place / len(strengths), (place + 1) / len(strengths))
        if search.is_wide(l1) and place > 1:
            search.try_instead(_carried_on(found[-2], found[-1], strengths[place - 2 : place + 1]), l1)
        near = NEAR_BY_NEWTON if search.is_wide(l1) else NEAR
        found.append(search.settle(l1, l2, near / len(rows), share).weights)
    return np.array(found)


def _carried_on(before: Floats, last: Floats, strengths: Floats) -> Floats:
    """A guess at the third strength's weights. It also foresees most that reach zero, each of which costs a solve."""
    first, second = np.diff(np.log(strengths))
    guess = last + (last - before) * second / first
    guess[1:][guess[1:] * last[1:] <= 0] = 0
    return np.asarray(guess)


def _means(rows: Rows) -> Floats:
    return without_bias(rows.X.mean(axis=0))


def _far_minimum(rows: FarRows, l1: float, l2: float, progress: Progress) -> Minimum:
    if l2:
        with suppress(InputError):
            solution = solve_far(rows, l2, progress)
            return Minimum(solution.weights, solution.loss or 0.0)
    # A far row is a wall in the loss, which stalls the search. Shrinking the row softens the wall without moving it,
    # so it is hardened by stages, until the rest changes the loss by about 10⁻⁹.
    stages = int(np.clip(np.ceil(np.log10(rows.sizes.max())), 1, HARDEST))
    start = None
    for power in range(1, stages + 1):
        stage = part(progress, (power - 1) / stages, power / stages)
        found = _Search(_softened(rows, power), rows.medians, stage, start=start).settle(l1, l2, EXACT, stage)
        start = found.weights
    return found


def _softened(rows: FarRows, power: int) -> Rows:
    return Rows(rows.X * np.minimum(10.0**power / rows.sizes, 1)[:, None], rows.y)


class _Search:
    """It stands at weights whose loss and gradient it knows, and has a Hessian from somewhere near."""

    def __init__(
        self, rows: Rows, centre: Floats, progress: Progress, rotate: bool = False, start: Floats | None = None
    ) -> None:
        # The bias is free, so centring changes no other weight. It keeps raw terms from all resembling the bias.
        self.centre = centre if np.abs(centre).max() > 1e-6 else np.zeros(len(centre))
        X = _centred(rows.X, centre, progress) if self.centre.any() else rows.X
        self.basis = None
        if rotate and X.shape[1] > len(X) + 1 and _are_alike_in_size(X):
            # L2 keeps the weights within the span of the rows, so one coordinate for each row is enough.
            self.basis, reduced = np.linalg.qr(X[:, 1:].T)
            X = np.column_stack([X[:, 0], reduced.T])
        self.objective = Objective(Rows(X, rows.y))
        self.w = np.zeros(X.shape[1]) if start is None else start.copy()
        self.w[0] = logit(float(rows.y.mean())) if start is None else start[0] + start @ self.centre
        self.loss, self.gradient = self.objective.at(self.w, progress)
        self.curvature: Curvature | None = None
        self.columns: Ints = np.arange(len(self.w))  # those that the curvature covers
        self.age = 0  # of the curvature, in steps
        self.patience = 1 + len(self.w) // 20  # about as many steps as a new Hessian costs
        self.waiting = progress  # for the long parts of a step

    def is_wide(self, l1: float) -> bool:
        """With L1 on few rows, a step's solves cost more than a Hessian of the busy terms. So each gets a fresh one."""
        return l1 > 0 and len(self.w) > max(FEW_TERMS, len(self.objective.rows) / 2)

    def try_instead(self, weights: Floats, l1: float) -> None:
        """Moves to these weights, if they are better."""
        w = np.append(weights[0] + weights @ self.centre, weights[1:])
        loss, gradient = self.objective.at(w)
        if loss + penalty(w, l1, 0) < self.loss + penalty(self.w, l1, 0):
            self.w, self.loss, self.gradient = w, loss, gradient

    def strengths_down_to(self, l1: float) -> Floats:
        """From where every weight is still zero."""
        stronger = np.abs(self.gradient[1:]).max(initial=0) * 0.4 ** np.arange(1, 20)
        return np.asarray(stronger[stronger > l1])

    def settle(self, l1: float, l2: float, tolerance: float, progress: Progress) -> Minimum:
        last_fall = np.inf
        for count in range(MOST_STEPS):
            self.waiting = part(progress, 1 - 0.8**count, 1)
            self.waiting(0)
            step, fall = self._step(l1, l2)
            value = self.loss + float(penalty(self.w, l1, l2))
            if fall <= tolerance * value:
                return Minimum(self._weights(self.w + step), value)
            was_fresh = not self.age
            length = self._move(step, fall, value, l1, l2)
            if not length and was_fresh:  # rounding hides any further fall
                return self._here(step if fall < 1e-12 * value else 0 * step, value, settled=fall < 1e-6)
            is_due = self.age >= self.patience or isinstance(self.curvature, RootCurvature)
            if length < 1 or (is_due and fall > 0.03 * last_fall):
                self.curvature = None
            last_fall = fall
        return self._here(0 * step, value, settled=fall < 1e-9 * value)

    def _here(self, step: Floats, value: float, settled: bool) -> Minimum:
        return Minimum(self._weights(self.w + step), value, settled)

    def _step(self, l1: float, l2: float) -> tuple[Floats, float]:
        """Also twice the fall in the loss that its curvature promises."""
        if self.curvature is None or self.is_wide(l1) or not self._covers(l1):
            self.curvature, self.age = self._new_curvature(l1, l2), 0
        gradient, w = self.gradient[self.columns], self.w[self.columns]
        own = (
            lasso_step(self.curvature, gradient, w, l1, self.waiting)
            if l1
            else ridge_step(self.curvature, gradient, w, l2)
        )
        step = np.zeros(len(self.w))
        step[self.columns] = own
        return step, float(own @ self.curvature.times(own) + l2 * own[1:] @ own[1:])

    def _covers(self, l1: float) -> bool:
        """Whether every term that the curvature leaves out would stay at zero anyway."""
        return len(self.columns) == len(self.w) or bool(
            np.abs(np.delete(self.gradient, self.columns)).max() < 0.95 * l1
        )

    def _new_curvature(self, l1: float, l2: float) -> Curvature:
        rows = self.objective.rows
        wanted = (self.w != 0) | (np.abs(self.gradient) >= (0.85 if self.is_wide(l1) else 0.6) * l1)
        wanted[0] = True
        if len(wanted) > FEW_TERMS and wanted.mean() < 0.7:
            rows = Rows(rows.X[:, wanted], rows.y)
        else:
            wanted[:] = True
        self.columns = np.flatnonzero(wanted)
        hessian = Objective(rows).hessian(self.w[wanted], self.waiting)
        # What rounding hides in the Hessian matters only if the penalty is too weak to rule it out.
        is_weak = max(100 * l1**2, l2) < 1e-10 * hessian.diagonal().max()
        if is_weak and root_of(hessian + l2 * np.eye(len(hessian)), smallest_pivot=1e-5) is None:
            return RootCurvature.of(rows, self.w[wanted], self.waiting)
        return Curvature(hessian)

    def _move(self, step: Floats, fall: float, value: float, l1: float, l2: float) -> float:
        """Halves the step until the loss falls by a fair part of what was promised. Returns the share taken."""
        for length in (0.5**halvings for halvings in range(50)):
            w = self.w + length * step
            loss, gradient = self.objective.at(w, self.waiting)
            promised, rounding = length * fall, 1e-14 * value
            if loss + penalty(w, l1, l2) <= value - 1e-4 * promised + rounding:
                assert self.curvature
                if not self.is_wide(l1):
                    self.curvature.learn((w - self.w)[self.columns], (gradient - self.gradient)[self.columns])
                self.w, self.loss, self.gradient, self.age = w, loss, gradient, self.age + 1
                return length
            if promised < 100 * rounding:
                break
        return 0.0

    def _weights(self, w: Floats) -> Floats:
        """On the terms as they were given."""
        w = w.copy() if self.basis is None else np.append(w[0], self.basis @ w[1:])
        w[0] -= w @ self.centre
        return w


def _centred(X: Floats, centre: Floats, progress: Progress) -> Floats:
    """A softened row has less than 1 in the bias's column, and is moved that much less."""
    centred, size = np.empty(X.shape, order="F"), max(BLOCK_CELLS // X.shape[1], 1)
    for at in range(0, len(X), size):
        block = X[at : at + size]
        centred[at : at + size] = block - np.outer(centre, block[:, 0]).T
        progress(0)
    return centred


def _are_alike_in_size(X: Floats) -> bool:
    """If not, mixing the columns would round off the small ones."""
    sizes = np.abs(X).max(axis=0)
    return bool(sizes.max() < 1e4 * sizes[sizes > 0].min())
