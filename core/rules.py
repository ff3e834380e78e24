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


@dataclass(frozen=True)
class Rule:
    stage: Stage
    label: str
    kind: Literal["whole", "number", "switch", "text", "texts", "pairs", "numbers"]
    low: float = -LARGEST
    high: float = LARGEST
    choices: Mapping[str, str] | None = None
    private: bool = False  # says something about the data, so it stays out of links to an upload
    exclusive: bool = False  # low and high themselves are not allowed

    def checked(self, value: Any) -> Any:
        """The value in its standard form, or an InputError that says what is allowed."""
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
        items = value.items() if isinstance(value, Mapping) else value
        items = [items] if isinstance(items, str) or not hasattr(items, "__iter__") else list(items)
        if self.kind == "numbers":
            return tuple(map(self._number, items))
        if self.kind == "texts":
            return tuple(dict.fromkeys(map(_label, items)))
        if any(not isinstance(pair, tuple | list) or len(pair) != 2 for pair in items):
            raise InputError(f"{self.label} must be given as pairs.")
        return tuple(dict.fromkeys((_label(first), _label(second)) for first, second in items))

    def _number(self, value: Any) -> float:
        whole = self.kind == "whole"
        inside = isinstance(value, Real) and self.low <= value <= self.high  # type: ignore[operator]
        if not inside or (self.exclusive and value in (self.low, self.high)) or (whole and value % 1):
            raise InputError(f"{self.label} must be a {'whole ' * whole}number{self._span}.")
        return int(value) if whole else float(value)

    @property
    def _span(self) -> str:
        if self.exclusive:
            return f" above {self.low:,.10g}" + f" and below {self.high:,.10g}" * (self.high < LARGEST)
        return f" from {self.low:,.10g} to {self.high:,.10g}" if self.high < LARGEST else ""


def _label(value: Any) -> str:
    return number_label(float(value)) if isinstance(value, float) else str(value)
