"""A curve thinned for drawing. Picking every tenth epoch of a zigzag would draw plateaus that are not there."""

import numpy as np

from ..types import Floats, Ints

NEAR, FAR = 2, 12  # stretches to each side. Where only some epochs were recorded, it takes more to meet the extremes.


def envelope(epochs: Ints, values: Floats, kept: Ints) -> tuple[Floats, Floats]:
    """The low and high edge at each kept place. They are the curve itself, except where it zigzags unseen."""

    def around(extreme: np.ufunc, series: np.ndarray, reach: int) -> np.ndarray:
        neighbours = np.arange(-reach, reach)[:, None] + np.arange(len(kept))
        return np.asarray(extreme.reduce(extreme.reduceat(series, kept).take(neighbours, mode="clip")))

    if len(kept) == epochs[-1] + 1:
        return values, values
    change = np.diff(values, append=values[-1])
    reach = NEAR if len(epochs) == epochs[-1] + 1 else FAR
    zigzags = around(np.maximum, change > 0, reach) & around(np.maximum, change < 0, reach)
    if not zigzags.any():
        return values[kept], values[kept]
    is_skipped = ~np.isin(epochs + 1, epochs[kept]) & (epochs < epochs[-1])
    unseen = zigzags & around(np.maximum, is_skipped, NEAR)
    low, high = (around(extreme, values, reach) for extreme in (np.minimum, np.maximum))
    return np.where(unseen, low, values[kept]), np.where(unseen, high, values[kept])
