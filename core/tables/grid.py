"""A rectangle of cells, whatever kind of file it came from, and the rows and columns to leave out of it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..types import Ints, Mask
from ..words import count, quoted
from .cells import Cells, as_text, holds_numbers
from .layout import Row, filled
from .spelling import label_key, name_key, tidy

TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|mean:?|summe:?|gesamt:?|gesamtergebnis")


@dataclass(frozen=True)
class Form:
    """How the file was read."""

    kind: str  # "text", "workbook", "Parquet" or "DataFrame"
    encoding: str = ""
    separator: str = ""
    header_row: int = 1
    sheet: str = ""
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Rows among or under the data that are no cases. Predictions give them back in their places."""

    places: Ints = field(default_factory=lambda: np.empty(0, int))  # counted among all rows, these included
    columns: tuple[Cells, ...] = ()


@dataclass(frozen=True, eq=False)
class Grid:
    header: Row | None
    columns: list[Cells]
    form: Form
    notes: tuple[str, ...] = ()
    ragged: Ints = field(default_factory=lambda: np.empty(0, int))  # rows whose cells cannot be trusted
    categorical: frozenset[str] = frozenset()  # columns that the source itself calls categories
    # What a source with value labels declares, by column: each label's code in their order, and the missing marks.
    codes: dict[str, dict[str, float]] = field(default_factory=dict)
    missing: dict[str, tuple[str, ...]] = field(default_factory=dict)
    left_out: LeftOut = field(default_factory=LeftOut)


def columns_from_rows(rows: Iterable[Row], width: int) -> list[Cells]:
    """Transposes a batch at a time, so that a big file never exists as Python strings."""
    chunks: list[list[Cells]] = [[] for _ in range(width)]
    remaining = iter(rows)
    while batch := list(islice(remaining, 20_000)):
        cells = list(zip_longest(*batch, fillvalue=""))
        for place, chunk in enumerate(chunks):
            texts = cells[place] if place < len(cells) else [""] * len(batch)
            chunk.append(pa.array([text or None for text in texts], pa.string()))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def cleaned(grid: Grid) -> Grid:
    """The grid without empty rows, repeated headers, footers or unnamed empty columns; names made unique."""
    header = [*(grid.header or []), *[""] * len(grid.columns)][: len(grid.columns)]
    notes = list(grid.notes)
    keep = np.ones(len(grid.columns[0]) if grid.columns else 0, bool)
    if grid.form.kind in ("text", "workbook") and keep.size:
        for texts, what in (([""] * len(header), "empty row"), (header, "repeated header row")):
            found = _rows_equal_to(grid.columns, texts) & keep
            if found.any() and (what == "empty row" or (len(header) > 1 and found.mean() < 0.2)):
                keep &= ~found
                notes.append(f"Skipped {count(int(found.sum()), what)}.")
        notes += _drop_footer(grid.columns, keep)
    if not keep.any():
        raise InputError("The file has a header but no rows of data under it.")
    columns = grid.columns if keep.all() else [cells.filter(keep) for cells in grid.columns]
    used = [at for at, cells in enumerate(columns) if header[at] or not _blank(cells).all()]
    if len(used) < len(columns):
        notes.append(f"Left out {count(len(columns) - len(used), 'empty column')} with no name.")
    unique = _unique_names({at: header[at] for at in used}, notes if grid.header else [])
    ragged = (np.cumsum(keep) - 1)[grid.ragged[keep[grid.ragged]]] if grid.ragged.size else grid.ragged
    return replace(grid, header=unique, columns=[columns[at] for at in used], notes=tuple(notes), ragged=ragged)


def _blank(cells: Cells) -> Mask:
    return _equal(cells, "")


def _equal(cells: Cells, text: str) -> Mask:
    if holds_numbers(cells):
        return np.asarray(cells.is_null()) & (not text)
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), text).fill_null(not text))


def _rows_equal_to(columns: list[Cells], texts: Row) -> Mask:
    found = np.ones(len(columns[0]), bool)
    for cells, text in zip(columns, texts, strict=True):
        found[found] = _equal(cells if found.all() else cells.filter(found), text)
        if not found.any():
            break
    return found


def _drop_footer(columns: list[Cells], keep: Mask) -> list[str]:
    """Unticks, in `keep`, a totals row and remarks at the foot of the table."""
    notes = []
    for index in np.flatnonzero(keep)[:0:-1][:5].tolist():
        row = [tidy(as_text(cells.slice(index, 1))[0].as_py() or "") for cells in columns]
        place, lead = next(((at, cell) for at, cell in enumerate(row) if cell), (0, ""))
        remark = filled(row) == 1 < len(row) and place == 0 and not keep[index - 1] and " " in lead
        total = TOTAL.fullmatch(label_key(lead)) and len(row) > 1 and _equal(columns[place], lead).sum() == 1
        if not (remark or total or lead == "```"):
            break
        keep[index] = False
        notes.append(f"Skipped a row under the table: {quoted(' '.join(filter(None, row)))}.")
    return notes


def _unique_names(header: dict[int, str], notes: list[str]) -> Row:
    given = Counter(header.values())
    taken = set(map(name_key, header.values()))
    unique: dict[str, None] = {}
    for place, name in header.items():
        chosen, copy = name, 1
        if not name or (given[name] > 1 and name in unique):
            chosen = name or f"Column {place + 1}"
            while name_key(chosen) in taken:
                copy += 1
                chosen = f"{name or f'Column {place + 1}'} ({copy})"
            taken.add(name_key(chosen))
            reason = f"repeats the name {quoted(name)}" if name else "has no name"
            notes.append(f"Column {place + 1} {reason}, so it was renamed {quoted(chosen)}.")
        unique[chosen] = None
    return list(unique)
