"""What one typed cell means as a date."""

import math
import re
from datetime import date

from .spelling import plain

MONTH_NAMES = [
    "january januar jänner janvier enero",
    "february februar février fevrier febrero",
    "march märz maerz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août aout agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre decembre diciembre",
]
# A name may be cut short, but never run on: “Junior” is no month.
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, start=1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
TIME = (
    r"[T ,]+(?P<time>[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? ?(?:[AaPp][Mm])?"
    r" ?(?:Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?)?)"
)
DATE_AND_TIME = rf"^\s*(?P<day>.*?)(?:{TIME})?\s*$"
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")


def parse_day(text: str, day_first: bool) -> float:
    """Days since 1 January 1970; NaN for text that is no date."""
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th)\b| of| de(?= )", "", WEEKDAY.sub("", plain(text).lower()))
    parts = [piece for piece in re.split(r"[-/., 年月日]+", text) if piece]
    if re.fullmatch(r"[0-9]{2}[a-z]{3}[0-9]{2,4}", text):
        parts = [text[:2], text[2:5], text[5:]]
    elif re.fullmatch(r"(?:19|20)[0-9]{6}", text):
        parts = [text[:4], text[4:6], text[6:]]
    elif re.fullmatch(r"[a-z]{3}-[0-9]{2}", text):  # how a spreadsheet shows a month
        parts = ["1", *parts]
    words = [piece for piece in parts if piece.isalpha()]
    numbers = [piece for piece in parts if piece not in words]
    try:
        if len(words) == 1 and len(numbers) in (1, 2):
            month = str(MONTHS[words[0]])
            if len(numbers) == 1 and len(numbers[0]) != 4:
                return math.nan
            year, day = [*numbers, "1"][:2] if len(numbers[0]) == 4 else numbers[::-1]
        elif re.fullmatch(r"[12][0-9]{3}[-/][01][0-9]", text):
            year, month, day = *parts, "1"
        elif words or len(numbers) != 3:
            return math.nan
        elif len(numbers[0]) == 4:
            year, month, day = numbers
        else:
            month, day, year = (numbers[1], numbers[0], numbers[2]) if day_first else numbers
        if len(year) not in (2, 4) or len(day) > 2 or len(month) > 2:
            return math.nan
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # the POSIX rule
        return float((date(century + int(year), int(month), int(day)) - date(1970, 1, 1)).days)
    except KeyError, ValueError:
        return math.nan


def parse_time(text: str) -> float:
    """The share of a day gone, in UTC, for text that matched TIME; 0 for no time."""
    found = re.match(r"(\d+):(\d+):?([\d.,]+)? ?([ap]m)? ?(?:([-+])(\d\d):?(\d\d)?)?", text.lower())
    if not found:
        return 0.0
    hour, minute, second, half, sign, zone_hour, zone_minute = found.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    zone = int(sign + zone_hour) * 60 + int(sign + (zone_minute or "0")) if sign else 0
    return (hours * 60 + int(minute) - zone + float(second.replace(",", ".") or 0) / 60) / 1440


def parse_date(text: str, day_first: bool) -> float:
    found = re.match(DATE_AND_TIME, text) if len(text) < 60 else None
    return parse_day(found["day"], day_first) + parse_time(found["time"] or "") if found else math.nan
