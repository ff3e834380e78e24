"""Settings as the query of a link, and back. The format is in docs/hosting.md."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qs, urlencode

from .errors import InputError
from .rules import Rule
from .settings import RULES, Settings
from .tables.values.spelling import number_label
from .words import quoted

Query = dict[str, list[str]]
VERSION = 2  # a link that names none is version 1
ALWAYS = ("dataset", "learning_rate", "epochs")
SWITCH = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}


def to_query(settings: Settings, base: Settings, private: bool = False, always: Sequence[str] = ALWAYS) -> Query:
    """What differs from `base`. For private data, nothing that names its columns or values."""
    names = dict.fromkeys([*always, *settings.differences(base)])
    return {
        name: texts_of(getattr(settings, name), RULES[name]) for name in names if not (private and RULES[name].private)
    }


def from_query(query: Mapping[str, Sequence[str]], base: Settings) -> tuple[Settings, list[str]]:
    """`base` with the query's values, and a sentence for each value that had to be ignored."""
    problems = []
    for name, texts in query.items():
        if name in RULES and name != "dataset" and texts:
            try:
                base = base.but(**{name: value_of(texts, RULES[name])})
            except InputError as error:
                problems.append(f"The link's {name}={quoted(texts[-1], 30)} was ignored. {error}")
    return base, problems


def encode(query: Mapping[str, Sequence[str]]) -> str:
    return urlencode(query, doseq=True)


def decode(text: str) -> Query:
    return parse_qs(text, keep_blank_values=True)


def texts_of(value: Any, rule: Rule) -> list[str]:
    if value is None or value == ():
        return [""]
    if rule.kind in ("texts", "pairs"):
        return list(value) if rule.kind == "texts" else [text for pair in value for text in pair]
    if rule.kind == "text":
        return [value]
    return ["_".join(number_label(float(v)) for v in (value if rule.kind == "numbers" else [value]))]


def value_of(texts: Sequence[str], rule: Rule) -> Any:
    given, last = [text for text in texts if text], texts[-1]
    if rule.kind == "texts":
        return given
    if rule.kind == "pairs":
        return [given[at : at + 2] for at in range(0, len(given), 2)]
    if rule.kind == "numbers":
        return [_number(text) for text in last.split("_") if text]
    if rule.kind == "switch":
        return SWITCH.get(last.lower(), last)
    if not last and rule is RULES["cut"]:
        return None
    return last if rule.kind == "text" else _number(last)


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text  # the rule refuses it, in its own words
