"""The summed loss of rows that each hold any number of cases, for many sets of weights at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..types import Floats, Progress, silent
from .matrices import gram
from .newton import line_search
from .objective import root_variance, sigmoid

BLOCK_CELLS, MOST_STEPS = 60_000, 100
GROUP_FROM_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The loss is Σ cases ln(1 + e^z) - events z. Neither need be a whole number."""

    X: Floats
    events: Floats
    cases: Floats

    def grouped(self) -> Likelihood:
        """With equal rows as one, where that at least halves them: counted rows, or categories alone."""
        if len(self.X) < GROUP_FROM_ROWS:
            return self
        keys = self.X @ np.sin(np.arange(1, self.X.shape[1] + 1))  # no sum of these sines equals another
        if np.count_nonzero(np.diff(np.sort(keys))) > len(keys) / 2:
            return self
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        events, cases = (np.bincount(group, counts).astype(float) for counts in (self.events, self.cases))
        return Likelihood(self.X[first], events, cases)

    @cached_property
    def _sums(self) -> tuple[Floats, Floats]:
        """Of the rows, over the events and over the other cases."""
        return self.events @ self.X, (self.cases - self.events) @ self.X

    def at_each(self, W: Floats, progress: Progress = silent) -> tuple[Floats, Floats]:
        """The loss and its gradient for each row of W. They share each pass over X."""
        of_events, of_others = self._sums
        values, gradients = -W @ of_events, of_others + np.zeros(W.shape)
        size = max(BLOCK_CELLS // len(W), 500)
        for at in range(0, len(self.X), size):
            X, cases = self.X[at : at + size], self.cases[at : at + size]
            z = W @ X.T
            progress(0)
            if z.max() > 700:
                values += np.logaddexp(0, z) @ cases
                gradients -= (sigmoid(-z) * cases) @ X
            else:  # the same from one exponential
                np.exp(z, out=z)
                z += 1
                values += np.log(z) @ cases
                gradients -= np.divide(cases, z, out=z) @ X
        return values, gradients

    def at(self, w: Floats) -> tuple[float, Floats]:
        values, gradients = self.at_each(w[None])
        return float(values[0]), gradients[0]

    def hessian(self, w: Floats, progress: Progress) -> Floats:
        return gram(self.X, root_variance(self.X @ w) * np.sqrt(self.cases), progress)

    def minimum_from(self, w: Floats, basis: Floats, progress: Progress) -> Floats:
        """Newton's method along the columns of `basis`, each of which is about one standard error long."""
        value, gradient = self.at(w)
        for _ in range(MOST_STEPS):
            # The small addition keeps the step finite where every row is certain.
            hessian = basis.T @ self.hessian(w, progress) @ basis + 1e-9 * np.eye(basis.shape[1])
            step = -basis @ np.linalg.solve(hessian, gradient @ basis)
            if abs(gradient @ step) < 1e-9 + 1e-12 * value:
                return np.asarray(w + step)
            w, value, gradient = line_search(self.at, w, value, gradient, step, progress)
        raise InputError("The refit does not settle.")
