"""Recognising a table whose rows each stand for many cases."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..errors import Answer, InputError, Question
from ..settings import Settings
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.total_words import TOTAL
from ..types import Floats
from ..words import listing, quoted
from .count_signs import (
    COUNT_NAMES,
    DESIGN_NAMES,
    MEASURE_NAMES,
    SUMMARY_NAMES,
    TINY,
    add_up,
    fits_within,
    holds_counts,
    is_named_as_a_share,
    is_named_as_a_total,
    name_of,
)
from .counted_events import events_counting, possible_partners
from .cross_tables import ONE_CASE, check_for_single_cases, check_the_layout
from .identifiers import ROW_NUMBER, identifier
from .keys import MATCHING, as_written, keys_among, pattern_of, twin_rows
from .outcome import Counting

# A “word count” or a “cell count” is as often a measurement.
COUNT_OF_SOMETHING = re.compile(r"(?!(case|row|record|obs|id|freq|total|distinct|unique) )\w+ counts?")
WEIGHT_NAMES = re.compile(r"weights?|wt|wgt")
MOST_ROWS, MOST_COLUMNS = 200_000, 15
MOST_UNNAMED_ROWS, FEW_VALUES = 5000, 15
REPEATS_DUE = 4  # where chance would give so many, it gives none once in 50 times
FEWEST_UNNAMED_ROWS, FEWEST_SURE_ROWS = 8, 16  # for a cross-table that has other columns beside it


def counting_of(table: Table, settings: Settings) -> Counting:
    """The one that the settings name or, if they say nothing, the one that the table shows."""
    given = {kind: getattr(settings, kind) for kind in ("counts", "trials", "failures")}
    named = {kind: table[name].name for kind, name in given.items() if name}
    if len(named) > 1:
        raise InputError(f"Give either {' or '.join(named)}: each of them says how many cases a row holds.")
    is_built_in = bool(settings.dataset)  # the app settles this once for any other table
    if any(name is not None for name in given.values()) or is_built_in or not is_examined(table):
        return Counting(**named)
    target = table[settings.target or ""]
    taken = {table.find(name) for name in (*(settings.features or ()), *settings.categorical)}
    free = [column for column in table.columns if column is not target and column not in taken]
    has_classes = settings.positive or settings.negative or settings.cut is not None
    events = None if has_classes else events_counting(table, target, free)
    if events:
        return events
    check_the_layout(table, target, free)
    if not has_classes and (partners := possible_partners(table, target, free)):
        raise _events_question(table, target, partners)
    counts = _count_column(table, target, free)
    if not (counts or has_classes):
        check_for_single_cases(table, target, free)
    return Counting(counts)


def _events_question(table: Table, target: Column, partners: list[Column]) -> Question:
    answers = _ways_to_count_events(table, target, partners)
    columns = listing((quoted(column.name) for column in partners), last="or")
    asked = f"count events? If so, what does {columns} count"
    if not holds_counts(target):
        asked = f"give the share of events out of {columns}"
    hint = " If the outcome runs down the rows, swap the rows and columns in the file." * (len(target.cells) < TINY)
    return Question(f"Does {quoted(target.name)} {asked}?{hint}", *answers, ONE_CASE)


def _ways_to_count_events(table: Table, target: Column, partners: list[Column]) -> list[Answer]:
    """The readings that the numbers allow. “Out of” comes first only under a name that suggests a total."""
    are_counts, events = holds_counts(target), quoted(target.name)
    first: list[Answer] = []
    opposites: list[Answer] = []
    last: list[Answer] = []
    for column in partners:
        name = quoted(column.name)
        fits = not are_counts or (fits_within(target, column) and not add_up(table, target, column))
        if fits:
            is_named = is_named_as_a_total(column) or COUNT_NAMES.fullmatch(name_of(column))
            (first if is_named else last).append(Answer(f"{events} out of {name} in all", "trials", column.name))
        if are_counts and not (fits and _is_the_margin(table, target, column)):
            opposites.append(Answer(f"{events} with the event, {name} without", "failures", column.name))
    return first + opposites + last


def _is_the_margin(table: Table, target: Column, column: Column) -> bool:
    """It includes the target's cases, by its name or as a sum."""
    rest = column.values - target.values
    others = (c for c in table.columns if c.kind == "number" and c not in (target, column))
    return bool(re.fullmatch(TOTAL, name_of(column))) or any(np.array_equal(c.values, rest) for c in others)


def is_examined(table: Table) -> bool:
    return len(table) <= MOST_ROWS and len(table.columns) <= MOST_COLUMNS


