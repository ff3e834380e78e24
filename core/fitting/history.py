"""The curves of a run, worked out from its weights: one matrix product serves many epochs."""

from itertools import product

import numpy as np

from ..parallel import each
from ..types import Floats, Progress, silent
from .objective import Rows, logit

TILE_CELLS = 200_000  # epochs × rows handled at once, so that they stay in the processor's cache
CURVES = ("loss", "threshold_accuracy", "sampled_accuracy", "expected_accuracy", "sampled_low", "sampled_high")
GROUP, LARGEST_EXPONENT = 8, 80  # the product of GROUP factors of e^80 is still finite


def curves(
    rows: Rows, weights: Floats, threshold: float, stream: tuple[int, ...], progress: Progress = silent
) -> dict[str, Floats]:
    """The CURVES for each row of `weights`. The draws come from their own random stream."""
    width = min(len(rows), max(TILE_CELLS // len(weights), 2048), 32_768)
    depth, cut = TILE_CELLS // width, logit(threshold)

    def tile(corner: tuple[int, int]) -> list[Floats]:
        first, at = corner
        X, y = rows.X[first : first + width], rows.y[first : first + width]
        z = weights[at : at + depth] @ X.T
        z *= 1 - 2 * y  # now the log-odds against the true class
        right_below = np.where(y == 1, np.nextafter(-cut, np.inf), cut)  # p = t counts as positive
        return _sums(z, right_below, np.random.SFC64(stream + corner))

    totals = np.zeros((5, len(weights)))
    corners = list(product(range(0, len(rows), width), range(0, len(weights), depth)))
    for done, sums in enumerate(each(tile, corners, len(rows) * len(weights))):
        totals[:, corners[done][1] :][:, :depth] += sums
        progress((done + 1) / len(corners))
    loss, by_threshold, sampled, expected, squares = totals / len(rows)
    margin = 1.96 * np.sqrt(np.maximum(expected - squares, 0) / len(rows))  # variance: sum(q (1 - q)) / n²
    low, high = np.maximum(expected - margin, 0), np.minimum(expected + margin, 1)
    return dict(zip(CURVES, (loss, by_threshold, sampled, expected, low, high), strict=True))


def _sums(z: Floats, right_below: Floats, random: np.random.BitGenerator) -> list[Floats]:
    """Sums over the data's rows, for each epoch's row of z. It reuses z's memory."""
    ones = np.ones(z.shape[1])  # a product with ones is the quickest way to sum
    by_threshold = _count(z < right_below)
    loss = np.zeros(len(z))
    if z.max() > LARGEST_EXPONENT:  # out there, ln(1 + e^z) grows just as z does
        loss += np.maximum(z - LARGEST_EXPONENT, 0) @ ones
        np.minimum(z, LARGEST_EXPONENT, out=z)
    inverse_q = np.exp(z, out=z)  # q is the probability given to the true class, and 1/q = 1 + e^z
    inverse_q += 1
    # A row's loss is ln(1/q). Logarithms are slow, so each one takes the product of several rows.
    grouped = z.shape[1] // GROUP * GROUP
    loss += np.log(inverse_q[:, :grouped].reshape(len(z), GROUP, -1).prod(axis=1)).sum(axis=1)
    loss += np.log(inverse_q[:, grouped:].prod(axis=1))
    # Calling a row positive when u < p gets it right with probability q. Here u and q are in units of 2⁻³².
    unit = 2.0**32
    q = np.divide(unit, inverse_q, out=z)
    u = random.random_raw((z.size + 1) // 2).view(np.uint32)[: z.size].reshape(z.shape)
    return [loss, by_threshold, _count(u < q), q @ ones / unit, np.vecdot(q, q) / unit**2]


def _count(flags: np.ndarray) -> Floats:
    return np.add.reduce(flags.view(np.uint8), axis=1, dtype=np.uint16)
