"""Pieces of sentences."""

import math
from collections.abc import Iterable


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
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"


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
    return f"{words} {figure(value) if isinstance(value, float) else value}"
