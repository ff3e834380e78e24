"""The cases that a table holds: one for each row, or as many as its rows count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..errors import Answer, InputError, Question
from ..limits import MAX_CASES
from ..notes import SMALLEST_GROUP, Note, around, harmless
from ..settings import Settings, Triple
from ..tables.columns.column import Column
from ..tables.columns.guided import exact_counts
from ..tables.columns.marks import code_question
from ..tables.table import Table
from ..types import Floats, Ints, Mask
from ..words import count, figure, listing, quoted
from .breakdowns import repeated_rows
from .conditions import LABEL_TESTS, in_words, meeting
from .count_signs import SPREAD_NAMES, holds_counts, name_of
from .counted_events import events_from_shares
from .counting import counting_of, is_share, restates, summaries
from .empty_counts import with_zeros
from .outcome import Counting, Outcome, outcome_of, sides_of
from .totals import total_rows, without_totals


@dataclass(frozen=True, eq=False)
class Cases:
    source: Table
    table: Table  # the source; where the target counts events, each row twice: its events, then the rest
    outcome: Outcome
    y: Floats  # for each row of `table`; NaN where the class is unknown or the row holds no case
    weights: Ints | None = None  # the cases in each row of `table`, if it is counted
    totals: tuple[int, ...] = ()  # rows of the source that only add up others, and so hold no cases
    zeros: int = 0  # empty cells and dashes that the source now has as counts of 0
    keep: tuple[Triple, ...] = ()  # the conditions that these rows meet
    unkept: int = 0  # cases, or rows with no class, that failed them
    telling: tuple[Triple, ...] = ()  # those of them whose values point at a few cases

    @property
    def unit(self) -> str:
        return self.outcome.counting.unit

    def among(self, rows: Mask) -> int:
        return int(np.count_nonzero(rows) if self.weights is None else self.weights[rows].sum())

    def written_out(self, rows: Mask) -> Ints:
        """These rows' numbers, each once for every case that it holds."""
        numbers = np.flatnonzero(rows)
        return numbers if self.weights is None else np.repeat(numbers, self.weights[rows])

    def absent_class(self, rows: Mask) -> str:
        """The name of a class that none of these rows has, if there is one."""
        return next((self.outcome.names[label] for label in (1, 0) if not (rows & (self.y == label)).any()), "")

    def keeping(self, conditions: tuple[Triple, ...]) -> Cases:
        """The other rows lose their class, so no later step uses them."""
        if not conditions:
            return self
        kept = meeting(self.table, conditions)
        if absent := self.absent_class(kept):
            found = f"is {quoted(absent)}, and training needs both classes" if kept.any() else "is in the table"
            raise InputError(f"No row where {in_words(conditions)} {found}.")
        weights = None if self.weights is None else np.where(kept, self.weights, 0)
        cases = replace(self, y=np.where(kept, self.y, np.nan), weights=weights)
        cases = replace(cases, keep=conditions, telling=tuple(filter(self._is_telling, conditions)))
        return replace(cases, outcome=cases._with_present_labels(), unkept=self.among(~kept))

    def where(self, conditions: Sequence[Triple]) -> Note:
        """In words. The discreet form has no value that could name someone."""
        withheld = [one for one in conditions if (one in self.telling if one in self.keep else self._is_telling(one))]
        return Note(in_words(conditions), in_words(conditions, withheld))

    def _is_telling(self, condition: Triple) -> bool:
        name, test, value = condition
        if test in LABEL_TESTS:
            return self.among(meeting(self.table, [(name, "=", value)])) < SMALLEST_GROUP
        met = meeting(self.table, [condition])
        return min(self.among(met), self.among(~met & ~self.table[name].missing)) < SMALLEST_GROUP

    def _with_present_labels(self) -> Outcome:
        outcome = self.outcome
        if len(outcome.positive + outcome.negative) <= 2:
            return outcome
        labels = self.table[outcome.column].labels
        present = {labels.names[code] for code in np.unique(labels.codes[~np.isnan(self.y)])}
        positive, negative = (
            tuple(filter(present.__contains__, side)) for side in (outcome.positive, outcome.negative)
        )
        return replace(outcome, positive=positive, negative=negative)

    @property
    def rows_each(self) -> int:
        """How many rows of `table` a row of the source became."""
        return len(self.table) // len(self.source)

    def source_row(self, row: int) -> int:
        return row // self.rows_each

    @property
    def notes(self) -> list[str]:
        return [*self._on_the_classes, self.kept_note] if self.keep else self._on_the_classes

    @property
    def kept_note(self) -> str:
        kept = len(self.table) - self.unkept if self.weights is None else int(self.weights.sum())
        share = f"{kept:,} of {count(kept + self.unkept, self.unit)}"
        return around(self.where(self.keep), lambda where: f"Kept {share}: {where}.")

    @property
    def _on_the_classes(self) -> list[str]:
        counting, target, held = self.outcome.counting, quoted(self.outcome.column), self._held
        if counting.counts_events:
            way = "out of" if counting.trials else "beside those without it in"
            said = f"{target} counts the cases with the event, {way} {quoted(counting.column)}."
            return [around(held, lambda held: f"{said} {held}"), *self._uncounted]
        counted = around(held, lambda held: f"{quoted(counting.counts)} says how many cases a row stands for. {held}")
        sides = sides_of(self.outcome, self.source[self.outcome.column])
        return [sides, *[counted] * bool(counting.counts), *self._uncounted]

    @property
    def _held(self) -> Note:
        cases = count(self.among(~np.isnan(self.y)) + self.unkept, "case")
        held = f"The {count(len(self.source), 'row')} hold {cases}."
        zeros = f" Counted {count(self.zeros, 'empty cell or dash', 'empty cells or dashes')} as 0." * bool(self.zeros)
        if not self.totals:
            return harmless(held + zeros)
        held += f" Skipped {count(len(self.totals), 'total')} of other rows"
        rows = listing((f"{row + 1:,}" for row in self.totals), 5)
        return Note(f"{held}: row{'s' * (len(self.totals) > 1)} {rows}.{zeros}", f"{held}.{zeros}")

    @property
    def _uncounted(self) -> list[str]:
        """A sentence for each column of counts in which some are withheld, as by “*” or “<5”."""
        counting = self.outcome.counting
        notes: list[str] = []
        for name in filter(None, (counting.column, self.outcome.column * counting.counts_events)):
            column = self.source[name]
            if rows := np.flatnonzero(np.isnan(exact_counts(column))).tolist():
                cells = (f"{quoted(str(column.as_typed[row].as_py() or ''))} (row {row + 1:,})" for row in rows[:5])
                said = f"Left out {count(len(rows), 'row')} with no count in {quoted(name)}"
                notes.append(Note(f"{said}: {listing(cells, 5)}{', among others' * (len(rows) > 5)}.", f"{said}."))
        return notes

    @cached_property
    def summaries(self) -> list[Column]:
        source, counts = self.source, self.outcome.counting.counts
        return summaries(source, source[self.outcome.column], source[counts]) if counts else []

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
        written = np.nan_to_num(column.values[total > 0])  # a pivot table leaves 0 empty
        is_a_count = any(np.array_equal(written, n[total > 0]) for n in (total, sides[1]))
        is_from_shares = not holds_counts(self.source[self.outcome.column])
        is_their_spread = is_from_shares and bool(SPREAD_NAMES.search(name_of(column)))
        return is_a_count or is_their_spread or any(is_share(column, s) for s in shares)


