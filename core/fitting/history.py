"""The curves of a run, worked out from its weights: one matrix product serves many epochs."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from ..parallel import each
from ..streams import Stream
from ..types import Floats, Ints, Mask, Progress, silent
from .descent import Path
from .objective import Rows, logit, sigmoid

TILE_CELLS = 200_000  # epochs × rows handled at once, so that they stay in the processor's cache
CURVES = ("loss", "threshold_accuracy", "sampled_accuracy", "expected_accuracy", "sampled_low", "sampled_high")
GROUP, LARGEST_EXPONENT = 8, 80  # the product of GROUP factors of e^80 is still finite
UNIT = 2.0**32  # a draw u is a whole number below this


@dataclass(frozen=True)
class Draws:
    """A table of draws, epochs by rows. Any part can be read alone, so a draw never depends on which others are."""

    stream: Stream
    seed: int
    rows: int

    def at(self, epochs: Ints, first: int, width: int) -> Ints:
        """For `width` rows from `first`, which must be even: each of the generator's numbers makes two draws."""
        generator, length = self.stream.of(self.seed).bit_generator, (width + 1) // 2
        assert isinstance(generator, np.random.PCG64)  # which can skip ahead
        starts = epochs.astype(np.int64) * ((self.rows + 1) // 2) + first // 2
        breaks = np.flatnonzero(np.diff(starts) != length) + 1  # between these, one read serves many epochs
        pieces, place, starts_at = [], 0, starts.tolist()
        for begin, end in pairwise([0, *breaks.tolist(), len(epochs)]):
            generator.advance(starts_at[begin] - place)
            pieces.append(generator.random_raw((end - begin) * length))
            place = starts_at[end - 1] + length
        numbers = np.concatenate(pieces) if len(pieces) > 1 else pieces[0]
        return numbers.view(np.uint32).reshape(len(epochs), -1)[:, :width]

    def right(self, rows: Rows, w: Floats, epoch: int) -> Mask:
        """The rows that one epoch's draw classes rightly."""
        return self.at(np.array([epoch]), 0, len(rows))[0] < UNIT * sigmoid((rows.X @ w) * (2 * rows.y - 1))


def curves(
    rows: Rows, path: Path, threshold: float, stream: Stream, seed: int, progress: Progress = silent
) -> dict[str, Floats]:
    """The CURVES at each epoch of the path."""
    weights, draws = path.weights, Draws(stream, seed, len(rows))
    width = min(len(rows), max(TILE_CELLS // len(weights) // 2 * 2, 8192), 32_768)
    depth, cut = TILE_CELLS // width, logit(threshold)

    def tile(corner: tuple[int, int]) -> list[Floats]:
        first, at = corner
        X, y = rows.X[first : first + width], rows.y[first : first + width]
        z = weights[at : at + depth] @ X.T
        z *= 1 - 2 * y  # now the log-odds against the true class
        right_below = np.where(y == 1, np.nextafter(-cut, np.inf), cut)  # p = t counts as positive
        return _sums(z, right_below, draws.at(path.epochs[at : at + depth], first, len(y)))

    totals = np.zeros((5, len(weights)))
    corners = list(product(range(0, len(rows), width), range(0, len(weights), depth)))
    for done, sums in enumerate(each(tile, corners, len(rows) * len(weights))):
        totals[:, corners[done][1] :][:, :depth] += sums
        progress((done + 1) / len(corners))
    loss, by_threshold, sampled, expected, squares = totals / len(rows)
    margin = 1.96 * np.sqrt(np.maximum(expected - squares, 0) / len(rows))  # variance: sum(q (1 - q)) / n²
    low, high = np.maximum(expected - margin, 0), np.minimum(expected + margin, 1)
    return dict(zip(CURVES, (loss, by_threshold, sampled, expected, low, high), strict=True))


def _sums(z: Floats, right_below: Floats, u: Ints) -> list[Floats]:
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
    q = np.divide(UNIT, inverse_q, out=z)
    return [loss, by_threshold, _count(u < q), q @ ones / UNIT, np.vecdot(q, q) / UNIT**2]


def _count(flags: np.ndarray) -> Floats:
    return np.add.reduce(flags.view(np.uint8), axis=1, dtype=np.uint16)
