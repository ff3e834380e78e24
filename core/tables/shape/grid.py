"""A rectangle of cells, whatever kind of file it came from, and the rows and columns to leave out of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...types import Ints, Mask
from ...words import count, quoted
from ..values.cells import Cells, holds_numbers
from ..values.spelling import name_key
from .bare_totals import BareTotals
from .figures import row_at
from .foot import TOTALS, foot_of, head_of
from .layout import Row
from .subtotals import subtotals_among
from .summaries import summaries_of

MOST_REPEATED_HEADERS = 0.2  # of the rows; any more, and the header's words are labels too


@dataclass(frozen=True)
class Form:
    """How the file was read."""

    kind: str  # "text", "workbook", "Parquet", "SPSS", "Stata", "ARFF" or "DataFrame"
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
    reasons: tuple[str, ...] = ()  # what each row is, such as "a totals row"; "" for an empty one

    def case_places(self, cases: int) -> Ints:
        """Where the other rows stand."""
        return np.delete(np.arange(cases + len(self.places)), self.places)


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
    units: dict[int, str] = field(default_factory=dict)  # stated apart from the cells, by column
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
    """The grid without empty rows, repeated headers, subtotals, footers or unnamed empty columns; names made unique."""
    header = [*(grid.header or []), *[""] * len(grid.columns)][: len(grid.columns)]
    notes = list(grid.notes)
    keep = np.ones(len(grid.columns[0]) if grid.columns else 0, bool)
    reasons: dict[int, str] = {}
    if grid.form.kind in ("text", "workbook") and keep.size:
        empty = _rows_equal_to(grid.columns, [""] * len(header))
        if empty.any():
            notes.append(f"Skipped {count(int(empty.sum()), 'empty row')}.")
        reasons = _other_rows_to_skip(grid.columns, header, ~empty, notes)
        keep = ~empty
        keep[list(reasons)] = False
    if not keep.any():
        raise InputError("The file has a header but no rows of data under it.")
    columns = grid.columns if keep.all() else [cells.filter(keep) for cells in grid.columns]
    used = [at for at, cells in enumerate(columns) if header[at] or not _blank(cells).all()]
    if len(used) < len(columns):
        notes.append(f"Left out {count(len(columns) - len(used), 'empty column')} with no name.")
    unique = _unique_names({at: header[at] for at in used}, notes if grid.header else [])
    ragged = (np.cumsum(keep) - 1)[grid.ragged[keep[grid.ragged]]] if grid.ragged.size else grid.ragged
    return replace(
        grid,
        header=unique,
        columns=[columns[at] for at in used],
        notes=tuple(notes),
        ragged=ragged,
        units={place: grid.units[at] for place, at in enumerate(used) if at in grid.units},
        left_out=_left_out([grid.columns[at] for at in used], keep, reasons),
    )


def _other_rows_to_skip(columns: list[Cells], header: Row, filled: Mask, notes: list[str]) -> dict[int, str]:
    """The filled rows that are no cases, and what each one is."""
    repeats = _rows_equal_to(columns, header) & filled
    if len(header) == 1 or repeats.mean() >= MOST_REPEATED_HEADERS:
        repeats[:] = False
    if repeats.any():
        notes.append(f"Skipped {count(int(repeats.sum()), 'repeated header row')}.")
    cases = filled & ~repeats
    summaries = summaries_of(columns, np.flatnonzero(cases))
    if summaries:
        first = quoted(" ".join(filter(None, row_at(columns, summaries[0]))))
        notes.append(f"Skipped {count(len(summaries), 'summary row')}, beginning with {first}.")
    cases[summaries] = False
    totals = BareTotals(columns)
    foot = foot_of(columns, np.flatnonzero(cases), totals)
    for index in foot:
        notes.append(f"Skipped a row under the table: {quoted(' '.join(filter(None, row_at(columns, index))))}.")
    cases[list(foot)] = False
    for index in head_of(columns, np.flatnonzero(cases), totals):
        notes.append(f"Skipped a totals row above the table: {quoted(' '.join(filter(None, row_at(columns, index))))}.")
        foot[index], cases[index] = TOTALS, False
    subtotals = subtotals_among(columns, cases).tolist()
    if subtotals:
        first = quoted(" ".join(filter(None, row_at(columns, subtotals[0]))))
        notes.append(f"Skipped {count(len(subtotals), 'subtotal row')}, beginning with {first}.")
    headers = dict.fromkeys(np.flatnonzero(repeats).tolist(), "a repeated header")
    return headers | dict.fromkeys([*subtotals, *summaries], TOTALS) | foot


def _left_out(columns: list[Cells], keep: Mask, reasons: dict[int, str]) -> LeftOut:
    if keep.all():
        return LeftOut()
    last_filled = max([int(np.flatnonzero(keep)[-1]), *reasons])  # empty rows after it hold no row's place
    places = np.flatnonzero(~keep[: last_filled + 1])
    return LeftOut(
        places, tuple(cells.take(places) for cells in columns), tuple(reasons.get(at, "") for at in places.tolist())
    )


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
            renamed = f"Column {place + 1} repeats the name {quoted(name)}, so it was renamed {quoted(chosen)}."
            notes.append(renamed if name else f"{quoted(chosen)} has no name in the file.")
        unique[chosen] = None
    return list(unique)