def cases_of(table: Table, settings: Settings) -> Cases:
    if settings.target is None:
        raise InputError("Choose the target: the column to predict.")
    column, counting = table[settings.target], counting_of(table, settings)
    if counting.column == column.name:
        raise InputError(f"{quoted(column.name)} is the target, so it cannot count the cases too.")
    if not counting.counts_events:
        classes = without_totals(column, table, counting.counts)
        outcome = outcome_of(classes, settings.positive, settings.cut, settings.negative)
    elif settings.positive or settings.negative or settings.cut is not None:
        raise InputError(f"{quoted(column.name)} counts events, so it has no classes to choose or cut.")
    else:
        outcome = Outcome(column.name, ("yes",), ("no",), former_name=column.former_name)
    former = table[counting.column].former_name if counting.column else ""
    return cases_for(table, replace(outcome, counting=counting, former_counting_name=former)).keeping(settings.keep)


def cases_for(table: Table, outcome: Outcome) -> Cases:
    target, counting = table[outcome.column], outcome.counting
    if not counting.column:
        return Cases(table, table, outcome, outcome.read(target))
    zeros = 0
    if counting.counts:
        rows, y, weights = table, outcome.read(target), _counts(table[counting.counts], may_be_a_feature=True)
    else:
        table, zeros = with_zeros(table, target, counting)
        target = table[outcome.column]
        twice = np.repeat(np.arange(len(table)), 2)
        rows = replace(table, columns=tuple(column.taken(twice) for column in table.columns))
        y, weights = np.tile([1.0, 0.0], len(table)), _events_and_rest(target, table[counting.column], counting)
    counted = [table[counting.column], *([target] if counting.counts_events and holds_counts(target) else [])]
    totals = total_rows(table, counted, asking=True)
    by_class = np.column_stack([np.where(y == side, np.nan_to_num(weights), 0) for side in (0, 1)])
    totals |= repeated_rows(table, target, by_class.reshape(len(table), -1, 2).sum(axis=1) * ~totals[:, None])
    y = np.where((weights > 0) & ~np.repeat(totals, len(rows) // len(table)), y, np.nan)
    weights = np.where(np.isnan(y), 0, weights)
    if weights.sum() > MAX_CASES:
        raise InputError(
            f"By {quoted(counting.column)}, the table holds {figure(weights.sum())} cases, and the limit is "
            f"{MAX_CASES:,}. Leave out some rows."
        )
    return Cases(table, rows, outcome, y, weights.astype(np.int64), tuple(np.flatnonzero(totals).tolist()), zeros)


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
    values = exact_counts(column)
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
