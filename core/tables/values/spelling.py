"""What one typed cell means, as a label or as a number."""

import math
import re
import unicodedata
from collections import Counter

from .units import conversion

INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufeff]")
PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")
UNDECORATED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
SIGNS = re.compile(r"[-+±/()]+")
UNDER = r"<=?|≤|under|below|up to|at most|(?:less|fewer|lower|younger|shorter) than|unter|bis|weniger als"
OVER = r">=?|≥|over|above|at least|(?:more|greater|higher|older|longer) than|über|ab|mehr als"
BELOW = re.compile(rf"({UNDER}) ?\D{{0,2}}\d")


def tidy(text: str) -> str:
    """The text as it is shown: single spaces, and nothing invisible."""
    if text.isascii() and text.isprintable():  # most text, and far quicker
        return " ".join(text.split())
    return " ".join(INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def plain(text: str) -> str:
    if text.isascii():
        return tidy(text)
    return tidy(unicodedata.normalize("NFKC", text)).translate(PLAIN_PUNCTUATION)


def label_key(text: str) -> str:
    """Equal for labels that differ only in case, spaces, Unicode form or a closing full stop."""
    key = plain(text).casefold()
    return key[:-1] if key[-1:] == "." and key[-2:-1].isalpha() else key


def name_key(text: str) -> str:
    """Equal for column names such as “Body mass”, “body_mass” and “BodyMass”."""
    return re.sub(r"[\s_.-]", "", label_key(text)) or label_key(text)


def words_in(name: str) -> list[str]:
    """“EmployeeNumber” and “employee_number” are the same two words."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def sort_key(key: str) -> tuple[float, list[tuple[float, str]], str]:
    """As a person sorts labels: Ä with A, 2 before 10, “under 18” before 18, and - before +."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", key) if not unicodedata.combining(c))
    pieces = re.findall(r"(^-?[0-9]+(?:\.[0-9]+)?|[0-9]+)|([^0-9]+)", bare.translate(UNDECORATED))
    grade = key.count("+") - key.count("-") if SIGNS.fullmatch(key) else -1 if BELOW.match(key) else 9
    return grade, [(float(digits), "") if digits else (math.inf, text) for digits, text in pieces], key


