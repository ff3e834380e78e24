"""Firth's fit, which stays finite under separation.

It minimises  -ln L(w) - ½ ln det(XᵀWX),  with W = diag(p (1 - p)). The gradient is
Xᵀ (p - y - h (½ - p)), where h holds the rows' leverages.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..types import Floats, Progress, silent
from .likelihood import Likelihood
from .newton import line_search, root_of
from .objective import Objective, Rows, root_variance, sigmoid

MOST_STEPS, HEAVY_ROWS = 200, 600
MANY_ROWS, WEIGHTLESS = 2000, 60  # beyond those log-odds, p (1 - p) is under 10⁻²⁶
LARGE = 2e6  # rows × weights², from which one value of the objective takes milliseconds
UNSETTLED = (
    "The classes are separable, and with this many terms even Firth's fit does not settle. Use fewer features or a "
    "lower degree."
)


@dataclass(frozen=True, eq=False)
class Firth:
    """It is a function of v, where w = origin + basis v, so weights can be held."""

    rows: Rows
    origin: Floats
    basis: Floats

    def weights(self, v: Floats) -> Floats:
        return self.origin + self.basis @ v

    def at(self, v: Floats) -> tuple[float, Floats]:
        w = self.weights(v)
        uncertain = _uncertain(self.rows, w)
        whitener = _whitener(uncertain, w)
        if whitener is None:
            return np.inf, np.zeros(len(v))
        mean_loss, mean_gradient = Objective(self.rows).at(w)
        value, gradient = len(self.rows) * mean_loss, len(self.rows) * mean_gradient
        for X, _ in uncertain.blocks:
            z, whitened = X @ w, X @ whitener
            leverage = np.vecdot(whitened, whitened) * root_variance(z) ** 2
            gradient -= (leverage * (0.5 - sigmoid(z))) @ X
        return float(value + np.log(whitener.diagonal()).sum()), np.asarray(gradient @ self.basis)

    def step(self, v: Floats, gradient: Floats) -> Floats:
        """Newton's step. Under separation the penalty bends the objective as much as the likelihood does.

        In whitened terms Z = XA, with Q the hat matrix and D = diag(1 - 2p), the Hessian is
            I - ½ Zᵀ diag(h (1 - 6 p (1 - p))) Z + ½ (DZ)ᵀ (Q ∘ Q) (DZ).
        Q is rows by rows, so the last two parts use only the rows of greatest leverage.
        """
        w = self.weights(v)
        whitener = _whitener(self.rows, w)
        if whitener is None:
            raise InputError(UNSETTLED)
        z = self.rows.X @ w
        root = root_variance(z)
        lengths = _lengths(self.rows, whitener)
        leverage = lengths * root**2
        heavy = np.argsort(leverage * lengths)[-HEAVY_ROWS:]
        Z, z, root, leverage = self.rows.X[heavy] @ whitener, z[heavy], root[heavy, None], leverage[heavy, None]
        hat, tilted = (root * Z) @ (root * Z).T, (1 - 2 * sigmoid(z))[:, None] * Z
        hessian = np.eye(len(w)) + (tilted.T @ hat**2 @ tilted - Z.T @ (leverage * (1 - 6 * root**2) * Z)) / 2
        free, to_whitened = np.linalg.qr(np.linalg.solve(whitener, self.basis))
        bends, directions = np.linalg.eigh(free.T @ hessian @ free)
        # The objective is not convex. Where it bends down, go downhill as if it bent up.
        slopes = np.linalg.solve(to_whitened.T, gradient) @ directions
        return np.asarray(np.linalg.solve(to_whitened, directions @ (-slopes / np.abs(bends).clip(0.05))))

    def minimum(self, tolerance: float, progress: Progress = silent) -> Floats:
        v = np.zeros(self.basis.shape[1])
        value, gradient = self.at(v)
        for count in range(MOST_STEPS):
            step = self.step(v, gradient)
            expected_fall, before = -float(gradient @ step), value
            if expected_fall < tolerance:
                return self.weights(v + step)
            v, value, gradient = line_search(self, v, value, gradient, step)
            if not value < before:  # rounding hides any further fall
                if expected_fall < 1e-3:
                    return self.weights(v)
                break
            progress(1 - 0.93**count)
        raise InputError(UNSETTLED)


def firth_fit(rows: Rows, progress: Progress = silent) -> Floats:
    size = rows.X.shape[1]
    return Firth(rows, np.zeros(size), np.eye(size)).minimum(1e-14, progress)


@dataclass(frozen=True, eq=False)
class FirthLikelihood:
    """Firth's objective as refits need it. A weight that is held still counts in the penalty, as in R's logistf."""

    rows: Rows

    @property
    def is_large(self) -> bool:
        return self.rows.X.size * self.rows.X.shape[1] > LARGE

    def at_each(self, W: Floats) -> tuple[Floats, Floats]:
        whole = Firth(self.rows, np.zeros(W.shape[1]), np.eye(W.shape[1]))
        values, gradients = zip(*map(whole.at, W), strict=True)
        return np.array(values), np.array(gradients)

    def minimum_from(self, w: Floats, basis: Floats, progress: Progress) -> Floats:
        return Firth(self.rows, w, basis).minimum(1e-8, progress)

    def likeness(self, w: Floats) -> Likelihood:
        """With the leverages h kept as they are at w, the penalty is h / 2 more cases of each class in every row."""
        whitener = _whitener(self.rows, w)
        if whitener is None:
            raise InputError(UNSETTLED)
        leverage = _lengths(self.rows, whitener) * root_variance(self.rows.X @ w) ** 2
        return Likelihood(self.rows.X, self.rows.y + leverage / 2, 1 + leverage).grouped()


def _uncertain(rows: Rows, w: Floats) -> Rows:
    """The rows that count in the penalty. In a big table that is wholly separated, they are few."""
    if len(rows) < MANY_ROWS:
        return rows
    places = np.flatnonzero(np.abs(rows.X @ w) < WEIGHTLESS)
    return rows.take(places) if 2 * len(w) < len(places) < len(rows) / 2 else rows


def _whitener(rows: Rows, w: Floats) -> Floats | None:
    """The matrix A for which (XA)ᵀ W (XA) = I."""
    factor = root_of(Objective(rows).hessian(w) * len(rows))
    return None if factor is None else np.asarray(np.linalg.inv(factor).T)


def _lengths(rows: Rows, whitener: Floats) -> Floats:
    """Each whitened row's squared length."""
    return np.concatenate([np.square(X @ whitener).sum(axis=1) for X, _ in rows.blocks])
