"""Writing .xlsx so that numbers, percentages, dates and booleans keep their types, and text stays text."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from ...errors import InputError
from ...types import Floats, Progress
from ..columns.guided import SPREADSHEET_EPOCH
from ..values.cells import Cells, as_text, holds_numbers, sample
from ..values.spelling import CLOCK, number_style, parse_number

MOST_ROWS, MOST_CHARACTERS = 1_048_575, 32_767
TOO_LONG = (
    f"A workbook cell holds at most {MOST_CHARACTERS:,} characters, an emoji being two. Download the CSV instead."
)
BATCH_ROWS = 5000
MANGLED = re.compile(r"\s*(?:0[0-9]+|[0-9]{16,})\s*")  # a spreadsheet drops the zeros, or rounds the ID
NUMBER_OR_PERCENTAGE = r"^\s*[-+]?[0-9.,' ]+(?:[eE][-+]?[0-9]+)?[\s\x{a0}\x{202f}]*%?\s*$"
TIME_ZONE = re.compile(r":[0-9]{2}(?:[.,][0-9]+)? ?(?:[AaPp][Mm] ?)?[-+](?!00:?(?:00)?\s*$)[0-9]")
FIRST_SERIAL = 61  # 1 March 1900. Excel has no dates before that year, and gives it a 29 February.
BOOLEANS = {"true": True, "false": False}
DATE, DATE_AND_TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
DURATION, MINUTES_A_DAY = "[h]:mm:ss", 1440

Shown = tuple[float, str]  # a number, and the format that shows it as a date or a percentage
Value = str | float | bool | Shown | None


@dataclass(frozen=True, eq=False)
class XlsxColumn:
    name: str
    cells: Cells
    numbers: Floats | None
    days: Floats | None
    decimal: str

    @cached_property
    def date_format(self) -> str:
        return "" if self.days is None else date_format_for(self.days)

    @cached_property
    def holds_booleans(self) -> bool:
        texts = sample(self.cells)
        return 2 * sum(text.strip().lower() in BOOLEANS for text in texts) >= len(texts) > 0

    def values(self, start: int, size: int) -> list[Value]:
        cells = as_text(self.cells.slice(start, size))
        if self.days is not None:
            return list(map(self._date, cells.to_pylist(), self.days[start : start + size].tolist(), strict=False))
        if self.numbers is not None:
            return list(self._numbers(cells, self.numbers[start : start + size]))
        if self.holds_booleans:
            return [text and BOOLEANS.get(text.strip().lower(), text) for text in cells.to_pylist()]
        return list(cells.to_pylist())

    def _date(self, text: str | None, days: float) -> Value:
        """A spreadsheet has no time zones, so a time with one stays as typed."""
        serial = days + SPREADSHEET_EPOCH
        return (serial, self.date_format) if text and serial >= FIRST_SERIAL and not TIME_ZONE.search(text) else text

    def _numbers(self, cells: Cells, numbers: Floats) -> Iterator[Value]:
        """A cell with any other unit, or with digits that a spreadsheet would lose, stays as typed."""
        simple = pc.match_substring_regex(cells, NUMBER_OR_PERCENTAGE)
        simple = pc.and_not(simple, pc.match_substring_regex(cells, f"^{MANGLED.pattern}$"))
        for text, number, is_simple in zip(cells.to_pylist(), numbers.tolist(), simple.to_pylist(), strict=True):
            if is_simple and math.isnan(number):
                number = self._lone_number(text)
            if text and ":" in text and CLOCK.fullmatch(text) and number >= 0:
                yield number / MINUTES_A_DAY, DURATION
            elif not is_simple or math.isnan(number):
                yield text
            else:
                yield _percentage(text, number) if "%" in text else number

    def _lone_number(self, text: str) -> float:
        """A missing code or a total is no value of its column, but is a number if it can be read only one way."""
        proven, unit, unsure = number_style([text])
        return math.nan if unsure or proven not in ("", self.decimal) else parse_number(text, self.decimal, unit)


def date_format_for(days: Floats) -> str:
    return DATE_AND_TIME if (np.mod(days, 1) > 0).any() else DATE


def _percentage(text: str, number: float) -> Shown:
    decimals = re.search(r"[.,]([0-9]+)\s*%", text)
    shown = "0." + "0" * (len(decimals[1]) if len(decimals[1]) <= 4 else 2) if decimals else "0"
    return float(f"{number / 100:.15g}"), shown + "%"  # rounded, as 1.1 / 100 is not quite 0.011


def workbook_problem(names: list[str], columns: list[Cells]) -> str:
    if len(columns[0]) > MOST_ROWS:
        return f"A workbook holds at most {MOST_ROWS:,} rows. Download the CSV instead."
    if any(_has_too_long_a_text(cells) for cells in (pa.array(names), *columns) if not holds_numbers(cells)):
        return TOO_LONG
    return ""


def _has_too_long_a_text(cells: Cells) -> bool:
    # Bytes come first only because they are far quicker to count, and are never fewer than the characters.
    return all((pc.max(length(cells)).as_py() or 0) > MOST_CHARACTERS for length in (pc.binary_length, _excel_length))


def _excel_length(cells: Cells) -> Cells:
    """Excel counts UTF-16 units, of which an emoji takes two."""
    return pc.add(pc.utf8_length(cells), pc.count_substring_regex(cells, r"[\x{10000}-\x{10ffff}]"))


def write_text(page: Any, row: int, place: int, text: str, *style: Any) -> int:
    if 2 * len(text) > MOST_CHARACTERS and _has_too_long_a_text(pa.array([text])):
        raise InputError(TOO_LONG)
    if text.startswith("<r>") and text.endswith("</r>"):  # whole, XlsxWriter would take it for its own markup
        return int(page.write_rich_string(row, place, text[0], text[1], text[2:], *filter(None, style)))
    return int(page.write_string(row, place, text, *style))


def workbook_of(columns: list[XlsxColumn], progress: Progress) -> bytes:
    output, rows = io.BytesIO(), len(columns[0].cells)
    with xlsxwriter.Workbook(output, {"constant_memory": True, "use_zip64": True}) as book:
        page = book.add_worksheet("Predictions")
        page.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        style_of = cache(lambda pattern: book.add_format({"num_format": pattern}))
        for place, column in enumerate(columns):
            write_text(page, 0, place, column.name, bold)
            if column.date_format:  # a date too wide for its column shows as ####
                page.set_column(place, place, len(column.date_format) + 2)
        for start in range(0, rows, BATCH_ROWS):
            batch = [column.values(start, BATCH_ROWS) for column in columns]
            for row, values in enumerate(zip(*batch, strict=True), start=start + 1):
                for place, value in enumerate(values):
                    if isinstance(value, float):
                        page.write_number(row, place, value)
                    elif isinstance(value, str):
                        write_text(page, row, place, value)
                    elif isinstance(value, bool):
                        page.write_boolean(row, place, value)
                    elif value is not None:
                        page.write_number(row, place, value[0], style_of(value[1]))
            progress(min((start + BATCH_ROWS) / rows, 1))
    return output.getvalue()
