"""A row at either end of a table that its numbers alone show to be a total, whatever it is called."""

import re
from functools import partial

import numpy as np
import pyarrow as pa

from ...parallel import TEXT_COST, each
from ...types import Floats, Ints, Mask
from ..values.cells import Cells, as_text, rising_rows, whole
from ..values.numbers import read_numbers
from ..values.spelling import split_number
from .figures import Figure, figures_in
from .layout import Row

SUMMARIES = (np.sum, np.mean, len)
FEWEST_CASES, ENOUGH_FOR_ONE_FIGURE = 4, 10
GLANCE, CLOSER_LOOK = 6, 150  # rows at each end
BLOCK_ROWS = 16


class BareTotals:
    """For one table. Several rows are each tried against nearly the same cases, so what is read of those is kept."""

    def __init__(self, columns: list[Cells]) -> None:
        self.columns = columns
        self._blocks: dict[int, list[list[str | None]]] = {}
        self._numbers: dict[tuple[int, str, str], tuple[Floats, Mask]] = {}

    def stands_out(self, row: Row, cases: Ints) -> bool:
        """Whether a number is far larger or finer than some cases' own. It spares most tables a pass over all rows."""
        if len(cases) < FEWEST_CASES:
            return False
        glanced = [self._texts(index) for part in _ends(cases, GLANCE) for index in part.tolist()]
        return any(
            figure.dwarfs_the_cases or figure.is_finer_than_the_cases
            for cell, cells, others in zip(row, self.columns, zip(*glanced, strict=True), strict=True)
            if _looks_longer(cell, list(filter(None, others)))
            for figure in figures_in(cell, _closer_look(cells, cases), SUMMARIES)
        )

    def adds_up(self, row: Row, cases: Ints) -> bool:
        """Whether its numbers are the cases' sums, means or count, and too well so for an ordinary case."""
        if not self.stands_out(row, cases):
            return False

        def figures_at(place: int) -> list[Figure]:
            above = rising_rows(self.columns[place], cases)
            return figures_in(row[place], above, SUMMARIES, partial(self._read, place, cases))

        places, figures = [place for place, cell in enumerate(row) if split_number(cell)], list[Figure]()
        agreeing = 0
        for found in each(figures_at, places, TEXT_COST * len(cases) * len(places)):
            figures += found
            agreeing += sum(figure.agrees for figure in found)
            if 2 * (len(figures) - agreeing) >= len(places):  # the rest could not outvote these
                return False
        telling = sum(map(_is_telling, figures))
        if agreeing < len(figures):
            return telling >= 2 and 2 * agreeing > len(figures)
        pairs = zip(row, self.columns, strict=True)
        has_gaps = any(not cell and not rising_rows(cells, cases).null_count for cell, cells in pairs)
        return telling >= 1 and (agreeing >= 2 or (has_gaps and len(cases) >= ENOUGH_FOR_ONE_FIGURE))

    def _texts(self, index: int) -> list[str | None]:
        block, at = divmod(index, BLOCK_ROWS)
        if block not in self._blocks:
            stretches = (cells.slice(block * BLOCK_ROWS, BLOCK_ROWS) for cells in self.columns)
            self._blocks[block] = [as_text(cells).to_pylist() for cells in stretches]
        return [texts[at] for texts in self._blocks[block]]

    def _read(self, place: int, cases: Ints, above: Cells, decimal: str, unit: str) -> Floats:
        if (key := (place, decimal, unit)) not in self._numbers:
            self._numbers[key] = np.empty(rows := len(self.columns[place])), np.ones(rows, bool)
        values, unread = self._numbers[key]
        stretch = slice(cases[0], cases[-1] + 1) if cases[-1] - cases[0] < len(cases) else cases
        if (new := np.flatnonzero(unread[stretch])).size:
            values[cases[new]], unread[stretch] = read_numbers(rising_rows(above, new), decimal, unit), False
        return values[stretch]


def _ends(rows: Ints, size: int) -> tuple[Ints, Ints]:
    """Both, since a sorted column's last number dwarfs its first."""
    return rows[:size], rows[max(size, len(rows) - size) :]


def _closer_look(cells: Cells, cases: Ints) -> Cells:
    return pa.concat_arrays([whole(rising_rows(cells, part)) for part in _ends(cases, CLOSER_LOOK)])


def _looks_longer(cell: str, others: list[str]) -> bool:
    lead = _lead(cell)
    is_longer = all(len(cell) > len(text) for text in others) or all(lead > 2 * _lead(text) for text in others)
    return is_longer and bool(split_number(cell))


def _lead(text: str) -> int:
    """The digits before any mark."""
    found = re.search(r"[0-9]{1,18}", text)
    return int(found[0]) if found else 0


def _is_telling(figure: Figure) -> bool:
    return figure.is_the_sum or (figure.agrees and figure.is_finer_than_the_cases)
