"""`read_table`: any source to a table."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from ..errors import InputError
from ..limits import check_bytes, check_shape
from ..types import Progress, part, silent
from .formats.sources import Source, grid_of, size_of
from .meaning import typed
from .options import ReadOptions
from .shape.grid import cleaned
from .stacking import stacked
from .table import Table


def read_table(source: Source | Sequence[Source], *, progress: Progress = silent, **overrides: Any) -> Table:
    """Read a path, bytes or a DataFrame, or stack a list of them. The overrides are ReadOptions' fields."""
    options = ReadOptions(**overrides)
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise InputError("There is no file to read.")
    check_bytes(sum(map(size_of, sources)))
    grids, tables = [], []
    for index, one in enumerate(sources):
        stage = part(progress, index / len(sources), (index + 1) / len(sources))
        stage(0.05)
        grids.append(cleaned(grid_of(one, options, part(stage, 0.05, 0.4))))
        tables.append(typed(grids[-1], options, part(stage, 0.4, 1)))
        check_shape(sum(map(len, tables)), len(tables[0].columns))
    options.check_used(sorted({table.form.kind for table in tables}), any(table.form.sheets for table in tables))
    if sum(map(len, tables)) > 100_000:
        pa.default_memory_pool().release_unused()  # the parser's buffers are as big as the file
    return tables[0] if len(tables) == 1 else stacked(tables, options, grids)
