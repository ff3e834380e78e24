"""Rows among the data that sum up the group above them."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow.compute as pc

from ...types import Ints, Mask
from ..values.cells import Cells, chunk_bytes, holds_numbers, rising_rows, sample
from ..values.total_words import GROUP_SUM, SUM
from .figures import Figure, Statistic, figures_in, row_at
from .foot import MEAN, STATISTICS
from .layout import Row, sort_of

LABEL = rf"(?i)\b({GROUP_SUM}|{MEAN})\b"  # anywhere in the cell, as in Excel's “North Total”
FIRST_COLUMNS = 3  # further right, a label is looked for only in rows that begin with a gap
MOST_ROWS_CHECKED, MOST_CELLS_CHECKED = 12, 30
# Telling numbers, and the share of the checked rows that hold some. A row with no gaps may well be a case.
NEEDED_WITH_GAPS, NEEDED_IN_FULL_ROWS = (2, 0.5), (3, 0.9)


def subtotals_among(columns: list[Cells], cases: Mask) -> Ints:
    """Which of these rows are subtotals. Inner groups have their labels further right, so those go first."""
    left = cases.copy()
    suspects = {place: rows for place, rows in _labelled_rows(columns) if rows.size}
    for place, labelled in suspects.items():
        members = left.copy()
        for outer in (rows for other, rows in suspects.items() if other < place):
            members[outer] &= np.asarray(columns[place].is_valid())[outer]  # an outer subtotal is in no inner group
        left[_confirmed(columns, place, labelled[left[labelled]], members)] = False
    return np.flatnonzero(cases & ~left)


def _labelled_rows(columns: list[Cells]) -> Iterator[tuple[int, Ints]]:
    begins_with_a_gap = np.asarray(columns[0].is_null())
    gap_rows = np.flatnonzero(begins_with_a_gap)
    for place, cells in reversed(list(enumerate(columns))):
        if place < FIRST_COLUMNS:
            yield place, _rows_with_a_label(cells)
        elif gap_rows.size:
            yield place, gap_rows[_rows_with_a_label(cells.filter(begins_with_a_gap))]


def _rows_with_a_label(cells: Cells) -> Ints:
    if holds_numbers(cells) or not any(map(_has_letters, chunk_bytes(cells))):  # spares a big file the search
        return np.empty(0, int)
    return np.flatnonzero(pc.match_substring_regex(cells, LABEL).fill_null(False))


def _has_letters(text: bytes) -> bool:
    """Other than the e of 1e-5."""
    codes = np.frombuffer(text, np.uint8)
    return bool(codes[codes >= ord("A")].tobytes().strip(b"eE"))


def _confirmed(columns: list[Cells], place: int, labelled: Ints, cases: Mask) -> Ints:
    """“Total” is also an operation and “Average” a rating, so the numbers must bear the label out."""
    checked = dict(islice(_groups(labelled, cases), MOST_ROWS_CHECKED))
    evidence = {index: _summing_up(columns, place, index, group) for index, group in checked.items()}
    shown = [index for index in evidence if evidence[index]]
    has_gaps = all(_has_gaps_of_its_own(columns, index, checked[index]) for index in shown)
    figures, share = NEEDED_WITH_GAPS if has_gaps else NEEDED_IN_FULL_ROWS
    if sum(map(len, evidence.values())) < figures or len(shown) < share * len(checked):
        return labelled[:0]
    # The others, such as the subtotal of one row, are known by having the same gaps.
    gaps = np.column_stack([np.asarray(cells.is_null())[labelled] for cells in columns])
    patterns = gaps[np.isin(labelled, shown)]
    return labelled[np.any([(gaps == pattern).all(axis=1) for pattern in patterns], axis=0)]


def _has_gaps_of_its_own(columns: list[Cells], index: int, group: Ints) -> bool:
    return any(not cells[index].is_valid and cells[int(group[-1])].is_valid for cells in columns)


def _groups(labelled: Ints, cases: Mask) -> Iterator[tuple[int, Ints]]:
    """Each labelled row with the cases just above it, if there are several. A total and a mean can share them."""
    start, group = 0, labelled[:0]
    for index in map(int, labelled):
        between = start + np.flatnonzero(cases[start:index])
        start, group = index + 1, between if between.size else group
        if len(group) > 1:
            yield index, group


def _summing_up(columns: list[Cells], place: int, index: int, group: Ints) -> list[Figure]:
    """The numbers in the row that only a subtotal of the group would have; none if the row is like a case."""
    row = row_at(columns, index)
    filled = [at for at, cell in enumerate(row) if at != place and sort_of(cell) != "blank"][:MOST_CELLS_CHECKED]
    above = {at: rising_rows(columns[at], group) for at in filled}
    if any(_is_a_class(row[at], above[at]) for at in filled if at > place):
        return []
    figures = [figure for at in filled for figure in figures_in(row[at], above[at], _statistics(row, place))]
    agreeing = [figure for figure in figures if figure.agrees]
    return list(filter(_is_telling, agreeing)) if 2 * len(agreeing) > len(figures) else []


def _is_telling(figure: Figure) -> bool:
    """A mean that is rounded to a whole number agrees too often by chance."""
    is_a_sum = np.sum in figure.statistics and figure.value == figure.above.sum()
    return figure.is_unlike_any_case and (is_a_sum or figure.rounding < 0.5)


def _statistics(row: Row, place: int) -> tuple[Statistic, ...]:
    return STATISTICS[MEAN if re.search(rf"(?i)\b({MEAN})\b", row[place]) else SUM]


def _is_a_class(cell: str, above: Cells) -> bool:
    """A label that differs within the group. One that the whole group shares only names it."""
    labels = {text.strip() for text in sample(above)}
    return sort_of(cell) == "word" and cell in labels and len(labels) > 1
