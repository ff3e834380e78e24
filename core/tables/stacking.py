"""Several files with the same columns, as one table."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..types import silent
from ..words import count, names
from .cells import as_text
from .grid import Grid
from .meaning import typed
from .options import ReadOptions
from .table import Table


def stacked(tables: list[Table], options: ReadOptions) -> Table:
    first = tables[0]
    for number, table in enumerate(tables[1:], start=2):
        different = [name for name in first.names if not table.find(name)]
        different += [name for name in table.names if not first.find(name)]
        if different:
            raise InputError(
                f"File {number} cannot be stacked under the first, because only one of them has "
                f"{names(different)}. Choose files with the same columns."
            )
    parts = [[table[name] for table in tables] for name in first.names]
    cells = [
        pa.chunked_array([c for column in same for c in as_text(column.as_typed).chunks], pa.string()) for same in parts
    ]
    starts = np.cumsum([0, *map(len, tables)])
    ragged = np.concatenate([table.ragged + start for table, start in zip(tables, starts, strict=False)])
    joined = typed(Grid(first.names, cells, first.form, ragged=ragged), options, silent)
    # Each file keeps its own decimal mark and date order, unless only the stack can settle them.
    columns = [
        replace(
            same[0],
            cells=whole.cells,
            with_ragged=whole.with_ragged,
            values=np.concatenate([column.values for column in same]),
            unsure=False,
        )
        if all(c.is_quantity and c.kind == same[0].kind and not c.doubt for c in same)
        else whole
        for same, whole in zip(parts, joined.columns, strict=True)
    ]
    notes = [f"Stacked {count(len(tables), 'file')}, in the order given."]
    notes += [f"File {number}: {note}" for number, table in enumerate(tables, start=1) for note in table.notes]
    return Table(tuple(columns), first.form, first.decimal, tuple(notes), ragged)
