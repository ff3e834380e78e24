"""Sheets of an .xlsx or .xlsb workbook. Calamine reads the values."""

import io
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, ZipInfo

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...limits import MAX_UNPACKED_BYTES, check_bytes, check_shape
from ...types import Progress
from .markup import PIECE_BYTES, Survey, closed_up, survey
from .sheet import BATCH_ROWS, Merge, NumberedRow, Sheet, collect
from .values import Display, Fault, Value, display_of

# Parts that are not unpacked on opening, and so count toward no limit unless they are the sheet to read.
BULKY = re.compile(r"/(?:worksheets|media|pivotcache|externallinks|embeddings|drawings|model)/|calcchain")
CHEAP_EMPTY_CELLS = 100_000


class XlsxBook:
    def __init__(self, data: bytes, archive: ZipFile) -> None:
        self.data, self.archive = data, archive
        self.parts = {part.filename.replace("\\", "/").lower(): part for part in archive.infolist()}
        self.shared = [part for path, part in self.parts.items() if not BULKY.search(path)]
        check_unpacked(self.shared)
        path = next(iter(self._linked("", "officeDocument").values()), "xl/workbook.xml")
        book, sheet_paths = self._xml(path), self._linked(path, "worksheet")
        self.hidden: dict[str, bool] = {}
        self.sheet_parts: dict[str, ZipInfo] = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for name, value in sheet.items() if name.endswith("}id")), "")
            if sheet_paths.get(link) in self.parts:  # charts have sheets of their own
                self.hidden[sheet.attrib["name"]] = sheet.get("state", "visible") != "visible"
                self.sheet_parts[sheet.attrib["name"]] = self.parts[sheet_paths[link]]
        self.never_calculated = any(mode.get("fullCalcOnLoad") in ("1", "true") for mode in book.iterfind("{*}calcPr"))
        self.displays = _displays(self._xml(posixpath.join(posixpath.dirname(path), "styles.xml")))

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        check_unpacked([*self.shared, self.sheet_parts[title]])
        with self.archive.open(self.sheet_parts[title]) as part:
            found = survey(part, self.displays, self.never_calculated)
        if not found.rows:
            return collect(title, [], [], [], decimal)
        rows, columns = sorted(found.rows), sorted(found.columns)
        if _is_mostly_empty(found, self.sheet_parts[title].file_size):
            book = self._closed_up_copy(self.sheet_parts[title], rows, columns)
        else:
            book, rows, columns = self._whole, list(range(rows[-1] + 1)), list(range(columns[-1] + 1))
        numbered = _numbered_rows(book.get_sheet_by_name(title, load_merged_cells=False), rows, progress)
        return collect(title, _restated(numbered, found, columns), columns, found.merges, decimal)

    @cached_property
    def _whole(self) -> CalamineWorkbook:
        return CalamineWorkbook.from_filelike(io.BytesIO(self.data))

    def _closed_up_copy(self, sheet: ZipInfo, rows: list[int], columns: list[int]) -> CalamineWorkbook:
        stream = io.BytesIO()
        with ZipFile(stream, "w") as copy:
            for part in self.shared:
                if part is not sheet:
                    copy.writestr(part.filename, self.archive.read(part))
            with self.archive.open(sheet) as source, copy.open(sheet.filename, "w") as target:
                target.writelines(closed_up(source, rows, columns))
        stream.seek(0)
        return CalamineWorkbook.from_filelike(stream)

    def _xml(self, path: str) -> ElementTree.Element:
        part = self.parts.get(path)
        return ElementTree.fromstring(self.archive.read(part).lstrip() if part else b"<absent/>")

    def _linked(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part refers to, by the link's name."""
        folder, name = posixpath.split(path)
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"].lower()))[1:]
            for link in self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if link.attrib["Type"].endswith(f"/{kind}")
        }


class XlsbBook:
    """The binary form of .xlsx, of which we know only what calamine tells."""

    def __init__(self, data: bytes, archive: ZipFile) -> None:
        check_unpacked(archive.infolist())
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (sheet for sheet in self.book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        self.hidden = {sheet.name: sheet.visible != SheetVisibleEnum.Visible for sheet in sheets}

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        sheet = self.book.get_sheet_by_name(title, load_merged_cells=True)
        check_shape(sheet.height, sheet.width)
        bottom, right = sheet.end or (0, 0)
        merges = [Merge(*first, *last) for first, last in sheet.merged_cell_ranges]
        return collect(title, _numbered_rows(sheet, range(bottom + 1), progress), range(right + 1), merges, decimal)


def check_unpacked(parts: Sequence[ZipInfo]) -> None:
    check_bytes(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "Unpacked, the workbook")


def _is_mostly_empty(found: Survey, size: int) -> bool:
    """Calamine allocates a sheet's whole rectangle, and parses every formatted cell."""
    rectangle = (max(found.rows) + 1) * (max(found.columns) + 1)
    used = len(found.rows) * len(found.columns)
    return rectangle > 2 * used + CHEAP_EMPTY_CELLS or found.idle_bytes > max(size / 2, PIECE_BYTES)


def _displays(styles: ElementTree.Element) -> dict[int, Display]:
    codes = {int(form.attrib["numFmtId"]): form.get("formatCode") for form in styles.iterfind("{*}numFmts/*")}
    numbers = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {at: shown for at, number in enumerate(numbers) if (shown := display_of(number, codes.get(number)))}


def _numbered_rows(sheet: CalamineSheet, numbers: Sequence[int], progress: Progress) -> Iterator[NumberedRow]:
    """Calamine starts at the first row but at the first filled column, and stops at the last stored value."""
    stored: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.start else iter(())
    margin: list[Value] = [""] * (sheet.start[1] if sheet.start else 0)
    for at, (number, values) in enumerate(zip(numbers, chain(stored, repeat([])), strict=False)):
        if not at % BATCH_ROWS:
            progress(at / len(numbers))
        if CellError in map(type, values):
            values = [Fault(value.value) if isinstance(value, CellError) else value for value in values]
        yield number, margin + values


def _restated(rows: Iterator[NumberedRow], found: Survey, columns: list[int]) -> Iterator[NumberedRow]:
    slots = {column: slot for slot, column in enumerate(columns)}
    for number, values in rows:
        if number in found.restated:
            values += [""] * (len(columns) - len(values))
            for column, value in found.restated.pop(number).items():
                values[slots[column]] = value
        yield number, values
