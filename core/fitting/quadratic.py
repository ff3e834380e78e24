"""One step of a penalised fit: the exact minimum of the loss's quadratic model, with its penalty.

minimise over d:   gradient · d + dᵀ H d / 2 + l1 |w + d|₁      (H holds any L2 penalty; the bias is spared)
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..types import Floats, Ints, Progress, silent
from .objective import HESSIAN_ROWS, Rows, root_variance, without_bias

# Shares of H's diagonal that are added to it, so that redundant terms leave it invertible. They only shorten a step,
# so the point where the steps end is still the exact optimum.
DAMPING, ROOT_DAMPING = 1e-12, 1e-26
FEWEST_ENTERING = 10  # weights that may leave zero together
COSTLY_SOLVE = 150  # weights, from which a few products with an earlier inverse are quicker than a new solve


@dataclass(eq=False)
class Curvature:
    """The Hessian of the mean loss, without the penalty."""

    matrix: Floats
    inverse: Floats | None = None  # of this matrix or a like one, with an L2 penalty near the present one

    def times(self, d: Floats) -> Floats:
        return self.matrix @ d

    def solve(self, free: Ints, l2: float, slope: Floats) -> Floats:
        """With only the `free` weights moving. The bias is the first of them."""
        whole = len(free) == len(self.matrix)
        reuses = l2 > 0 and whole and len(free) > COSTLY_SOLVE
        if reuses and (found := self._by_conjugate_gradients(l2, slope)) is not None:
            return found
        matrix = self.matrix.copy() if whole else self.matrix.take(free, axis=0).take(free, axis=1)
        diagonal = matrix.reshape(-1)[:: len(free) + 1]
        diagonal += DAMPING * diagonal + 1e-300
        diagonal[1:] += l2
        if not reuses:
            return np.asarray(np.linalg.solve(matrix, slope))
        self.inverse = inverse = np.asarray(np.linalg.inv(matrix))
        return np.asarray(inverse @ slope)

    def _by_conjugate_gradients(self, l2: float, slope: Floats) -> Floats | None:
        """To four digits, which the next step corrects. None if the inverse has become too poor a guide."""
        if self.inverse is None:
            return None
        found, left, direction = np.zeros(len(slope)), slope, self.inverse @ slope
        first = size = float(left @ direction)
        for _ in range(12):
            bent = self.matrix @ direction + l2 * without_bias(direction)
            bend = float(direction @ bent)
            if not (size > 0 and bend > 0):
                return None
            found, left = found + size / bend * direction, left - size / bend * bent
            guided = self.inverse @ left
            before, size = size, float(left @ guided)
            if size < 1e-8 * first:
                return found
            direction = guided + size / before * direction
        return None

    def learn(self, moved: Floats, turned: Floats) -> None:
        """BFGS's update: agree with how the gradient turned over the last step."""
        expected = self.matrix @ moved
        bend, expected_bend = float(moved @ turned), float(moved @ expected)
        if 0 < 1e-3 * expected_bend < bend < 1e3 * expected_bend:  # anything else is rounding, or a redundant move
            both = np.array([turned, expected])
            self.matrix += (both.T / [bend, -expected_bend]) @ both


