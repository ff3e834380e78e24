"""Each column beside the class, before any model: the rate in each level, and a number's figures in each class.

They cover the rows that are kept and have a class. A counted row weighs as its cases.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..prepare.cases import Cases
from ..prepare.features import YES_NO, Category, Feature
from ..prepare.recipe import is_grouped
from ..prepare.targets import class_count
from ..tables.columns.column import Column
from ..tables.values.dates import date_text
from ..tables.values.labels import in_order
from ..types import Floats, Ints
from ..words import count, figure, percent

MOST_LEVELS = 60
FEW_VALUES = 10  # a number with no more is shown by level too
MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Rates:
    """The levels that occur, and last the missing values, if there are any."""

    title: str
    levels: tuple[str, ...]
    counts: Ints
    events: Ints
    unit: str
    positive: str

    @property
    def rates(self) -> Floats:
        return self.events / self.counts

    @property
    def overall(self) -> float:
        return float(self.events.sum() / self.counts.sum())

    @property
    def table(self) -> list[list[str]]:
        """With its header."""
        lines = [
            *zip(self.levels, self.counts, self.events, strict=True),
            ("All", self.counts.sum(), self.events.sum()),
        ]
        header = ["Level", f"{self.unit.capitalize()}s", f"Events ({self.positive})", "Rate"]
        return [header, *([level, f"{n:,}", f"{events:,}", percent(events / n)] for level, n, events in lines)]


@dataclass(frozen=True)
class Spread:
    """A number among some cases. The standard deviation and the quartiles are R's `sd` and `quantile`."""

    count: int  # of those with a value
    missing: int
    mean: float = math.nan
    sd: float = math.nan
    quartiles: tuple[float, ...] = (math.nan,) * 5  # with the lowest and the highest

    @property
    def median(self) -> float:
        return self.quartiles[2]


@dataclass(frozen=True)
class Spreads:
    title: str
    classes: tuple[str, str]
    each: tuple[Spread, Spread]  # negative, then positive
    overall: Spread
    unit: str
    is_date: bool

    def text(self, value: float) -> str:
        """With more digits where the values lie close together and far from 0, as years do."""
        if self.is_date and not math.isnan(value):
            return date_text(value)
        remoteness = abs(self.overall.mean) / self.overall.sd if self.overall.sd > 0 else 1
        return figure(value, min(4 + int(math.log10(max(remoteness, 1))), 12))

    @property
    def table(self) -> list[list[str]]:
        """With its header."""
        header = ["Class", f"{self.unit.capitalize()}s", "Missing", "Mean", "SD" + " (days)" * self.is_date, "Median"]
        lines = (
            [name, f"{s.count + s.missing:,}", f"{s.missing:,}", self.text(s.mean), figure(s.sd), self.text(s.median)]
            for name, s in zip((*self.classes, "All"), (*self.each, self.overall), strict=True)
        )
        return [header, *lines]


Summary = Rates | Spreads


def summaries(cases: Cases, name: str, categorical: bool = False, feature: Feature | None = None) -> list[Summary]:
    """One column as the data has it; and as its `feature` groups it, if that has bands or merged levels."""
    column = cases.table[name]
    as_number = column.is_quantity and not categorical
    values = class_count(column) if as_number else 0
    found: list[Summary] = []
    is_yes_no = values == 2 and column.kind == "number" and column.labels.names == ("0", "1")
    if as_number and not is_yes_no:
        found.append(spreads(cases, column))
    if not as_number or (column.kind == "number" and values <= FEW_VALUES):
        title = f"{name}, by value" if found else name
        levels = YES_NO if is_yes_no and not column.unit else column.labels.names
        found.append(rates(cases, title, levels, column.labels.codes))
    if feature and is_grouped(feature) and (as_number or (isinstance(feature, Category) and feature.merged)):
        found.append(_as_grouped(cases, column, feature))
    return found


def can_be_summarised(column: Column, in_use: bool, categorical: bool) -> bool:
    """Not IDs and free text, unless they are features, and not numbers whose meaning is still in question."""
    if column.kind == "text":
        return in_use
    return column.missing_count < len(column.cells) and (categorical or not column.question)


def rates(cases: Cases, title: str, levels: Sequence[str], codes: Ints) -> Rates:
    """`codes` are places in `levels`, or -1 for missing. Beyond MOST_LEVELS, the rarest are counted together."""
    known = ~np.isnan(cases.y)
    cells = 2 * (codes[known] % (len(levels) + 1)) + cases.y[known].astype(int)
    weights = None if cases.weights is None else cases.weights[known]
    tally = np.bincount(cells, weights, 2 * len(levels) + 2).astype(np.int64).reshape(-1, 2)
    sizes = tally[:-1].sum(axis=1)
    commonest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    shown, rest = np.sort(commonest[:MOST_LEVELS]), commonest[MOST_LEVELS:]
    lines = [(levels[level], tally[level]) for level in shown.tolist()]
    lines += [(f"({count(len(rest), 'other level')})", tally[rest].sum(axis=0)), (MISSING, tally[-1])]
    names, pairs = zip(*((name, pair) for name, pair in lines if pair.any()), strict=True)
    both = np.array(pairs)
    return Rates(title, names, both.sum(axis=1), both[:, 1], cases.unit, cases.outcome.names[1])


def _as_grouped(cases: Cases, column: Column, feature: Feature) -> Rates:
    names = feature.groups
    if isinstance(feature, Category):
        order, title = [names.index(name) for name in in_order(names)], f"{column.name}, as merged"
    else:
        order, title = sorted(range(len(names)), key=feature.in_group), f"{column.name}, in bands"
    groups = feature.group_of(feature.read(column))
    places = np.where(groups < 0, len(names), np.argsort(order)[np.maximum(groups, 0)])
    levels = [*(names[group] for group in order), "(in no training row)"]
    return rates(cases, title, levels, np.where(column.missing, -1, places))


def spreads(cases: Cases, column: Column) -> Spreads:
    negative, positive, overall = (
        spread_of(column.values[rows], None if cases.weights is None else cases.weights[rows])
        for rows in (cases.y == 0, cases.y == 1, ~np.isnan(cases.y))
    )
    return Spreads(column.name, cases.outcome.names, (negative, positive), overall, cases.unit, column.kind == "date")


def spread_of(values: Floats, weights: Ints | None = None) -> Spread:
    present = ~np.isnan(values)
    total = len(values) if weights is None else int(weights.sum())
    values, weights = values[present], None if weights is None else weights[present]
    size = len(values) if weights is None else int(weights.sum())
    if not size:
        return Spread(0, total)
    scale = 2.0 ** (math.frexp(float(np.abs(values).max()))[1] - 1)  # so that no square overflows
    scaled = values / scale
    mean = float(np.average(scaled, weights=weights))
    variance = np.average((scaled - mean) ** 2, weights=weights) * size / (size - 1) if size > 1 else math.nan
    return Spread(size, total - size, mean * scale, math.sqrt(variance) * scale, _quartiles(values, weights, size))


def _quartiles(values: Floats, weights: Ints | None, size: int) -> tuple[float, ...]:
    """Of the values written out once for each case, without writing them out."""
    places = np.linspace(0, size - 1, 5)
    neighbours = np.array([np.floor(places), np.ceil(places)], int)
    if weights is None:
        below, above = np.sort(values)[neighbours]
    else:
        order = np.argsort(values)
        below, above = values[order][np.searchsorted(np.cumsum(weights[order]), neighbours, side="right")]
    return tuple((below + (above - below) * (places % 1)).tolist())
