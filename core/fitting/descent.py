"""The one training loop."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from ..streams import Stream, for_starting_weights
from ..types import Floats, Ints, Progress
from .objective import CROSS_ENTROPY, Loss, Rows, mean_gradient, without_bias
from .optimisers import OPTIMISERS
from .plan import Plan
from .precision import quick_gradient

BLOWN_UP = 1e15  # no weight this large means anything, and the figures made from it are still finite
EVERY_EPOCH_UP_TO = 2000  # rows, and epochs
LOOK_EVERY = 0.02  # seconds


@dataclass(frozen=True, eq=False)
class Path:
    epochs: Ints  # those recorded, from 0
    weights: Floats  # the weights after each of them


Watcher = Callable[[float, Callable[[], Path]], None]  # the share done, and a way to get the path so far


def descend(
    rows: Rows,
    start: Floats,
    rate: float | Floats,
    plan: Plan,
    loss: Loss = CROSS_ENTROPY,
    watch: Watcher | None = None,
) -> Path:
    """Train from `start`. With a matrix of starts and a column of rates, many runs train together."""
    epochs = recorded_epochs(plan.epochs, len(rows))
    wanted, path, w = set(epochs.tolist()), [start], start
    look_at = check_at = time.monotonic() + LOOK_EVERY
    begun = 0

    def look(_share: float = 0) -> None:
        """Also called within a step, which on the largest tables takes seconds."""
        nonlocal look_at
        if time.monotonic() > look_at:
            if watch:
                watch(begun / max(plan.epochs, 1), lambda: _sane_part(epochs, path))
            look_at = time.monotonic() + LOOK_EVERY

    optimiser = OPTIMISERS[plan.optimiser](rows, plan, loss, look)
    summed = plan.summed and not optimiser.scale_free
    with np.errstate(over="ignore", invalid="ignore"):  # a run may blow up; it is stopped just below
        quick = quick_gradient(rows, start, rate * len(rows) if summed else rate, plan, loss)
        for epoch, batch, ends_epoch in _batches(rows, plan, look):
            if epoch > begun:
                begun = epoch
                optimiser.begin_epoch(w)
            gradient = quick(w) if quick else mean_gradient(batch, w, loss, look)
            if plan.l2:
                gradient += plan.l2 * without_bias(w)
            w = optimiser.step(w, gradient, rate * len(batch) if summed else rate, batch)

            if ends_epoch and epoch in wanted:
                path.append(w)
            if time.monotonic() > check_at:
                if not sane(w).any():
                    break
                look()
                check_at = look_at
    return _sane_part(epochs, path)


def _batches(rows: Rows, plan: Plan, progress: Progress) -> Iterator[tuple[int, Rows, bool]]:
    """Each step's epoch and rows, and whether it ends the epoch. Mini-batches are shuffled every epoch."""
    size = plan.batch_size
    if not plan.splits(len(rows)):
        yield from zip(range(1, plan.epochs + 1), repeat(rows), repeat(True))
        return
    shuffler, X, at = Stream.BATCHES.of(plan.seed), np.empty(rows.X.shape), 0
    for block, _ in rows.blocks:  # stored by row, a batch is quicker to pick out
        X[at : at + len(block)] = block
        at += len(block)
        progress(0)
    for epoch in range(1, plan.epochs + 1):
        order = shuffler.permutation(len(rows))
        for at in range(0, len(rows), size):
            batch = order[at : at + size]
            yield epoch, Rows(X.take(batch, axis=0), rows.y[batch]), at + size >= len(rows)


def sane(w: Floats) -> np.ndarray:
    return np.asarray((np.abs(w) < BLOWN_UP).all(axis=-1))


def _sane_part(epochs: Ints, path: list[Floats]) -> Path:
    weights = np.array(path)
    alive = sane(weights).reshape(len(path), -1).any(axis=1)
    length = len(path) if alive.all() else int(alive.argmin())
    return Path(epochs[:length], weights[:length])


def starting_weights(size: int, seed: int) -> Floats:
    return for_starting_weights(seed).normal(0, 0.01, size)


def recorded_epochs(epochs: int, rows: int) -> Ints:
    """Every epoch of a small run. Otherwise a subset, dense early on and at the very end.

    Between those they come in consecutive pairs, so that a run that zigzags every epoch shows both its sides.
    """
    room = EVERY_EPOCH_UP_TO if rows <= EVERY_EPOCH_UP_TO else max(EVERY_EPOCH_UP_TO**2 // rows, 60)
    if epochs <= room:
        return np.arange(epochs + 1)
    count = min(room, 1000)
    early, late = count // 4, 6
    firsts = (np.linspace(early ** (1 / 3), (epochs - late) ** (1 / 3), (count - early - late) // 2) ** 3).round()
    return np.unique(np.concatenate([np.arange(early), firsts, firsts + 1, epochs - np.arange(late)])).astype(int)


def at_most(length: int, count: int) -> Ints:
    """range(length), thinned to `count` if it is longer. The last few stay consecutive, to show a zigzag."""
    if length <= count:
        return np.arange(length)
    last = length - 1
    early = count // 4
    spread = np.linspace(early ** (1 / 3), last ** (1 / 3), count - early - 6) ** 3
    return np.unique(np.concatenate([np.arange(early), spread.round(), last - np.arange(6)]).clip(0, last)).astype(int)
