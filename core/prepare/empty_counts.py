"""An empty cell or a dash among counts of events: no cases, as in a pivot table, or a number that is not known."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ..errors import Answer, Question
from ..tables.columns.column import Column
from ..tables.columns.guided import exact_counts
from ..tables.table import Table
from ..tables.values.cells import as_text
from ..tables.values.numbers import read_numbers
from ..tables.values.yes_no import BLANK
from ..types import Floats, Mask
from ..words import quoted
from .count_signs import holds_counts
from .outcome import Counting

EMPTY = r"^[\s.–—-]*$"
FEWEST_GAPS = 3


def with_zeros(table: Table, target: Column, counting: Counting) -> tuple[Table, int]:
    """The table with 0 in those cells, if that is what they mean, and how many there were."""
    other = table[counting.column]
    if not (holds_counts(target) and holds_counts(other)):
        return table, 0
    gaps = {target: _is_empty(target) & ~_is_empty(other)}
    if counting.failures:
        gaps[other] = _is_empty(other) & ~_is_empty(target)
    gaps = {column: rows for column, rows in gaps.items() if rows.any()}
    if not gaps or any(BLANK in column.marks for column in gaps):
        return table, 0
    filled = {c: replace(c, values=np.where(rows, 0.0, c.values)) for c, rows in gaps.items()}
    events, rest = (exact_counts(filled.get(column, column)) for column in (target, other))
    is_settled = (
        any(column.has_own_marks for column in gaps)
        or _rows_add_up(table, (target, other), events + rest if counting.failures else rest - events)
        or all(_has_its_sum(table, column) for column in gaps)
        or (counting.failures and _has_no_other_zero([target, other], [*gaps.values()]))
    )
    if not is_settled:
        raise _question(*next(iter(gaps.items())))
    columns = tuple(filled.get(column, column) for column in table.columns)
    return replace(table, columns=columns), int(np.count_nonzero([*gaps.values()]))


def _is_empty(column: Column) -> Mask:
    if not column.missing_count:
        return column.missing
    return column.missing & np.asarray(pc.match_substring_regex(as_text(column.cells), EMPTY).fill_null(True))


def _rows_add_up(table: Table, counted: tuple[Column, Column], third: Floats) -> bool:
    """Another column holds the third of events, rest and total, or that is the same in every row."""
    known = ~np.isnan(third)
    margins = (np.nan_to_num(exact_counts(c)) for c in table.columns if c.kind == "number" and c not in counted)
    is_constant = known.sum() > 2 and not np.ptp(third[known])
    return bool(is_constant) or any(np.array_equal(margin[known], third[known]) for margin in margins)


def _has_its_sum(table: Table, column: Column) -> bool:
    """In a totals row: the last one, or one that the reader has set apart."""
    counts = exact_counts(column)
    if len(counts) > 3 and counts[-1] == np.nansum(counts[:-1]) > np.fmax.reduce(counts[:-1]):
        return True
    if not table.left_out.places.size:
        return False
    apart = read_numbers(table.left_out.columns[table.columns.index(column)], column.decimal, "")
    return bool((apart == np.nansum(counts)).any())


def _has_no_other_zero(counted: list[Column], gaps: list[Mask]) -> bool:
    """Counts that run down to 1 would reach 0 too, but a pivot table never writes it."""
    least = min(float(np.nanmin(column.values)) for column in counted)
    return least == 1 and int(np.count_nonzero(gaps)) >= FEWEST_GAPS


def _question(column: Column, gaps: Mask) -> Question:
    row = int(np.argmax(gaps))
    cell = str(column.cells[row].as_py() or "").strip()
    return Question(
        f"In {quoted(column.name)}, does {quoted(cell) if cell else 'the empty cell'} in row {row + 1:,} mean no "
        "cases, or that their number is not known?",
        Answer("No cases", "missing", list(column.marks_found), column.name),
        Answer("Not known, so leave such rows out", "missing", [*column.marks_found, BLANK], column.name),
    )
