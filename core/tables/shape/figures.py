"""A row's numbers beside those of the other rows, which they may sum up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...types import Floats
from ..values.cells import Cells, as_text, sample
from ..values.numbers import PLAIN, PROVES_POINT, read_numbers, style_of
from ..values.spelling import parse_number, split_number, tidy
from .layout import Row

Statistic = Callable[[Floats], float]
NumberReader = Callable[[Cells, str, str], Floats]  # of cells with a decimal mark and a unit


def row_at(columns: list[Cells], index: int) -> Row:
    return [tidy(as_text(cells.slice(index, 1))[0].as_py() or "") for cells in columns]


@dataclass(frozen=True, eq=False)
class Figure:
    """A number in a row that may be a totals row, beside the numbers above it."""

    value: float
    rounding: float  # half of its last digit's unit
    above: Floats
    statistics: tuple[Statistic, ...]

    def _rounds(self, exact: float | Floats) -> bool:
        return bool(np.count_nonzero(np.abs(exact - self.value) <= self.rounding + 1e-9 * abs(self.value)))

    @cached_property
    def agrees(self) -> bool:
        return any(self._rounds(statistic(self.above)) for statistic in self.statistics)

    @property
    def is_unlike_any_case(self) -> bool:
        return not self._rounds(self.above)

    @property
    def is_finer_than_the_cases(self) -> bool:
        """It has more decimals than any of them, as a mean does."""
        steps = self.above / (20 * self.rounding)
        return self.rounding < 0.5 and bool(np.allclose(steps, steps.round())) and self.is_unlike_any_case

    @property
    def dwarfs_the_cases(self) -> bool:
        total = self.above.sum()
        return (
            np.sum in self.statistics
            and abs(self.value) > 3 * float(np.abs(self.above).max())
            and float(total) * self.value > 0
        )

    @property
    def is_the_sum(self) -> bool:
        return self.dwarfs_the_cases and self._rounds(self.above.sum())


def figures_in(
    cell: str, above: Cells, statistics: tuple[Statistic, ...], read: NumberReader = read_numbers
) -> list[Figure]:
    """The cell as a number, if it is one and has numbers above it."""
    if not (parts := split_number(cell)):
        return []
    if PLAIN.fullmatch(cell) and PROVES_POINT.search(cell):  # no sample can say otherwise, if all are such numbers
        values = read(above, ".", "")
        if np.count_nonzero(np.isnan(values)) == above.null_count:
            return _figures(parse_number(cell, ".", ""), parts[1].partition(".")[2], values, statistics)
    style = style_of([*sample(above), cell])
    readings = []
    for decimal in style.proven or (".," if style.unsure else "."):
        value, values = parse_number(cell, decimal, style.unit), read(above, decimal, style.unit)
        readings += _figures(value, parts[1].partition(decimal)[2], values, statistics)
    return sorted(readings, key=lambda figure: not figure.agrees)[:1]


def _figures(value: float, decimals: str, above: Floats, statistics: tuple[Statistic, ...]) -> list[Figure]:
    gaps = np.isnan(above)
    if np.isnan(value) or gaps.all():
        return []
    return [Figure(value, 0.5 * 10.0 ** -len(decimals), above[~gaps] if gaps.any() else above, statistics)]
