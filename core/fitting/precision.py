"""Where training may use single precision, which makes a step about three times as quick.

The weights stay in double precision, and within 10⁻⁶ of a run that uses nothing else. That needs two things.

The run must not magnify an error. Plain descent on all rows cannot, below the rate at which it overshoots. Momentum's
swings can, Adam and Newton's method divide by numbers that can be tiny, and a mini-batch may overshoot at any rate.

The errors must not add up. So a few steps work the gradient out in double precision, and the others add only its
change since then. An error δ in every gradient moves the weights by about (H + I / reach)⁻¹ δ, where H is the Hessian
and the reach is the sum of the steps' rates. δ depends on the data, their order and the matrix library, so those few
steps measure it. If it is too large, the rest of the run is in double precision.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..types import Floats
from .margins import Margins, Reals, signed
from .objective import CROSS_ENTROPY, Loss, Objective, Rows, mean_gradient
from .plan import Plan

DOUBLE_UP_TO = 2000  # rows
FEWEST_EPOCHS = 30  # fewer would not repay the copy of the rows and the checks
SMALL_COPY, LARGEST_COPY = 400_000, 25_000_000  # cells: in double precision, and in single
BLOCK_CELLS = 2_200_000  # a block is still in the processor's cache for its second use
LARGEST_MEAN_SQUARE = 4  # of a term. A standardised one has 1.
LARGEST_WEIGHT = 8  # up to here, rounding moves a weight by at most 2.4 × 10⁻⁷
STEADY = 1.2  # rate × curvature. Steps overshoot from 2, and the curvature is an estimate.
MOST_DRIFT, DITHER = 3e-7, 1e-4
CHECK_GROWTH = 4  # steps 1, 4, 16 and so on are in double precision


def quick_gradient(
    rows: Rows, start: Floats, rate: float | Floats, plan: Plan, loss: Loss
) -> Callable[[Floats], Floats] | None:
    """A quicker way to `mean_gradient` for this run, if there is one. The rate is that of the mean, not the sum."""
    if loss is not CROSS_ENTROPY or plan.splits(len(rows)):
        return None
    if start.ndim == 1 and plan.optimiser == "plain" and plan.epochs >= FEWEST_EPOCHS and _suits_single(rows):
        blocks = _in_single(rows)
        if rate * (_widest_spread(blocks) / len(rows) / 4 + plan.l2) <= STEADY:
            return Single(rows, blocks, plan, float(rate)).gradient
    if rows.X.size <= SMALL_COPY:
        return Margins(signed(rows.X, rows.y, np.empty(rows.X.T.shape)), len(rows)).gradient
    return None


def _suits_single(rows: Rows) -> bool:
    if len(rows) <= DOUBLE_UP_TO or rows.X.size > LARGEST_COPY:
        return False
    squares = np.einsum("ij,ij->j", rows.X, rows.X)  # vecdot would wake the matrix library's threads
    return bool(squares.max() <= LARGEST_MEAN_SQUARE * len(rows))


def _in_single(rows: Rows) -> list[Margins]:
    count = math.ceil(rows.X.size / BLOCK_CELLS)
    size = math.ceil(len(rows) / count)
    # In one piece, which goes back to the system when it is freed.
    memory = np.empty((count, rows.X.shape[1] * size), np.float32)
    pieces = zip(np.array_split(rows.X, count), np.array_split(rows.y, count), memory, strict=True)
    return [Margins(signed(X, y, room[: X.size].reshape(X.T.shape)), len(rows)) for X, y, room in pieces]


def _widest_spread(blocks: list[Margins]) -> float:
    """The greatest eigenvalue of XᵀX, by the power method. It may be a little short."""
    v = np.sin(np.arange(1, len(blocks[0].columns) + 1), dtype=np.float32)  # at right angles to no usual pattern
    for _ in range(5):
        v /= np.linalg.norm(v)
        v = np.add.reduce([v @ block.columns @ block.rows for block in blocks])
    return float(np.linalg.norm(v))


class Single:
    """One run's gradients: in single precision for as long as they pass their checks."""

    def __init__(self, rows: Rows, blocks: list[Margins], plan: Plan, rate: float) -> None:
        self.rows, self.blocks, self.plan, self.rate = rows, blocks, plan, rate
        self.steps, self.next_check = 0, 1
        self.known_pulls: list[Reals] = []
        # Equal rows would be rounded the same way all through a sum. A little noise, added and taken off, stops that.
        self.dither = np.sin(np.arange(len(blocks[0].rows), dtype=np.float32)) * (DITHER / len(rows))
        self._start_from([0.0] * len(blocks), np.zeros(rows.X.shape[1]))

    def gradient(self, w: Floats) -> Floats:
        if not self.blocks:
            return mean_gradient(self.rows, w)
        self.steps += 1
        rounded = w.astype(np.float32)
        if self.steps < self.next_check:
            return self._estimate(rounded)
        self.next_check *= CHECK_GROWTH
        exact = mean_gradient(self.rows, rounded.astype(float))
        if not (np.abs(w).max() <= LARGEST_WEIGHT and self._is_harmless(self._estimate(rounded) - exact, w)):
            self.blocks, self.known_pulls = [], []
            return mean_gradient(self.rows, w)
        self._start_from([block.pulls(rounded) for block in self.blocks], exact)
        return exact

    def _estimate(self, w: Reals) -> Floats:
        total = self.known
        for block, known in zip(self.blocks, self.known_pulls, strict=True):
            change = block.pulls(w)
            change -= known
            total = total + change.dot(block.rows)
        return total

    def _start_from(self, pulls: Sequence[Reals | float], gradient: Floats) -> None:
        """Each block's pulls, and the gradient that they make."""
        self.known, self.known_pulls = gradient, []
        for block, own in zip(self.blocks, pulls, strict=True):
            dither = self.dither[: len(block.rows)]
            self.known_pulls.append(dither + own)
            self.known = self.known + dither @ block.rows

    def _is_harmless(self, error: Floats, w: Floats) -> bool:
        """If it lasted until the next check."""
        reach = self.rate * (min(self.next_check, self.plan.epochs + 1) - self.steps)
        if np.abs(error).max() * reach <= MOST_DRIFT:  # even where the loss is flat
            return True
        hessian = Objective(self.rows.sample(500 + 3 * len(w)), self.plan.l2).hessian(w)
        return bool(np.abs(np.linalg.solve(hessian + np.eye(len(w)) / reach, error)).max() <= MOST_DRIFT)
