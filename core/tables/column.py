"""One column: its cells as typed, and what they mean."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..types import Floats, Ints, Mask
from .cells import Cells, distinct
from .dates import to_timestamps
from .missing import ALWAYS
from .spelling import label_key, number_label, tidy

Kind = Literal["number", "date", "category", "text", "empty"]


@dataclass(frozen=True, eq=False)
class Labels:
    names: tuple[str, ...]  # in sorted order
    codes: Ints  # each row's place in names, or -1 where it is missing

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    kind: Kind
    values: Floats = field(default_factory=lambda: np.empty(0))  # numbers and dates; NaN where missing
    decimal: str = "."
    unit: str = ""
    day_first: bool = False
    marks: frozenset[str] = ALWAYS  # keys of the words that mean “missing” here
    marks_found: tuple[str, ...] = ()  # those that occur, as typed
    coded: bool = False  # digits that a spreadsheet would mangle: leading zeros or a long ID
    unsure: bool = False  # the cells alone allow another decimal mark or date order
    doubt: str = ""  # set when nothing in the file settles that, and says how to
    notes: tuple[str, ...] = ()
    with_ragged: Cells | None = None  # `cells` is blank in ragged rows; where there are any, this is not

    @property
    def as_typed(self) -> Cells:
        return self.cells if self.with_ragged is None else self.with_ragged

    @property
    def is_quantity(self) -> bool:
        return self.kind in ("number", "date")

    @cached_property
    def labels(self) -> Labels:
        return number_labels(self.values) if self.kind == "number" else text_labels(self.cells, self.marks)

    @cached_property
    def missing(self) -> Mask:
        return np.isnan(self.values) if self.is_quantity else self.labels.codes < 0

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing))

    def typed(self) -> Any:
        if self.is_quantity:
            return self.values if self.kind == "number" else to_timestamps(self.values)
        labels = pd.Categorical.from_codes(self.labels.codes, pd.Index(self.labels.names, dtype="str"))
        return labels if self.kind == "category" else pd.Series(labels).astype("str").array


def number_labels(values: Floats) -> Labels:
    codes, found = pd.factorize(values + 0.0, sort=True)
    return Labels(tuple(map(number_label, found.tolist())), codes.astype(np.int32))


def text_labels(cells: Cells, marks: frozenset[str]) -> Labels:
    texts, places = distinct(cells)
    keys = [label_key(text) for text in texts]
    rows = np.bincount(places, minlength=len(texts))
    spelling: dict[str, str] = {}
    # The commonest spelling names the label, but CAPITALS need a clear lead.
    merit = rows * np.array([0.5 if text.isupper() else 1.5 if text.islower() else 1 for text in texts])
    for place in np.argsort(-merit, kind="stable").tolist():
        if rows[place] and keys[place] and keys[place] not in marks:
            spelling.setdefault(keys[place], texts[place])
    order = sorted(spelling, key=lambda key: (0, len(key), key) if key.isdecimal() else (1, 0, key))
    code_of = {key: code for code, key in enumerate(order)}
    codes = np.array([code_of.get(key, -1) for key in keys], dtype=np.int32)[places]
    return Labels(tuple(tidy(spelling[key]) for key in order), codes)
