"""The curves of a run, worked out afterwards from its weights: one matrix product for many epochs."""

import numpy as np

from ..types import Floats, Progress, silent
from .objective import Rows, logit

TILE_CELLS = 32_768  # epochs × rows handled at once; three such tiles fit in the processor's cache
CURVES = (
    "loss",
    "threshold_accuracy",
    "sampled_accuracy",
    "expected_accuracy",
    "sampled_low",
    "sampled_high",
)
LARGEST_EXPONENT = 700


def curves(
    rows: Rows, weights: Floats, threshold: float, stream: tuple[int, ...], progress: Progress = silent
) -> dict[str, Floats]:
    """The CURVES for each row of `weights`. The draws come from their own random stream."""
    random = np.random.Generator(np.random.SFC64(stream))
    totals = np.zeros((5, len(weights)))
    width = min(len(rows), max(TILE_CELLS // len(weights), 512))
    depth = max(TILE_CELLS // width, 1)
    for first in range(0, len(rows), width):
        X, y = rows.X[first : first + width], rows.y[first : first + width]
        for at in range(0, len(weights), depth):
            totals[:, at : at + depth] += _sums(weights[at : at + depth] @ X.T, y, logit(threshold), random)
        progress(min((first + width) / len(rows), 1))
    loss, by_threshold, sampled, expected, squares = totals / len(rows)
    margin = 1.96 * np.sqrt(np.maximum(expected - squares, 0) / len(rows))  # variance: sum(q (1 - q)) / n²
    low, high = np.maximum(expected - margin, 0), np.minimum(expected + margin, 1)
    return dict(zip(CURVES, (loss, by_threshold, sampled, expected, low, high), strict=True))


def _sums(z: Floats, y: Floats, cut: float, random: np.random.Generator) -> list[Floats]:
    """Sums over rows, for each epoch's row of z. It reuses z's memory."""
    ones = np.ones(len(y))  # a product with ones is the quickest way to sum
    by_threshold = _count((z >= cut) == (y == 1))
    z *= 1 - 2 * y  # now the log-odds against the true class
    beyond: float | Floats = 0.0
    if z.max() > LARGEST_EXPONENT:  # e^z would overflow, and ln(1 + e^z) is just z
        beyond = np.maximum(z - LARGEST_EXPONENT, 0) @ ones
        np.minimum(z, LARGEST_EXPONENT, out=z)
    odds = np.exp(z, out=z)
    scratch = np.log1p(odds)
    loss = scratch @ ones + beyond
    odds += 1
    q = np.reciprocal(odds, out=odds)  # the probability given to the true class
    # Calling a row positive when u < p gets it right with probability q.
    sampled = _count(random.random(out=scratch) < q)
    return [loss, by_threshold, sampled, q @ ones, np.vecdot(q, q)]


def _count(flags: np.ndarray) -> Floats:
    return np.add.reduce(flags.view(np.uint8), axis=1, dtype=np.uint16)
