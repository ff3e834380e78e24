"""Excel and ODS workbooks to a grid: choosing the sheet, and finding the table on it."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from zipfile import ZipFile

import numpy as np
import pyarrow as pa

from ...errors import Answer, InputError, Interruption, Question
from ...limits import check_shape
from ...types import Progress
from ...words import count, names, quoted
from ..options import ReadOptions
from ..shape.grid import Form, Grid
from ..shape.layout import HEAD_ROWS, Row, find_layout
from ..values.cells import Cells
from .merges import filled_down, spread_across, without_banners
from .notes import fault_notes
from .ods import OdsBook
from .sheet import Book, Sheet
from .strays import FAR_COLUMNS, without_strays
from .xls import XlsBook
from .xlsb import XlsbBook
from .xlsx import XlsxBook

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
ABOUT_THE_DATA = re.compile(r"(?i)code ?book|read ?me|dictionary|metadata|legend|^(notes?|about|info|variables|key)$")
MOST_EMPTY_ROWS = 10_000  # beyond as many as there are filled ones; more would only slow the table


def read_workbook(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    with _refusing_damage(progress) as report:
        book = _open(data, report)
        titles = tuple(sorted(book.hidden, key=book.hidden.__getitem__))
        sheet = _choose_sheet(book, titles, options, report)
    del book  # its shared strings can be as big as the table
    if not sheet.columns:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty. Choose a sheet with data.")
    return _grid(without_banners(filled_down(sheet), options.header_row), titles, options)


@contextmanager
def _refusing_damage(progress: Progress) -> Iterator[Progress]:
    """Any failure means a damaged file, except that the caller may stop the work by raising from `progress`."""
    reporting = False

    def report(share: float) -> None:
        nonlocal reporting
        reporting = True
        progress(share)
        reporting = False

    try:
        yield report
    except InputError, Interruption:
        raise
    except Exception:
        if reporting:
            raise
        raise InputError(
            "The workbook cannot be opened: it is cut off, damaged, password-protected, or not a "
            "spreadsheet. Save it again as .xlsx or CSV."
        ) from None


def _open(data: bytes, progress: Progress) -> Book:
    if not data.startswith(b"PK"):
        return XlsBook(data)
    archive = ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return OdsBook(archive, progress)
    return XlsbBook(data, archive, progress) if "xl/workbook.bin" in archive.namelist() else XlsxBook(archive, progress)


def _choose_sheet(book: Book, titles: tuple[str, ...], options: ReadOptions, progress: Progress) -> Sheet:
    if options.sheet is not None and options.sheet not in titles:
        raise InputError(f"The workbook has no sheet {quoted(options.sheet)}. It has {names(titles)}.")
    small = []
    for title in [options.sheet] if options.sheet else sorted(titles, key=lambda t: bool(ABOUT_THE_DATA.search(t))):
        try:
            sheet = without_strays(book.sheet(title, options.decimal or ".", progress))
        except InputError as too_large:
            if options.sheet or len(titles) == 1:
                raise
            others = [Answer(other, "sheet", other) for other in titles if other != title]
            question = f"The sheet {quoted(title)} is too large. {too_large} Or is the table on another sheet?"
            raise Question(question, *others[:6]) from None
        if _holds_a_table(sheet):
            return sheet
        small.append(sheet)
    return max(small, key=lambda sheet: len(sheet.rows))


def _holds_a_table(sheet: Sheet) -> bool:
    uncomputed = sheet.faults.rows[sheet.faults.uncomputed]
    per_row = np.searchsorted(np.sort(uncomputed), [sheet.rows, sheet.rows + 1])
    return len(sheet.columns) >= 2 and int((sheet.row_sizes > per_row[1] - per_row[0]).sum()) >= 5


def _grid(sheet: Sheet, titles: tuple[str, ...], options: ReadOptions) -> Grid:
    places = _with_spacers(list(sheet.columns))
    layout = find_layout(_head(sheet, places, options.header_row), options.header_row)
    body = sheet.only_rows(sheet.rows >= layout.first_row)
    notes = [f"Read the sheet {quoted(sheet.name)}, of {names(titles)}."] if len(titles) > 1 else []
    notes += [*sheet.notes, *layout.notes, *fault_notes(body)]
    check_shape(len(body.rows), len(places))
    spacer = pa.chunked_array([pa.nulls(len(body.rows), pa.string())])
    columns = [body.columns.get(place, spacer) for place in places]
    columns, skipped = _with_empty_rows(columns, body, layout.first_row)
    form = Form("workbook", header_row=layout.header_row, sheet=sheet.name, sheets=titles)
    units = {slot: sheet.units[place] for slot, place in enumerate(places) if place in sheet.units}
    return Grid(layout.header, columns, form, (*notes, *skipped), units=units | layout.units)


def _with_spacers(places: list[int]) -> list[int]:
    """The filled columns and the narrow gaps between them, so that columns are counted as in a CSV."""
    runs = (range(left, right if right - left <= FAR_COLUMNS else left + 1) for left, right in pairwise(places))
    return [*(place for run in runs for place in run), places[-1]]


def _head(sheet: Sheet, places: list[int], header_row: int | None) -> list[Row]:
    """The sheet from its first row, so that rows have the numbers that the user sees."""
    numbers = sheet.rows[sheet.rows < sheet.rows[0] + HEAD_ROWS + (header_row or 0)].tolist()
    texts = {place: cells[: len(numbers)].fill_null("").to_pylist() for place, cells in sheet.columns.items()}
    head = [[""]] * (numbers[-1] + 1)
    for at, number in enumerate(numbers):
        head[number] = [texts[place][at] if place in texts else "" for place in places]
    spread_across(head, sheet, places)
    return head


def _with_empty_rows(columns: list[Cells], body: Sheet, first_row: int) -> tuple[list[Cells], list[str]]:
    """Puts back the empty rows among the data, so that predictions can be pasted beside the sheet."""
    empty = int(body.rows.max(initial=first_row - 1)) + 1 - first_row - len(body.rows)
    if not empty:
        return columns, []
    if empty > len(body.rows) + MOST_EMPTY_ROWS:
        return columns, [f"Closed up {count(empty, 'empty row')} among the data."]
    source = np.full(len(body.rows) + empty, -1)
    source[body.rows - first_row] = np.arange(len(body.rows))
    indices = pa.array(source, mask=source < 0)
    return [cells.take(indices) for cells in columns], []
