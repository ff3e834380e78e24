"""Settings as the query of a link, and back. The format is in docs/hosting.md."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qs, urlencode

from .errors import InputError
from .rules import BETWEEN, TUPLE_SIZES, Rule
from .settings import RULES, Settings
from .tables.values.spelling import number_label
from .words import quoted

Query = dict[str, list[str]]
VERSION = 4  # a link that names none is version 1
DRAWING = "drawing"  # the points in digits alone, which a QR code holds most densely
DRAWING_SINCE = 3
STEADY_SPLIT_SINCE = 4  # before it, the positive class was shuffled last, whichever that was
GRID = 101  # places along each axis: 0, 0.1, ... 10
ALWAYS = ("dataset", "learning_rate", "epochs")
SWITCH = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}


def to_query(settings: Settings, base: Settings, private: bool = False, always: Sequence[str] = ALWAYS) -> Query:
    """What differs from `base`. For private data, nothing that names its columns or values."""
    names = dict.fromkeys([*always, *settings.differences(base)])
    query = {
        name: texts_of(getattr(settings, name), RULES[name]) for name in names if not (private and RULES[name].private)
    }
    if "points" in query and _on_the_grid(settings.points):
        del query["points"]
        query[DRAWING] = [_digits_of(settings.points)]
    return query


def from_query(
    query: Mapping[str, Sequence[str]], base: Settings, version: int = VERSION
) -> tuple[Settings, list[str]]:
    """`base` with the query's values, and a sentence for each value that had to be ignored."""
    problems = []
    for name, texts in query.items():
        try:
            if name in RULES and name != "dataset" and texts:
                base = base.but(**{name: value_of(texts, RULES[name])})
            elif name == DRAWING and version >= DRAWING_SINCE and texts:
                base = base.but(points=_points_of(texts[-1]))
        except InputError as error:
            problems.append(f"The link's {name}={quoted(texts[-1], 30)} was ignored. {error}")
    return base, problems


def pin_base(base: Settings, own: Settings, version: int = VERSION) -> Settings:
    """What a pin means by the settings that it leaves out. `own` are those of the link that holds it."""
    return base.but(points=own.points) if version >= DRAWING_SINCE else base


def encode(query: Mapping[str, Sequence[str]]) -> str:
    return urlencode(query, doseq=True)


def decode(text: str) -> Query:
    return parse_qs(text, keep_blank_values=True)


def texts_of(value: Any, rule: Rule) -> list[str]:
    if value is None or value == ():
        return [""]
    if rule.kind == "texts":
        return list(value)
    if rule.kind in TUPLE_SIZES:
        return [text for item in value for text in item]
    if isinstance(value, str):
        return [value]
    return [BETWEEN.join(number_label(float(v)) for v in (value if rule.kind == "numbers" else [value]))]


def value_of(texts: Sequence[str], rule: Rule) -> Any:
    given, last = [text for text in texts if text], texts[-1]
    if rule.kind == "texts":
        return given
    if size := TUPLE_SIZES.get(rule.kind):
        return [given[at : at + size] for at in range(0, len(given), size)]
    if rule.kind == "numbers":
        return [_number(text) for text in last.split(BETWEEN) if text]
    if rule.kind == "switch":
        return SWITCH.get(last.lower(), last)
    if not last and any(rule is RULES[name] for name in ("cut", "learning_rate")):
        return None
    return last if rule.kind == "text" else _number(last)


def _on_the_grid(points: Sequence[float]) -> bool:
    """Those of a hand-written link need not be."""
    in_tenths = all(round(value * 10) / 10 == value for value in points)
    return in_tenths and len(points) % 3 == 0 and set(points[2::3]) <= {0, 1}


def _digits_of(points: Sequence[float]) -> str:
    codes = []
    for at in range(0, len(points), 3):
        x, y, orange = points[at : at + 3]
        place = round(x * 10) * GRID + round(y * 10)
        codes.append(f"{place * 2 + int(orange):05}")
    return "".join(codes)


def _points_of(digits: str) -> list[float]:
    if not re.fullmatch("([0-9]{5})*", digits):
        raise InputError("A drawing has five digits for each point. The link may have been cut short.")
    points: list[float] = []
    for at in range(0, len(digits), 5):
        place, orange = divmod(int(digits[at : at + 5]), 2)
        x, y = divmod(place, GRID)
        points += [x / 10, y / 10, orange]
    return points


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text  # the rule refuses it, in its own words
