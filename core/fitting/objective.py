"""The loss and its derivatives, tuned for speed and safe at any z. formulas.py has the plain forms.

X is rows by weights, with a first column of ones, so w[0] is the bias. y holds 0 and 1.

    z = X w                     the log-odds
    p = 1 / (1 + e^-z)          the probability of the positive class
    loss     = mean(-y ln p - (1 - y) ln(1 - p)) + l2 |w|² / 2 + l1 |w|₁      (the bias is never penalised)
    gradient = Xᵀ (p - y) / n + l2 w
    Hessian  = Xᵀ diag(p (1 - p)) X / n + l2 I

Sums over rows go a block at a time, so that a block is still in the processor's cache for its second use.
They call `progress(0)` between blocks, so that they can be stopped.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from ..streams import scattered
from ..types import Floats, Ints, Progress, silent

BLOCK_CELLS, HESSIAN_ROWS = 1_000_000, 4096
FEW_OF_A_CLASS = 50  # in a sample. With fewer, chance would distort the class's share.


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e^-z), for any z."""
    if z.size < 700:
        return expit(z)  # one call beats the four below on short arrays
    return _long_sigmoid(z)


@np.errstate(over="ignore")  # e^-z = ∞ rightly gives p = 0
def _long_sigmoid(z: Floats) -> Floats:
    p = np.negative(z)
    np.exp(p, out=p)
    p += 1.0
    return np.reciprocal(p, out=p)


def logit(p: float) -> float:
    return math.log(p / (1 - p))


def cross_entropy(z: Floats, y: Floats) -> Floats:
    """Each row's -y ln p - (1 - y) ln(1 - p), rearranged so that it cannot overflow."""
    return np.log1p(np.exp(-np.abs(z))) + (np.maximum(z, 0) - y * z)


@dataclass(frozen=True)
class Loss:
    value: Callable[[Floats, Floats], Floats]  # of z and y
    slope: Callable[[Floats, Floats], Floats]  # its derivative by z, written in p and y


CROSS_ENTROPY = Loss(cross_entropy, lambda p, y: p - y)
SQUARED_ERROR = Loss(lambda z, y: (sigmoid(z) - y) ** 2, lambda p, y: 2 * (p - y) * p * (1 - p))


@dataclass(frozen=True, eq=False)
class Rows:
    X: Floats
    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def blocks(self) -> list[tuple[Floats, Floats]]:
        size = math.ceil(len(self) / max(round(self.X.size / BLOCK_CELLS), 1)) or 1
        return [(self.X[at : at + size], self.y[at : at + size]) for at in range(0, len(self), size)]

    def take(self, places: Ints) -> Rows:
        by_column = self.X.flags.f_contiguous
        return Rows(self.X.T.take(places, axis=1).T if by_column else self.X[places], self.y[places])

    def sample(self, size: int) -> Rows:
        """This many rows from all over, with each class about in its share and never absent. Or all, if no more."""
        if len(self) <= size:
            return self
        places = scattered(len(self), size)
        if not FEW_OF_A_CLASS <= self.y[places].sum() <= size - FEW_OF_A_CLASS:
            positives = min(max(round(size * self.y.mean()), 1), size - 1)
            places = np.concatenate([self.places_of(0, size - positives), self.places_of(1, positives)])
        return self.take(places)

    def places_of(self, label: int, most: int) -> Ints:
        """A sample of one class's rows."""
        places = np.flatnonzero(self.y == label)
        return places[scattered(len(places), most)]


def mean_gradient(rows: Rows, w: Floats, loss: Loss = CROSS_ENTROPY, progress: Progress = silent) -> Floats:
    """The mean of (p - y) x. Several sets of weights, one to a row of w, get one gradient each."""
    total: Any = None
    for X, y in rows.blocks:
        p = sigmoid(w @ X.T)
        gradient = loss.slope(p, y) @ X
        total = gradient if total is None else total + gradient
        progress(0)
    return total / float(len(rows.y))


def mean_loss(rows: Rows, w: Floats, loss: Loss = CROSS_ENTROPY, progress: Progress = silent) -> Floats:
    total = np.zeros(w.shape[:-1])
    for X, y in rows.blocks:
        total += loss.value(w @ X.T, y).sum(axis=-1)
        progress(0)
    return np.asarray(total / len(rows))


def penalty(w: Floats, l1: float, l2: float) -> Floats:
    slopes = w[..., 1:]
    return np.asarray(l1 * np.abs(slopes).sum(axis=-1) + l2 * (slopes * slopes).sum(axis=-1) / 2)


def without_bias(w: Floats) -> Floats:
    slopes = w.copy()
    slopes[..., 0] = 0
    return slopes


@dataclass(frozen=True, eq=False)
class Objective:
    """The smooth part of the loss, as Newton's method needs it."""

    rows: Rows
    l2: float = 0.0

    @cached_property
    def against(self) -> list[Floats]:
        return [1 - 2 * y for _, y in self.rows.blocks]

    def at(self, w: Floats, progress: Progress = silent) -> tuple[float, Floats]:
        """The value and the gradient, from one pass over the rows."""
        value, gradient = 0.0, np.zeros(len(w))
        for (X, y), against in zip(self.rows.blocks, self.against, strict=True):
            z = X @ w
            if np.abs(z).max() > 700:
                value += cross_entropy(z, y).sum()
                gradient += (sigmoid(z) - y) @ X
            else:  # the same from one exponential: the odds against each row's true class
                odds = np.exp(np.multiply(z, against, out=z), out=z)
                value += np.log1p(odds).sum()
                odds /= odds + 1
                gradient += np.multiply(odds, against, out=odds) @ X
            progress(0)
        value, gradient = value / len(self.rows), gradient / len(self.rows)
        if self.l2:
            return value + float(penalty(w, 0, self.l2)), gradient + self.l2 * without_bias(w)
        return value, gradient

    def hessian(self, w: Floats, progress: Progress = silent) -> Floats:
        total = np.zeros((len(w), len(w)))
        for at in range(0, len(self.rows), HESSIAN_ROWS):
            X = self.rows.X[at : at + HESSIAN_ROWS]
            weighted = X * root_variance(X @ w)[:, None]
            total += weighted.T @ weighted
            progress(0)
        total /= len(self.rows)
        return total + self.l2 * np.diag(without_bias(np.ones(len(w)))) if self.l2 else total


def root_variance(z: Floats) -> Floats:
    """√(p (1 - p)), which keeps its digits where p rounds to 1."""
    half = np.exp(-0.5 * np.abs(z))
    return half / (1 + half * half)
