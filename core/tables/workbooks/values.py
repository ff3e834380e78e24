"""What a workbook's cell holds, and the text that stands for it in the grid."""

import re
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from typing import NamedTuple

from ..values.spelling import CURRENCY, number_label
from ..values.units import known_unit

MISSING = "#N/A"  # not an empty cell, which can mean “unticked”
CLASSIC_ERRORS = frozenset({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})
LONGEST_DURATION = 10_000  # days; a larger number shown as a time is a date with its day hidden
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^]]*\]', re.IGNORECASE)  # in a number format
CLOCK_SYMBOLS = re.compile(r"(?=.*[\[hs])(?:am/pm|a/p|[\[\]hms0:., -])+")  # an m alone is a month


class Percent(float):
    """A number of percentage points."""


class Measured(float):
    """A number whose format shows its unit."""

    unit = ""


def measured(number: float, unit: str) -> Measured:
    value = Measured(number)
    value.unit = unit
    return value


class Fault(NamedTuple):
    """A cell that should have a value and has none."""

    error: str  # as the spreadsheet shows it


UNCOMPUTED = Fault("")  # a formula with no stored result
type Value = str | float | bool | date | time | timedelta | Fault


class Style(Enum):
    PERCENT = auto()  # 0.45 shows as 45%
    PERCENT_SIGN = auto()  # 45 shows as 45%
    CLOCK = auto()  # 0.0625 shows as 1:30


class Unit(NamedTuple):
    name: str  # 70 shows as 70 kg


class Padded(NamedTuple):
    digits: int  # 420 shows as 00420


type Display = Style | Unit | Padded  # the number formats that change what a number means, other than dates
# Formats that a file names by number alone (ECMA-376, part 1, 18.8.30).
BUILT_IN = dict.fromkeys((9, 10), Style.PERCENT) | dict.fromkeys((18, 19, 20, 21, 45, 46, 47), Style.CLOCK)


def display_of(format_number: int, code: str | None) -> Display | None:
    if code is None:
        return BUILT_IN.get(format_number)
    symbols = LITERAL.sub("", code).split(";")[0].lower()
    if "%" in symbols:
        return Style.PERCENT
    if CLOCK_SYMBOLS.fullmatch(symbols):
        return Style.CLOCK
    if re.fullmatch("0{3,}", code):
        return Padded(len(code))
    if unit := known_unit(re.sub(r'^[0#.,]+|["\\ ]', "", code.split(";")[0])) or currency_in(code.split(";")[0]):
        return Unit(unit)
    return Style.PERCENT_SIGN if "%" in re.sub(r"[_*].", "", code) else None


def currency_in(shown: str) -> str:
    """Of a number format or a cell's text. In [$€-407] the first $ is no currency, and [$-407] has none."""
    found = re.search(rf"(?<![a-z])({CURRENCY})", re.sub(r"[_*].|\[\$", " ", shown.lower()))
    return found[1] if found else ""


def displayed(number: float, display: Display) -> Value | None:
    """What the number means under this format; None where the format adds nothing."""
    if isinstance(display, Padded):
        return f"{number:0{display.digits}.0f}" if number.is_integer() else None
    if isinstance(display, Unit):
        return measured(number, display.name)
    if display is Style.CLOCK:
        return timedelta(days=number) if abs(number) < LONGEST_DURATION else None
    return Percent(number * 100 if display is Style.PERCENT else number)


def text_of(value: Value, decimal: str) -> str:
    """A true number has no decimal mark of its own, so it takes the one that will be read."""
    if type(value) is float or isinstance(value, Measured):
        return number_label(float(value)).replace(".", decimal)
    if isinstance(value, str):
        return value
    if isinstance(value, Percent):
        return rounded_text(value, decimal) + "%"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Fault):
        return value.error if value.error in CLASSIC_ERRORS else MISSING
    if isinstance(value, time | timedelta):
        return _clock_text(value)
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)


def rounded_text(number: float, decimal: str) -> str:
    """To the 15 digits that a spreadsheet keeps, because 0.07 × 100 is 7.000000000000001."""
    return f"{number + 0.0:.15g}".replace(".", decimal)


def _clock_text(value: time | timedelta) -> str:
    """As a CSV would have it, with as many hours as it takes."""
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second, microseconds=value.microsecond)
    minutes, milliseconds = divmod(round(abs(value.total_seconds()) * 1000), 60_000)
    seconds = f"{milliseconds / 1000:06.3f}".removesuffix(".000")
    return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds}"
