"""What is learned about each feature from the training rows. It all travels with the model."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tables.columns.column import Column
from ..tables.columns.guided import dates_like, labels_like, numbers_like, ticks_as_yes_and_no
from ..tables.columns.marks import code_question
from ..tables.columns.percentages import on_the_models_scale
from ..tables.columns.zero_words import with_zero_settled
from ..tables.same_unit import check_same_unit
from ..tables.values.codes import Verdict, codes_outside
from ..tables.values.dates import date_text
from ..tables.values.labels import Labels
from ..tables.values.missing import AMONG_NUMBERS
from ..tables.values.spelling import label_key, number_label
from ..types import Floats, Ints, Mask
from ..words import figure, listing
from .conditions import level_in
from .shapes import STRAIGHT, Bands, Shape
from .shaping import Groups

# A feature's values for some rows: numbers with NaN for missing, or level numbers with these two codes.
Input = NDArray[Any]
MISSING, UNSEEN = -1, -2
POOL_ABOVE_LEVELS, POOL_BELOW_ROWS = 10, 5
POOLED = "(rare levels)"
LABELS_IN_A_NAME = 4  # of a level that merges several
YES_NO = ("no", "yes")


@dataclass(frozen=True)
class Quantity:
    """A number or a date. Its factors are its shape's columns of (x - centre) / scale."""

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
    shape: Shape = STRAIGHT

    def read(self, column: Column) -> Floats:
        if self.is_date:
            return dates_like(column, self.day_first)
        values = self.numbers(column).values
        sure = [code for code, verdict in self._codes(column, values).items() if verdict is Verdict.CODE]
        codes = [*self.missing_codes, *sure]
        return np.where(np.isin(values, codes), np.nan, values) if codes else values

    def numbers(self, column: Column) -> Column:
        if self.is_yes_no:
            column = ticks_as_yes_and_no(column, ("0", "1"))
        elif self.low == 0 and self.looks_whole:
            column = with_zero_settled(column)
        read = numbers_like(column, self.unit, (self.low, self.high))
        check_same_unit(read, self.unit, (self.name, self.former_name), np.array([self.low, self.high]))
        return read if column.factor else on_the_models_scale(read, self.unit, self.low, self.median, self.high)

    def check_for_codes(self, column: Column, values: Floats) -> None:
        """Of values that were read. One 999 is a code among ages, and a real balance."""
        if not self.is_date and (unclear := sorted(self._codes(column, values))):
            raise code_question(column, unclear)

    def _codes(self, column: Column, values: Floats) -> dict[float, Verdict]:
        """The numbers such as 999 outside the training range, unless the user has settled them."""
        return {} if column.has_own_marks else codes_outside(values, self.low, self.high, self.looks_whole)

    def scaled(self, values: Input) -> Floats:
        """With the gaps filled."""
        scaled = values - self.centre
        gaps = np.isnan(scaled)
        if np.count_nonzero(gaps):  # quicker than any() on short columns
            scaled[gaps] = self.median - self.centre
        scaled /= self.scale
        return scaled

    def factor(self, values: Input, k: int) -> Floats:
        return self.shape.column(self.scaled(values), k)

    def slope(self, values: Input, k: int) -> Floats:
        """Of a factor, for one unit of the feature."""
        return self.shape.slope(self.scaled(values), k) / self.scale

    @property
    def width(self) -> int:
        """How many terms it has on its own."""
        return self.shape.width if self.low < self.high else 0

    @property
    def groups(self) -> tuple[str, ...]:
        """No and yes, or the bands; with the reference first. Factor k is then 1 in group k."""
        return self.steps or self.shape.groups(self.exact_text)

    def group_of(self, values: Input) -> Ints:
        """For a feature that has groups."""
        filled = np.where(np.isnan(values), self.median, values)
        return self.shape.group_of(filled) if isinstance(self.shape, Bands) else (filled > 0.5).astype(int)

    def in_group(self, group: int) -> float:
        """A value that lies in it."""
        return (self.low, *self.shape.knots)[self.shape.order[group]] if isinstance(self.shape, Bands) else float(group)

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

    def exact_text(self, value: float) -> str:
        return date_text(value) if self.is_date else number_label(value)

    @property
    def far_note(self) -> str:
        ends = map(figure if self.is_yes_no else self.text, (self.low, self.high))
        return f"The value of {self.name} is far outside the training range, {' to '.join(ends)}."

    @property
    def refusal(self) -> str:
        """For a value that its shape cannot take."""
        return f"the model uses the {self.shape.name} of {self.name}, which needs a value {self.shape.needs}."

    def factor_name(self, k: int) -> str:
        return self.shape.column_name(self.name, k, self.exact_text)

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
    codes: tuple[float, ...] = ()  # an SPSS or Stata file's own number for each of `own_labels`, if it has them
    merged: tuple[tuple[str, str], ...] = ()  # each label that the user merged with others, and their level

    @cached_property
    def own_labels(self) -> tuple[str, ...]:
        """As the data spells them: no level that stands for several, but the labels behind it."""
        made = {level for _, level in self.merged} | ({POOLED} if self.pooled else set())
        return *(level for level in self.levels if level not in made), *dict(self.merged), *self.pooled

    @cached_property
    def level_of(self) -> dict[str, int]:
        behind = dict.fromkeys(self.pooled, POOLED) | dict(self.merged)
        several = {label_key(label): self.levels.index(level) for label, level in behind.items()}
        return several | {label_key(level): place for place, level in enumerate(self.levels)}

    @property
    def steps(self) -> tuple[str, ...]:
        return self.levels

    @property
    def width(self) -> int:
        return max(len(self.levels) - 1, 0)

    @property
    def groups(self) -> tuple[str, ...]:
        return self.levels

    def group_of(self, levels: Input) -> Ints:
        """Negative for a missing or unseen level."""
        return levels

    def in_group(self, group: int) -> int:
        return group

    def labels(self, column: Column) -> Labels:
        return labels_like(column, self.coded, self.own_labels, dict(zip(self.own_labels, self.codes, strict=False)))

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


