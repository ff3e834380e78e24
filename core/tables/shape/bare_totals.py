"""A row at either end of a table that its numbers alone show to be a total, whatever it is called."""

import re

import numpy as np
import pyarrow as pa

from ...types import Ints
from ..values.cells import Cells, as_text, whole
from ..values.spelling import split_number
from .figures import Figure, figures_in
from .layout import Row

SUMMARIES = (np.sum, np.mean, len)
FEWEST_CASES, ENOUGH_FOR_ONE_FIGURE = 4, 10
GLANCE, CLOSER_LOOK = 6, 150  # rows at each end


def stands_out(row: Row, columns: list[Cells], cases: Ints) -> bool:
    """Whether a number is far larger or finer than some cases' own. It spares most tables a pass over every row."""
    if len(cases) < FEWEST_CASES:
        return False
    return any(
        figure.dwarfs_the_cases or figure.is_finer_than_the_cases
        for cell, cells in zip(row, columns, strict=True)
        if _looks_longer(cell, cells, cases)
        for figure in figures_in(cell, _ends(cells, cases, CLOSER_LOOK), SUMMARIES)
    )


def _ends(cells: Cells, rows: Ints, size: int) -> Cells:
    """From both ends, since a sorted column's last number dwarfs its first. Slices spare joining the chunks."""
    parts = (rows[:size], rows[max(size, len(rows) - size) :])
    pieces = [cells.slice(int(p[0]), int(p[-1] - p[0]) + 1).take(p - p[0]) for p in parts if p.size]
    return pa.concat_arrays(list(map(whole, pieces)))


def _looks_longer(cell: str, cells: Cells, rows: Ints) -> bool:
    if not split_number(cell):
        return False
    others = [text for text in as_text(_ends(cells, rows, GLANCE)).to_pylist() if text]
    return all(len(cell) > len(text) for text in others) or all(_lead(cell) > 2 * _lead(text) for text in others)


def _lead(text: str) -> int:
    """The digits before any mark."""
    found = re.search(r"[0-9]{1,18}", text)
    return int(found[0]) if found else 0


def adds_up(row: Row, columns: list[Cells], cases: Ints) -> bool:
    """Whether its numbers are the cases' sums, means or count, and too well so for an ordinary case."""
    if not stands_out(row, columns, cases):
        return False
    pairs = [(cell, cells.take(cases)) for cell, cells in zip(row, columns, strict=True)]
    figures = [figure for cell, above in pairs for figure in figures_in(cell, above, SUMMARIES)]
    agreeing, telling = sum(figure.agrees for figure in figures), sum(map(_is_telling, figures))
    if agreeing < len(figures):
        return telling >= 2 and 2 * agreeing > len(figures)
    has_gaps = any(not cell and not above.null_count for cell, above in pairs)
    return telling >= 1 and (agreeing >= 2 or (has_gaps and len(cases) >= ENOUGH_FOR_ONE_FIGURE))


def _is_telling(figure: Figure) -> bool:
    return figure.is_the_sum or (figure.agrees and figure.is_finer_than_the_cases)
