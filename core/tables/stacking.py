"""Several files with the same columns, as one table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..notes import around, harmless
from ..types import Floats, Mask, silent
from ..words import count, names, quoted
from .columns.column import Column, OutlineQuestion
from .columns.guided import with_real_codes
from .meaning import typed
from .options import ReadOptions
from .same_unit import check_one_unit
from .shape.grid import Grid, LeftOut
from .table import Table
from .values.cells import Cells, as_text
from .values.numbers import PLAIN


def stacked(tables: list[Table], options: ReadOptions, grids: Sequence[Grid]) -> Table:
    """`grids` are what the tables were typed from, which hold what each source declares about its columns."""
    first = tables[0]
    _check_same_columns(tables)
    parts = [[table[name] for table in tables] for name in first.names]
    for same in parts:
        check_one_unit(same)
    starts = np.cumsum([0, *map(len, tables)])
    grid = Grid(
        [column.name_in_file for column in first.columns],
        [_end_to_end(column.cells for column in same) for same in parts],
        first.form,
        ragged=np.concatenate([table.ragged + start for table, start in zip(tables, starts, strict=False)]),
        left_out=_left_out(tables, parts),
    )
    joined = typed(_with_declarations(grid, parts, grids), options, silent)
    columns = tuple(map(_with_outlines, parts, map(_column, parts, joined.columns, strict=False), strict=False))
    notes = [harmless(f"Stacked {count(len(tables), 'file')}, in the order given.")]
    for number, table in enumerate(tables, start=1):
        notes += [around(note, f"File {number}: {{}}".format) for note in table.notes]
    for same, column in zip(parts, columns, strict=True):
        if column.kind == "number" and (more := column.missing_count - sum(part.missing_count for part in same)) > 0:
            said = f"In {quoted(column.name)}, the files together show {count(more, 'more cell')} to be missing."
            notes.append(harmless(said))
    return replace(joined, columns=columns, decimal=first.decimal, notes=tuple(notes))


def _check_same_columns(tables: list[Table]) -> None:
    first = tables[0]
    for number, table in enumerate(tables[1:], start=2):
        different = [name for name in first.names if not table.find(name)]
        different += [name for name in table.names if not first.find(name)]
        if different:
            raise InputError(
                f"File {number} cannot be stacked under the first, because only one of them has "
                f"{names(different)}. Choose files with the same columns."
            )


def _end_to_end(pieces: Iterable[Cells]) -> Cells:
    texts = map(as_text, pieces)
    return pa.chunked_array([chunk for cells in texts for chunk in getattr(cells, "chunks", [cells])], pa.string())


def _left_out(tables: list[Table], parts: list[list[Column]]) -> LeftOut:
    if not any(table.left_out.places.size for table in tables):
        return LeftOut()
    starts = np.cumsum([0, *(len(table) + len(table.left_out.places) for table in tables)])
    by_name = [dict(zip(table.names, table.left_out.columns, strict=False)) for table in tables]
    return LeftOut(
        np.concatenate([table.left_out.places + start for table, start in zip(tables, starts, strict=False)]),
        tuple(_end_to_end(own[c.name] for own, c in zip(by_name, same, strict=True) if own) for same in parts),
        tuple(reason for table in tables for reason in table.left_out.reasons),
    )


def _with_declarations(stack: Grid, parts: list[list[Column]], grids: Sequence[Grid]) -> Grid:
    """What any file declares about a column holds for the stack."""
    categorical, codes, missing = set(), {}, {}
    for same in parts:
        name, owned = (
            same[0].name_in_file,
            [(column.name_in_file, grid) for column, grid in zip(same, grids, strict=True)],
        )
        if any(own in grid.categorical for own, grid in owned):
            categorical.add(name)
        if marks := tuple(dict.fromkeys(mark for own, grid in owned for mark in grid.missing.get(own, ()))):
            missing[name] = marks
        if shared := _shared_codes(same, [grid.codes.get(own, {}) for own, grid in owned]):
            codes[name] = shared
    return replace(stack, categorical=frozenset(categorical), codes=codes, missing=missing)


def _shared_codes(same: list[Column], declared: list[dict[str, float]]) -> dict[str, float]:
    """Each label's code; none where the files give one label different codes, so that only the labels count."""
    codes = {label: code for own in declared for label, code in own.items()}
    for number, (column, own) in enumerate(zip(same, declared, strict=True), start=1):
        if codes and not own and column.kind == "number" and np.isin(column.values, list(codes.values())).any():
            raise InputError(
                f"The files cannot be stacked, because {quoted(same[0].name)} has bare codes in file {number} and "
                f"labels such as {quoted(next(iter(codes)))} in another. Save them all with labels."
            )
    agree = all(codes[label] == code for own in declared for label, code in own.items())
    return dict(sorted(codes.items(), key=lambda pair: pair[1])) if agree else {}


def _column(same: list[Column], whole: Column) -> Column:
    """Each file keeps its own decimal mark and date order, unless only the stack can settle them."""
    filled = [part for part in same if part.kind != "empty"]
    if not filled or not all(part.is_quantity and part.kind == filled[0].kind for part in filled):
        return whole
    values = np.concatenate([_with_codes(part) for part in same])
    in_doubt = np.repeat([bool(part.doubt) for part in same], [len(part.cells) for part in same])
    question = next((part.question for part in same if part.question), None)
    agrees = whole.kind == filled[0].kind
    if question and agrees and _keeps(whole.values, values, ~in_doubt):
        return whole
    marks = whole.marks if agrees else frozenset[str]().union(*(part.marks for part in filled))
    codes = [float(mark) for mark in marks if PLAIN.fullmatch(mark) and filled[0].kind == "number"]
    return replace(
        next((part for part in filled if part.unit), filled[0]),
        name=whole.name,
        cells=whole.cells,
        with_ragged=whole.with_ragged,
        values=np.where(np.isin(values, codes), np.nan, values) if codes else values,
        marks=marks,
        marks_found=tuple(dict.fromkeys(mark for part in same for mark in part.marks_found)),
        guessed_codes=whole.guessed_codes,
        lone_codes=whole.lone_codes,
        has_stand_ins=any(part.has_stand_ins for part in same),
        unsure=bool(question),
        question=question,
    )


def _with_outlines(same: list[Column], whole: Column) -> Column:
    """Each file has its own ragged rows and groups."""
    if any(part.with_ragged is not None for part in same):
        whole = replace(whole, with_ragged=_end_to_end(part.as_typed for part in same))
    question = next((part.question for part in same if isinstance(part.question, OutlineQuestion)), None)
    return replace(whole, question=question) if question else whole


def _with_codes(part: Column) -> Floats:
    """Whether 99 is a missing code is for the whole stack to say."""
    if not part.is_quantity:
        return np.full(len(part.cells), np.nan)
    return with_real_codes(part, part.guessed_codes)


def _keeps(together: Floats, apart: Floats, sure: Mask) -> bool:
    """Whether one reading for all the files leaves alone what each was sure of."""
    return np.array_equal(together[sure], apart[sure], equal_nan=True)