class Summary(NamedTuple):
    median: float
    low: float
    high: float
    mean: float  # these two are of the column as it is trained on, with its gaps filled
    deviation: float


def summaries(present: Floats, rows: int) -> list[Summary]:
    """Of many columns at once, which is far quicker if they are short. Each is a row of `present`, which is spoilt."""
    half = present.shape[1] // 2
    present.partition(half)  # far quicker than np.median, which partitions three times
    median = present[:, half].copy() if present.shape[1] % 2 else (present[:, :half].max(axis=1) + present[:, half]) / 2
    low, high = present[:, : half + 1].min(axis=1), present[:, half:].max(axis=1)
    present -= median[:, None]
    shift = present.sum(axis=1) / rows
    deviation = np.sqrt(np.maximum(np.einsum("ij,ij->i", present, present) / rows - shift**2, 0))
    return [Summary(*own) for own in np.array([median, low, high, median + shift, deviation]).T.tolist()]


def learn_quantity(
    column: Column, values: Floats, standardise: bool, shape: Shape = STRAIGHT, summary: Summary | None = None
) -> Quantity:
    present = values[~np.isnan(values)] if column.missing_count else values
    if not present.size:
        return Quantity(column.name, 0.0, 1.0, 0.0, 0.0, 0.0)
    median, low, high, mean, deviation = summary or summaries(np.array([present]), len(values))[0]
    shape = shape.learned(present)
    centre, scale = (mean, deviation or 1.0) if standardise and shape.is_polynomial else (0.0, 1.0)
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
        is_yes_no and column.kind == "number" and shape == STRAIGHT,
        column.former_name,
        shape,
    )


def _is_float(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def learn_category(column: Column, rows: Ints | slice, reference: str | None, groups: Groups = ()) -> Category:
    labels, merged = column.labels, _merged_levels(column, groups)
    counts = np.bincount(labels.codes[rows] + 1, minlength=len(labels.names) + 1)[1:]
    seen: Counter[str] = Counter()
    for label in np.flatnonzero(counts).tolist():
        seen[merged.get(labels.names[label], labels.names[label])] += int(counts[label])
    rare = [name for name in seen if seen[name] < POOL_BELOW_ROWS and name not in merged.values()]
    pooled = tuple(rare) if len(seen) > POOL_ABOVE_LEVELS and len(rare) > 1 else ()
    for name in pooled:
        seen[POOLED] += seen.pop(name)
    if reference and reference not in (POOLED, *merged.values()):
        reference = level_in(column, reference)
    levels = tuple(sorted(seen, key=lambda name: name != merged.get(reference or "", reference)))
    shares = tuple(seen[name] / seen.total() for name in levels)
    in_use = tuple((label, level) for label, level in merged.items() if level in levels)
    category = Category(column.name, levels, shares, pooled, column.kind == "number", column.former_name, (), in_use)
    if column.kind != "number" and set(category.own_labels) <= column.value_labels.keys():
        return replace(category, codes=tuple(column.value_labels[label] for label in category.own_labels))
    return category


def _merged_levels(column: Column, groups: Groups) -> dict[str, str]:
    """The level of each merged label, under a name that no other has."""
    merged: dict[str, str] = {}
    for group in groups:
        name = listing(group, LABELS_IN_A_NAME, last="or")
        while label_key(name) in map(label_key, column.labels.names):
            name += " (merged)"
        merged |= dict.fromkeys(group, name)
    return merged
