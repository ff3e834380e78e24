"""A curve thinned for drawing. Picking every tenth epoch of a zigzag would draw plateaus that are not there."""

import numpy as np

from ..types import Floats, Ints

REACH = 2  # stretches to each side, since a recorded pair of epochs shows only one rise or fall


def envelope(epochs: Ints, values: Floats, kept: Ints) -> tuple[Floats, Floats]:
    """The low and high edge at each kept place. They are the curve itself, except where it zigzags unseen."""
    change = np.diff(values, append=values[-1])
    rises, falls = (_around(np.maximum, steps, kept) for steps in (change > 0, change < 0))
    is_drawn = np.isin(epochs + 1, epochs[kept]) | (epochs == epochs[-1])  # the step to the next epoch
    skips = _around(np.maximum, ~is_drawn, kept)
    unseen = rises & falls & skips
    low, high = (_around(extreme, values, kept) for extreme in (np.minimum, np.maximum))
    return np.where(unseen, low, values[kept]), np.where(unseen, high, values[kept])


def _around(extreme: np.ufunc, values: np.ndarray, kept: Ints) -> np.ndarray:
    """The extreme over the stretches before and after each kept place."""
    by_stretch = np.pad(extreme.reduceat(values, kept), (REACH, REACH - 1), "edge")
    return np.asarray(extreme.reduce([by_stretch[at : at + len(kept)] for at in range(2 * REACH)]))
