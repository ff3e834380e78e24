"""Numbers far from the rest of their column."""

import numpy as np

from ...streams import scattered
from ...types import Floats, Ints
from .codes import codes_beyond, is_a_usual_code

FEWEST_ROWS, SAMPLE = 10, 2000
OUTLYING = 10  # times the width of the bulk


def outlying_rows(values: Floats) -> Ints:
    """Rows far beyond the bulk, which is all but a hundredth of the values at each end."""
    some = np.sort(values[scattered(len(values), SAMPLE)])
    some = some[~np.isnan(some)]
    if len(some) < FEWEST_ROWS:
        return np.empty(0, int)
    trimmed = max(len(some) // 100, 1 + (len(some) >= 30))
    low, high = some[trimmed], some[-1 - trimmed]
    low, high = low - OUTLYING * (high - low), high + OUTLYING * (high - low)
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    has_lone_code = is_a_usual_code(float(least)) or is_a_usual_code(float(most))
    if low == high or (least >= low and most <= high and not has_lone_code):
        return np.empty(0, int)
    return np.flatnonzero((values < low) | (values > high) | codes_beyond(values, some[trimmed], some[-1 - trimmed]))
