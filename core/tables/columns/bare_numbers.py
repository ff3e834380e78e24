"""The unit of a column in which some numbers have one and others do not."""

import math

from ..values.numbers import PLAIN
from ..values.spelling import parse_number, split_bound, split_number
from ..values.units import conversion, unit_in_name
from .glance import Glance


def unit_of_the_column(look: Glance, commonest: str) -> str:
    """The commonest in the cells, unless the name says what the bare numbers are, or only limits have a unit."""
    bare = [float(text) for text in look.texts if PLAIN.fullmatch(text)] if commonest else []
    if not bare:
        return commonest
    if conversion(named := unit_in_name(look.name), commonest) > 0:
        return commonest if conversion(named, commonest) == 1 else named
    is_a_period = any(conversion(commonest, period) > 0 for period in ("day", "year"))
    if not is_a_period or any(map(_unit_of, look.texts)):
        return commonest
    return next(filter(None, (_unit_of_an_end(text, min(bare), max(bare)) for text in look.texts)), "")


def _unit_of(text: str) -> str:
    parts = split_number(text)
    return parts[3] if parts else ""


def _unit_of_an_end(text: str, low: float, high: float) -> str:
    """Among 1 to 40, “less than 1 year” ends the scale, and “less than 6 months” is in some other unit."""
    limit, is_below = split_bound(text) or ("", False)
    value = parse_number(limit, ".", _unit_of(limit))
    return _unit_of(limit) if (value <= math.floor(low) + 1 if is_below else value >= high - 1) else ""
