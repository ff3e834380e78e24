"""Reading a column as numbers, with one decimal mark and one unit for the whole column."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Floats
from .cells import Cells, holds_numbers, parse_each, to_floats
from .spelling import DIGITS, LARGEST, number_style, parse_number, split_number
from .units import conversion

PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
ALL_PLAIN = re.compile(rf"(?:{PLAIN.pattern} )*+")
DIGIT = re.compile(r"\d")
PROVES_POINT = re.compile(r"^-?0\.|[0-9]{4}\.|\.(?![0-9]{3}(?![0-9]))")


@dataclass(frozen=True)
class Style:
    """What a sample of a column shows about how its numbers are written."""

    proven: str = ""  # the decimal mark, where some cell can be read only one way
    unit: str = ""
    unsure: str = ""  # the mark in a column such as 1.234, 5.678
    grouped: bool = False  # an unsure mark behaves like a thousands mark
    numbers: int = 0  # how many of the sampled cells are numbers


def are_plain(texts: list[str]) -> bool:
    """One match for them all is several times as quick as one for each."""
    joined = " ".join([*texts, ""])
    return joined.count(" ") == len(texts) and bool(ALL_PLAIN.fullmatch(joined))


def style_of(texts: list[str]) -> Style:
    if are_plain(texts):  # most columns, and far quicker than the general rules
        if "." not in "".join(texts):
            return Style(numbers=len(texts))
        if any(map(PROVES_POINT.search, texts)):
            return Style(proven=".", numbers=len(texts))
    numbers = list(filter(None, map(split_number, filter(DIGIT.search, texts))))
    proven, unit, unsure = number_style(numbers)
    digits = [parts[1] for parts in numbers if conversion(parts[3] or unit, unit) > 0]
    # Decimals are padded with zeros in every cell or in none, so 950 beside 1.200 means thousands.
    padded = any(unsure in text and text.endswith("0") for text in digits)
    small = any(text.isdigit() and 0 < int(text) < 1000 for text in digits)
    return Style(proven, unit, unsure, bool(unsure) and padded and small, len(digits))


def choose_decimal(style: Style, file_decimal: str, separator: str) -> tuple[str, bool]:
    """The column's decimal mark, and whether that is a guess that the file cannot settle."""
    if style.proven or not style.unsure:
        return style.proven or file_decimal or ".", False
    if style.grouped and (style.unsure == "," or separator != ","):
        return ",."[style.unsure == ","], False
    if file_decimal:
        return file_decimal, False
    if style.unsure == ".":
        return ".", separator == ";"
    return (",", False) if separator == ";" else (".", separator != ",")


def read_numbers(cells: Cells, decimal: str, unit: str) -> Floats:
    """NaN wherever a cell is empty or is not a number in this style."""
    values = _cast(cells) if holds_numbers(cells) or (decimal == "." and not unit) else None
    if values is None:
        return _read_decorated(cells, decimal, unit)
    if not max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) <= LARGEST:
        values = np.where(np.abs(values) <= LARGEST, values, np.nan)
    return values


def filled_in(values: Floats, cells: Cells, parse: Callable[[str], float]) -> Floats:
    """The values, with what `parse` makes of each cell that gave none."""
    gaps = np.flatnonzero(np.isnan(values))
    if len(gaps) == cells.null_count:
        return values
    filled = values.copy()
    filled[gaps] = parse_each(cells.take(gaps), parse)
    return filled


def _cast(cells: Cells) -> Floats | None:
    try:
        return to_floats(cells)
    except pa.ArrowInvalid:
        return None


def _read_decorated(cells: Cells, decimal: str, unit: str) -> Floats:
    """Arrow reads the regular cells; the one-cell parser takes the few that are left."""
    bare = pc.ascii_trim(pc.replace_substring(cells, unit, "", max_replacements=1) if unit else cells, " ")
    regular = pc.match_substring_regex(bare, rf"^-?(?:{DIGITS[decimal]})(?:[eE][-+]?[0-9]{{1,2}})?$")
    bare = pc.if_else(regular, bare, None)
    for mark in ",. '".replace(decimal, ""):
        bare = pc.replace_substring(bare, mark, "")
    values = to_floats(pc.replace_substring(bare, ",", ".") if decimal == "," else bare)
    values = np.where(np.abs(values) <= LARGEST, values, np.nan)
    return filled_in(values, cells, lambda text: parse_number(text, decimal, unit))
