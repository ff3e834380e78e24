"""A sheet's rows as XML, which Arrow puts together a column at a time."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Floats, Ints
from ..values.cells import Cells, as_text, bytes_of, column_letters

ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Excel writes _x000D_ for what XML cannot hold, so text that looks like that is escaped too.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")
SIGNS_OF_UNWRITABLE = "[\\x00-\\x08\\x0b-\\x1f\ufffe\uffff]|_x"


class Written(NamedTuple):
    """The XML of a column's cells after their addresses. A start or an end can be one text for all."""

    starts: Cells | str
    values: Cells  # null where there is no cell
    ends: Cells | str

    def otherwise(self, other: Written) -> Written:
        """With the other's cells where this has none."""
        has_own = self.values.is_valid()
        return Written(*(pc.if_else(has_own, own, others) for own, others in zip(self, other, strict=True)))


def number_cells(numbers: Floats, styles: Ints | int = 0) -> Written:
    """NaN makes no cell."""
    values = as_text(pa.array(numbers, mask=~np.isfinite(numbers)))
    starts = pa.array([f' s="{style}"><v>' if style else "><v>" for style in range(np.max(styles) + 1)])
    return Written(starts[styles].as_py() if isinstance(styles, int) else starts.take(styles), values, "</v></c>")


def boolean_cells(flags: Cells) -> Written:
    return Written(' t="b"><v>', pc.if_else(flags, "1", "0"), "</v></c>")


def text_cells(texts: Cells, style: int = 0) -> Written:
    """Such a cell is never a formula, whatever it says."""
    raw = bytes_of(texts)
    if pc.match_substring_regex(pa.array([raw.decode()]), SIGNS_OF_UNWRITABLE)[0].as_py():
        texts = pa.array([text and UNWRITABLE.sub(_code_unit, text) for text in texts.to_pylist()], pa.string())
    for mark, escape in ESCAPES.items():
        if mark.encode() in raw:
            texts = pc.replace_substring(texts, mark, escape)
    start = f' s="{style}"' * bool(style) + ' t="inlineStr"><is><t'
    has_spaces = b"\n" in raw or not pc.utf8_trim_whitespace(texts).equals(texts)
    return Written(start + ' xml:space="preserve"' * has_spaces + ">", texts, "</t></is></c>")


def _code_unit(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"


def rows_xml(first_row: int, columns: list[Written]) -> bytes:
    """Rows are counted from 1."""
    numbers = as_text(pa.array(np.arange(first_row, first_row + len(columns[0].values))))
    ends_address = pc.binary_join_element_wise(numbers, '"', "")
    cells = [
        pc.binary_join_element_wise(f'<c r="{column_letters(place)}', ends_address, *column, "")
        for place, column in enumerate(columns)
    ]
    return bytes_of(
        pc.binary_join_element_wise('<row r="', ends_address, ">", *cells, "</row>", "", null_handling="replace")
    )
