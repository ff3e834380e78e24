"""What a workbook's cell holds, and the text that stands for it in the grid."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from typing import NamedTuple

from ..values.spelling import CURRENCY
from ..values.units import known_unit

MISSING = "#N/A"  # not an empty cell, which can mean “unticked”
CLASSIC_ERRORS = frozenset({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})
LONGEST_DURATION = 10_000  # days; a larger number shown as a time is a date with its day hidden
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^]]*\]', re.IGNORECASE)  # in a number format
RATIO_OF_UNITS = re.compile(r"(?i)[a-zμ]{1,5}/[a-z]{1,3}[²2]?")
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
    ELAPSED = auto()  # the same, and 2 shows as 48:00


class Unit(NamedTuple):
    name: str  # 70 shows as 70 kg


class Padded(NamedTuple):
    digits: int  # 420 shows as 00420


type Display = Style | Unit | Padded  # the number formats that change what a number means, other than dates
# Formats that a file names by number alone (ECMA-376, part 1, 18.8.30).
BUILT_IN = dict.fromkeys((9, 10), Style.PERCENT) | dict.fromkeys((18, 19, 20, 21, 45, 46, 47), Style.CLOCK)

BUILT_IN_DATES = frozenset({*range(14, 23), *range(27, 37), 45, 46, 47, *range(50, 59)})
DATE_SYMBOL = re.compile(r"^[^a]*(?:[dmyhsgb]|e(?![-+]))|a.*[pm/]|aaa")  # e, g and b are eras, and aaa is a weekday
ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?|(?P<time>\d\d:\d\d(:\d\d(\.\d+)?)?)")


class NumberFormat(NamedTuple):
    """What a format makes of a stored number. Its display comes first, where it has one that suits the number."""

    display: Display | None = None
    day_zero: date | None = None  # if it shows a date or a time


def number_format(format_number: int, code: str | None, day_zero: date) -> NumberFormat:
    if code is None:
        is_date, is_elapsed = format_number in BUILT_IN_DATES, format_number == 46
    else:
        symbols = LITERAL.sub("", code).split(";")[0].lower().replace("general", "")
        is_date, is_elapsed = bool(DATE_SYMBOL.search(symbols)), bool(re.match(r"[^dmyhs]*\[[hms]+\]", symbols))
    display = display_of(format_number, code)
    if is_elapsed and display in (None, Style.CLOCK):
        return NumberFormat(Style.ELAPSED)
    return NumberFormat(display, day_zero if is_date else None)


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
    if "/" not in symbols and (unit := unit_in(code.split(";")[0])):
        return Unit(unit)
    return Style.PERCENT_SIGN if "%" in re.sub(r"[_*].", "", code) else None


def unit_in(code: str) -> str:
    """Of a number format, such as 0.0" kg"_) or General" mg/dL", or of what a cell shows."""
    shown = re.sub(r'(?i)^(general|[-0-9#?., ]+)|["\\ ]', "", re.sub(r"[_*].", "", code))
    return known_unit(shown) or (shown.lower() if RATIO_OF_UNITS.fullmatch(shown) else currency_in(code))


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
    if display is Style.ELAPSED:
        return timedelta(days=number) if abs(number) < timedelta.max.days else None
    if display is Style.CLOCK:
        return timedelta(days=number) if abs(number) < LONGEST_DURATION else None
    return Percent(number * 100 if display is Style.PERCENT else number)


def text_of(value: Value, decimal: str) -> str:
    """Of any value but a plain number or a fault. A percentage takes the decimal mark that will be read."""
    if isinstance(value, str):
        return value
    if isinstance(value, Percent):
        return rounded_text(value, decimal) + "%"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, time | timedelta):
        return _clock_text(value)
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)


def iso_text(stored: str) -> str:
    """Of a cell that stores a date or a time in ISO 8601."""
    if found := ISO_MOMENT.fullmatch(stored):
        with suppress(ValueError):
            return text_of((time if found["time"] else datetime).fromisoformat(stored), ".")
    return stored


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
