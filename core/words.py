"""Pieces of sentences."""

import math
import re
from collections.abc import Iterable

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def quoted(text: str, longest: int = 60) -> str:
    return f"“{text if len(text) <= longest else text[: longest - 1] + '…'}”"


def listing(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def names(items: Iterable[str], most: int = 6) -> str:
    return listing(map(quoted, items), most)


def figure(value: float, digits: int = 4) -> str:
    """A number to a few significant digits, without an exponent where people would not write one."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    short = f"{value + 0.0:.{digits}g}"
    return f"{value:,.0f}" if "e+" in short and abs(value) < 1e12 else short


def padded(value: float, digits: int) -> str:
    """For a column of figures: it keeps its trailing zeros, so that each shows the same precision."""
    if not value or not math.isfinite(value):
        return figure(value)
    short = f"{value:#,.{digits}g}"
    return figure(value, digits) if "e+" in short and abs(value) < 1e12 else short.removesuffix(".")


def span(low: str, high: str) -> str:
    """Two ends. If one has thousands separators, so has the other; a year on its own has none."""
    ends = [low, high]
    if any(re.match(r"-?\d+,\d{3}", end) for end in ends):
        ends = [re.sub(r"^-?\d{4,}", lambda whole: f"{int(whole[0]):,}", end) for end in ends]
    return " to ".join(ends)


def chance(value: float, digits: int = 3) -> str:
    """A threshold or a probability, with as many digits as keep it from reading as 1."""
    if 0.9 < value < 1:
        digits = max(digits, 1 - math.floor(math.log10(1 - value)))
    return figure(value, min(digits, 17))


def ratio_decimals(*values: float) -> int:
    """Two, or more where an end, or a lone ratio, would read as 1, and where the ends would read as one number."""
    telling = [value for value in values[1:] if not math.isnan(value)] or values[:1]
    marks = {1.0, *(value for value in telling if 0.1 <= value < 100 and abs(value - 1) > 1e-9)}
    return next((n for n in range(2, 6) if len({round(mark, n) for mark in marks}) == len(marks)), 6)


def ratios(*values: float, digits: int = 0, decimals: int = 0) -> list[str]:
    """An odds ratio, alone or with its interval's ends. With `digits`, to that many significant ones."""
    decimals = decimals or ratio_decimals(*values)

    def text(value: float) -> str:
        if not digits and 0.1 <= value < 100:
            return f"{value:.{decimals}f}"
        if 0 < value < 1e-4 or 1e6 <= value < math.inf:
            size, power = f"{value:.{(digits or 2) - 1}e}".split("e")
            return f"{size} × 10{str(int(power)).translate(RAISED)}"
        return padded(value, digits or 2)

    return list(map(text, values))


def p_text(value: float, digits: int = 0) -> str:
    """A p-value as papers print it, but never rounded across 0.05. With `digits`, to that many significant ones."""
    if math.isnan(value):
        return "–"
    if digits:
        return chance(value, digits) if value > 1e-300 else "< 1e-300"
    if not 0.001 <= value <= 0.999:
        return "< 0.001" if value < 0.001 else "> 0.999"
    decimals = next(n for n in range(3, 20) if value >= 0.05 or round(value, n) < 0.05)
    return f"{value:.{decimals}f}"


def p_equals(value: float, digits: int = 0) -> str:
    text = p_text(value, digits)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def percent(share: float, decimals: int = 1) -> str:
    """A share that is never rounded to an impossible or a certain one."""
    smallest = 10.0 ** -(decimals + 2)
    if 0 < share < smallest / 2:
        return f"under {smallest:.{decimals}%}"
    if 1 - smallest / 2 <= share < 1:
        return f"over {1 - smallest:.{decimals}%}"
    return "–" if math.isnan(share) else f"{share:.{decimals}%}"


def described(name: str, value: object) -> str:
    """A setting and its value, as in “learning rate 0.1”."""
    words = name.replace("_", " ")
    if isinstance(value, bool):
        return f"{words} {'on' if value else 'off'}"
    if isinstance(value, tuple):
        if name in ("points", "start"):
            return f"{len(value) // 3} points" if name == "points" else "chosen start" if value else "usual start"
        joint = " × " if name == "interactions" else " "
        return f"{words} {listing((v if isinstance(v, str) else joint.join(v) for v in value), 3) or 'none'}"
    return f"{words} {chance(value, 4) if isinstance(value, float) else value}"
