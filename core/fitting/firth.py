"""Firth's fit, which stays finite under separation. It minimises the summed loss plus the penalty in jeffreys.py."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ..errors import InputError
from ..parallel import on_one_core
from ..types import Floats, Progress, part, silent
from .bar import Bar
from .guide import guide_to
from .jeffreys import Penalty, penalties_together
from .likelihood import Likelihood
from .matrices import BLOCK_ROWS, root_of, squared_lengths
from .newton import Smooth, line_search
from .objective import Objective, Rows, logit, root_variance

MOST_STEPS, LEAST_BEND = 200, 0.05
SURE_STEP = 1e-7  # a step that promises less fails only by rounding
NARROW = 50  # weights
LARGE = 2e6  # rows × weights², from which one value of the objective takes milliseconds
SHARING_FROM, SHARING_UP_TO = 10, 80  # sets of weights, and weights, for which they share their work
UNSETTLED = (
    "The classes are separable, and with this many terms even Firth's fit does not settle. Use fewer features or a "
    "lower degree."
)


@dataclass(frozen=True, eq=False)
class Firth:
    """It is a function of v, where w = origin + basis v, so weights can be held. With no basis, none is."""

    rows: Rows
    origin: Floats
    basis: Floats | None = None
    progress: Progress = silent
    guide: Likelihood | None = None  # fewer rows, which stand for them all in the penalty and the Hessian
    _latest: dict[bytes, Penalty | None] = field(default_factory=dict)  # a step starts where a line search ended

    def weights(self, v: Floats) -> Floats:
        return self.origin + (v if self.basis is None else self.basis @ v)

    @cached_property
    def _loss(self) -> Smooth:
        """Summed. The quicker form loses digits under separation, so it serves only beside a guide."""
        if self.guide:
            return Likelihood(self.rows.X, self.rows.y, np.ones(len(self.rows))).at
        objective, count = Objective(self.rows), len(self.rows)

        def summed(w: Floats) -> tuple[float, Floats]:
            value, gradient = objective.at(w)
            return count * value, count * gradient

        return summed

    def _penalty(self, w: Floats) -> Penalty | None:
        if (key := w.tobytes()) not in self._latest:
            self._latest.clear()
            X, cases = (self.guide.X, self.guide.cases) if self.guide else (self.rows.X, None)
            self._latest[key] = Penalty.at(X, w, self.progress, cases)
        return self._latest[key]

    def at(self, v: Floats, ceiling: float = np.inf) -> tuple[float, Floats]:
        """The value and the gradient. Above the ceiling the value is infinite, which spares most of the work."""
        w = self.weights(v)
        loss, gradient = self._loss(w)
        penalty = self._penalty(w)
        if penalty is None or loss + penalty.value > ceiling:
            return np.inf, np.zeros(len(v))
        gradient = gradient + penalty.gradient
        return loss + penalty.value, gradient if self.basis is None else gradient @ self.basis

    def step(self, v: Floats, gradient: Floats) -> Floats:
        """Newton's step. Under separation the penalty bends the objective as much as the likelihood does."""
        penalty = self._penalty(self.weights(v))
        if penalty is None:
            raise InputError(UNSETTLED)
        hessian, to_v = np.eye(len(self.origin)) + penalty.whitened_hessian(), penalty.whitener
        self.progress(0)
        if self.basis is not None:
            free, triangle = np.linalg.qr(penalty.factor.T @ self.basis)
            hessian, to_v = free.T @ hessian @ free, np.linalg.inv(triangle)
            self.progress(0)
        return np.asarray(to_v @ _downhill(hessian, gradient @ to_v))

    def minimum(self, tolerance: float, most_steps: int = MOST_STEPS) -> Floats:
        v = np.zeros(len(self.origin) if self.basis is None else self.basis.shape[1])
        value, gradient = self.at(v)
        for count in range(most_steps):
            self.progress(1 - 0.93**count)
            step = self.step(v, gradient)
            fall, before, stepped = -float(gradient @ step), value, v + step
            if fall < tolerance:
                return self.weights(stepped)
            at, tries = partial(self.at, ceiling=value + 0.01), 3 if fall < SURE_STEP else 30
            v, value, gradient = line_search(at, v, value, gradient, step, tries=tries)
            if not value < before:  # rounding hides any further fall
                if fall < 1e-3:
                    return self.weights(stepped if fall < SURE_STEP else v)
                break
        raise InputError(UNSETTLED)


