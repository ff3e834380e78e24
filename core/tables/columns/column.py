"""One column: its cells as typed, and what they mean."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ...errors import Question
from ...types import Floats, Ints, Mask
from ..values.cells import Cells, parse_each
from ..values.dates import to_timestamps
from ..values.labels import Labels, number_labels, text_labels
from ..values.missing import ALWAYS
from ..values.spelling import parse_bound, words_in

Kind = Literal["number", "date", "category", "text", "empty"]


class CodeQuestion(Question):
    """Whether a number such as 99 is a missing code. A model, and a column of counts, know without asking."""


class ListQuestion(Question):
    """Whether 1,2 is one number or two answers. A model knows without asking."""


class OutlineQuestion(Question):
    """Whether an empty cell means “as above”. It matters however the column is then read."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    kind: Kind
    values: Floats = field(default_factory=lambda: np.empty(0))  # numbers and dates; NaN where missing
    decimal: str = "."
    unit: str = ""
    day_first: bool | None = None  # None where the dates do not show it
    marks: frozenset[str] = ALWAYS  # keys of the words that mean “missing” here
    marks_found: tuple[str, ...] = ()  # those that occur, as typed
    coded: bool = False  # digits that a spreadsheet would mangle: leading zeros or a long ID
    unsure: bool = False  # the cells alone allow another decimal mark or date order
    question: Question | None = None  # what must be answered before it can be used
    guessed_codes: tuple[float, ...] = ()  # numbers such as 999 that the reader took for missing marks
    lone_codes: tuple[float, ...] = ()  # those that it left as values, but would doubt if they were repeated
    zero_words: dict[str, bool] = field(default_factory=dict)  # that may mean 0, and whether the user has said so
    has_own_marks: bool = False  # the user has said what is missing, so nothing is guessed
    factor: float | None = None  # by which the user has had its numbers multiplied; 1 for “as they stand”
    has_shares: bool = False  # some cells among its percentages say 0.45 for 45%
    has_stand_ins: bool = False  # some values are only guesses, for cells such as <5
    ticked_or_blank: bool = False
    value_labels: dict[str, float] = field(default_factory=dict)  # the source's own number for each label
    former_name: str = ""  # in the file, if the user has renamed it
    notes: tuple[str, ...] = ()
    with_ragged: Cells | None = None  # as typed, where `cells` is blanked in ragged rows or has labels filled down

    @property
    def as_typed(self) -> Cells:
        return self.cells if self.with_ragged is None else self.with_ragged

    @property
    def doubt(self) -> str:
        return self.question.question if self.question else ""

    def check_is_readable(self) -> None:
        if self.question and not isinstance(self.question, CodeQuestion | ListQuestion):
            raise self.question.again()

    def check_is_whole(self) -> None:
        if isinstance(self.question, OutlineQuestion):
            raise self.question.again()

    @property
    def name_in_file(self) -> str:
        return self.former_name or self.name

    @cached_property
    def name_in_words(self) -> str:
        """Kept, since every fit asks each column for it many times."""
        return " ".join(words_in(self.name))

    @property
    def is_quantity(self) -> bool:
        return self.kind in ("number", "date")

    @cached_property
    def exact_values(self) -> Floats:
        """Without the stand-ins, since a count of “<5” is withheld, and not 2.5."""
        if not self.has_stand_ins:
            return self.values
        return np.where(
            np.isnan(parse_each(self.cells, lambda text: parse_bound(text, self.decimal, self.unit))),
            self.values,
            np.nan,
        )

    @cached_property
    def labels(self) -> Labels:
        if self.kind == "number":
            return number_labels(self.values)
        return text_labels(self.cells, self.marks, self.ticked_or_blank, self.value_labels)

    @cached_property
    def missing(self) -> Mask:
        return np.isnan(self.values) if self.is_quantity else self.labels.codes < 0

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing))

    def noted(self, *notes: str) -> Column:
        return replace(self, notes=(*self.notes, *notes))

    def taken(self, rows: Ints) -> Column:
        values = self.values[rows] if self.is_quantity else self.values
        return replace(self, cells=self.cells.take(rows), values=values, with_ragged=None)

    def typed(self) -> Any:
        if self.is_quantity:
            return self.values if self.kind == "number" else to_timestamps(self.values)
        labels = pd.Categorical.from_codes(self.labels.codes, pd.Index(self.labels.names, dtype="str"))
        return labels if self.kind == "category" else pd.Series(labels).astype("str").array
