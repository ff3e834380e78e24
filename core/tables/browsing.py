"""Rows to scroll through: any window of them, in the order of any column."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..streams import scattered
from ..types import Floats, Ints, Mask
from .columns.column import Column
from .table import Table
from .values.cells import SAMPLE, Cells, as_text, holds_numbers, sample, whole
from .values.spelling import label_key, sort_key
from .writing.sheet import Sheet

LONGEST = 300  # characters of a cell
MOST_NATURAL = 20_000  # different texts; more are sorted letter by letter, which is far quicker


@dataclass(frozen=True, eq=False)
class Listed:
    """One column."""

    name: str
    cells: Cells
    values: Floats | None = None  # what its numbers or dates mean; NaN where there is none
    ranks: Ints | None = None  # the order of its labels, where they have one; -1 where there is none
    show: Callable[[float], str] | None = None  # writes a value, in place of its cell

    @cached_property
    def width(self) -> int:
        """About how many characters its longest cell has."""
        if self.show:
            return max(map(len, self.texts(scattered(len(self.cells), SAMPLE).tolist())))
        if holds_numbers(self.cells):
            return max(map(len, sample(self.cells)), default=0)
        return int(pc.max(pc.binary_length(as_text(self.cells))).as_py() or 0)

    def texts(self, rows: list[int]) -> list[str]:
        if self.show and self.values is not None:
            return ["" if np.isnan(value) else self.show(value) for value in self.values[rows].tolist()]
        # One by one, since taking them together would first join the column's chunks.
        texts = as_text(pa.array([self.cells[row].as_py() for row in rows], self.cells.type)).fill_null("")
        return list(map(_cut, texts.to_pylist()))

    def order(self, descending: bool) -> Ints:
        """Either way, ties stay in the file's order and rows with no value come last."""
        keys = self.values
        if keys is None:
            ranks = _text_ranks(self.cells) if self.ranks is None else self.ranks
            keys = np.where(ranks < 0, np.nan, ranks)
        return np.argsort(-keys if descending else keys, kind="stable")


@dataclass(frozen=True, eq=False)
class OnDemand:
    """A column of text that is worked out only for the rows that are looked at. So it cannot be sorted by."""

    name: str
    make: Callable[[list[int]], list[str]]

    def texts(self, rows: list[int]) -> list[str]:
        return list(map(_cut, self.make(rows)))


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}…"


def _text_ranks(cells: Cells) -> Ints:
    encoded = pc.dictionary_encode(whole(as_text(cells)))
    texts = encoded.dictionary
    if len(texts) > MOST_NATURAL:
        order = pc.sort_indices(pc.utf8_lower(texts)).to_numpy()
    else:
        keys = [sort_key(label_key(text)) for text in texts.to_pylist()]
        order = sorted(range(len(keys)), key=keys.__getitem__)
    return np.asarray(np.append(np.argsort(order), -1)[encoded.indices.fill_null(-1).to_numpy()])


@dataclass(frozen=True)
class Window:
    first: int  # its place in the order, from 0
    numbers: list[int]  # each row's own, from 1
    left_out: list[bool]
    cells: list[list[str]]  # by column


@dataclass(frozen=True, eq=False)
class Listing:
    columns: tuple[Listed | OnDemand, ...]
    total: int
    kept: Mask | None = None  # the other rows are shown as left out
    matching: Mask | None = None  # the other rows are not shown at all
    wrapped: dict[str, int] = field(default_factory=dict)  # columns of several lines, and the characters in a line
    lines: int = 1  # that a row has room for
    _orders: dict[tuple[int | None, bool], Ints] = field(default_factory=dict)  # only the last is held

    def __len__(self) -> int:
        return self.total if self.matching is None else int(np.count_nonzero(self.matching))

    def sorts_by(self, by: int | None) -> bool:
        return by is None or (by < len(self.columns) and isinstance(self.columns[by], Listed))

    def window(self, rows: slice, columns: slice, by: int | None = None, descending: bool = False) -> Window:
        """Sorted `by` the column in that place, or by the rows' numbers."""
        chosen = self._order(by, descending)[rows].tolist()
        left_out = [self.kept is not None and not self.kept[row] for row in chosen]
        cells = [column.texts(chosen) for column in self.columns[columns]]
        return Window(rows.start or 0, [row + 1 for row in chosen], left_out, cells)

    def _order(self, by: int | None, descending: bool) -> Ints:
        order = self._orders.get((by, descending))
        if order is None:
            self._orders.clear()
            if by is None:
                order = np.arange(self.total)[:: -1 if descending else 1]
            else:
                column = self.columns[by]
                assert isinstance(column, Listed)
                order = column.order(descending)
            order = self._orders[by, descending] = order if self.matching is None else order[self.matching[order]]
        return order


def listing_of(table: Table, kept: Mask | None = None) -> Listing:
    """The cells as typed. Where skipped rows have moved the others, a first column says where the file has each."""
    places = table.left_out.case_places(len(table)) + 1
    moved = [Listed("Row in the file", pa.array(places), places.astype(float))] if places[-1] > len(table) else []
    return Listing((*moved, *map(_listed, table.columns)), len(table), kept)


def _listed(column: Column) -> Listed:
    if column.is_quantity:
        return Listed(column.name, column.as_typed, column.values)
    return Listed(column.name, column.as_typed, ranks=column.labels.codes if column.kind == "category" else None)


def listed_in(sheet: Sheet) -> list[Listed]:
    columns = enumerate(zip(sheet.names, sheet.cells, sheet.numbers, strict=True))
    return [Listed(name, cells, sheet.days.get(place, numbers)) for place, (name, cells, numbers) in columns]
