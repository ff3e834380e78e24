"""Recognising a table whose rows each stand for many cases."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ..errors import Answer, InputError, Question
from ..settings import Settings
from ..tables.columns.column import Column
from ..tables.table import Table
from ..types import Floats
from ..words import quoted
from .counted_events import DESIGN_NAMES, events_counting, holds_counts, is_named_as_a_share, name_of, possible_trials
from .identifiers import ROW_NUMBER, identifier
from .outcome import Counting

COUNT_NAMES = re.compile(
    r"n|no|num|number|freq|frequency|(\w+ )?counts?|cnt|tally|cases|anzahl|häufigkeit|effectif|nobs"
    r"|(n|no|num|number|count) (of )?(cases|obs|rows|people|persons|patients|students|respondents)"
)
WEIGHT_NAMES = re.compile(r"weights?|wt|wgt")
MATCHING = re.compile(r"pair|match|strat|twin|\bset\b")
MOST_ROWS, MOST_COLUMNS = 200_000, 15
MOST_UNNAMED_ROWS, FEW_VALUES = 5000, 15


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
    if not (events or has_classes) and (trials := possible_trials(table, target, free)):
        raise Question(
            f"Does {quoted(target.name)} count events out of {quoted(trials.name)}?",
            Answer("Yes", "trials", trials.name),
            Answer("No, each row is one case", "counts", ""),
        )
    return events or Counting(_count_column(table, target, free))


def is_examined(table: Table) -> bool:
    return len(table) <= MOST_ROWS and len(table.columns) <= MOST_COLUMNS


@dataclass(frozen=True)
class _Shape:
    """What the rows look like without the column that may count them."""

    all_differ: bool
    repeats_evenly: bool  # as in a cross-table from which a column was removed
    twinned: float  # the share of rows that have the features of another row
    is_few_valued: bool
    is_matched: bool  # cases and controls in pairs have twins too

    @classmethod
    def without(cls, column: Column, table: Table, target: Column) -> "_Shape | None":
        is_an_id = identifier(column) == ROW_NUMBER or (
            identifier(column) and not COUNT_NAMES.fullmatch(name_of(column))
        )
        if is_an_id or not np.fmax.reduce(column.values) > 1:
            return None
        rest = [c for c in table.columns if c not in (column, target) and not (identifier(c) or restates(c, column))]
        if not rest:
            return None
        pattern = np.zeros(len(table), np.int64)
        for other in rest:
            pattern = pd.factorize(pattern * (len(table) + 1) + other.labels.codes)[0]
        repeats = np.bincount(pd.factorize(pattern * (len(table) + 1) + target.labels.codes)[0])
        return cls(
            len(repeats) == len(table),
            bool(repeats.min() == repeats.max()),
            float(np.mean(np.bincount(pattern)[pattern] > 1)),
            all(len(c.labels.names) <= FEW_VALUES for c in rest),
            any(MATCHING.search(name_of(c)) for c in rest),
        )

    @property
    def is_a_cross_table(self) -> bool:
        return self.all_differ and self.twinned >= 0.5 and not self.is_matched

    @property
    def could_be_a_cross_table(self) -> bool:
        if self.all_differ:  # one with many empty cells
            return self.twinned >= 0.15 or self.is_few_valued
        return self.repeats_evenly and self.is_few_valued


def _count_column(table: Table, target: Column, free: list[Column]) -> str:
    numbers = [column for column in free if column.kind == "number" and not column.unit]
    for column in (c for c in numbers if COUNT_NAMES.fullmatch(name_of(c))):
        shape = _Shape.without(column, table, target)
        if shape and shape.is_a_cross_table:
            return column.name
        if shape and holds_counts(column) and shape.could_be_a_cross_table:
            raise _question(column, target, shape)
    for column in numbers if 4 <= len(table) <= MOST_UNNAMED_ROWS and _has_few_measurements(numbers) else ():
        shape = _Shape.without(column, table, target) if _could_count_by_shape_alone(column) else None
        if shape and shape.is_a_cross_table and shape.twinned >= 0.9:
            raise _question(column, target, shape)
    return ""


def _has_few_measurements(columns: list[Column]) -> bool:
    """Most tables end here. In a cross-table, only the counts and their shares differ in most rows."""
    varied = (c for c in columns if len(set(c.values[:100].tolist())) > 60 and not identifier(c))
    return len(list(islice(varied, 3))) < 3


def _could_count_by_shape_alone(column: Column) -> bool:
    name = name_of(column)
    return not DESIGN_NAMES.fullmatch(name) and bool(WEIGHT_NAMES.fullmatch(name) or holds_counts(column))


def restates(column: Column, count: Column) -> bool:
    """A share or a percentage worked out from the count."""
    if column.kind != "number" or not (total := np.nansum(count.values)):
        return False
    return is_named_as_a_share(column) or is_share(column, count.values / total)


def is_share(column: Column, shares: Floats) -> bool:
    """To within the rounding of a printed table."""
    known = ~(column.missing | np.isnan(shares))
    if not known.any():
        return False
    rounding = min(0.0051, np.ptp(shares[known]) / 10)
    return any(np.abs(column.values / scale - shares)[known].max() <= rounding for scale in (1, 100))


def _question(column: Column, target: Column, shape: _Shape) -> Question:
    answers = [Answer("Yes, it counts cases", "counts", column.name)]
    if not shape.twinned and holds_counts(target) and not (target.values > column.values).any():
        answers.append(Answer(f"Yes, and {quoted(target.name)} counts the events among them", "trials", column.name))
    return Question(
        f"Does {quoted(column.name)} say how many cases each row stands for?",
        *answers,
        Answer("No, each row is one case", "counts", ""),
    )
