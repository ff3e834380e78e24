"""Group labels that are written only on each group's first row, as a pivot table writes them."""

import re
from dataclasses import dataclass

import numpy as np

from ...types import Ints, Mask
from ..values.cells import Cells, as_text, distinct
from ..values.labels import all_differ, combined
from ..values.spelling import sort_key, split_number, words_in

FIRST_COLUMNS, FEWEST_ROWS, MOST_ROWS = 5, 4, 200_000
MOST_WRITTEN = 0.6  # of the rows
FEWEST_UNCROSSED_ROWS, LARGEST_GROUP = 10, 0.75
REMARKS = re.compile(r"(note|comment|remark|memo|flag|warning|error|reason|detail|other)s?|bemerkung|kommentar|notiz")


@dataclass(frozen=True, eq=False)
class Outline:
    filled: dict[int, Cells]  # by column, with each label repeated down its group
    is_sure: bool = False


def outline_of(header: list[str], columns: list[Cells]) -> Outline:
    rows, first = len(columns[0]), columns[:FIRST_COLUMNS]
    has_gaps = any(cells[0].is_valid and cells.null_count >= (1 - MOST_WRITTEN) * rows for cells in first)
    if not (has_gaps and FEWEST_ROWS <= rows <= MOST_ROWS):
        return Outline({})
    codes: list[Ints] = []
    filled: dict[int, Cells] = {}
    for place, cells in enumerate(first):
        written, own = np.asarray(cells.is_valid()), distinct(cells)[1]
        if _opens_groups(written, own, combined(codes, rows)) and (filled or _has_real_groups(written)):
            above = np.maximum.accumulate(np.where(written, np.arange(rows), 0))
            filled[place], own = cells.take(above), own[above]
        elif filled:
            break
        codes.append(own)
    if not filled:
        return Outline({})
    inner = min(filled) + 1
    groups = combined(codes[:inner], rows)
    if _is_crossed(groups, [filled.get(at, columns[at]) for at in range(inner, len(columns))][:FIRST_COLUMNS]):
        return Outline(filled, is_sure=True)
    is_likely = rows >= FEWEST_UNCROSSED_ROWS and np.bincount(groups).max() <= LARGEST_GROUP * rows
    return Outline(filled if is_likely and _could_name_groups(header[inner - 1], columns[inner - 1]) else {})


def _could_name_groups(name: str, cells: Cells) -> bool:
    """As against remarks, or amounts that few rows have: those come in no order and at uneven steps."""
    labels = as_text(cells.drop_null()).to_pylist()
    sizes = np.diff(np.flatnonzero(cells.is_valid()), append=len(cells))
    if np.ptp(sizes) == 0:
        return True
    if not all(map(split_number, labels)):
        return not any(map(REMARKS.fullmatch, words_in(name)))
    return sorted(labels, key=sort_key) in (labels, labels[::-1])


def _opens_groups(written: Mask, own: Ints, outer: Ints) -> bool:
    """It has gaps, but none where an outer group begins, and each label is written once in its outer group."""
    if written.all() or not written[np.diff(outer, prepend=-1) != 0].all():
        return False
    return len(set(zip(outer[written].tolist(), own[written].tolist(), strict=True))) == written.sum()


def _has_real_groups(written: Mask) -> bool:
    sizes = np.diff(np.flatnonzero(written), append=len(written))
    return bool(len(sizes) > 1 and written.mean() <= MOST_WRITTEN and np.mean(sizes > 1) >= 0.75)


def _is_crossed(groups: Ints, inner: list[Cells]) -> bool:
    """Whether the groups run through the same labels in the next columns, each of them once."""
    rows, kinds = len(groups), np.zeros_like(groups)
    for cells in inner:
        kinds = combined([kinds, distinct(cells)[1]], rows)
        if all_differ(combined([groups, kinds], rows)):
            return bool(
                np.mean(np.bincount(kinds)[kinds] > 1) >= 0.75 and (groups.max() + 1) * (kinds.max() + 1) <= 2 * rows
            )
    return False
