"""Numbers that stand for “no value”, such as 99, 999 and -99."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ...streams import scattered
from ...types import Floats, Ints, Mask
from .spelling import number_label

MISSING_CODE = re.compile(r"-?(9+[6-9]|7{2,}|8{2,})(\.9+)?|-?[789]|-1|-999\.25")
COMPANION = re.compile(r"-?(9+[0-5]|([1-6])\2+)|-10+")  # such as 66 or 995: codes only beside one of the above
SAMPLE, OUTERMOST = 2000, 30  # rows; different values
STRAY_ROWS = 3  # typing errors that may lie beyond a code
FEWEST_ROWS, MANY_VALUES = 10, 10
STAND_INS = 48  # values that fill a training range
SPIKE = 3  # rows with one value
COMMON = 0.1  # of the rows
CLOSE, ALIKE = 0.25, 3  # a share of a code; a multiple of it


class Verdict(Enum):
    VALUE = auto()
    LONE = auto()  # a value, unless its row turns out to stand for many cases
    UNCLEAR = auto()
    CODE = auto()


def looks_like_a_code(value: float) -> bool:
    return bool(MISSING_CODE.fullmatch(number_label(float(value))))


def is_a_usual_code(value: float) -> bool:
    return 97 <= abs(value) < 100_000 and looks_like_a_code(value)


def codes_beyond(values: Floats, low: float, high: float) -> Mask:
    """Which values are codes such as 999, judged by a known range, so that no other row has a say."""
    far = (values > 2 * high - low) | (values < 2 * low - high)
    codes = [value for value in np.unique(values[far]).tolist() if is_a_usual_code(value)]
    return np.isin(values, codes) if codes else np.zeros(len(values), bool)


def codes_among_words(keys: Collection[str]) -> set[str]:
    """Labels such as 99 and -9, where no other has a digit."""
    numbered = {key for key in keys if re.search("[0-9]", key)}
    are_codes = all(MISSING_CODE.fullmatch(key) and key not in ("7", "8") for key in numbered)
    return numbered if are_codes and len(keys) - len(numbered) >= 2 else set()


def codes_outside(values: Floats, low: float, high: float, are_whole: bool) -> dict[float, Verdict]:
    """A second file's codes, judged as they would be among training values that fill this range.

    A single one is never sure, and one that lies among other values out there, as 99 does beside 105, is real.
    """
    outside, rows = np.unique(values[(values < low) | (values > high)], return_counts=True)
    if not outside.size:
        return {}
    is_a_scale = are_whole and high - low <= MANY_VALUES
    trained = np.arange(low, high + 1) if is_a_scale else np.unique(np.linspace(low, high, STAND_INS))
    at = int(np.searchsorted(outside, low))
    judged = _judged(np.insert(outside, at, trained), np.insert(rows, at, [FEWEST_ROWS] * len(trained)))
    judged |= dict.fromkeys(outside[codes_beyond(outside, low, high)].tolist(), Verdict.CODE)
    suspects = {code: verdict for code, verdict in judged.items() if not low <= code <= high}
    if not any(map(looks_like_a_code, suspects)):
        return {}
    company = np.array([value for value in outside.tolist() if not _could_be_a_code(value)])
    return {
        code: verdict if rows[outside == code].item() > 1 else Verdict.UNCLEAR
        for code, verdict in suspects.items()
        if not _lies_among(code, company)
    }


def _could_be_a_code(value: float) -> bool:
    return looks_like_a_code(value) or (abs(value) > 100 and bool(COMPANION.fullmatch(number_label(value))))


def _lies_among(code: float, others: Floats) -> bool:
    """Close to one of them, or between two that are of its size."""
    ratios = others / code
    alike = ratios[(ratios > 1 / ALIKE) & (ratios < ALIKE)]
    return bool((np.abs(alike - 1) <= CLOSE).any() or (alike.size and alike.min() < 1 < alike.max()))


def missing_codes(values: Floats) -> dict[float, Verdict]:
    """The codes that stand far outside the other values, and those that might."""
    if not _has_a_code_near_an_end(values):
        return {}
    found, rows = np.unique(values[~np.isnan(values)], return_counts=True)
    return dict.fromkeys(_judged(found, SPIKE * rows), Verdict.LONE) | _judged(found, rows)


def _judged(found: Floats, rows: Ints) -> dict[float, Verdict]:
    places = np.arange(len(found))
    downwards, upwards = _outer_run(places[::-1], found, rows, 1), _outer_run(places, found, rows, -1)
    lowest = max(upwards, default=-1) + 1
    high = _first_judged(downwards[::-1], found, rows, lambda at: found[lowest:at])
    top = int(np.searchsorted(found, min(high, default=np.inf)))
    return _first_judged(upwards[::-1], found, rows, lambda at: found[at + 1 : top]) | high


def _has_a_code_near_an_end(values: Floats) -> bool:
    if np.isnan(least := np.fmin.reduce(values, initial=np.nan)):
        return False
    some = np.unique(values[scattered(len(values), SAMPLE)], equal_nan=True)
    known = some[~np.isnan(some)].tolist()
    return any(
        map(looks_like_a_code, (float(least), float(np.fmax.reduce(values)), *known[:STRAY_ROWS], *known[-STRAY_ROWS:]))
    )


def _outer_run(inwards: Ints, found: Floats, rows: Ints, sign: int) -> list[int]:
    """The places of the code-like values at one end, from the outermost."""
    run, strays = [], 0
    for at in inwards[:OUTERMOST].tolist():
        if found[at] * sign > 0 and (
            looks_like_a_code(found[at]) or COMPANION.fullmatch(number_label(float(found[at])))
        ):
            run.append(at)
        elif (strays := strays + rows[at]) > STRAY_ROWS or run:
            break
    return run


def _first_judged(
    outwards: list[int], found: Floats, rows: Ints, others: Callable[[int], Floats]
) -> dict[float, Verdict]:
    """Of 98, 99 and 999 among ages, only the last is far."""
    for start, at in enumerate(outwards):
        group = outwards[start:]
        if any(map(looks_like_a_code, found[group])):
            verdict = _Suspects(found[group], rows[group], others(at), int(rows.sum())).verdict
            if verdict is not Verdict.VALUE:
                return dict.fromkeys(found[group].tolist(), verdict)
    return {}


@dataclass(frozen=True, eq=False)
class _Suspects:
    codes: Floats  # the nearest to the other values first
    rows: Ints
    others: Floats  # the column's other different values, rising
    total: int  # rows

    @property
    def verdict(self) -> Verdict:
        if not len(self.others) or self.are_among_prices:
            return Verdict.VALUE
        if len(self.others) == 1:  # with no range to go by, 1 and 99 may be two groups
            is_far = is_a_usual_code(self.codes[0]) and self.gap > self.size / 2
            return Verdict.UNCLEAR if is_far and self.are_repeated and self.total >= FEWEST_ROWS else Verdict.VALUE
        if self.are_beside_a_scale:
            return self._beside_a_scale()
        if not self.are_repeated:
            is_minus_99 = self.are_out_of_sign and 99 <= self.size < 10_000 and self.total >= FEWEST_ROWS
            return Verdict.UNCLEAR if is_minus_99 and self.widths_away > 1 else Verdict.VALUE
        if 0 < self.codes[0] < 10 or (self.total < FEWEST_ROWS and self.size < 100):
            return Verdict.VALUE
        return self._among_many() if len(self.others) >= MANY_VALUES else self._among_few()

    @property
    def size(self) -> float:
        return float(np.abs(self.codes).max())

    @property
    def gap(self) -> float:
        return float(max(self.codes[0] - self.others[-1], self.others[0] - self.codes[0]))

    @property
    def widths_away(self) -> float:
        return self.gap / float(self.others[-1] - self.others[0])

    @property
    def are_repeated(self) -> bool:
        return bool(self.rows.max() > 1)

    @property
    def are_out_of_sign(self) -> bool:
        return bool(self.codes[0] < 0 <= self.others[0]) and self.gap >= 5

    @property
    def are_among_prices(self) -> bool:
        """Those end in 9 too."""
        return bool(np.mean(np.floor(self.others[-SAMPLE:]) % 10 == 9) > 0.5)

    @property
    def are_beside_a_scale(self) -> bool:
        """A few answers numbered in turn."""
        return len(self.others) <= 11 and self.others[0] in (0, 1) and bool((np.diff(self.others) == 1).all())

    def _beside_a_scale(self) -> Verdict:
        """Here even a single 99 is no answer. But a count from 0 may well reach 9, and -1 may come before it."""
        nearest, starts_at_one = self.codes[0], bool(self.others[0])
        if (abs(nearest) >= 1000 and not self.are_repeated) or (nearest == -1 and not starts_at_one):
            return Verdict.VALUE
        if nearest < 0 and not starts_at_one and self.widths_away <= 1:
            return Verdict.UNCLEAR if self.are_repeated else Verdict.VALUE
        if nearest < 0 or (nearest >= 10 and self.gap > 10):
            return Verdict.CODE
        longest = 5 if starts_at_one else 2 if self.are_repeated else 1
        if self.others[-1] > longest or self.gap < 3:
            return Verdict.VALUE
        return Verdict.CODE if self.size >= 9 else Verdict.UNCLEAR if self.are_repeated else Verdict.VALUE

    def _among_few(self) -> Verdict:
        """A common 99 may be one of a few prices, and -8 one of a few temperatures."""
        if self.widths_away <= 1:
            return Verdict.UNCLEAR if self.are_out_of_sign else Verdict.VALUE
        is_common = self.rows.sum() >= COMMON * self.total
        return Verdict.UNCLEAR if is_common and self.widths_away < 10 else Verdict.CODE

    def _among_many(self) -> Verdict:
        away, is_a_spike = self.widths_away, self.rows.max() >= SPIKE
        if self.are_out_of_sign:  # a frost or a loss, unless it is far
            return Verdict.CODE if away > 1 or (away > 1 / 2 and self.size >= 99) else Verdict.UNCLEAR
        if self.size < 99:  # a long tail reaches 77 or -7 by chance
            return Verdict.UNCLEAR if away > 1 else Verdict.VALUE
        if away > 1 or (away > 1 / 2 and is_a_spike) or (away > 1 / 10 and self.size > 9000):
            return Verdict.CODE
        return Verdict.UNCLEAR if away > 1 / 5 and is_a_spike else Verdict.VALUE
