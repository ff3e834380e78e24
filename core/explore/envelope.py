"""A curve thinned for drawing. Picking every tenth epoch of a zigzag would draw plateaus that are not there."""

import numpy as np

from ..types import Floats, Ints

NEAR, FAR = 2, 12  # stretches to each side. Where only some epochs were recorded, it takes more to meet the extremes.


def envelope(epochs: Ints, values: Floats, kept: Ints) -> tuple[Floats, Floats]:
    """The low and high edge at each kept place. They are the curve itself, except where it zigzags unseen."""

    def around(extreme: np.ufunc, series: np.ndarray, reach: int) -> np.ndarray:
        by_stretch = np.pad(extreme.reduceat(series, kept), (reach, reach - 1), "edge")
        return np.asarray(extreme.reduce([by_stretch[at : at + len(kept)] for at in range(2 * reach)]))

    if len(kept) == epochs[-1] + 1:
        return values, values
    change = np.diff(values, append=values[-1])
    is_skipped = ~np.isin(epochs + 1, epochs[kept]) & (epochs < epochs[-1])
    reach = NEAR if len(epochs) == epochs[-1] + 1 else FAR
    zigzags = around(np.maximum, change > 0, reach) & around(np.maximum, change < 0, reach)
    unseen = zigzags & around(np.maximum, is_skipped, NEAR)
    low, high = (around(extreme, values, reach) for extreme in (np.minimum, np.maximum))
    return np.where(unseen, low, values[kept]), np.where(unseen, high, values[kept])
