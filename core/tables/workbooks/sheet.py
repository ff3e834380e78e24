"""One sheet of a workbook, whatever its format. Only the rows and columns that hold something take memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Ints, Mask, Progress
from ..values.cells import Cells, column_letters
from .values import UNCOMPUTED

READING = 0.9  # the share of a sheet's time before its cells are put in their places


class Merge(NamedTuple):
    """A merged cell. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


class Faults(NamedTuple):
    """The cells that should have a value and have none, in no order."""

    rows: Ints
    columns: Ints
    errors: Cells  # each one's `Fault.error`

    @classmethod
    def joined(cls, parts: Sequence[Faults] = ()) -> Faults:
        none = cls(np.empty(0, int), np.empty(0, int), pa.array([], pa.string()))
        rows, columns, errors = zip(none, *parts, strict=True)
        return cls(np.concatenate(rows), np.concatenate(columns), pa.concat_arrays(errors))

    @property
    def uncomputed(self) -> Mask:
        return np.asarray(pc.equal(self.errors, UNCOMPUTED.error))


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    rows: Ints  # the sheet's number of each row that is held, rising
    columns: dict[int, Cells]  # by the sheet's number of the column, rising
    merges: Sequence[Merge] = ()
    faults: Faults = field(default_factory=Faults.joined)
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
    return f"{column_letters(column)}{row + 1}"
