"""The cases that a table holds: one for each row, or as many as its rows count."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import Answer, InputError, Question
from ..limits import MAX_CASES
from ..settings import Settings
from ..tables.columns.column import Column
from ..tables.columns.guided import with_real_codes
from ..tables.columns.marks import code_question
from ..tables.table import Table
from ..types import Floats, Ints, Mask
from ..words import count, figure, quoted
from .counted_events import events_from_shares
from .counting import counting_of, is_share, restates
from .outcome import Counting, Outcome, outcome_of, sides_of


@dataclass(frozen=True, eq=False)
class Cases:
    source: Table
    table: Table  # the source; where the target counts events, each row twice: its events, then the rest
    outcome: Outcome
    y: Floats  # for each row of `table`; NaN where the class is unknown or the row holds no case
    weights: Ints | None = None  # the cases in each row of `table`, if it is counted

    @property
    def unit(self) -> str:
        return self.outcome.counting.unit

    def among(self, rows: Mask) -> int:
        return int(np.count_nonzero(rows) if self.weights is None else self.weights[rows].sum())

    def written_out(self, rows: Mask) -> Ints:
        """These rows' numbers, each once for every case that it holds."""
        numbers = np.flatnonzero(rows)
        return numbers if self.weights is None else np.repeat(numbers, self.weights[rows])

    def source_row(self, row: int) -> int:
        return row * len(self.source) // len(self.table)

    @property
    def notes(self) -> list[str]:
        counting, target = self.outcome.counting, quoted(self.outcome.column)
        held = f"The {count(len(self.source), 'row')} hold {count(self.among(~np.isnan(self.y)), 'case')}."
        if counting.counts_events:
            way = "out of" if counting.trials else "beside those without it in"
            return [f"{target} counts the cases with the event, {way} {quoted(counting.column)}. {held}"]
        counted = [f"{quoted(counting.counts)} says how many cases a row stands for. {held}"] if counting.counts else []
        return [sides_of(self.outcome, self.source[self.outcome.column]), *counted]

    def check_for_codes(self, column: Column) -> None:
        """The reader saw a code such as 999 once, but its row may hold many cases."""
        if self.weights is not None and (codes := [c for c in column.lone_codes if self.among(column.values == c) > 1]):
            raise code_question(column, codes)

    def restates_the_counts(self, column: Column) -> bool:
        """Whether a column of the source was worked out from its counts."""
        counting = self.outcome.counting
        if self.weights is None or column.kind != "number":
            return False
        if not counting.counts_events:
            return restates(column, self.source[counting.counts])
        sides = self.weights.reshape(-1, 2).T
        total = sides.sum(axis=0)
        shares = sides / np.where(total, total, np.nan)
        return any(np.array_equal(column.values, n) for n in (total, sides[1])) or any(
            is_share(column, s) for s in shares
        )


def cases_of(table: Table, settings: Settings) -> Cases:
    if settings.target is None:
        raise InputError("Choose the target: the column to predict.")
    column, counting = table[settings.target], counting_of(table, settings)
    if counting.column == column.name:
        raise InputError(f"{quoted(column.name)} is the target, so it cannot count the cases too.")
    if not counting.counts_events:
        outcome = outcome_of(column, settings.positive, settings.cut, settings.negative)
    elif settings.positive or settings.negative or settings.cut is not None:
        raise InputError(f"{quoted(column.name)} counts events, so it has no classes to choose or cut.")
    else:
        outcome = Outcome(column.name, ("yes",), ("no",), former_name=column.former_name)
    return cases_for(table, replace(outcome, counting=counting))


def cases_for(table: Table, outcome: Outcome) -> Cases:
    target, counting = table[outcome.column], outcome.counting
    if not counting.column:
        return Cases(table, table, outcome, outcome.read(target))
    if counting.counts:
        rows, y, weights = table, outcome.read(target), _counts(table[counting.counts], may_be_a_feature=True)
    else:
        twice = np.repeat(np.arange(len(table)), 2)
        rows = replace(table, columns=tuple(column.taken(twice) for column in table.columns))
        y, weights = np.tile([1.0, 0.0], len(table)), _events_and_rest(target, table[counting.column], counting)
    y = np.where(weights > 0, y, np.nan)
    weights = np.where(np.isnan(y), 0, weights)
    if weights.sum() > MAX_CASES:
        raise InputError(
            f"By {quoted(counting.column)}, the table holds {figure(weights.sum())} cases, and the limit is "
            f"{MAX_CASES:,}. Leave out some rows."
        )
    return Cases(table, rows, outcome, y, weights.astype(np.int64))


def _events_and_rest(target: Column, other: Column, counting: Counting) -> Floats:
    rest = _counts(other)
    from_shares = events_from_shares(target, rest) if counting.trials else None
    events = _counts(target) if from_shares is None else from_shares
    if counting.trials:
        rest = rest - events
        if (rest < 0).any():
            row = int(np.argmax(rest < 0))
            raise InputError(
                f"In row {row + 1:,}, {quoted(target.name)} counts {figure(events[row])} events among only "
                f"{figure(other.values[row])} cases in {quoted(other.name)}. Check the two columns."
            )
    return np.column_stack([np.where(np.isnan(rest), np.nan, events), np.where(np.isnan(events), np.nan, rest)]).ravel()


def _counts(column: Column, may_be_a_feature: bool = False) -> Floats:
    column.check_is_readable()
    if column.kind != "number":
        raise InputError(f"{quoted(column.name)} does not hold numbers, so it cannot count cases.")
    values = with_real_codes(column, column.guessed_codes)  # 99 cases are 99 cases
    wrong = (values < 0) | (values % 1 > 0)
    if wrong.any():
        row = int(np.argmax(wrong))
        fault = (
            f"{quoted(column.name)} has {figure(values[row])} in row {row + 1:,}, so it cannot count cases. "
            "Weights that are not whole numbers of 0 or more cannot be used."
        )
        if may_be_a_feature:
            raise Question(f"{fault} Is each row one case?", Answer("Yes, each row is one case", "counts", ""))
        raise InputError(fault)
    return values
