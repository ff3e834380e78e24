"""`read_table`: any source to a table."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..limits import check_bytes, check_shape
from ..parallel import TEXT_COST, each
from ..types import Progress, part, silent
from ..words import count, names
from .cells import as_text
from .column import Column
from .delimited import read_delimited
from .grid import Grid, cleaned
from .inference import glance, habits_of, read_column
from .options import SEPARATORS, ReadOptions
from .spelling import name_key
from .table import Table
from .typed_sources import read_frame, read_parquet
from .workbook import SIGNATURES, read_workbook

Source: TypeAlias = str | os.PathLike[str] | bytes | pd.DataFrame
Value = TypeVar("Value")


def read_table(source: Source | Sequence[Source], *, progress: Progress = silent, **overrides: Any) -> Table:
    """Read a path, bytes or a DataFrame, or stack a list of them. The overrides are ReadOptions' fields."""
    options = ReadOptions(**overrides)
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise InputError("There is no file to read.")
    check_bytes(sum(map(_size, sources)))
    tables: list[Table] = []
    for index, one in enumerate(sources):
        stage = part(progress, index / len(sources), (index + 1) / len(sources))
        stage(0.05)
        tables.append(_typed(cleaned(_grid(one, options, part(stage, 0.05, 0.4))), options, part(stage, 0.4, 1)))
        check_shape(sum(map(len, tables)), len(tables[0].columns))
    options.check_used(sorted({table.form.kind for table in tables}))
    if sum(map(len, tables)) > 100_000:
        pa.default_memory_pool().release_unused()  # the parser's buffers are as big as the file
    return tables[0] if len(tables) == 1 else _stacked(tables, options)


def _size(source: Any) -> int:
    if isinstance(source, pd.DataFrame):
        return 0
    if isinstance(source, bytes | bytearray):
        return len(source)
    if not os.path.isfile(source):
        raise InputError(f"There is no file at {str(source)[:200]!r}. Give a path, bytes or a DataFrame.")
    return os.path.getsize(source)


def _grid(source: Any, options: ReadOptions, progress: Progress) -> Grid:
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    data = bytes(source) if isinstance(source, bytes | bytearray) else Path(source).read_bytes()
    if data.startswith(SIGNATURES):
        return read_workbook(data, options, progress)
    return read_parquet(data) if data.startswith(b"PAR1\x15") else read_delimited(data, options)


def _chosen(choices: Mapping[str, Value], name: str) -> Value | None:
    loosely = (value for key, value in choices.items() if name_key(key) == name_key(name))
    return choices[name] if name in choices else next(loosely, None)


def _typed(grid: Grid, options: ReadOptions, progress: Progress) -> Table:
    header = grid.header or []
    if not header:
        raise InputError("The file is empty. Choose a file with a header and rows of data.")
    unknown = {*map(name_key, {**options.types, **options.missing})} - {*map(name_key, header)}
    if unknown:
        raise InputError(f"There is no column {names(sorted(unknown))}. The table has {names(header, 12)}.")
    types = dict.fromkeys(grid.categorical, "category") | dict(options.types)
    trusted = grid.columns
    if grid.ragged.size:
        hidden = np.isin(np.arange(len(trusted[0])), grid.ragged)
        trusted = [pa.compute.if_else(hidden, None, cells) for cells in trusted]
    glances = [
        glance(name, cells, _chosen(types, name), _chosen(options.missing, name))
        for name, cells in zip(header, trusted, strict=True)
    ]
    # A workbook's own numbers arrive with a decimal point, as in a comma-separated file.
    habits = habits_of(glances, grid.form.separator or ",", options.decimal)
    columns: list[Column] = []
    for column in each(lambda look: read_column(look, habits), glances, TEXT_COST * len(header) * len(trusted[0])):
        columns.append(replace(column, with_ragged=grid.columns[len(columns)]) if grid.ragged.size else column)
        progress(len(columns) / len(header))
    notes = [*grid.notes, *(note for column in columns for note in column.notes)]
    if grid.form.separator not in ("", ","):
        notes.insert(0, f"The separator is: {SEPARATORS.get(grid.form.separator, grid.form.separator)}.")
    if grid.form.encoding not in ("", "utf_8"):
        notes.insert(0, f"The text encoding is {grid.form.encoding}. If letters look wrong, choose another.")
    commas = any(column.kind == "number" and column.decimal == "," for column in columns)
    decimal = options.decimal or habits.decimal or ("," if commas else ".")
    return Table(tuple(columns), grid.form, decimal, tuple(notes), grid.ragged)


def _stacked(tables: list[Table], options: ReadOptions) -> Table:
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
    joined = _typed(Grid(first.names, cells, first.form, ragged=ragged), options, silent)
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
