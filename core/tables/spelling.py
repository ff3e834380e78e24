"""What one typed cell means. Standard library only, because exported scripts carry a copy."""

import math
import re
import unicodedata
from collections import Counter
from datetime import date

INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufeff]")
PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")


def tidy(text: str) -> str:
    """The text as it is shown: single spaces, and nothing invisible."""
    return " ".join(INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def plain(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).translate(PLAIN_PUNCTUATION)


def label_key(text: str) -> str:
    """Equal for labels that differ only in case, spaces, Unicode form or a closing full stop."""
    key = plain(text).casefold()
    return key[:-1] if key[-1:] == "." and key[-2:-1].isalpha() else key


def name_key(text: str) -> str:
    """Equal for column names such as “Body mass”, “body_mass” and “BodyMass”."""
    return re.sub(r"[\s_.-]", "", label_key(text)) or label_key(text)


def number_label(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


CURRENCY = r"(?:us|r|a|c)?[$€£¥₹₩₽]|usd|eur|gbp|chf"
UNIT = rf"{CURRENCY}|%|°[cf]?|[kmμ]?g|[kcm]?m|m?l|lbs?|m?s|min|h|yrs?| [a-zμ][a-zμ/²0-9]{{0,9}}"
NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{CURRENCY})? ?(?P<late_sign>-)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,']| (?=[0-9]{3}))*)(?P<exponent>e[-+]?[0-9]+)?"
    rf"(?P<last_sign>-)? ?(?P<after>{UNIT})?(?(open)\))"
)
DIGITS = {
    ".": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[, '][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
    r"(?:\.[0-9]*)?|\.[0-9]+",
    ",": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '][0-9]{3})+)(?:,[0-9]*)?|,[0-9]+",
}
LARGEST = 1e100  # squares of larger numbers overflow


def split_number(text: str) -> tuple[str, str, str, str] | None:
    """Sign, digits with their marks, exponent and unit; None for text that is no number."""
    found = NUMBER.fullmatch(plain(text).lower()) if len(text) < 100 else None
    if not found or not any(re.fullmatch(form, found["digits"]) for form in DIGITS.values()):
        return None
    negative = found["open"] or found["sign"] == "-" or found["late_sign"] or found["last_sign"]
    unit = (found["before"] or "") + (found["after"] or "").strip()
    return "-" if negative else "", found["digits"], found["exponent"] or "", unit


def parse_number(text: str, decimal: str, unit: str) -> float:
    """NaN unless the text is a number with this decimal mark, and with this unit or none."""
    parts = split_number(text)
    if not parts or parts[3] not in ("", unit) or not re.fullmatch(DIGITS[decimal], parts[1]):
        return math.nan
    value = float(parts[0] + re.sub(rf"[^0-9{decimal}]", "", parts[1]).replace(",", ".") + parts[2])
    return value if abs(value) <= LARGEST else math.nan


def number_style(texts: list[str]) -> tuple[str, str, str]:
    """The decimal mark that a column proves, its unit, and a mark that could be decimal or thousands."""
    numbers = [parts for parts in map(split_number, texts) if parts]
    digits = [parts[1] for parts in numbers]
    units = Counter(parts[3] for parts in numbers if parts[3])
    unit = max(units, key=units.__getitem__, default="")
    if units[unit] * 2 < len(numbers) and not re.fullmatch(rf"{CURRENCY}|%", unit) and len(units) > 1:
        unit = ""
    fits = {mark: sum(bool(re.fullmatch(form, text)) for text in digits) for mark, form in DIGITS.items()}
    if fits["."] != fits[","]:
        return max(fits, key=fits.__getitem__), unit, ""
    return "", unit, next((mark for mark in ".," if any(mark in text for text in digits)), "")


MONTHS = {
    name: number
    for number, spellings in enumerate(
        [
            "jan ene jän",
            "feb fév",
            "mar mär mrz",
            "apr avr abr",
            "may mai",
            "jun juin",
            "jul juil",
            "aug aoû ago",
            "sep",
            "oct okt",
            "nov",
            "dec dez déc dic",
        ],
        start=1,
    )
    for name in spellings.split()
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
            month = str(MONTHS.get(words[0][:4]) or MONTHS[words[0][:3]])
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
    except (KeyError, ValueError):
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