def _downhill(hessian: Floats, slopes: Floats) -> Floats:
    """The objective is not convex. Where it bends down, go downhill as if it bent up."""
    if root_of(hessian - LEAST_BEND * np.eye(len(slopes))) is not None:
        return np.asarray(np.linalg.solve(hessian, -slopes))
    bends, directions = np.linalg.eigh(hessian)
    return np.asarray(directions @ (-slopes @ directions / np.abs(bends).clip(LEAST_BEND)))


def _guided_start(rows: Rows, guide: Likelihood, progress: Progress) -> Floats:
    zeros = np.zeros(rows.X.shape[1])
    base_rate = np.append(logit((rows.y.sum() + 0.5) / (len(rows) + 1)), zeros[1:])
    for origin in (base_rate, zeros):  # the first is nearer, but with a rare class a rare level's step overshoots
        with suppress(InputError):
            return Firth(rows, origin, None, progress, guide).minimum(0.1, 15)
    return zeros  # as under complete separation, where no sample shows where the boundary lies


def firth_fit(rows: Rows, progress: Progress = silent) -> Floats:
    bar, start = Bar(progress), np.zeros(rows.X.shape[1])
    with on_one_core() if len(rows) > BLOCK_ROWS and len(start) < NARROW else nullcontext():
        if guide := guide_to(rows, bar):
            start = _guided_start(rows, guide, part(bar, 0, 0.2))
        return Firth(rows, start, None, bar).minimum(1e-14)


@dataclass(frozen=True, eq=False)
class FirthLikelihood:
    """Firth's objective as refits need it. A weight that is held still counts in the penalty, as in R's logistf."""

    rows: Rows

    @property
    def is_large(self) -> bool:
        return self.rows.X.size * self.rows.X.shape[1] > LARGE

    @property
    def shares_work(self) -> bool:
        return self.rows.X.shape[1] <= SHARING_UP_TO

    @cached_property
    def _loss(self) -> Likelihood:
        return Likelihood(self.rows.X, self.rows.y, np.ones(len(self.rows)))

    def at_each(self, W: Floats, progress: Progress = silent) -> tuple[Floats, Floats]:
        if self.shares_work and len(W) >= SHARING_FROM:
            with suppress(np.linalg.LinAlgError):
                penalties, slopes = penalties_together(self.rows.X, W, progress)
                losses, gradients = self._loss.at_each(W, progress)
                return losses + penalties, gradients + slopes
        whole = Firth(self.rows, np.zeros(W.shape[1]), None, progress)
        values, each_gradient = zip(*map(whole.at, W), strict=True)
        return np.array(values), np.array(each_gradient)

    def minimum_from(self, w: Floats, basis: Floats, progress: Progress) -> Floats:
        return Firth(self.rows, w, basis, progress).minimum(1e-8)

    def likeness(self, w: Floats, progress: Progress) -> Likelihood:
        """With the leverages h kept as they are at w, the penalty is h / 2 more cases of each class in every row."""
        penalty = Penalty.at(self.rows.X, w, progress)
        if penalty is None:
            raise InputError(UNSETTLED)
        leverage = penalty.leverage
        if len(leverage) < len(self.rows):
            leverage = squared_lengths(self.rows.X, penalty.whitener, progress) * root_variance(self.rows.X @ w) ** 2
        return Likelihood(self.rows.X, self.rows.y + leverage / 2, 1 + leverage).grouped()
