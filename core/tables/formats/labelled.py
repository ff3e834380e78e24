"""SPSS and Stata files, whose columns carry value labels and declared missing values, to a grid."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import msgspec
import pyarrow as pa

from ...errors import InputError
from ...limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_bytes, check_shape
from ...types import Progress
from ...words import listing, quoted
from ..child import output_of
from ..shape.grid import Form, Grid
from ..values.cells import Cells
from ..values.missing import NON_ANSWER
from ..values.spelling import label_key, number_label, tidy
from . import readstat_process
from .typed_sources import as_cells

SIGNATURES = {"SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01"}
STATA_DATE = re.compile(r"%-?t?([dwmqh])")  # a display format
PERIODS_A_YEAR = {"w": 52, "m": 12, "q": 4, "h": 2}
LABELLED_SHARE = 0.6  # of a column's different values; up to this, it is a measurement or a scale with named ends


def labelled_kind(data: bytes) -> str | None:
    return next((kind for kind, signature in SIGNATURES.items() if re.match(signature, data)), None)


def read_labelled(data: bytes, kind: str, progress: Progress) -> Grid:
    variables = _variables(data, kind, progress)
    labelled = [variable for variable in variables if variable.is_labelled]
    return Grid(
        [variable.name for variable in variables],
        [variable.cells() for variable in variables],
        Form(kind),
        tuple(note for variable in variables if (note := variable.note())),
        categorical=frozenset(variable.name for variable in labelled),
        codes={variable.name: codes for variable in labelled if (codes := variable.codes())},
        missing={variable.name: marks for variable in variables if (marks := variable.missing_marks())},
    )


@dataclass(frozen=True)
class _Variable:
    name: str
    values: list[Any]  # None for a gap, and ISO text for a date. Among numbers, "a" to "z" are Stata's .a to .z
    labels: dict[Any, str]
    missing_ranges: list[tuple[Any, Any]]
    storage: str

    @cached_property
    def present(self) -> set[Any]:
        return set(self.values) - {None, ""}

    @cached_property
    def holds_text(self) -> bool:
        return str in map(type, self.values)

    def is_tag(self, value: Any) -> bool:
        return isinstance(value, str) and len(value) == 1 and self.storage != "string"

    def is_declared_missing(self, value: Any) -> bool:
        ranges = ((low, high) for low, high in self.missing_ranges if type(low) is type(value) is type(high))
        return self.is_tag(value) or any(low <= value <= high for low, high in ranges)

    def says_no_answer(self, value: Any) -> bool:
        return value in self.labels and bool(NON_ANSWER.fullmatch(label_key(self.labels[value])))

    @cached_property
    def is_labelled(self) -> bool:
        if not self.labels:
            return False
        answers = [
            v
            for v in self.present | self.labels.keys()
            if not self.is_declared_missing(v) and not self.says_no_answer(v)
        ]
        return sum(value in self.labels for value in answers) > LABELLED_SHARE * len(answers)

    @cached_property
    def shown_labels(self) -> dict[Any, str]:
        """Two codes with one label stay apart."""
        if not self.is_labelled:
            return {}
        uses = Counter(map(label_key, self.labels.values()))
        return {
            value: label if uses[label_key(label)] == 1 else f"{label} ({self.code_text(value)})"
            for value, label in self.labels.items()
        }

    def code_text(self, value: Any) -> str:
        if isinstance(value, float):
            return number_label(value)
        return f".{value}" if self.is_tag(value) else str(value)

    def text(self, value: Any) -> str:
        return self.shown_labels.get(value) or self.code_text(value)

    def in_order(self, values: set[Any]) -> list[Any]:
        return sorted(values, key=lambda value: (isinstance(value, str), value))

    def cells(self) -> Cells:
        if self.is_labelled or self.holds_text:
            texts = {value: self.text(value) for value in self.present}
            return pa.chunked_array([[texts.get(value) for value in self.values]], pa.string())
        return as_cells(pa.array(self.values))

    def codes(self) -> dict[str, float]:
        values = self.in_order(self.present | self.labels.keys())
        return {self.text(value): float(value) for value in values if isinstance(value, int | float)}

    def missing_marks(self) -> tuple[str, ...]:
        """In a measurement, a code labelled “Refused” is missing even where nobody declared it so."""
        if not (self.labels or self.missing_ranges or self.holds_text):
            return ()
        known = self.present | self.labels.keys() | {low for low, high in self.missing_ranges if low == high}
        missing = {v for v in known if self.is_declared_missing(v) or (self.says_no_answer(v) and not self.is_labelled)}
        return tuple(map(self.text, self.in_order(missing)))

    def note(self) -> str:
        if self.is_labelled or not self.labels:
            return ""
        used = self.in_order(self.present & self.labels.keys())
        meanings = listing(f"{self.code_text(value)} is {quoted(self.labels[value])}" for value in used)
        return f"Few values of {quoted(self.name)} have labels, so it keeps its values: {meanings}." if used else ""


def _variables(data: bytes, kind: str, progress: Progress) -> list[_Variable]:
    try:
        output = output_of(
            readstat_process.__file__, [kind, str(MAX_CELLS), str(MAX_UNPACKED_BYTES)], data, lambda: progress(0)
        )
    except ChildProcessError:
        raise InputError(f"The {kind} file is cut off or damaged. Save or download it again.") from None
    columns, fields = msgspec.msgpack.decode(output, type=tuple[dict[Any, msgspec.Raw], Any])
    about = SimpleNamespace(**fields)
    rows = about.number_rows or 0
    check_shape(rows, about.number_columns)
    check_bytes(rows * sum(about.variable_storage_width.values()), MAX_UNPACKED_BYTES, "Unpacked, the file")
    # A column at a time, since decoding holds the interpreter lock.
    return [_variable(name, msgspec.msgpack.decode(values), about) for name, values in columns.items()]


def _variable(name: str, values: list[Any], about: Any) -> _Variable:
    storage = about.readstat_variable_types[name]
    labels = {value: tidy(label) for value, label in about.variable_value_labels.get(name, {}).items() if label}
    ranges = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, [])]
    if storage == "float":
        values = _as_typed(values)
    if period := STATA_DATE.match(about.original_variable_types.get(name) or ""):
        with suppress(OverflowError, ValueError):  # numbers that are no dates stay as they are
            values = [_first_day(int(v // 1), period[1]) if isinstance(v, int | float) else v for v in values]
    return _Variable(tidy(name or ""), values, labels, ranges, storage)


def _first_day(number: int, period: str) -> str:
    """Stata counts days, weeks, months, quarters or half-years from 1960. Each year has 52 weeks."""
    if period == "d":
        return str(date(1960, 1, 1) + timedelta(days=number))
    years, part = divmod(number, PERIODS_A_YEAR[period])
    if period == "w":
        return str(date(1960 + years, 1, 1) + timedelta(weeks=part))
    return str(date(1960 + years, 1 + part * 12 // PERIODS_A_YEAR[period], 1))


def _as_typed(values: list[Any]) -> list[Any]:
    """Stata's single precision holds 3.61 as 3.6099999. Its shortest spelling is what was typed."""
    singles = pa.array([value if isinstance(value, float) else None for value in values], pa.float32())
    typed = singles.cast(pa.string()).cast(pa.float64()).to_pylist()
    return [value if short is None else short for value, short in zip(values, typed, strict=True)]
