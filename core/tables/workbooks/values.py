"""What a workbook's cell holds, and the text that stands for it in the grid."""

import re
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from ..values.spelling import number_label

MISSING = "#N/A"  # not an empty cell, which can mean “unticked”
CLASSIC_ERRORS = frozenset({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})
LONGEST_DURATION = 10_000  # days; a larger number shown as a time is a date with its day hidden
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^]]*\]', re.IGNORECASE)  # in a number format
CLOCK_SYMBOLS = re.compile(r"(?=.*[\[hs])(?:am/pm|a/p|[\[\]hms0:., -])+")  # an m alone is a month


class Percent(float):
    """A number of percentage points."""


class Fault(NamedTuple):
    """A cell that should have a value and has none."""

    error: str  # as the spreadsheet shows it


UNCOMPUTED = Fault("")  # a formula with no stored result
Value: TypeAlias = str | float | bool | date | time | timedelta | Fault


class Display(Enum):
    """The number formats that change what a number means, other than dates."""

    PERCENT = auto()  # 0.45 shows as 45%
    PERCENT_SIGN = auto()  # 45 shows as 45%
    CLOCK = auto()  # 0.0625 shows as 1:30


# Formats that a file names by number alone (ECMA-376, part 1, 18.8.30).
BUILT_IN = dict.fromkeys((9, 10), Display.PERCENT) | dict.fromkeys((18, 19, 20, 21, 45, 46, 47), Display.CLOCK)


def display_of(format_number: int, code: str | None) -> Display | None:
    if code is None:
        return BUILT_IN.get(format_number)
    symbols = LITERAL.sub("", code).split(";")[0].lower()
    if "%" in symbols:
        return Display.PERCENT
    if CLOCK_SYMBOLS.fullmatch(symbols):
        return Display.CLOCK
    return Display.PERCENT_SIGN if "%" in re.sub(r"[_*].", "", code) else None


def displayed(number: float, display: Display) -> Value | None:
    """What the number means under this format; None where the format adds nothing."""
    if display is Display.CLOCK:
        return timedelta(days=number) if abs(number) < LONGEST_DURATION else None
    return Percent(number * 100 if display is Display.PERCENT else number)


def text_of(value: Value, decimal: str) -> str:
    """A true number has no decimal mark of its own, so it takes the one that will be read."""
    if type(value) is float:
        return number_label(value).replace(".", decimal)
    if isinstance(value, str):
        return value
    if isinstance(value, Percent):
        return rounded_text(value, decimal) + "%"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Fault):
        return value.error if value.error in CLASSIC_ERRORS else MISSING
    if isinstance(value, time | timedelta):
        return rounded_text(_minutes(value), decimal)
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)


def rounded_text(number: float, decimal: str) -> str:
    """To the 15 digits that a spreadsheet keeps, because 0.07 × 100 is 7.000000000000001."""
    return f"{number + 0.0:.15g}".replace(".", decimal)


def _minutes(value: time | timedelta) -> float:
    """Always minutes, so that two files agree whatever their values."""
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second, microseconds=value.microsecond)
    return round(value.total_seconds(), 3) / 60
