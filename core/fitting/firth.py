"""Firth's fit, which stays finite under separation, and its penalised-likelihood tests and intervals.

It minimises  -ln L(w) - ½ ln det(XᵀWX),  with W = diag(p (1 - p)). The gradient is
Xᵀ (p - y - h (½ - p)), where h holds the rows' leverages.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, chdtri

from ..errors import InputError
from ..types import Floats, Progress, part, silent
from .far.anchors import AnchoredRows
from .far.rows import FarRows
from .newton import line_search, root_of
from .objective import Objective, Rows, root_variance, sigmoid

MOST_STEPS, HEAVY_ROWS = 200, 600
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

    def _whitener(self, w: Floats) -> Floats | None:
        """The matrix A for which (XA)ᵀ W (XA) = I."""
        factor = root_of(Objective(self.rows).hessian(w) * len(self.rows))
        return None if factor is None else np.asarray(np.linalg.inv(factor).T)

    def at(self, v: Floats) -> tuple[float, Floats]:
        w = self.weights(v)
        whitener = self._whitener(w)
        if whitener is None:
            return np.inf, np.zeros(len(v))
        value, gradient = (len(self.rows) * mean for mean in Objective(self.rows).at(w))
        for X, _ in self.rows.blocks:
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
        whitener = self._whitener(w)
        if whitener is None:
            raise InputError(UNSETTLED)
        z = self.rows.X @ w
        root = root_variance(z)
        lengths = np.concatenate([np.square(X @ whitener).sum(axis=1) for X, _ in self.rows.blocks])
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


def _deviance(rows: Rows, w: Floats) -> tuple[float, Floats]:
    """Twice the penalised negative log-likelihood, and its gradient."""
    value, gradient = Firth(rows, w, np.eye(len(w))).at(np.zeros(len(w)))
    return 2 * value, 2 * gradient


def null_statistic(rows: Rows, best: Floats) -> float:
    """The penalised likelihood-ratio statistic against the intercept alone."""
    intercept = np.eye(len(best))[0]
    if isinstance(rows, FarRows):
        anchored = _rows_that_count(rows, best)
        rows, best, intercept = anchored.rows, anchored.coordinates(best), anchored.coordinates(intercept)
    null = Firth(rows, np.zeros(len(best)), intercept[:, None]).minimum(1e-12)
    return _deviance(rows, null)[0] - _deviance(rows, best)[0]


def profile(rows: Rows, best: Floats, covariance: Floats, contrasts: Floats, progress: Progress = silent) -> Floats:
    """For each coefficient c·w, a row of: p-value, and the ends of the 95% interval. NaN where a fit fails."""
    if isinstance(rows, FarRows):
        anchored = _rows_that_count(rows, best)
        rows, best, contrasts = anchored.rows, anchored.coordinates(best), contrasts @ anchored.basis
        covariance = np.asarray(np.linalg.inv(Objective(rows).hessian(best) * len(rows)), float)
    results = np.full((len(contrasts), 3), np.nan)
    for place, contrast in enumerate(contrasts):
        held = _Held(rows, best, covariance, contrast, part(progress, *[place / len(contrasts)] * 2))
        for column, find in enumerate((held.p_value, held.low, held.high)):
            try:
                results[place, column] = find()
            except InputError:
                continue
    return results


def _rows_that_count(rows: FarRows, best: Floats) -> AnchoredRows:
    """Far rows that the fit is certain of played no part in it, so they play none in its tests."""
    return AnchoredRows(rows, ~rows.is_certain(best)[rows.is_far], root_variance(rows.far.X @ best))


class _Held:
    """Refits with one coefficient held t standard errors from its estimate."""

    def __init__(self, rows: Rows, best: Floats, covariance: Floats, contrast: Floats, progress: Progress) -> None:
        self.rows, self.best, self.progress = rows, best, progress
        self.estimate, self.error = float(contrast @ best), float(contrast @ covariance @ contrast) ** 0.5
        self.direction = covariance @ contrast / self.error
        self.others = np.linalg.svd(contrast[None])[2][1:].T  # the directions that leave c·w as it is
        self.floor = _deviance(rows, best)[0]

    def refit(self, w: Floats, move: float) -> tuple[Floats, float, float]:
        """The new weights, the rise in deviance over the best fit, and its slope by t."""
        w = Firth(self.rows, w + move * self.direction, self.others).minimum(1e-8, self.progress)
        deviance, gradient = _deviance(self.rows, w)
        return w, max(deviance - self.floor, 0), float(gradient @ self.direction)

    def p_value(self) -> float:
        w, rise, distance = self.best, 0.0, -self.estimate / self.error
        steps = min(int(abs(distance)) // 2 + 1, 4)
        for _ in range(steps):
            w, rise, _ = self.refit(w, distance / steps)
        return float(chdtrc(1, rise))

    def low(self) -> float:
        return self._end(-1)

    def high(self) -> float:
        return self._end(1)

    def _end(self, side: int) -> float:
        """Newton's method on the root of the rise, which is nearly straight in t, kept inside a bracket."""
        goal = chdtri(1, 0.05) ** 0.5
        w, t, inside, outside, following = self.best, 0.0, 0.0, np.inf, 1.5
        for _ in range(40):
            w, rise, slope = self.refit(w, side * (following - t))
            t, short = following, goal - rise**0.5
            if abs(short) < 1e-7:
                return float(self.estimate + side * t * self.error)
            inside, outside = (t, outside) if short > 0 else (inside, t)
            following = t + short * 2 * rise**0.5 / (side * slope) if side * slope > 0 else np.inf
            if not inside < following < min(outside, 3 * t):
                following = (inside + outside) / 2 if outside < np.inf else 2 * t
        return np.nan
