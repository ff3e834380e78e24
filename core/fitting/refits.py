"""Refits with some combinations of the weights held fixed, as likelihood-ratio tests and profile intervals need.

They are made in coordinates u with w = best + R u, where R Rᵀ is the covariance. There the best fit's Hessian is the
identity, so every refit starts near its answer and needs no Hessian of its own. Many go together, one to a row of U.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..types import Floats, Mask, Progress, part, silent
from .far.anchors import AnchoredRows
from .far.rows import FarRows
from .firth import FirthLikelihood
from .likelihood import Likelihood
from .objective import Objective, Rows, root_variance

TOGETHER, MOST_STEPS, REMEMBERED = 64, 40, 12
LOSSLESS = 30  # log-odds for its own class from which a row adds nothing to the loss


@dataclass(frozen=True, eq=False)
class Refits:
    objective: Likelihood | FirthLikelihood
    best: Floats
    covariance: Floats
    basis: Floats | None = None  # turns these weights into the model's, where far rows made them differ
    walls: Floats | None = None  # far rows that were set aside as certain, signed so that they give their margins
    is_rough: bool = False  # its answers are only places to start from

    @classmethod
    def of(cls, rows: Rows, best: Floats, covariance: Floats, firth: bool) -> Refits:
        basis = walls = None
        if isinstance(rows, FarRows):  # those that the fit is certain of played no part in it
            certain = rows.is_certain(best)[rows.is_far]
            anchored = AnchoredRows(rows, ~certain, root_variance(rows.far.X @ best))
            if not firth:  # Firth's fit leaves them out on purpose
                walls = (rows.far.X * (2 * rows.far.y - 1)[:, None])[certain] @ anchored.basis
            rows, best, basis = anchored.rows, anchored.coordinates(best), anchored.basis
            covariance = np.asarray(np.linalg.inv(Objective(rows).hessian(best) * len(rows)), float)
        objective = FirthLikelihood(rows) if firth else Likelihood(rows.X, rows.y, np.ones(len(rows))).grouped()
        return cls(objective, best, covariance, basis, walls)

    def rough(self, progress: Progress) -> Refits | None:
        """A quick likeness, whose answers are good places to start from."""
        if isinstance(self.objective, Likelihood):
            return None
        return Refits(self.objective.likeness(self.best, progress), self.best, self.covariance, is_rough=True)

    @cached_property
    def root(self) -> Floats:
        """R. It need only be near the covariance's root, so rounding cannot spoil a result."""
        errors = np.sqrt(self.covariance.diagonal())
        sizes, directions = np.linalg.eigh(self.covariance / errors / errors[:, None])
        return np.asarray(errors[:, None] * directions * np.sqrt(sizes.clip(1e-15)))

    @cached_property
    def _floor(self) -> float:
        return float(self.objective.at_each(self.best[None])[0][0])

    def restated(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """Each combination c·w of the model's weights as an estimate and a direction d, with c·w = estimate + d·u."""
        contrasts = contrasts if self.basis is None else contrasts @ self.basis
        return contrasts @ self.best, contrasts @ self.root

    def rises(self, zeroed: Sequence[Floats], progress: Progress = silent) -> Floats:
        """For each matrix C, the rise in deviance when C w must be 0. NaN where the refit fails."""
        found, rough = np.empty(len(zeroed)), self.rough(progress)
        for at in range(0, len(zeroed), self.together):
            starts, held = zip(
                *(_nearest_zero(*self.restated(C)) for C in zeroed[at : at + self.together]), strict=True
            )
            U, watch = np.array(starts), part(progress, *[at / len(zeroed)] * 2)
            if rough:
                U = rough.minima(U, held, watch)[0]
            found[at : at + len(U)] = self.minima(U, held, watch)[1]
        return found

    @property
    def together(self) -> int:
        """Where refits share no work, small batches lose nothing and show progress."""
        return TOGETHER if isinstance(self.objective, Likelihood) or self.objective.shares_work else 8

    @property
    def is_costly(self) -> bool:
        return isinstance(self.objective, FirthLikelihood) and self.objective.is_large

    def minima(self, U: Floats, held: Sequence[Floats], progress: Progress) -> tuple[Floats, Floats, Floats]:
        """From each row of U, the lowest point that differs from it in none of its `held` orthonormal directions.

        Also the rise in deviance there, which is NaN if the refit fails, and that rise's gradient.
        """
        U, values, gradients, settled = self._descend(U.copy(), held, progress)
        for at in np.flatnonzero(~settled).tolist():
            free = np.linalg.svd(held[at])[2][len(held[at]) :].T
            try:
                w = self.objective.minimum_from(self.best + self.root @ U[at], self.root @ free, progress)
            except InputError:
                values[at] = np.nan
                continue
            U[at] = np.linalg.solve(self.root, w - self.best)
            values[at : at + 1], gradients[at : at + 1] = self._at(U[at : at + 1], progress)
        if self.walls is not None:
            values[((self.best + U @ self.root.T) @ self.walls.T < LOSSLESS).any(axis=1)] = np.nan
        return U, np.maximum(2 * values, 0), 2 * gradients

    def _at(self, U: Floats, progress: Progress) -> tuple[Floats, Floats]:
        values, gradients = self.objective.at_each(self.best + U @ self.root.T, progress)
        return values - self._floor, gradients @ self.root

    @np.errstate(invalid="ignore")  # Firth's objective is infinite where its matrix is singular
    def _descend(self, U: Floats, held: Sequence[Floats], progress: Progress) -> tuple[Floats, Floats, Floats, Mask]:
        """L-BFGS for each row of U. Also says which of them settled."""
        directions = np.concatenate(held)
        is_own = np.eye(len(U)).repeat(list(map(len, held)), axis=1)

        def free(G: Floats) -> Floats:
            return np.asarray(G - (G @ directions.T * is_own) @ directions)

        rounding = 1e-13 * abs(self._floor)
        values, gradients = self._at(U, progress)
        history: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=REMEMBERED)
        lengths, scales, settled = np.ones(len(U)), np.ones(len(U)), np.zeros(len(U), bool)
        for _ in range(MOST_STEPS):
            slopes = free(gradients)
            steps = -_by_inverse_hessian(slopes, history, scales)
            falls = -np.vecdot(slopes, steps)
            tolerance = 1e-5 * (1 + np.abs(values)) if self.is_costly or self.is_rough else 1e-8
            ending = ~settled & (falls < tolerance + rounding) & np.isfinite(values)
            values[ending] -= falls[ending] / 2  # the last step is too small to need checking
            settled |= ending
            if settled.all():
                break
            going = ~settled
            moved = steps * (lengths * going)[:, None]
            new_values, new_gradients = values.copy(), gradients.copy()
            new_values[going], new_gradients[going] = self._at((U + moved)[going], progress)

            turned = free(new_gradients) - slopes
            bends = np.vecdot(moved, turned)
            sound = (bends > 0) & np.isfinite(new_values)
            history.append((moved, turned, np.divide(1, bends, out=np.zeros(len(U)), where=sound)))
            np.divide(bends, np.vecdot(turned, turned), out=scales, where=sound)
            better = going & (new_values <= values - 1e-4 * lengths * falls + rounding)
            np.add(U, moved, out=U, where=better[:, None])
            np.copyto(values, new_values, where=better)
            np.copyto(gradients, new_gradients, where=better[:, None])
            lengths = np.where(better, 1, lengths / 2)
        return U, values, gradients, settled


def _nearest_zero(estimates: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """The shortest u with estimates + directions u = 0, and orthonormal rows that span the directions."""
    if len(directions) == 1:
        length = np.sqrt(np.vdot(directions, directions))
        return directions[0] * (-estimates[0] / length**2), directions / length
    orthonormal, triangle = np.linalg.qr(directions.T)
    return orthonormal @ np.linalg.solve(triangle.T, -estimates), orthonormal.T


def _by_inverse_hessian(G: Floats, history: Sequence[tuple[Floats, Floats, Floats]], scales: Floats) -> Floats:
    """L-BFGS's two loops, for each row. `history` has each step, the gradient's change, and 1 / their product."""
    G, shares = G.copy(), []
    for moved, turned, weight in reversed(history):
        shares.append(weight * np.vecdot(moved, G))
        G -= shares[-1][:, None] * turned
    G *= scales[:, None]
    for moved, turned, weight in history:
        G += (shares.pop() - weight * np.vecdot(turned, G))[:, None] * moved
    return G
