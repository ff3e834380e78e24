"""Excel and ODS workbooks to a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import chain, islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..errors import InputError
from ..limits import MAX_UNPACKED_BYTES, check_bytes, check_shape
from ..types import Progress
from ..words import names, quoted
from .grid import Form, Grid, columns_from_rows
from .layout import HEAD_ROWS, Row, find_layout
from .options import ReadOptions
from .spelling import number_label

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    try:
        sheet, titles = _open(data, options.sheet)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a damaged file can make the Rust reader panic, which is no Exception
        raise InputError(
            "The workbook cannot be opened: it is cut off, damaged, password-protected, or not a "
            "spreadsheet. Save it again as .xlsx or CSV."
        ) from None
    if sheet.start is None:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty. Choose a sheet with data.")
    check_shape(sheet.height, sheet.width)

    def texts() -> Iterator[Row]:
        for number, row in enumerate(sheet.iter_rows()):
            if not number % 5000:
                progress(min(number / sheet.height, 1))
            yield [_text(value, options.decimal or ".") for value in row]

    rows = texts()
    head = list(islice(rows, max(HEAD_ROWS, options.header_row or 0) + sheet.start[0]))
    layout = find_layout(head, options.header_row)
    columns = columns_from_rows(chain(head[layout.first_row :], rows), max(map(len, head)))
    notes = layout.notes
    if len(titles) > 1:
        notes = (f"Read the sheet {quoted(sheet.name)}, of {names(titles)}.", *notes)
    form = Form("workbook", header_row=layout.header_row, sheet=sheet.name, sheets=titles)
    return Grid(layout.header, columns, form, notes)


def _open(data: bytes, wanted: str | None) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The sheet to read, and the names of them all."""
    if data.startswith(b"PK"):
        _check_size(zipfile.ZipFile(io.BytesIO(data)))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = tuple(sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible))
    if wanted is not None and wanted not in titles:
        raise InputError(f"The workbook has no sheet {quoted(wanted)}. It has {names(titles)}.")
    small = []
    for title in [wanted] if wanted else titles:  # a cover sheet often comes first
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        if sheet.height >= 5 and sheet.width >= 2:
            return sheet, titles
        small.append(sheet)
    return max(small, key=lambda sheet: sheet.height), titles


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float):  # a true number has no mark of its own, so it takes the one that will be read
        return number_label(value).replace(".", decimal)
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)


def _check_size(archive: zipfile.ZipFile) -> None:
    """The reader allocates a sheet's whole rectangle, so two far-apart cells could take all the memory."""
    check_bytes(sum(part.file_size for part in archive.infolist()), MAX_UNPACKED_BYTES, "Unpacked, the workbook")
    for name in archive.namelist():
        extents = _ods_extents if name == "content.xml" else _xlsx_extents
        if name == "content.xml" or (name.startswith("xl/worksheets/") and name.endswith(".xml")):
            rows = columns = 1
            with archive.open(name) as part:
                for row, column in extents(iter(partial(part.read, 4 << 20), b"")):
                    rows, columns = max(rows, row), max(columns, column)
                    check_shape(rows, columns)


def _xlsx_extents(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    for xml in pieces:
        # Cells with formatting alone end in "/>", and take no memory.
        cells = re.findall(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>', xml)
        if cells:
            letters = max({cell[0] for cell in cells}, key=lambda text: (len(text), text))
            yield int(cells[-1][1]), sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))


def _ods_extents(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """A row or a cell can be marked as repeated. Empty ones at the end take no memory."""
    row, rest = 0, b""
    for xml in pieces:
        *rows, rest = (rest + xml).split(b"</table:table-row>")
        for cells in rows:
            row = 0 if b"<table:table " in cells else row
            row += 1 + sum(int(n) - 1 for n in re.findall(rb'rows-repeated="([0-9]+)', cells))
            last = cells.rfind(b"office:value-type")
            if last >= 0:
                used = cells[cells.rfind(b"<table:table-row") : cells.index(b">", last)]
                repeats = sum(int(n) - 1 for n in re.findall(rb'columns-repeated="([0-9]+)', used))
                yield row, used.count(b"<table:table-cell") + repeats
