"""Sheets of an ODS workbook.

Calamine is not used: it spells out every sheet's whole rectangle on opening, and tells nothing of merged cells or
percentages. In ODS each cell states its own type and value, so there is little to parse.
"""

import html
import re
from collections.abc import Iterator
from datetime import timedelta
from xml.parsers import expat
from zipfile import ZipFile

from ...limits import check_shape
from ...types import Progress, part
from .batches import BATCH_CELLS, NumberedRow, row_batches
from .collecting import collect
from .markup import blocks, pieces
from .sheet import READING, Merge, Sheet
from .values import UNCOMPUTED, Fault, Percent, Value, currency_in, measured, unit_in
from .xlsx import check_unpacked

BLOCK_BYTES = 1 << 18
CELLS = ("table:table-cell", "table:covered-table-cell")
SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
DURATION = re.compile(r"(-?)P(?:([0-9]+)D)?T?(?:([0-9]+)H)?(?:([0-9]+)M)?(?:([0-9.]+)S)?")
HIDDEN_STYLE = re.compile(rb'style:name="([^"]*)"[^>]*>\s*<style:table-properties[^>]* table:display="false"')


class OdsBook:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self.archive, self.content = archive, archive.getinfo("content.xml")
        if "mimetype" in archive.namelist() and b"spreadsheet" not in archive.open("mimetype").read(100):
            raise ValueError("another kind of OpenDocument")
        check_unpacked([self.content])
        self.hidden = dict(_titles(blocks(archive, self.content, lambda _: progress(0)))) or {"Sheet1": False}

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        table = _Table(list(self.hidden).index(title))
        batches = row_batches(self._rows(table, part(progress, 0, READING)), table.places, decimal)
        return collect(title, batches, table.merges, part(progress, READING, 1))

    def _rows(self, table: _Table, progress: Progress) -> Iterator[NumberedRow]:
        with self.archive.open(self.content) as stream:
            while table.sheets_ahead >= 0:
                block = stream.read(BLOCK_BYTES)
                progress(share := stream.tell() / self.content.file_size)
                table.parser.Parse(block, not block)
                for numbers, values in table.finished:
                    for number in numbers:
                        if not number % (BATCH_CELLS // len(values) + 1):  # a few bytes can stand for many cells
                            progress(share)
                        yield number, values
                table.finished.clear()


class _Table:
    """Follows the parser through one sheet. A row or a cell can be marked as repeated."""

    def __init__(self, sheets_ahead: int) -> None:
        self.sheets_ahead = sheets_ahead
        self.places: list[int] = []  # the filled columns, in the order in which they were met
        self.slots: dict[int, int] = {}  # each one's index in `places`
        self.merges: list[Merge] = []
        self.finished: list[tuple[range, list[Value]]] = []
        self.filled_rows = self.column = 0
        self.rows = range(0)
        self.values: dict[int, Value] = {}  # the row so far, by slot
        self.cell: dict[str, str] = {}
        self.text: list[str] = []
        self.depth = 0  # how far inside a cell the parser is
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth:
            self.depth += 1
            if tag == "text:p" and self.depth == 2:  # deeper paragraphs belong to a comment or a drawing
                self.text.append("\n")
                self.parser.CharacterDataHandler = self.text.append
            elif tag in SPACES and self.parser.CharacterDataHandler:
                self.text.append(SPACES[tag])
        elif tag in CELLS:
            self.cell, self.text, self.depth = attributes, [], 1
        elif tag == "table:table-row" and not self.sheets_ahead:
            self.rows = range(self.rows.stop, self.rows.stop + int(attributes.get("table:number-rows-repeated", 1)))
            self.column = 0

    def _end(self, tag: str) -> None:
        if self.depth:
            self.depth -= 1
            if self.depth == 1:
                self.parser.CharacterDataHandler = None
            elif not self.depth and not self.sheets_ahead:
                self._end_cell()
        elif tag == "table:table-row" and self.values:
            self.filled_rows += len(self.rows)
            check_shape(self.filled_rows, len(self.places))
            self.finished.append((self.rows, [self.values.get(slot, "") for slot in range(len(self.places))]))
            self.values = {}
        elif tag == "table:table":
            self.sheets_ahead -= 1

    def _end_cell(self) -> None:
        first = self.column
        self.column += int(self.cell.get("table:number-columns-repeated", 1))
        value = _value(self.cell, "".join(self.text)[1:])
        if value == "":
            return
        for column in range(first, self.column):
            if column not in self.slots:
                self.slots[column] = len(self.places)
                self.places.append(column)
                check_shape(1, len(self.places))
            self.values[self.slots[column]] = value
        if "table:number-rows-spanned" in self.cell or "table:number-columns-spanned" in self.cell:
            height, width = (int(self.cell.get(f"table:number-{way}-spanned", 1)) for way in ("rows", "columns"))
            self.merges.append(Merge(self.rows.start, first, self.rows.start + height - 1, first + width - 1))


def _titles(content: Iterator[bytes]) -> Iterator[tuple[str, bool]]:
    """Each sheet's title, and whether it is hidden."""
    hidden_styles: set[bytes] = set()
    for xml in pieces(content, b"table-row"):
        if b'table:display="false"' in xml:
            hidden_styles.update(HIDDEN_STYLE.findall(xml))
        for tag in re.findall(rb"""<table:table\s(?:[^>"']|"[^"]*"|'[^']*')*""", xml):
            given = {name: text for name, _, text in re.findall(rb"""table:([\w-]+)=(["'])(.*?)\2""", tag)}
            yield html.unescape(given[b"name"].decode()), given.get(b"style-name") in hidden_styles


def _value(cell: dict[str, str], text: str) -> Value:
    kind = cell.get("office:value-type")
    if "table:formula" in cell:
        if cell.get("calcext:value-type") == "error" or text.startswith(("#", "Err:")):
            return Fault(text or "#N/A")
        if kind != "string" and not text and not any(name.endswith("value") for name in cell):
            return UNCOMPUTED
    if kind == "boolean" or text in ("TRUE", "FALSE"):  # LibreOffice can store one as a number
        return cell.get("office:boolean-value", text).lower() == "true"
    if kind in ("float", "currency", "percentage") and "office:value" in cell:
        number = float(cell["office:value"])
        if kind == "currency" and (currency := currency_in(text)):
            return measured(number, currency)
        if kind == "float" and text[-1:].isalpha() and (unit := unit_in(text)):
            return measured(number, unit)
        return Percent(number * 100) if kind == "percentage" else number
    if kind == "date":
        return cell.get("office:date-value", text).replace("T", " ")
    if kind == "time" and (found := DURATION.fullmatch(cell.get("office:time-value", ""))):
        days, hours, minutes, seconds = map(float, found.groups("0")[1:])
        return timedelta(days, seconds, minutes=minutes, hours=hours) * (-1 if found[1] else 1)
    return cell.get("office:string-value") or text
