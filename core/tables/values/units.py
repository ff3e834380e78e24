"""Which spellings are one unit, and which units convert for certain."""

import math
import re

SPELLINGS = {
    "yr": "year", "jahr": "year", "jahre": "year", "mo": "month", "wk": "week", "d": "day", "tag": "day", "tage": "day",
    "hr": "h", "hour": "h", "minute": "min", "sec": "s", "second": "s", "pound": "lb", "kilo": "kg", "kilogram": "kg",
    "gram": "g", "inche": "in", "inch": "in", "foot": "ft", "feet": "ft", "children": "child", "people": "person",
    "usd": "$", "us$": "$", "eur": "€", "gbp": "£",
}  # fmt: skip
# Months hold no fixed number of days, so they are a family apart.
SIZES: list[dict[str, float]] = [
    {"mg": 1e-3, "g": 1, "kg": 1000, "lb": 453.59237},
    {"mm": 1, "cm": 10, "m": 1000, "km": 1e6, "in": 25.4, "ft": 304.8},
    {"ms": 1e-3, "s": 1, "min": 60, "h": 3600, "day": 86_400, "week": 604_800},
    {"month": 1, "year": 12},
    {"ml": 1, "l": 1000},
]
# These measure one thing, but not by a fixed factor.
UNCONVERTED = [{"°c", "°f"}, {"$", "€", "£", "¥", "₹", "chf"}]
# In “hours per week” and “visits, last 30 days”, the period is not the unit.
PERIOD = re.compile(r".*(/|\b(per|last|past|first|next|[0-9]+) ).*|.*\b(day|week|month|year|hour)")


def unit_key(unit: str) -> str:
    """Equal for “day” and “days”."""
    singular = unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
    return SPELLINGS.get(singular, singular)


def conversion(source: str, wanted: str) -> float:
    """How many of the wanted unit make one of the source's; NaN if they measure different things."""
    source, wanted = unit_key(source), unit_key(wanted)
    if source == wanted:
        return 1.0
    return next((sizes[source] / sizes[wanted] for sizes in SIZES if {source, wanted} <= sizes.keys()), math.nan)


def known_unit(text: str) -> str:
    """The text without its brackets, if it names a unit that has others of its kind; otherwise ""."""
    unit = text.strip("()[] ").lower()
    return unit if unit in ("°c", "°f") or any(unit_key(unit) in sizes for sizes in SIZES) else ""


def measure_alike(one: str, other: str) -> bool:
    return any({unit_key(one), unit_key(other)} <= set(units) for units in (*SIZES, *UNCONVERTED))


def unit_in_name(name: str) -> str:
    """The unit in “weight (kg)”, “weight_kg” or “Age in years”; "" if there is none."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_,.\s]+", " ", name).lower().strip()
    brackets = re.findall(r"[(\[](?:in )?(.*?)[)\]]", spaced)
    candidates = brackets or ([] if PERIOD.fullmatch(spaced) else spaced.split()[-1:])
    return next((unit for unit in map(str.strip, candidates) if measure_alike(unit, unit)), "")


def differ(one: str, other: str) -> bool:
    """Two units of one kind. The “min” of “temp_min” is no rival to °C."""
    return measure_alike(one, other) and unit_key(one) != unit_key(other)
