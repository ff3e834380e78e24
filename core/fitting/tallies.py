"""Sums over some of the data's rows, for many epochs at once: what the curves of a run are made from.

W has a row of weights for each epoch. Each epoch gets five sums: the loss, the rows that the threshold gets right,
those that the draws get right, q and q². `draws` gives the u for some of W's rows.

z is a row's log-odds against its true class, so the probability given to the true class is q = 1 / (1 + e^z).
Calling a row positive when u < p gets it right with probability q. Here u and q are in units of 2⁻³².
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..types import Floats, Ints, Mask
from .margins import Reals, signed
from .objective import Rows

UNIT = 2.0**32  # a draw u is a whole number below this
TILE_BYTES = 2_000_000  # of z at once, so that it stays in the processor's cache
GROUP, LARGEST_EXPONENT = 8, 80  # the product of GROUP factors of e^80 is still finite
ROUNDING = 2.0**-24  # of single precision, relative
LARGEST_WEIGHTS = 8  # their length, on terms of mean square 1. Beyond it, rounding them could move the loss by 10⁻⁶.
MOST_DOUBTFUL = 0.003  # a share of the cells. With more, double precision is quicker for all.


def sums(rows: Rows, W: Floats, draws: Callable[[slice], Ints], cut: float) -> Floats:
    """`cut` is the threshold, as log-odds."""
    found, right_below = np.zeros((5, len(W))), _right_below(rows.y, cut)
    ones = np.ones(len(rows))  # a product with ones is the quickest way to sum
    signs = 1 - 2 * rows.y
    for tile, z in _tiles(W, rows.X.T):
        z *= signs
        found[1, tile] = _count(z < right_below)
        if z.max() > LARGEST_EXPONENT:  # out there, ln(1 + e^z) grows just as z does
            found[0, tile] = np.maximum(z - LARGEST_EXPONENT, 0) @ ones
            np.minimum(z, LARGEST_EXPONENT, out=z)
        loss, q = _loss_and_chances(z)
        found[0, tile] += loss
        found[2:, tile] = _count(draws(tile) < q), q @ ones / UNIT, np.vecdot(q, q) / UNIT**2
    return found


@np.errstate(over="ignore", invalid="ignore")
def quick_sums(rows: Rows, W: Floats, draws: Callable[[slice], Ints], cut: float) -> Floats:
    """The same in single precision, where that holds the means to 10⁻⁶.

    The counts are still exact: a cell that rounding could have tipped is worked out again in double precision.
    """
    against, length = signed(rows.X, 1 - rows.y, np.empty(rows.X.T.shape, np.float32)), np.vecdot(W, W).max() ** 0.5
    if not length * (np.vecdot(against, against).max() / len(rows)) ** 0.5 <= LARGEST_WEIGHTS:
        return sums(rows, W, draws, cut)
    largest_z = length * np.einsum("ij,ij->j", against, against).max() ** 0.5
    z_doubt = float((len(against) + 4) * ROUNDING * (largest_z + abs(cut)))  # the most that rounding can do
    q_doubt = UNIT * (z_doubt / 4 + 10 * ROUNDING)
    found, right_below = np.zeros((5, len(W))), _right_below(rows.y, cut)
    limit = right_below.astype(np.float32) if cut else np.zeros((), np.float32)
    low, high = limit - z_doubt, limit + z_doubt
    near_cut, near_draw, near_u = [], [], []
    for tile, z in _tiles(W.astype(np.float32), against):
        found[1, tile], places = _count_and_doubt(z < low, z <= high)
        near_cut.append(places + tile.start * len(rows))
        found[0, tile], q = _loss_and_chances(z)
        found[3:, tile] = q.sum(axis=1) / UNIT, np.vecdot(q, q) / UNIT**2
        u = draws(tile)
        gap = np.subtract(u, q, out=q, dtype=np.float32)
        found[2, tile], places = _count_and_doubt(gap < -q_doubt, gap <= q_doubt)
        near_draw.append(places + tile.start * len(rows))
        near_u.append(u.flat[places])
    if sum(map(len, near_cut + near_draw)) > MOST_DOUBTFUL * len(W) * len(rows) or not np.isfinite(found).all():
        return sums(rows, W, draws, cut)

    epoch, row, exact = _again(rows, W, near_cut)
    found[1] += np.bincount(epoch, exact < right_below[row], len(W))
    epoch, row, exact = _again(rows, W, near_draw)
    found[2] += np.bincount(epoch, np.concatenate(near_u) < UNIT / (1 + np.exp(exact)), len(W))
    return found


def _right_below(y: Floats, cut: float) -> Floats:
    return np.where(y == 1, np.nextafter(-cut, np.inf), cut)  # p = t counts as positive


def _tiles(W: Reals, columns: Reals) -> Iterator[tuple[slice, Reals]]:
    """A few epochs at a time, and their products with the rows. Each overwrites the last."""
    depth = min(TILE_BYTES // columns[0].nbytes, len(W))
    z = np.empty((depth, columns.shape[1]), columns.dtype)
    for at in range(0, len(W), depth):
        some = W[at : at + depth]
        yield slice(at, at + len(some)), np.matmul(some, columns, out=z[: len(some)])


def _loss_and_chances(z: Reals) -> tuple[Reals, Reals]:
    """The summed loss for each row of z, and every q. It reuses z's memory."""
    inverse_q = np.exp(z, out=z)
    inverse_q += 1
    # A row's loss is ln(1/q). Logarithms are slow, so each one takes the product of several rows.
    grouped = z.shape[1] // GROUP * GROUP
    loss = np.log(inverse_q[:, :grouped].reshape(len(z), GROUP, -1).prod(axis=1)).sum(axis=1)
    if grouped < z.shape[1]:
        loss += np.log(inverse_q[:, grouped:].prod(axis=1))
    return loss, np.divide(UNIT, inverse_q, out=z)


def _count(flags: Mask) -> Ints:
    return np.add.reduce(flags.view(np.uint8), axis=1, dtype=np.uint16)


def _count_and_doubt(surely: Mask, maybe: Mask) -> tuple[Ints, Ints]:
    """How many in each row surely count, and the flat places of the others that may."""
    maybe ^= surely
    return _count(surely), maybe.ravel().nonzero()[0]


def _again(rows: Rows, W: Floats, places: list[Ints]) -> tuple[Ints, Ints, Floats]:
    """For each cell: its row of W, its row of the data, and its z in double precision."""
    epoch, row = np.divmod(np.concatenate(places), len(rows))
    return epoch, row, np.vecdot(W[epoch], rows.X[row]) * (1 - 2 * rows.y[row])
