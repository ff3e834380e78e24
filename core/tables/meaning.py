"""From a grid of cells to a table of typed columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..parallel import TEXT_COST, each
from ..types import Progress
from ..words import names
from .column import Column
from .grid import Grid
from .inference import glance, habits_of, read_column
from .options import SEPARATORS, ReadOptions
from .spelling import name_key
from .table import Table

Value = TypeVar("Value")


def _chosen(choices: Mapping[str, Value], name: str) -> Value | None:
    loosely = (value for key, value in choices.items() if name_key(key) == name_key(name))
    return choices[name] if name in choices else next(loosely, None)


def typed(grid: Grid, options: ReadOptions, progress: Progress) -> Table:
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
    return Table(tuple(columns), grid.form, decimal, tuple(notes), grid.ragged, grid.left_out)
