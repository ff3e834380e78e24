"""What a value may be. A setting's checks, its control and its place in a link all come from its rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from .errors import InputError
from .tables.values.spelling import number_label
from .words import listing

# What a setting changes. Each stage is recomputed only when its own settings or earlier ones change.
Stage = Literal["data", "terms", "split", "penalty", "descent", "threshold", "view"]
LARGEST = 1e100
BETWEEN = "_"  # the numbers of a list that is written as one text
TUPLE_SIZES = {"pairs": 2, "triples": 3}


@dataclass(frozen=True)
class Rule:
    stage: Stage
    label: str
    kind: Literal["whole", "number", "switch", "text", "texts", "pairs", "triples", "numbers"]
    low: float = -LARGEST
    high: float = LARGEST
    choices: Mapping[str, str] | None = None
    private: bool = False  # says something about the data, so it stays out of links to an upload
    exclusive: bool = False  # low and high themselves are not allowed
    word: str = ""  # that may stand in place of a number

    def checked(self, value: Any) -> Any:
        """The value in its standard form, or an InputError that says what is allowed."""
        if self.word and isinstance(value, str) and value.strip().lower() == self.word:
            return self.word
        if self.kind in ("whole", "number"):
            return self._number(value)
        if self.kind == "switch":
            if not isinstance(value, Real | np.bool_) or value not in (True, False):
                raise InputError(f"{self.label} must be true or false.")
            return bool(value)
        if self.kind == "text":
            if self.choices and str(value) not in self.choices:
                raise InputError(f"{self.label} must be {listing(self.choices, last='or')}.")
            return str(value)
        if self.kind == "triples":
            return self._tuples(_as_triples(value))
        items = value.items() if isinstance(value, Mapping) else value
        items = list(items) if _is_several(items) else [items]
        if self.kind == "numbers":
            return tuple(map(self._number, items))
        if self.kind == "texts":
            return tuple(dict.fromkeys(map(_label, items)))
        return self._tuples(items)

    def _tuples(self, items: list[Any]) -> tuple[tuple[str, ...], ...]:
        if any(not isinstance(item, tuple | list) or len(item) != TUPLE_SIZES[self.kind] for item in items):
            raise InputError(f"{self.label} must be given as {self.kind}.")
        return tuple(dict.fromkeys(tuple(map(_label, item)) for item in items))

    def _number(self, value: Any) -> float:
        whole = self.kind == "whole"
        inside = isinstance(value, Real) and self.low <= value <= self.high  # type: ignore[operator]
        if not inside or (self.exclusive and value in (self.low, self.high)) or (whole and value % 1):
            other = f", or “{self.word}”" if self.word else ""
            raise InputError(f"{self.label} must be a {'whole ' * whole}number{self._span}{other}.")
        return int(value) if whole else float(value)

    @property
    def _span(self) -> str:
        if self.exclusive:
            return f" above {self.low:,.10g}" + f" and below {self.high:,.10g}" * (self.high < LARGEST)
        return f" from {self.low:,.10g} to {self.high:,.10g}" if self.high < LARGEST else ""


def _as_triples(value: Any) -> list[Any]:
    """One triple may stand alone. {column: groups of labels} is short for (column, label, its group's first)."""
    if not isinstance(value, Mapping):
        items = list(value) if _is_several(value) else [value]
        return [items] if items and isinstance(items[0], str) else items
    triples = []
    for column, given in value.items():
        groups = list(given) if _is_several(given) else [given]
        for group in map(list, groups if all(map(_is_several, groups)) else [groups]):
            triples += [(column, label, group[0]) for label in group]
    return triples


def _is_several(value: Any) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str)


def _label(value: Any) -> str:
    if _is_several(value):  # such as a band's edges
        return BETWEEN.join(map(_label, value))
    return number_label(float(value)) if isinstance(value, float) else str(value)