def number_label(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


CURRENCY = r"(?:us|r|a|c)?[$€£¥₹₩₽]|usd|eur|gbp|chf"
UNIT = (
    rf"{CURRENCY}|%|°[cf]?|[kmμ]?g|[kcm]?m|m?l|lbs?|m?s|min|h|yrs?|(?:day|week|month|year)s?| [a-zμ][a-zμ/²0-9]{{0,9}}"
)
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
FORMS = {mark: re.compile(digits) for mark, digits in DIGITS.items()}
LIMIT = r"(\D{0,4}[0-9].*?)(?: old| of age)?"
OR_UNDER = r" (?:or|and|&) (?:less|fewer|lower|younger|under|below)"
OR_OVER = r" ?\+| plus| (?:or|and|&) (?:more|greater|higher|older|longer|over|above|up)"
LOWER_LIMIT = re.compile(rf"(?:{UNDER}) ?{LIMIT}|{LIMIT}(?:{OR_UNDER})( \w+)?")
UPPER_LIMIT = re.compile(rf"(?:{OVER}) ?{LIMIT}|{LIMIT}(?:{OR_OVER})( \w+)?")
UNDETECTED = re.compile(r"(<|below) ?(m?dl|l?lo[dq]|detection( limit)?)|b[dq]l|blq|not detected|undetect(ed|able)")
ND = frozenset({"nd", "n.d", "n. d", "n/d"})  # not detected, or not done
ZERO = re.compile(r"[$€£¥] ?-|- ?[$€£¥]|same (day|week|month|year)")  # as accounts and diaries write it
STANDS_IN = re.compile("|".join(form.pattern for form in (LOWER_LIMIT, UPPER_LIMIT, UNDETECTED, ZERO)))
# With two parts alone, 2:30 could be hours or minutes.
CLOCK = re.compile(r"(?P<sign>-?)(?P<hours>[0-9]{1,6}):(?P<minutes>[0-5][0-9]):(?P<seconds>[0-5][0-9](?:\.[0-9]+)?)")
LARGEST = 1e100  # squares of larger numbers overflow


def split_number(text: str) -> tuple[str, str, str, str] | None:
    """Sign, digits with their marks, exponent and unit; None for text that is no number."""
    if ":" in text and (clock := CLOCK.fullmatch(text.strip())):
        minutes = 60 * int(clock["hours"]) + int(clock["minutes"]) + float(clock["seconds"]) / 60
        return clock["sign"], str(round(minutes * 1e12)), "e-12", "min"  # with no decimal mark, so that it proves none
    found = NUMBER.fullmatch(plain(text).lower()) if len(text) < 100 else None
    if not found or not (FORMS["."].fullmatch(found["digits"]) or FORMS[","].fullmatch(found["digits"])):
        return None
    negative = found["open"] or found["sign"] == "-" or found["late_sign"] or found["last_sign"]
    unit = (found["before"] or "") + (found["after"] or "").strip()
    return "-" if negative else "", found["digits"], found["exponent"] or "", unit


def parse_number(text: str, decimal: str, unit: str) -> float:
    """NaN unless the text is a number with this decimal mark, and with no unit or one that converts to this."""
    parts = split_number(text)
    if not parts or not FORMS[decimal].fullmatch(parts[1]):
        return math.nan
    value = float(parts[0] + re.sub(rf"[^0-9{decimal}]", "", parts[1]).replace(",", ".") + parts[2])
    return value * conversion(parts[3] or unit, unit) if abs(value) <= LARGEST else math.nan


def stands_for_zero(text: str) -> bool:
    key = label_key(text)
    return bool(UNDETECTED.fullmatch(key) or ZERO.fullmatch(key))


def is_below_a_limit(text: str) -> bool:
    key = label_key(text)
    return bool(UNDETECTED.fullmatch(key) or re.match(r"(<=?|≤) ?[.,]?[0-9]", key))


def with_hours(text: str) -> str:
    """Beside 1:05:00, 58:30 is minutes and seconds."""
    return f"0:{text.strip():0>5}" if re.fullmatch(r"[0-5]?[0-9]:[0-5][0-9]", text.strip()) else text


def split_bound(text: str) -> tuple[str, bool] | None:
    """The limit in “<0.5”, “90+” or “65 or older”, with its unit, and whether the value lies below it."""
    key = label_key(text) if len(text) < 100 else ""
    found = LOWER_LIMIT.fullmatch(key) or UPPER_LIMIT.fullmatch(key)
    return ("".join(found.groups("")), found.re is LOWER_LIMIT) if found else None


def parse_bound(text: str, decimal: str, unit: str) -> float:
    """What stands for a value beyond a limit: half of a lower limit, as laboratories do, or an upper limit itself."""
    if stands_for_zero(text):  # but the same month is 0 only in months
        period = re.fullmatch("same (week|month|year)", label_key(text))
        return math.nan if period and conversion(period[1], unit) != 1 else 0.0
    limit_text, is_below = split_bound(text) or ("", False)
    limit = parse_number(limit_text, decimal, unit)
    return limit / 2 if is_below and limit > 0 else limit


def number_style(numbers: list[tuple[str, str, str, str]]) -> tuple[str, str, str]:
    """The decimal mark that a column proves, its unit, and a mark that could be decimal or thousands.

    `numbers` are from `split_number`.
    """
    digits = [parts[1] for parts in numbers]
    units = Counter(parts[3] for parts in numbers if parts[3])
    unit = max(units, key=units.__getitem__, default="")
    strangers = any(math.isnan(conversion(other, unit)) for other in units)
    if strangers and units[unit] * 2 < len(numbers) and not re.fullmatch(rf"{CURRENCY}|%", unit):
        unit = ""
    fits = {mark: sum(map(bool, map(form.fullmatch, digits))) for mark, form in FORMS.items()}
    if fits["."] != fits[","]:
        return max(fits, key=fits.__getitem__), unit, ""
    return "", unit, next((mark for mark in ".," if any(mark in text for text in digits)), "")