@dataclass(eq=False)
class RootCurvature(Curvature):
    """Holds R, with Rᵀ R = H. Forming H loses half the digits, which raw powers of a year cannot spare."""

    inverted_for: tuple[float, bytes] | None = (
        None  # the penalty and the free weights of `inverse`, which is a root too
    )

    @classmethod
    def of(cls, rows: Rows, w: Floats, progress: Progress = silent) -> RootCurvature:
        root = np.zeros((0, len(w)))
        for at in range(0, len(rows), HESSIAN_ROWS):
            X = rows.X[at : at + HESSIAN_ROWS]
            root = _root(np.vstack([root, X * root_variance(X @ w)[:, None]]))
            progress(0)
        return cls(root / len(rows) ** 0.5)

    def times(self, d: Floats) -> Floats:
        return (self.matrix @ d) @ self.matrix

    def solve(self, free: Ints, l2: float, slope: Floats) -> Floats:
        if self.inverse is None or self.inverted_for != (l2, free.tobytes()):
            columns = self.matrix[:, free]
            added = ROOT_DAMPING * np.square(columns).sum(axis=0) + l2 * (free > 0) + 1e-300
            self.inverse = np.asarray(np.linalg.inv(_root(np.vstack([columns, np.diag(np.sqrt(added))]))))
            self.inverted_for = l2, free.tobytes()
        return np.asarray(self.inverse @ (slope @ self.inverse))

    def learn(self, moved: Floats, turned: Floats) -> None:
        """It is made again instead."""


def _root(X: Floats) -> Floats:
    return np.asarray(np.linalg.qr(X, mode="r"))


def ridge_step(curvature: Curvature, gradient: Floats, w: Floats, l2: float) -> Floats:
    return -curvature.solve(np.arange(len(w)), l2, gradient + l2 * without_bias(w))


def lasso_step(curvature: Curvature, gradient: Floats, w: Floats, l1: float, progress: Progress = silent) -> Floats:
    """An active-set method. While no weight changes sign the penalty is linear, so one solve finds the lowest point.

    A weight that would cross zero stops there, and one at zero is let go when its slope is steeper than l1.
    """
    step, slope, signs = np.zeros(len(w)), gradient, np.sign(w)
    signs[0] = 0
    _let_go(signs, slope, l1)
    lowest = np.inf
    for _ in range(100 + 10 * len(w)):
        progress(0)
        free = np.concatenate(([0], signs.nonzero()[0]))
        move = np.zeros(len(w))
        move[free] = -curvature.solve(free, 0.0, (slope + l1 * signs)[free])
        crossing = (w + step + move) * signs < 0
        if crossing.any():
            step, stopped = _stopped_at_zero(curvature, gradient, w, l1, step, move, np.flatnonzero(crossing))
            signs[stopped] = 0
            slope = gradient + curvature.times(step)
            continue
        step += move
        slope = gradient + curvature.times(step)
        if not _let_go(signs, slope, l1):
            break
        before, lowest = lowest, _model(curvature, gradient, w, l1, step)
        if not lowest < before:  # only rounding still frees weights
            break
    return step


def _let_go(signs: Floats, slope: Floats, l1: float) -> bool:
    """Gives a sign to the weights that most want to leave zero, and says whether there were any."""
    pull = np.where(signs, 0, np.abs(slope))
    pull[0] = 0
    entering = np.flatnonzero(pull > l1 * (1 + 1e-9))
    most = max(FEWEST_ENTERING, int(np.count_nonzero(signs)) // 2)
    if len(entering) > most:
        entering = entering[np.argsort(-pull[entering], kind="stable")[:most]]
    signs[entering] = -np.sign(slope[entering])
    return bool(len(entering))


def _stopped_at_zero(
    curvature: Curvature, gradient: Floats, w: Floats, l1: float, step: Floats, move: Floats, crossing: Ints
) -> tuple[Floats, Ints]:
    """The step after as much of the move as is safe, and the weights that it leaves at zero."""
    shares = -(w + step)[crossing] / move[crossing]
    first = crossing[shares == shares.min()]
    short, whole = step + shares.min() * move, step + move
    short[first], whole[crossing] = -w[first], -w[crossing]
    # Stopping all of them at once saves many solves, but need not lead downhill.
    model = partial(_model, curvature, gradient, w, l1)
    return (whole, crossing) if len(first) < len(crossing) and model(whole) < model(short) else (short, first)


def _model(curvature: Curvature, gradient: Floats, w: Floats, l1: float, step: Floats) -> float:
    return float(step @ (gradient + curvature.times(step) / 2) + l1 * (np.abs(w + step) - np.abs(w))[1:].sum())
