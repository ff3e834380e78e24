"""Writing .xlsx so that numbers, percentages, dates and booleans keep their types, and text stays text."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...parallel import TEXT_COST, each
from ...types import Floats, Mask, Progress
from ..columns.guided import SPREADSHEET_EPOCH
from ..values.cells import Cells, as_text, bytes_of, column_letters, holds_numbers, parse_each, sample, whole
from ..values.spelling import CLOCK, number_style, parse_number, split_number
from .cell_xml import Written, boolean_cells, number_cells, rows_xml, text_cells
from .package import BOLD, DECLARATION, FIRST_FORMAT_STYLE, MAIN, package

MOST_ROWS, MOST_CHARACTERS = 1_048_575, 32_767
TOO_LONG = (
    f"A workbook cell holds at most {MOST_CHARACTERS:,} characters, an emoji being two. Download the CSV instead."
)
BATCH_CELLS, FEWEST_BATCH_ROWS = 60_000, 200
MANGLED = re.compile(r"\s*(?:0[0-9]+|[0-9]{16,})\s*")  # a spreadsheet drops the zeros, or rounds the ID
NUMBER_OR_PERCENTAGE = r"^\s*[-+]?[0-9.,' ]+(?:[eE][-+]?[0-9]+)?[\s\x{a0}\x{202f}]*%?\s*$"
TIME_ZONE = r":[0-9]{2}(?:[.,][0-9]+)? ?(?:[AaPp][Mm] ?)?[-+][0-9]"
NO_OFFSET = r"[-+]00:?(?:00)?\s*$"
FIRST_SERIAL = 61  # 1 March 1900. Excel has no dates before that year, and gives it a 29 February.
BOOLEANS = ("true", "false")
DATE, DATE_AND_TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
DURATION, MINUTES_A_DAY = "[h]:mm:ss", 1440
PERCENTAGES = ("0%", "0.0%", "0.00%", "0.000%", "0.0000%")
STYLES = {code: style for style, code in enumerate((DATE, DATE_AND_TIME, DURATION, *PERCENTAGES), FIRST_FORMAT_STYLE)}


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

    def written(self, start: int, size: int) -> Written:
        """A cell that has no value of its column's type stays as typed."""
        cells, rows = whole(self.cells.slice(start, size)), slice(start, start + size)
        if self.days is not None:
            typed = self._dates(as_text(cells), self.days[rows])
        elif self.numbers is not None:
            typed = self._numbers(cells, self.numbers[rows])
        elif self.holds_booleans:
            words = pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells)))
            typed = boolean_cells(pc.equal(pc.index_in(words, pa.array(BOOLEANS)), 0))
        else:
            return text_cells(as_text(cells))
        return typed if typed.values.null_count == cells.null_count else typed.otherwise(text_cells(as_text(cells)))

    def _dates(self, cells: Cells, days: Floats) -> Written:
        """A spreadsheet has no time zones, so a time with one stays as typed."""
        serials = days + SPREADSHEET_EPOCH
        fits = np.asarray(cells.is_valid()) & (serials >= FIRST_SERIAL)
        if b":" in bytes_of(cells):
            fits &= ~_match(cells, TIME_ZONE) | _match(cells, NO_OFFSET)
        return number_cells(np.where(fits, serials, np.nan), STYLES[self.date_format])

    def _numbers(self, cells: Cells, numbers: Floats) -> Written:
        """A cell with any other unit, or with digits that a spreadsheet would lose, stays as typed."""
        if pa.types.is_floating(cells.type) and np.isnan(numbers).sum() == cells.null_count:
            return number_cells(numbers)
        cells = as_text(cells)
        simple = _match(cells, NUMBER_OR_PERCENTAGE) & ~_match(cells, f"^{MANGLED.pattern}$")
        values, raw = np.where(simple, numbers, np.nan), bytes_of(cells)
        if (lone := simple & np.isnan(numbers)).any():
            values[lone] = parse_each(cells.filter(lone), self._lone_number)
        if b"%" not in raw and b":" not in raw:
            return number_cells(values)
        styles = np.zeros(len(cells), int)
        for at, text in enumerate(cells.fill_null("").to_pylist()):
            if ":" in text and CLOCK.fullmatch(text) and numbers[at] >= 0:
                values[at], styles[at] = numbers[at] / MINUTES_A_DAY, STYLES[DURATION]
            elif "%" in text:
                # Rounded, as 1.1 / 100 is not quite 0.011.
                values[at], styles[at] = float(f"{values[at] / 100:.15g}"), STYLES[_percentage_format(text)]
        return number_cells(values, styles)

    def _lone_number(self, text: str) -> float:
        """A missing code or a total is no value of its column, but is a number if it can be read only one way."""
        proven, unit, unsure = number_style([parts] if (parts := split_number(text)) else [])
        return math.nan if unsure or proven not in ("", self.decimal) else parse_number(text, self.decimal, unit)


def date_format_for(days: Floats) -> str:
    return DATE_AND_TIME if (np.mod(days, 1) > 0).any() else DATE


def _match(cells: Cells, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def _percentage_format(text: str) -> str:
    found = re.search(r"[.,]([0-9]+)\s*%", text)
    decimals = len(found[1]) if found else 0
    return PERCENTAGES[decimals if decimals < len(PERCENTAGES) else 2]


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
    return package("Predictions", list(STYLES), lambda: _sheet_xml(columns, progress))


def _sheet_xml(columns: list[XlsxColumn], progress: Progress) -> Iterator[bytes]:
    rows, size = len(columns[0].cells), max(BATCH_CELLS // len(columns), FEWEST_BATCH_ROWS)
    widths = "".join(  # a date too wide for its column shows as ####
        f'<col min="{place}" max="{place}" width="{len(column.date_format) + 3}" customWidth="1"/>'
        for place, column in enumerate(columns, start=1)
        if column.date_format
    )
    yield (
        f'{DECLARATION}<worksheet xmlns="{MAIN}"><dimension ref="A1:{column_letters(len(columns) - 1)}{rows + 1}"/>'
        '<sheetViews><sheetView tabSelected="1" workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/><selection pane="bottomLeft"/>'
        f"</sheetView></sheetViews>{widths and f'<cols>{widths}</cols>'}<sheetData>"
    ).encode()
    header = text_cells(pa.array([column.name for column in columns]), BOLD)
    yield rows_xml(1, [header._replace(values=header.values.slice(place, 1)) for place in range(len(columns))])

    def batch(start: int) -> bytes:
        return rows_xml(start + 2, [column.written(start, size) for column in columns])

    starts = range(0, rows, size)
    for start, xml in zip(starts, each(batch, starts, TEXT_COST * rows * len(columns)), strict=True):
        yield xml
        progress(min((start + size) / rows, 1))
    yield b"</sheetData></worksheet>"
