"""Firth's penalty, -½ ln det(XᵀWX) with W = diag(p (1 - p)), and its derivatives. It is Jeffreys' prior.

Its gradient is -Xᵀ h (½ - p), where h holds the rows' leverages.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..streams import scattered
from ..types import Floats, Progress
from .matrices import gram, lower_inverse, root_of, squared_lengths
from .objective import root_variance, sigmoid

MANY_ROWS, WEIGHTLESS = 2000, 60  # beyond those log-odds, p (1 - p) is under 10⁻²⁶
HEAVY_ROWS, LIGHT = 600, 1e-3  # a light row bends the penalty by less than this, where the likelihood's bend is 1
PAIR_CELLS = 300_000


@dataclass(frozen=True, eq=False)
class Penalty:
    """At one set of weights, on the rows that count in it."""

    X: Floats
    z: Floats
    root: Floats  # each row's √(cases p (1 - p))
    factor: Floats  # L, with L Lᵀ = XᵀWX
    progress: Progress

    @classmethod
    def at(cls, X: Floats, w: Floats, progress: Progress, cases: Floats | None = None) -> Penalty | None:
        """None where XᵀWX is singular."""
        z = X @ w
        root = root_variance(z) if cases is None else root_variance(z) * np.sqrt(cases)
        if len(X) >= MANY_ROWS:  # in a big table that is wholly separated, few rows count
            counts = np.abs(z) < WEIGHTLESS
            if 2 * len(w) < np.count_nonzero(counts) < len(X) / 2:
                X, z, root = X[counts], z[counts], root[counts]
        factor = root_of(gram(X, root, progress))
        return None if factor is None else cls(X, z, root, factor, progress)

    @cached_property
    def whitener(self) -> Floats:
        """A, with (XA)ᵀ W (XA) = I."""
        return lower_inverse(self.factor).T

    @cached_property
    def _lengths(self) -> Floats:
        return squared_lengths(self.X, self.whitener, self.progress)

    @cached_property
    def leverage(self) -> Floats:
        return self._lengths * self.root**2

    @property
    def value(self) -> float:
        return -float(np.log(self.factor.diagonal()).sum())

    @cached_property
    def gradient(self) -> Floats:
        return np.asarray((self.leverage * (sigmoid(self.z) - 0.5)) @ self.X)

    def whitened_hessian(self) -> Floats:
        """With Z = XA, Q the hat matrix and D = diag(1 - 2p), it is

            ½ (DZ)ᵀ (Q ∘ Q) (DZ) - ½ Zᵀ diag(h (1 - 6 p (1 - p))) Z.

        Q is rows by rows, so a long table gives only its rows of greatest leverage.
        """
        bends = self.leverage * self._lengths
        heavy, most = np.arange(len(bends)), max(HEAVY_ROWS, 3 * len(self.factor) // 2)
        if len(bends) > most:
            # Among very many rows, those that do not stand out are too small a part of the whole to help.
            usual = float(np.median(bends[scattered(len(bends), 99)])) if len(bends) > 4 * most else 0
            heavy = np.flatnonzero(bends > max(LIGHT, 10 * usual))
            heavy = heavy[np.argsort(bends[heavy])[-most:]]
        Z, z = self.X[heavy] @ self.whitener, self.z[heavy]
        weighted, tilts = self.root[heavy, None] * Z, 1 - 2 * sigmoid(z)
        middle = np.square(weighted @ weighted.T) * tilts * tilts[:, None]
        middle[np.diag_indices(len(z))] -= self.leverage[heavy] * (1 - 6 * root_variance(z) ** 2)
        self.progress(0)
        return np.asarray(Z.T @ (middle @ Z) / 2)


def penalties_together(X: Floats, W: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The value and the gradient for each row of W. It raises LinAlgError if one has a singular XᵀWX.

    XᵀWX and the leverages are both linear in the products of pairs of columns, which all the sets of weights share.
    """
    first, second = np.triu_indices(X.shape[1])
    sums = np.zeros((len(W), len(first)))
    for _, pairs, variances, _ in _blocks(X, W, progress):
        sums += variances @ pairs.T
    matrices = np.empty((len(W), X.shape[1], X.shape[1]))
    matrices[:, first, second] = matrices[:, second, first] = sums
    factors = np.linalg.cholesky(matrices)
    whiteners = np.linalg.inv(factors.mT)
    inverses = (whiteners @ whiteners.mT)[:, first, second] * np.where(first == second, 1, 2)
    gradients = np.zeros(W.shape)
    for block, pairs, variances, against in _blocks(X, W, progress):
        variances *= inverses @ pairs
        variances *= 0.5 - against
        gradients += variances @ block
    return -np.log(np.linalg.diagonal(factors)).sum(axis=1), gradients


def _blocks(X: Floats, W: Floats, progress: Progress) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
    """Some rows; their products, a pair of columns to a row; and p (1 - p) and 1 - p for each set of weights."""
    width = X.shape[1]
    size = min(max(PAIR_CELLS // (width * (width + 1) // 2), 256), 1024, len(X))
    room = np.empty((width * (width + 1) // 2, size))
    for at in range(0, len(X), size):
        progress(0)
        block = X[at : at + size]
        z = W @ block.T
        if len(X) >= MANY_ROWS and z.max() > WEIGHTLESS:
            counts = (np.abs(z) < 2 * WEIGHTLESS).any(axis=0)
            block, z = block[counts], z[:, counts]
        columns, pairs, done = np.ascontiguousarray(block.T), room[:, : len(block)], 0
        for place, column in enumerate(columns):
            np.multiply(columns[place:], column, out=pairs[done : (done := done + width - place)])
        odds = np.exp(z.clip(None, 700, out=z), out=z)
        against = 1 / (1 + odds)
        odds *= against
        yield block, pairs, np.multiply(odds, against, out=odds), against