@dataclass(frozen=True)
class _Shape:
    """What the rows look like without the column that may count them."""

    rows: int
    all_differ: bool
    repeats_evenly: bool  # as in a cross-table from which a column was removed
    twinned: float  # the share of rows that have the features of another row
    is_few_valued: bool
    is_matched: bool  # cases and controls in pairs have twins too

    @classmethod
    def of(cls, rest: list[Column], target: Column) -> _Shape:
        rows, rest = len(target.cells), list(map(as_written, rest))
        repeats = np.bincount(pattern_of([*rest, target], rows))
        return cls(
            rows,
            len(repeats) == rows,
            bool(repeats.min() == repeats.max()),
            twin_rows(rest) / rows,
            all(len(c.labels.names) <= min(FEW_VALUES, (rows + 1) // 2) for c in rest),
            any(MATCHING.search(name_of(c)) for c in rest),
        )

    @property
    def is_a_cross_table(self) -> bool:
        return self.all_differ and self.twinned >= 0.5 and not self.is_matched

    @property
    def is_full(self) -> bool:
        return self.is_a_cross_table and self.twinned >= 0.9

    @property
    def could_be_a_cross_table(self) -> bool:
        if self.all_differ:  # one with many empty cells. In a dozen rows, a pair of twins is chance.
            return self.twinned >= max(0.15, min(0.3, 3 / self.rows)) or self.is_few_valued
        return self.repeats_evenly and self.is_few_valued


def _count_column(table: Table, target: Column, free: list[Column]) -> str:
    numbers = [column for column in free if column.kind == "number" and not column.unit]
    for column in (c for c in numbers if COUNT_NAMES.fullmatch(name_of(c))):
        if not (rest := _rest_beside(column, table, target)):
            continue
        shape, laid_out = _Shape.of(rest, target), _shape_by_keys(rest, target) if holds_counts(column) else None
        is_plain = laid_out and laid_out.is_full and laid_out.is_few_valued and len(table) >= FEWEST_SURE_ROWS
        if (shape.is_a_cross_table or is_plain) and not COUNT_OF_SOMETHING.fullmatch(name_of(column)):
            return column.name
        if laid_out or shape.is_a_cross_table or (holds_counts(column) and shape.could_be_a_cross_table):
            raise _question(table, column, target, laid_out or shape)
    if 4 <= len(table) <= MOST_UNNAMED_ROWS and _has_few_measurements(numbers) and _has_classes(target):
        for column in sorted(filter(_could_count_by_shape_alone, numbers), key=lambda c: bool(identifier(c))):
            if unnamed := _full_shape(_rest_beside(column, table, target), target):
                raise _question(table, column, target, unnamed)
    return ""


def _has_classes(target: Column) -> bool:
    """A few values that repeat. A measurement tells any rows apart, so beside one they prove nothing."""
    return len(target.labels.names) <= min(FEW_VALUES, len(target.cells) / 2)


def _rest_beside(count: Column, table: Table, target: Column) -> list[Column]:
    """The columns that may lay out a table of these counts; none if they are no counts."""
    if identifier(count) == ROW_NUMBER or not np.fmax.reduce(count.values) > 1:
        return []
    return [c for c in table.columns if c not in (count, target) and not (identifier(c) or restates(c, count))]


def _twinned_keys(rest: list[Column], target: Column) -> list[Column]:
    """The keys, if so many rows are twins by them that single cases would have shared a class somewhere."""
    rows = len(target.cells)
    if not _has_classes(target) or not (keys := keys_among(rest, target)):
        return []
    sizes = np.bincount(pattern_of(keys, rows))
    due = np.sum(sizes * (sizes - 1) / 2) * np.sum((target.labels.counts / rows) ** 2)
    is_small_but_full = len(target.labels.names) == 2 and sizes.min() == 2
    could_measure = any(len(key.labels.names) > FEW_VALUES for key in keys)  # as an age does, so it takes more
    return keys if due >= REPEATS_DUE * (2 if could_measure else 1) or (is_small_but_full and rows >= 4) else []


def _shape_by_keys(rest: list[Column], target: Column) -> _Shape | None:
    keys = _twinned_keys(rest, target)
    return _Shape.of(keys, target) if keys and not _Shape.of(rest, target).is_matched else None


def _full_shape(rest: list[Column], target: Column) -> _Shape | None:
    """With no name to go by, a table must be plainly a cross-table."""
    if rest and (shape := _Shape.of(rest, target)).is_full:
        return shape
    laid_out = _shape_by_keys(rest, target) if len(target.cells) >= FEWEST_UNNAMED_ROWS else None
    return laid_out if laid_out and laid_out.is_full and laid_out.is_few_valued else None


def summaries(table: Table, target: Column, count: Column) -> list[Column]:
    """Columns such as an average, worked out for each class apart. They would give the class away."""
    rest = _rest_beside(count, table, target) if is_examined(table) else []
    keys = _twinned_keys(rest, target)
    return [column for column in rest if keys and twin_rows([*keys, column]) < twin_rows(keys)]


def _has_few_measurements(columns: list[Column]) -> bool:
    """Most tables end here. In a cross-table, only the counts and their shares differ in most rows."""
    varied = (c for c in columns if len(set(c.values[:100].tolist())) > 60 and not identifier(c))
    return len(list(islice(varied, 3))) < 3


def _could_count_by_shape_alone(column: Column) -> bool:
    name = name_of(column)
    is_a_measure = DESIGN_NAMES.fullmatch(name) or SUMMARY_NAMES.search(name) or MEASURE_NAMES.search(name)
    return bool(WEIGHT_NAMES.fullmatch(name)) or (not is_a_measure and holds_counts(column))


def restates(column: Column, count: Column) -> bool:
    """A share or a percentage worked out from the count."""
    if column.kind != "number" or not (total := np.nansum(count.exact_values)):
        return False
    return is_named_as_a_share(column) or is_share(column, count.exact_values / total)


def is_share(column: Column, shares: Floats) -> bool:
    """To within the rounding of a printed table."""
    known = ~(column.missing | np.isnan(shares))
    if not known.any():
        return False
    rounding = min(0.0051, np.ptp(shares[known]) / 10)
    return any(np.abs(column.values / scale - shares)[known].max() <= rounding for scale in (1, 100))


def _question(table: Table, column: Column, target: Column, shape: _Shape) -> Question:
    answers = [Answer("Yes, it counts cases", "counts", column.name)]
    if not shape.twinned and holds_counts(target):
        answers += _ways_to_count_events(table, target, [column])
    return Question(f"Does {quoted(column.name)} say how many cases each row stands for?", *answers, ONE_CASE)
