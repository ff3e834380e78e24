"""The curves of a run, worked out from its weights: one matrix product serves many epochs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from ..parallel import each
from ..streams import Stream
from ..types import Floats, Ints, Mask, Progress, silent
from .descent import Path
from .objective import Rows, logit, sigmoid
from .precision import DOUBLE_UP_TO
from .tallies import GROUP, UNIT, quick_sums, sums

MOST_ROWS, STRIPE_CELLS = 20_480, 1_000_000  # in a stripe of the data: rows, and rows × weights
TASK_CELLS = 1_250_000  # epochs × rows, for one thread at a time
CURVES = ("loss", "threshold_accuracy", "sampled_accuracy", "expected_accuracy", "sampled_low", "sampled_high")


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
    draws, length = Draws(stream, seed, len(rows)), len(path.epochs)
    width = GROUP * math.ceil(_even_share(len(rows), min(MOST_ROWS, STRIPE_CELLS // rows.X.shape[1])) / GROUP)
    span, cut = _even_share(length, TASK_CELLS // width), logit(threshold)

    def task(corner: tuple[int, int]) -> Floats:
        first, at = corner
        stripe = Rows(rows.X[first : first + width], rows.y[first : first + width])

        def by(method: Callable[..., Floats], some: slice) -> Floats:
            epochs = path.epochs[some]
            return method(stripe, path.weights[some], lambda tile: draws.at(epochs[tile], first, len(stripe)), cut)

        if len(rows) <= DOUBLE_UP_TO or at == length - 1:
            return by(sums, slice(at, at + span))
        if at + span < length:
            return by(quick_sums, slice(at, at + span))
        # The last epoch's loss is compared with the optimum's, to any number of digits.
        return np.hstack([by(quick_sums, slice(at, -1)), by(sums, slice(-1, None))])

    totals = np.zeros((5, length))
    corners = list(product(range(0, len(rows), width), range(0, length, span)))
    for done, found in enumerate(each(task, corners, len(rows) * length)):
        totals[:, corners[done][1] :][:, :span] += found
        progress((done + 1) / len(corners))
    loss, by_threshold, sampled, expected, squares = totals / len(rows)
    margin = 1.96 * np.sqrt(np.maximum(expected - squares, 0) / len(rows))  # variance: sum(q (1 - q)) / n²
    low, high = np.maximum(expected - margin, 0), np.minimum(expected + margin, 1)
    return dict(zip(CURVES, (loss, by_threshold, sampled, expected, low, high), strict=True))


def _even_share(total: int, most: int) -> int:
    return math.ceil(total / math.ceil(total / most))
