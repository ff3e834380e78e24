"""From a grid of cells to a table of typed columns."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..parallel import TEXT_COST, each
from ..types import Progress, silent
from ..words import names, quoted
from .columns.column import Column
from .columns.glance import glance, habits_of
from .columns.inference import read_column
from .columns.lone_ones import place_of_lone_ones
from .columns.outlined import fills_down, with_outline
from .options import SEPARATORS, ReadOptions
from .shape.grid import Form, Grid
from .shape.outline import Outline, outline_of
from .table import Table
from .values.spelling import name_key, tidy


def _chosen[Value](choices: Mapping[str, Value], *spellings: str) -> Value | None:
    keys = set(map(name_key, spellings)) if choices else ()
    exactly = (choices[name] for name in spellings if name in choices)
    return next(exactly, next((value for key, value in choices.items() if name_key(key) in keys), None))


def _new_names(header: list[str], wanted: Mapping[str, str]) -> list[str]:
    """A new name may be no other column's, old or new, since a second file matches by either."""
    renamed = [tidy(_chosen(wanted, name) or name) for name in header] if wanted else header
    for place, name in enumerate(renamed):
        others = (other for names in (header, renamed) for at, other in enumerate(names) if at != place)
        if name != header[place] and name_key(name) in map(name_key, others):
            raise InputError(f"Another column is called {quoted(name)} already. Choose a different name.")
    return renamed


def typed(grid: Grid, options: ReadOptions, progress: Progress) -> Table:
    header = grid.header or []
    if not header:
        raise InputError("The file is empty. Choose a file with a header and rows of data.")
    renamed = _new_names(header, options.names)
    given = {**options.types, **options.missing, **options.marked, **options.names}
    unknown = {*map(name_key, given)} - {*map(name_key, (*header, *renamed))}
    if unknown:
        raise InputError(f"There is no column {names(sorted(unknown))}. The table has {names(header, 12)}.")
    trusted = grid.columns
    if grid.ragged.size:
        hidden = np.isin(np.arange(len(trusted[0])), grid.ragged)
        trusted = [pa.compute.if_else(hidden, None, cells) for cells in trusted]
    outline = outline_of(header, trusted) if grid.form.kind in ("text", "workbook") else Outline({})
    fills = {
        at: fills_down(
            outline.is_sure,
            _chosen(options.missing, renamed[at], header[at]),
            _chosen(options.marked, renamed[at], header[at]) or {},
        )
        for at in outline.filled
    }
    trusted = [outline.filled[at] if fills.get(at) else cells for at, cells in enumerate(trusted)]
    glances = [
        glance(
            name,
            cells,
            _chosen(options.types, name, own) or ("category" if own in grid.categorical else None),
            _chosen(options.missing, name, own),
            dict.fromkeys(grid.missing.get(own, ()), True) | dict(_chosen(options.marked, name, own) or {}),
            grid.codes.get(own, {}),
        )
        for own, name, cells in zip(header, renamed, trusted, strict=True)
    ]
    # A workbook's own numbers arrive with a decimal point, as in a comma-separated file.
    habits = habits_of(glances, grid.form.separator or ",", options.decimal)
    columns: list[Column] = []
    for column in each(lambda look: read_column(look, habits), glances, TEXT_COST * len(header) * len(trusted[0])):
        if column.kind == "number" and not column.unit and len(columns) in grid.units:
            column = replace(column, unit=grid.units[len(columns)])
        if grid.ragged.size:
            column = replace(column, with_ragged=grid.columns[len(columns)])
        if len(columns) in fills:
            column = with_outline(column, fills[len(columns)], grid.columns[len(columns)])
        if column.name != header[len(columns)]:
            column = replace(column, former_name=header[len(columns)])
        columns.append(column)
        progress(len(columns) / len(header))
    ones = place_of_lone_ones(columns, bool(grid.left_out.places.size))
    if ones is not None and not glances[ones].wanted:
        counts, ticks = read_column(replace(glances[ones], wanted="number"), habits), columns[ones]
        columns[ones] = replace(counts, with_ragged=ticks.with_ragged, former_name=ticks.former_name)
    notes = [*grid.notes, *(note for column in columns for note in column.notes)]
    if grid.form.separator not in ("", ","):
        notes.insert(0, f"The separator is: {SEPARATORS.get(grid.form.separator, grid.form.separator)}.")
    if grid.form.encoding not in ("", "utf_8"):
        notes.insert(0, f"The text encoding is {grid.form.encoding}. If letters look wrong, choose another.")
    commas = any(column.kind == "number" and column.decimal == "," for column in columns)
    decimal = options.decimal or habits.decimal or ("," if commas else ".")
    return Table(tuple(columns), grid.form, decimal, tuple(notes), grid.ragged, grid.left_out)


def one_cell(name: str, text: str) -> Column:
    """As a comma-separated file of one row would be read."""
    grid = Grid([name], [pa.array([text or None], pa.string())], Form("text", separator=","))
    return typed(grid, ReadOptions(), silent).columns[0]
