"""Logistic regression as a textbook writes it. objective.py has the tuned forms, and tests hold them equal.

X has a row for each case, with a first column of ones, so w[0] is the bias. y holds 0 and 1.
"""

import numpy as np

from ..types import Floats


def log_odds(X: Floats, w: Floats) -> Floats:
    return X @ w


def sigmoid(z: Floats) -> Floats:
    return 1 / (1 + np.exp(-z))


def probability(X: Floats, w: Floats) -> Floats:
    return sigmoid(log_odds(X, w))


def loss(X: Floats, y: Floats, w: Floats) -> float:
    """The mean surprise at the true classes."""
    p = probability(X, w)
    return float(np.mean(-y * np.log(p) - (1 - y) * np.log(1 - p)))


def row_gradients(X: Floats, y: Floats, w: Floats) -> Floats:
    """Each row's error times its inputs."""
    return (probability(X, w) - y)[:, None] * X


def gradient(X: Floats, y: Floats, w: Floats) -> Floats:
    """The slope of the loss along each weight."""
    return np.asarray(row_gradients(X, y, w).mean(axis=0))


def step(w: Floats, slope: Floats, rate: float | Floats) -> Floats:
    """Downhill."""
    return w - rate * slope
