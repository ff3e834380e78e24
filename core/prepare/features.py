"""What is learned about each feature from the training rows. It all travels with the model."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..tables.columns.column import Column
from ..tables.columns.guided import dates_like, labels_like, numbers_like
from ..tables.columns.marks import code_question
from ..tables.columns.percentages import on_the_models_scale
from ..tables.same_unit import check_same_unit
from ..tables.values.codes import stray_codes
from ..tables.values.dates import date_text
from ..tables.values.labels import Labels
from ..tables.values.missing import AMONG_NUMBERS
from ..tables.values.spelling import label_key
from ..tables.values.yes_no import spelled_as
from ..types import Floats, Ints, Mask
from ..words import figure, names, quoted

# A feature's values for some rows: numbers with NaN for missing, or level numbers with these two codes.
Input = NDArray[Any]
MISSING, UNSEEN = -1, -2
POOL_ABOVE_LEVELS, POOL_BELOW_ROWS = 10, 5
POOLED = "(rare levels)"
YES_NO = ("no", "yes")
SUPERSCRIPTS = {1: "", 2: "²", 3: "³", 4: "⁴", 5: "⁵", 6: "⁶"}


@dataclass(frozen=True)
class Quantity:
    """A number or a date. Its factors are powers of (x - centre) / scale."""

    name: str
    centre: float
    scale: float
    median: float
    low: float
    high: float
    unit: str = ""
    is_date: bool = False
    day_first: bool | None = None  # None where the training dates did not show it
    missing_codes: tuple[float, ...] = ()  # numbers such as -999 that mean “no value”
    is_yes_no: bool = False  # it was 0 or 1 in every row
    former_name: str = ""

    def read(self, column: Column) -> Floats:
        if self.is_date:
            return dates_like(column, self.day_first)
        values = self.numbers(column).values
        repeated = [code for code, rows in self._far_codes(column, values).items() if rows > 1]
        codes = [*self.missing_codes, *repeated]
        return np.where(np.isin(values, codes), np.nan, values) if codes else values

    def numbers(self, column: Column) -> Column:
        read = numbers_like(column, self.unit, (self.low, self.high))
        check_same_unit(read, self.unit, (self.name, self.former_name), np.array([self.low, self.high]))
        return read if column.factor else on_the_models_scale(read, self.unit, self.low, self.median, self.high)

    def check_for_codes(self, column: Column, values: Floats) -> None:
        """Of values that were read. One 999 is a code among ages, and a real balance."""
        if not self.is_date and (lone := list(self._far_codes(column, values))):
            raise code_question(column, lone)

    def _far_codes(self, column: Column, values: Floats) -> Counter[float]:
        """The rows of each number such as 999 far outside the training range, unless the user has settled them."""
        return Counter(() if column.has_own_marks else values[stray_codes(values, self.low, self.high)].tolist())

    def factor(self, values: Input, power: int) -> Floats:
        scaled = values - self.centre
        gaps = np.isnan(scaled)
        if gaps.any():
            scaled[gaps] = self.median - self.centre
        scaled /= self.scale
        return scaled if power == 1 else scaled**power

    @property
    def steps(self) -> tuple[str, ...]:
        """What 0, 1, … are called, for a feature that has nothing between them."""
        return YES_NO if self.is_yes_no else ()

    @property
    def looks_whole(self) -> bool:
        return all(value.is_integer() for value in (self.low, self.median, self.high))

    def is_far(self, values: Input) -> Mask:
        """Beyond the training range by more than half of it."""
        reach = (self.high - self.low) / 2
        return (values < self.low - reach) | (values > self.high + reach)

    def text(self, value: float) -> str:
        if self.is_yes_no and value in (0, 1):
            return YES_NO[int(value)]
        return date_text(value) if self.is_date else figure(value, 6)

    @property
    def far_note(self) -> str:
        ends = map(figure if self.is_yes_no else self.text, (self.low, self.high))
        return f"The {self.name} is far outside the training range, {' to '.join(ends)}."

    def factor_name(self, power: int) -> str:
        return self.name + SUPERSCRIPTS[power]

    @property
    def unknown(self) -> float:
        return np.nan


@dataclass(frozen=True)
class Category:
    """Its factors are indicators of each level but the first, which is the reference."""

    name: str
    levels: tuple[str, ...]
    shares: tuple[float, ...]
    pooled: tuple[str, ...] = ()  # the labels behind the level POOLED
    coded: bool = False  # the labels are numbers
    former_name: str = ""
    codes: tuple[float, ...] = ()  # an SPSS or Stata file's own number for each level, if it has one for each

    @cached_property
    def level_of(self) -> dict[str, int]:
        rare = dict.fromkeys(map(label_key, self.pooled), self.levels.index(POOLED)) if self.pooled else {}
        return rare | {label_key(level): place for place, level in enumerate(self.levels)}

    @property
    def steps(self) -> tuple[str, ...]:
        return self.levels

    def labels(self, column: Column) -> Labels:
        return labels_like(
            column, self.coded, self.levels + self.pooled, dict(zip(self.levels, self.codes, strict=False))
        )

    def read(self, column: Column) -> Ints:
        labels = self.labels(column)
        levels = [self.level_of.get(label_key(name), UNSEEN) for name in labels.names]
        return np.array([*levels, MISSING], np.int32)[labels.codes]

    def factor(self, levels: Input, level: int) -> Floats:
        # A missing or unseen level is a blend of all levels, so it has their frequency-weighted mean effect.
        indicator = np.zeros(len(self.levels) + 2)
        indicator[level], indicator[UNSEEN:] = 1, self.shares[level]
        return indicator.take(levels)

    def factor_name(self, level: int) -> str:
        return f"{self.name} = {self.levels[level]}"

    @property
    def unknown(self) -> int:
        return MISSING


Feature = Quantity | Category


def learn_quantity(column: Column, values: Floats, standardise: bool) -> Quantity:
    present = values[~np.isnan(values)] if column.missing_count else values.copy()
    if not present.size:
        return Quantity(column.name, 0.0, 1.0, 0.0, 0.0, 0.0)
    half = len(present) // 2
    present.partition(half)  # far quicker than np.median, which partitions three times
    median = float(present[half] if len(present) % 2 else (present[:half].max() + present[half]) / 2)
    low, high = float(present.min()), float(present.max())
    centre, scale = 0.0, 1.0
    if standardise:  # of the column as it is trained on, with its gaps filled
        present -= median
        shift = float(present.sum()) / len(values)
        centre = median + shift
        scale = max(float(np.einsum("i,i", present, present)) / len(values) - shift**2, 0) ** 0.5 or 1.0
    is_yes_no = (low, high) == (0, 1) and not column.unit and not np.nan_to_num(values % 1).any()
    codes = tuple(sorted(float(mark) for mark in column.marks - AMONG_NUMBERS if _is_float(mark)))
    return Quantity(
        column.name,
        centre,
        scale,
        median,
        low,
        high,
        column.unit,
        column.kind == "date",
        column.day_first,
        codes,
        is_yes_no and column.kind == "number",
        column.former_name,
    )


def _is_float(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def learn_category(column: Column, rows: Ints | slice, reference: str | None) -> Category:
    labels = column.labels
    counts = np.bincount(labels.codes[rows] + 1, minlength=len(labels.names) + 1)[1:]
    seen = {name: int(rows) for name, rows in zip(labels.names, counts, strict=True) if rows}
    rare = [name for name in seen if seen[name] < POOL_BELOW_ROWS] if len(seen) > POOL_ABOVE_LEVELS else []
    if len(rare) > 1:
        in_pool = sum(seen.pop(name) for name in rare)
        seen[POOLED] = seen.get(POOLED, 0) + in_pool
    key = label_key(spelled_as(reference or "", labels.names))
    if reference and key not in map(label_key, (*labels.names, POOLED)):
        raise InputError(f"{quoted(column.name)} has no level {quoted(reference)}. It has {names(labels.names)}.")
    levels = tuple(sorted(seen, key=lambda name: label_key(name) != key))
    total = sum(seen.values())
    shares = tuple(seen[name] / total for name in levels)
    pooled = tuple(rare) if len(rare) > 1 else ()
    has_codes = column.kind != "number" and set(levels) <= column.value_labels.keys()
    codes = tuple(column.value_labels[level] for level in levels) if has_codes else ()
    return Category(column.name, levels, shares, pooled, column.kind == "number", column.former_name, codes)
