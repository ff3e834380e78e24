"""Columns to download, and their CSV, in which no cell opens as a formula."""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...parallel import TEXT_COST, each
from ...types import Floats, Ints, Mask, Progress, silent
from ...words import count, names
from ..values.cells import Cells, as_text, bytes_of, chunk_bytes, holds_numbers, sample, whole
from .xlsx import MANGLED, XlsxColumn, workbook_of, workbook_problem

FORMULA = r"^(?:[\t\r]|\s*[=@＝＠]|\s*[-+＋－]\s*[^-\s])"
SIGNED_NUMBER = r"^\s*[-+][$€£]?[.,]?[0-9][0-9.,' ]*(?:[eE][-+]?[0-9]+)?\s?[%$€£]?\s*$"
BATCH_CELLS = 400_000


@dataclass(frozen=True, eq=False)
class Sheet:
    names: list[str]
    cells: list[Cells]
    numbers: list[Floats | None]  # what the cells of a number column mean
    separator: str = ","
    decimal: str = "."
    days: dict[int, Floats] = field(default_factory=dict)  # what the cells of each date column mean, by its place

    @classmethod
    def of(cls, frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> Sheet:
        cells = [pa.array(frame[name], from_pandas=True) for name in frame]
        numbers = [
            frame[name].to_numpy(float) if holds_numbers(c) else None for name, c in zip(frame, cells, strict=True)
        ]
        return cls(list(frame), [c if holds_numbers(c) else as_text(c) for c in cells], numbers, separator, decimal)

    def __len__(self) -> int:
        return len(self.cells[0])

    def __repr__(self) -> str:
        return f"A sheet of {count(len(self), 'row')}, with the columns {names(self.names, 12)}."

    def with_columns(self, named: Mapping[int, str]) -> Sheet:
        """The columns at these places, in this order and under these names."""
        return replace(
            self,
            names=list(named.values()),
            cells=[self.cells[place] for place in named],
            numbers=[self.numbers[place] for place in named],
            days={new: self.days[place] for new, place in enumerate(named) if place in self.days},
        )

    def with_rows(self, rows: Ints, progress: Progress = silent) -> Sheet:
        cells: list[Cells] = []
        numbers = []
        for column, values in zip(self.cells, self.numbers, strict=True):
            progress(len(cells) / len(self.cells))
            cells.append(column.take(rows))
            numbers.append(None if values is None else values[rows])
        return replace(self, cells=cells, numbers=numbers, days={at: days[rows] for at, days in self.days.items()})

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                name: (cells if holds_numbers(cells) else cells.fill_null("")).to_pandas()
                for name, cells in zip(self.names, self.cells, strict=True)
            }
        )

    @cached_property
    def _formulas(self) -> list[Mask | None]:
        pairs = list(zip(self.cells, self.numbers, strict=True))
        return list(each(lambda pair: _formula_rows(*pair), pairs, TEXT_COST * len(self) * len(pairs)))

    @property
    def formula_count(self) -> int:
        """How many cells the CSV marks with an apostrophe."""
        found = [*self._formulas, _formula_rows(pa.array(self.names), None)]
        return sum(int(rows.sum()) for rows in found if rows is not None)

    @cached_property
    def fragile_columns(self) -> list[str]:
        """Columns that a spreadsheet would mangle on opening any CSV."""
        pairs = zip(self.names, self.cells, strict=True)
        return [name for name, cells in pairs if any(map(MANGLED.fullmatch, sample(cells)))]

    def to_csv(self, progress: Progress = silent) -> bytes:
        size, formulas = max(BATCH_CELLS // len(self.names), 1), self._formulas

        def batch(at: int) -> bytes:
            pairs = zip(self.cells, formulas, strict=True)
            return self._lines(
                [
                    self._field(whole(cells.slice(at, size)), None if rows is None else rows[at : at + size])
                    for cells, rows in pairs
                ]
            )

        names = [pa.array([name]) for name in self.names]
        output = io.BytesIO()
        texts = [cells for cells in (*names, *self.cells) if not holds_numbers(cells)]
        if not all(raw.isascii() for cells in texts for raw in chunk_bytes(cells)):
            output.write(codecs.BOM_UTF8)  # without it, Excel reads UTF-8 as the local code page
        output.write(self._lines([self._field(name, _formula_rows(name, None)) for name in names]))
        starts = range(0, len(self), size)
        for at, lines in zip(starts, each(batch, starts, TEXT_COST * len(self) * len(self.names)), strict=True):
            output.write(lines)
            progress(at / len(self))
        return output.getvalue()

    def _field(self, cells: Cells, formulas: Mask | None) -> Cells:
        if holds_numbers(cells):
            cells = as_text(cells)
            cells = pc.replace_substring(cells, ".", ",") if self.decimal == "," else cells
        if formulas is not None:
            cells = pc.if_else(formulas, pc.binary_join_element_wise("'", cells, ""), cells)
        raw = bytes_of(cells)
        special = [mark for mark in ('"', self.separator, "\n", "\r") if mark.encode() in raw]
        if not special:
            return cells
        needs_quotes = pc.match_substring_regex(cells, f"[{re.escape(''.join(special))}]")
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        return pc.if_else(needs_quotes, quoted, cells)

    def _lines(self, fields: list[Cells]) -> bytes:
        if len(fields) == 1:  # readers skip a blank line, which would shift every row under it
            fields = [fields[0].fill_null('""')]
        fields[-1] = pc.binary_join_element_wise(fields[-1], "\n", "", null_handling="replace")
        return bytes_of(pc.binary_join_element_wise(*fields, self.separator, null_handling="replace"))

    @cached_property
    def xlsx_problem(self) -> str:
        """Why a workbook cannot hold these cells; "" if it can."""
        return workbook_problem(self.names, self.cells)

    def to_xlsx(self, progress: Progress = silent) -> bytes:
        if self.xlsx_problem:
            raise InputError(self.xlsx_problem)
        columns = [
            XlsxColumn(name, cells, numbers, self.days.get(place), self.decimal)
            for place, (name, cells, numbers) in enumerate(zip(self.names, self.cells, self.numbers, strict=True))
        ]
        return workbook_of(columns, progress)


def csv_separator(own: str, decimal: str) -> str:
    """A spreadsheet cuts a .csv at commas or semicolons only, so a file's tabs, bars or spaces give way to them."""
    return own if own in (",", ";") else ";" if decimal == "," else ","


def _formula_rows(cells: Cells, numbers: Floats | None) -> Mask | None:
    """The cells that a spreadsheet would run; None if there are none."""
    if holds_numbers(cells) or (numbers is not None and np.isnan(numbers).sum() == cells.null_count):
        return None
    if not any(mark in raw for raw in chunk_bytes(cells) for mark in (b"=", b"@", b"-", b"+", b"\t", b"\r", b"\xef")):
        return None
    risky = pc.match_substring_regex(cells, FORMULA).fill_null(False)
    rows = np.array(pc.and_not(risky, pc.match_substring_regex(cells, SIGNED_NUMBER).fill_null(False)))
    if numbers is not None:
        rows &= np.isnan(numbers)
    return rows if rows.any() else None
