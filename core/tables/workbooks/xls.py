"""Sheets of an .xls workbook. Xlrd reads them, because calamine does not tell 45% from 0.45."""

import io
from collections.abc import Iterator
from itertools import count
from typing import Any

import xlrd

from ...types import Progress, part
from .batches import BATCH_CELLS, NumberedRow, row_batches
from .collecting import collect
from .sheet import READING, Merge, Sheet
from .values import Display, Fault, Value, display_of, displayed

RECORDS_A_STEP = 500
LOADING = 0.5  # the share of a sheet's time that xlrd takes


class XlsBook:
    def __init__(self, data: bytes) -> None:
        self.book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),  # it prints its doubts otherwise
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # a harmless flaw of files that web servers write
        )
        # The public `visibility` needs each sheet to be loaded.
        self.hidden = dict(zip(self.book.sheet_names(), map(bool, self.book._sheet_visibility), strict=True))
        codes = {number: form.format_str for number, form in self.book.format_map.items()}
        self.displays = [display_of(style.format_key, codes.get(style.format_key)) for style in self.book.xf_list]

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        sheet = self._loaded(title, part(progress, 0, LOADING))
        merges = [Merge(top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells]
        batches = row_batches(self._rows(sheet, part(progress, LOADING, READING)), range(sheet.ncols), decimal)
        return collect(title, batches, merges, part(progress, READING, 1))

    def _loaded(self, title: str, progress: Progress) -> xlrd.sheet.Sheet:
        """Xlrd loads a sheet in one call, but asks the book for each of its records."""
        book, records = self.book, count(1)

        def next_record() -> Any:
            if not next(records) % RECORDS_A_STEP:
                progress(min(book._position / len(book.mem), 1))
            return xlrd.Book.get_record_parts(book)

        book.get_record_parts = next_record
        try:
            return book.sheet_by_name(title)
        finally:
            del book.get_record_parts

    def _rows(self, sheet: xlrd.sheet.Sheet, progress: Progress) -> Iterator[NumberedRow]:
        for row in range(sheet.nrows):
            if not row % (BATCH_CELLS // max(sheet.ncols, 1) + 1):
                progress(row / sheet.nrows)
            values = sheet.row_values(row)
            if values.count("") == len(values):
                continue
            for column, kind in enumerate(sheet.row_types(row)):
                if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    values[column] = self._number(values[column], kind, self.displays[sheet.cell_xf_index(row, column)])
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    values[column] = bool(values[column])
                elif kind == xlrd.XL_CELL_ERROR:
                    values[column] = Fault(xlrd.error_text_from_code.get(values[column], "#N/A"))
            yield row, values

    def _number(self, number: float, kind: int, display: Display | None) -> Value:
        if display and (value := displayed(number, display)) is not None:
            return value
        if kind != xlrd.XL_CELL_DATE:
            return number
        try:
            moment = xlrd.xldate_as_datetime(number, self.book.datemode)
        except OverflowError:  # an ordinary number in a cell that is formatted as a date
            return number
        return moment if number % 1 else moment.date()
