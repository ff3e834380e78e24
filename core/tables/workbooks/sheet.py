"""One sheet of a workbook, whatever its format. Only the rows and columns that hold something take memory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_rowcol_to_cell

from ...types import Ints, Mask, Progress
from ..values.cells import Cells
from ..values.missing import ERROR
from ..values.spelling import split_number
from ..values.units import unit_key
from .values import Fault, Measured, Value, text_of

BATCH_ROWS = 2000
type NumberedRow = tuple[int, list[Value]]  # rows and columns are counted from 0 throughout


class Merge(NamedTuple):
    """A merged cell. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    rows: Ints  # the sheet's number of each row that is held, rising
    columns: dict[int, Cells]  # by the sheet's number of the column, rising
    merges: Sequence[Merge] = ()
    faults: dict[tuple[int, int], Fault] = field(default_factory=dict)  # by row and column
    units: dict[int, str] = field(default_factory=dict)  # that number formats show, by column
    notes: tuple[str, ...] = ()

    @cached_property
    def row_sizes(self) -> Ints:
        """How many cells of each row are filled."""
        sizes = np.zeros(len(self.rows), int)
        for cells in self.columns.values():
            sizes += is_filled(cells)
        return sizes

    def only_rows(self, keep: Mask) -> Sheet:
        if keep.all():
            return self
        columns = {place: cells.filter(keep) for place, cells in self.columns.items()}
        return replace(self, rows=self.rows[keep], columns=columns)

    def trimmed(self) -> Sheet:
        """Without rows and columns that hold nothing."""
        columns = {place: cells for place, cells in self.columns.items() if cells.null_count < len(cells)}
        return replace(self, columns=columns).only_rows(self.row_sizes > 0)

    def noting(self, *notes: str) -> Sheet:
        return replace(self, notes=(*self.notes, *notes))


class Book(Protocol):
    """What the reader of each format offers."""

    hidden: dict[str, bool]  # for each sheet's title, in the workbook's order

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet: ...


def is_filled(cells: Cells) -> Mask:
    return np.asarray(cells.is_valid())


def address(row: int, column: int) -> str:
    return str(xl_rowcol_to_cell(row, column))


def collect(
    name: str, rows: Iterable[NumberedRow], places: Sequence[int], merges: Sequence[Merge], decimal: str
) -> Sheet:
    """A sheet from rows whose n-th value is in column places[n]. `places` and `merges` may grow as rows are read."""
    numbers: list[int] = []
    chunks: dict[int, list[Cells]] = defaultdict(list)
    faults: dict[tuple[int, int], Fault] = {}
    shown: dict[int, list[Cells]] = defaultdict(list)  # the unit in each cell's number format
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        batch_numbers, batch_rows = zip(*batch, strict=True)
        for place, values in zip(places, zip_longest(*batch_rows, fillvalue=""), strict=False):
            kinds = set(map(type, values))
            if Fault in kinds:
                cells = zip(batch_numbers, values, strict=True)
                faults.update({(row, place): value for row, value in cells if isinstance(value, Fault)})
            if Measured in kinds:
                _pad(shown[place], len(numbers))
                shown[place].append(pa.array([getattr(value, "unit", None) for value in values], pa.string()))
            _pad(chunks[place], len(numbers))
            chunks[place].append(texts := _texts(values, kinds, decimal))
            if str in kinds:  # errors that were pasted as text, or that the writer did not know for errors
                for at in pc.indices_nonzero(pc.match_substring_regex(texts, ERROR)).to_pylist():
                    faults.setdefault((batch_numbers[at], place), Fault(texts[at].as_py()))
        numbers += batch_numbers
    for column in (*chunks.values(), *shown.values()):
        _pad(column, len(numbers))
    columns = {place: pa.chunked_array(chunks[place]) for place in sorted(chunks)}
    units: dict[int, str] = {}
    for place, pieces in shown.items():
        own = pa.chunked_array(pieces)
        if unit := _only_unit(columns[place], own):
            units[place] = unit
        else:  # each cell keeps its own, as in a text file
            columns[place] = pc.coalesce(pc.binary_join_element_wise(columns[place], own, " "), columns[place])
    return Sheet(name, np.array(numbers, int), columns, merges, faults, units).trimmed()


def _only_unit(cells: Cells, shown: Cells) -> str:
    """The unit of a column's number formats; "" if they show two, or a cell's text has another."""
    others = cells.filter(shown.is_null())
    worded = pc.unique(others.filter(pc.match_substring_regex(others, r"[^-+0-9.,]"))).to_pylist()
    units: list[str] = pc.unique(shown).drop_null().to_pylist()
    units += [parts[3] for parts in map(split_number, worded) if parts and parts[3]]
    return units[0] if len(set(map(unit_key, units))) == 1 else ""


def _texts(values: Sequence[Value], kinds: set[type], decimal: str) -> Cells:
    if kinds <= {float, Measured} and decimal == ".":
        numbers = np.array(values) + 0.0  # no minus zero
        if ((numbers == 0) | ((abs(numbers) >= 1e-4) & (abs(numbers) < 1e10))).all():
            return pa.array(numbers).cast(pa.string())  # in this range Arrow writes the same, far faster
    return pa.array([text_of(value, decimal) or None for value in values], pa.string())


def _pad(chunks: list[Cells], length: int) -> None:
    if short := length - sum(map(len, chunks)):
        chunks.append(pa.nulls(short, pa.string()))
