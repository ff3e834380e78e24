"""Numbers far from the rest of their column: codes for “no value”, and outliers."""

import re

import numpy as np

from ...types import Floats, Ints
from .spelling import number_label

CODE = re.compile(r"-?(9+[6-9]|7{2,}|8{2,})(\.9+)?|-[1789]|9")
FEWEST_ROWS, SAMPLE = 10, 2000
OUTLYING = 10  # times the width of the bulk


def looks_like_a_code(value: float) -> bool:
    return bool(CODE.fullmatch(number_label(float(value))))


def missing_codes(values: Floats) -> tuple[float, ...]:
    """Such as 99, 999 and -99, where they stand far outside the other values."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    if len(values) < FEWEST_ROWS or not any(map(looks_like_a_code, ends)):
        return ()
    found, rows = np.unique(values[~np.isnan(values)], return_counts=True)
    first, last = 0, len(found)
    while first < last and found[first] < 0 and looks_like_a_code(found[first]):
        first += 1
    while last > first and found[last - 1] > 0 and looks_like_a_code(found[last - 1]):
        last -= 1
    # Of 98, 99 and 999 among ages, only the last is far.
    top = next((at for at in range(last, len(found)) if _far_above(found[first:at], found[at])), len(found))
    bottom = next((at for at in range(first, 0, -1) if _far_below(found[at:top], found[at - 1])), 0)
    codes: list[float] = []
    for end in (slice(bottom), slice(top, None)):
        short = np.abs(found[end]).max(initial=0) < 1000
        if rows[end].max(initial=0) > 1 or (short and _is_scale(found[bottom:top])):
            codes += found[end].tolist()
    return tuple(codes)


def _is_scale(values: Floats) -> bool:
    """A few answers numbered in turn, among which even one 99 is no answer."""
    return 2 <= len(values) <= 11 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _far_above(others: Floats, code: float) -> bool:
    if len(others) < 2 or np.mean(np.floor(others) % 10 == 9) > 0.5:  # prices end in 9 too
        return False
    if code == 9:  # a count that begins at 0 may well reach it
        return _is_scale(others) and others[-1] <= (5 if others[0] else 1)
    return bool(code - others[-1] > others[-1] - others[0])


def _far_below(others: Floats, code: float) -> bool:
    if len(others) < 2:
        return False
    gap = others[0] - code
    return bool(gap >= 5 and (others[0] >= 0 or gap > others[-1] - others[0]))


def outlying_rows(values: Floats) -> Ints:
    """Rows far beyond the bulk, which is all but a hundredth of the values at each end."""
    some = np.sort(values[:: len(values) // SAMPLE + 1])
    some = some[~np.isnan(some)]
    if len(some) < FEWEST_ROWS:
        return np.empty(0, int)
    trimmed = max(len(some) // 100, 1 + (len(some) >= 30))
    low, high = some[trimmed], some[-1 - trimmed]
    low, high = low - OUTLYING * (high - low), high + OUTLYING * (high - low)
    if low == high or (np.fmin.reduce(values) >= low and np.fmax.reduce(values) <= high):
        return np.empty(0, int)
    return np.flatnonzero((values < low) | (values > high))
