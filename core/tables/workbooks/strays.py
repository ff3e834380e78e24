"""Leaving out the odd cell that was typed far from the table."""

from dataclasses import replace

import numpy as np

from ...types import Ints, Mask
from ...words import count, listing, quoted
from .sheet import Sheet, address, is_filled

FAR_ROWS, FAR_COLUMNS = 50, 10  # this many empty ones set cells apart from the table
MOST_STRAYS = 10  # more cells than this in one place were put there on purpose


def without_strays(sheet: Sheet) -> Sheet:
    if not sheet.columns:
        return sheet
    places = np.array(list(sheet.columns))
    sizes = np.array([len(cells) - cells.null_count for cells in sheet.columns.values()])
    far = set(places[_are_stray(places, sizes, FAR_COLUMNS, len(sheet.rows))].tolist())
    near = replace(sheet, columns={place: cells for place, cells in sheet.columns.items() if place not in far})
    near = near.trimmed()
    table = near.only_rows(~_are_stray(near.rows, near.row_sizes, FAR_ROWS, len(near.columns))).trimmed()
    strays = _left_out(sheet, table)
    if not strays:
        return sheet
    return table.noting(f"Left out {count(len(strays), 'cell')} far from the table: {listing(strays)}.")


def _are_stray(lines: Ints, sizes: Ints, gap: int, full: int) -> Mask:
    """Which rows, or columns, are in a small group apart from the largest, with none of them over half full."""
    group = np.cumsum(np.diff(lines, prepend=lines[0]) > gap)
    cells = np.bincount(group, sizes)
    stray = (cells <= MOST_STRAYS) & (np.bincount(group, 2 * sizes > full) == 0)
    stray[cells.argmax()] = False
    return stray[group]


def _left_out(sheet: Sheet, table: Sheet) -> list[str]:
    gone = ~np.isin(sheet.rows, table.rows)
    return [
        f"{address(int(sheet.rows[at]), place)} ({quoted(cells[at].as_py(), 30)})"
        for place, cells in sheet.columns.items()
        for at in np.flatnonzero(is_filled(cells) & (gone | (place not in table.columns))).tolist()
    ]
