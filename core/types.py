"""Names for the array and callback types used throughout."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# Called with the share of the work done. It may raise, which abandons the work.
Progress = Callable[[float], None]


def silent(_share: float) -> None:
    """The progress callback of a caller who is not watching."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage of a longer job."""
    return lambda share: progress(start + share * (end - start))
