"""Numbers far from the rest of their column: codes for “no value”, and outliers."""

import re
from enum import Enum, auto

import numpy as np

from ...types import Floats, Ints, Mask
from .spelling import number_label

MISSING_CODE = re.compile(r"-?(9+[6-9]|7{2,}|8{2,})(\.9+)?|-?[789]|-1|-999\.25")
FEWEST_ROWS, SAMPLE = 10, 2000
MANY_VALUES, COMMON = 10, 0.1  # different values; a share of the rows
OUTLYING = 10  # times the width of the bulk


class Verdict(Enum):
    VALUE = auto()
    UNCLEAR = auto()
    CODE = auto()


def looks_like_a_code(value: float) -> bool:
    return bool(MISSING_CODE.fullmatch(number_label(float(value))))


def _is_a_usual_code(value: float) -> bool:
    return 97 <= abs(value) < 100_000 and looks_like_a_code(value)


def missing_codes(values: Floats) -> dict[float, Verdict]:
    """Such as 99, 999 and -99, where they stand far outside the other values; and those that might be."""
    if not any(map(looks_like_a_code, (np.fmin.reduce(values), np.fmax.reduce(values)))):
        return {}
    found, rows = np.unique(values[~np.isnan(values)], return_counts=True)
    first = next((at for at, value in enumerate(found) if value >= 0 or not looks_like_a_code(value)), len(found))
    last = next(
        (at for at in range(len(found), 0, -1) if found[at - 1] <= 0 or not looks_like_a_code(found[at - 1])), 0
    )
    verdicts: dict[float, Verdict] = {}
    for at in range(last, len(found)):  # of 98, 99 and 999 among ages, only the last is far
        if (verdict := _judged(found[at:], rows[at:], found[first:at], rows.sum())) != Verdict.VALUE:
            verdicts, last = dict.fromkeys(found[at:].tolist(), verdict), at
            break
    else:
        last = len(found)
    for at in range(first, 0, -1):
        if (verdict := _judged(found[:at], rows[:at], found[at:last], rows.sum())) != Verdict.VALUE:
            return dict.fromkeys(found[:at].tolist(), verdict) | verdicts
    return verdicts


def _judged(codes: Floats, rows: Ints, others: Floats, total: int) -> Verdict:
    """The suspects at one end of a column, against its other different values."""
    if len(others) < 2 or np.mean(np.floor(others[-SAMPLE:]) % 10 == 9) > 0.5:  # prices end in 9 too
        return Verdict.VALUE
    nearest = codes[0] if codes[0] > 0 else codes[-1]
    if _is_scale(others):
        return _beside_a_scale(codes, rows, others)
    gap, width = max(nearest - others[-1], others[0] - nearest), others[-1] - others[0]
    out_of_sign = nearest < 0 <= others[0] and gap >= 5
    if rows.max() == 1:
        return Verdict.CODE if out_of_sign and 99 <= -nearest < 10_000 and total >= FEWEST_ROWS else Verdict.VALUE
    if 0 < nearest < 10 or (total < FEWEST_ROWS and abs(nearest) < 100):
        return Verdict.VALUE
    if len(others) < MANY_VALUES:
        one_of_a_few = abs(nearest) < 100 and rows.sum() >= COMMON * total  # as a price or a temperature may be
        return Verdict.VALUE if gap <= width and not out_of_sign else Verdict.UNCLEAR if one_of_a_few else Verdict.CODE
    if abs(codes).max() < 99:  # a long tail reaches 77 or -7 by chance
        return Verdict.CODE if out_of_sign else Verdict.UNCLEAR if gap > width else Verdict.VALUE
    if out_of_sign or gap > width or (gap > width / 2 and rows.max() > 2) or (abs(nearest) > 9000 and gap > width / 10):
        return Verdict.CODE
    return Verdict.UNCLEAR if gap > width / 5 and rows.max() > 2 else Verdict.VALUE


def _is_scale(values: Floats) -> bool:
    """A few answers numbered in turn."""
    return len(values) <= 11 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _beside_a_scale(codes: Floats, rows: Ints, scale: Floats) -> Verdict:
    """Here even a single 99 is no answer. But a count that begins at 0 may well reach 9, and -1 may come before it."""
    if np.abs(codes).min() >= 1000 and rows.max() == 1:
        return Verdict.VALUE
    if np.abs(codes).min() >= 10 or codes[0] < 0:
        return Verdict.VALUE if codes[-1] == -1 and scale[0] == 0 else Verdict.CODE
    longest = 5 if scale[0] else 1 + (rows.max() > 1)
    if scale[-1] > longest or codes[0] - scale[-1] < 3:
        return Verdict.VALUE
    return Verdict.CODE if codes[-1] >= 9 else Verdict.UNCLEAR if rows.max() > 1 else Verdict.VALUE


def codes_beyond(values: Floats, low: float, high: float) -> Mask:
    """Which values are codes such as 999, judged by a known range, so that no other row has a say."""
    far = (values > 2 * high - low) | (values < 2 * low - high)
    codes = [value for value in np.unique(values[far]).tolist() if _is_a_usual_code(value)]
    return np.isin(values, codes) if codes else np.zeros(len(values), bool)


def outlying_rows(values: Floats) -> Ints:
    """Rows far beyond the bulk, which is all but a hundredth of the values at each end."""
    some = np.sort(values[:: len(values) // SAMPLE + 1])
    some = some[~np.isnan(some)]
    if len(some) < FEWEST_ROWS:
        return np.empty(0, int)
    trimmed = max(len(some) // 100, 1 + (len(some) >= 30))
    low, high = some[trimmed], some[-1 - trimmed]
    low, high = low - OUTLYING * (high - low), high + OUTLYING * (high - low)
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    has_lone_code = _is_a_usual_code(least) or _is_a_usual_code(most)
    if low == high or (least >= low and most <= high and not has_lone_code):
        return np.empty(0, int)
    return np.flatnonzero((values < low) | (values > high) | codes_beyond(values, some[trimmed], some[-1 - trimmed]))
