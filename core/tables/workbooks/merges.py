"""What a merged cell means: a value for several rows, a name over several columns, or a line of text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...types import Ints
from ...words import count, listing, quoted
from ..shape.layout import Row
from .sheet import Merge, Sheet, is_filled


def filled_down(sheet: Sheet) -> Sheet:
    """A merged cell holds for all its rows. Rows with nothing of their own stay empty, or cases would double."""
    sources: dict[int, Ints] = {}
    for merge, rows, _ in _covered(sheet):
        if len(rows) > 1:
            if merge.left not in sources:
                sources[merge.left] = np.arange(len(sheet.rows))
            sources[merge.left][rows.start : rows.stop] = rows.start
    filled = {place: sheet.columns[place].take(source) for place, source in sources.items()}
    return replace(sheet, columns=sheet.columns | filled)


def without_banners(sheet: Sheet, header_row: int | None) -> Sheet:
    """A title, a heading or a footnote is merged across the table, and has its row to itself."""
    keep, texts = np.ones(len(sheet.rows), bool), []
    for merge, rows, columns in _covered(sheet):
        across = len(columns) > 1 and (columns.start == 0 or len(columns) > 0.75 * len(sheet.columns))
        if across and merge.top + 1 != header_row and (sheet.row_sizes[rows.start : rows.stop] == 1).all():
            keep[rows.start : rows.stop] = False
            texts.append(quoted(sheet.columns[merge.left][rows.start].as_py()))
    if not texts or not keep.any():
        return sheet
    note = f"Skipped {count(len(texts), 'line')} of text merged across the table: {listing(texts, 3)}."
    return sheet.only_rows(keep).trimmed().noting(note)


def spread_across(head: list[Row], sheet: Sheet, places: list[int]) -> None:
    """Repeats a merged name over its columns, in the sheet's first rows. `places` are the columns of `head`."""
    held = list(sheet.columns)
    for merge, rows, columns in _covered(sheet):
        if len(columns) > 1 and merge.top < len(head):
            slots = [bisect_left(places, held[at]) for at in columns]
            for row in sheet.rows[rows.start : rows.stop].tolist():
                for slot in slots if row < len(head) else ():
                    head[row][slot] = head[merge.top][slots[0]]


def _covered(sheet: Sheet) -> Iterator[tuple[Merge, range, range]]:
    """Each merged cell that has a value, and which of the held rows and columns it covers."""
    if not sheet.merges:
        return
    numbers, places = sheet.rows.tolist(), list(sheet.columns)
    filled = {place: is_filled(sheet.columns[place]) for place in {merge.left for merge in sheet.merges} & {*places}}
    for merge in sorted(sheet.merges):
        rows = range(bisect_left(numbers, merge.top), bisect_right(numbers, merge.bottom))
        if rows and numbers[rows.start] == merge.top and merge.left in filled and filled[merge.left][rows.start]:
            yield merge, rows, range(bisect_left(places, merge.left), bisect_right(places, merge.right))
