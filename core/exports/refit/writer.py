"""The outline of the code, which is the same in both languages.

A user's words enter it only through `text`, as a literal on one line. So they are safe in a comment too.
"""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from ...prepare.features import Category, Quantity
from ...prepare.shapes import Spline
from ...tables.values.spelling import number_label
from .plan import ROWS_FILE, Part, Plan, Variable
from .rows import fingerprint
from .spelling import CASES

WIDTH = 88  # fits across a printed page


class Writer(ABC):
    assign: ClassVar[str]
    intercept: ClassVar[str]  # as the library names it
    functions: ClassVar[dict[str, str]]  # for those in a shape's formula
    power: ClassVar[str]
    row_numbers: ClassVar[str]

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def code(self, purpose: str) -> str:
        """`purpose` holds none of a user's words."""
        head = textwrap.wrap(purpose, WIDTH, initial_indent="# ", subsequent_indent="# ")
        reading = [*self._legend(), *self.reading(), *self._check()]
        parts = [[*head, *self.imports()], reading, self.preparing, self.fitting(), self._table()]
        return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"

    @property
    def preparing(self) -> list[str]:
        return [line for variable in self.plan.variables for line in self._prepared(variable)]

    @property
    def has_splines(self) -> bool:
        return any(isinstance(v.feature, Quantity) and type(v.feature.shape) is Spline for v in self.plan.variables)

    @property
    def types(self) -> dict[str, bool]:
        """Whether each is text, for the columns that a guess could spoil: 01 is a label, and whole numbers overflow."""
        return {v.name: bool(v.cells) or v.is_written_as_date for v in self.plan.variables if v.cells or v.made}

    def _legend(self) -> Iterator[str]:
        plan = self.plan
        negative, positive = map(self.text, plan.problem.outcome.names)
        yield f"# {plan.target} is 1 for {positive}, and 0 for {negative}."
        if plan.is_counted:
            yield f"# {CASES} is the number of cases that a row stands for."
        for variable in plan.variables:
            feature = variable.feature
            if variable.name != feature.name.lower().replace(" ", "_"):
                yield f"# {variable.name} is {self.text(feature.name)}."
            if isinstance(feature, Quantity) and feature.is_date:
                yield f"# The model takes {variable.name} as days since 1970-01-01."

    def _check(self) -> list[str]:
        """Every report's file has the same name, and another's would give other coefficients without a word."""
        plan = self.plan
        factors = [self.row_numbers, f"({self.column(plan.target)} + 1)", *[self.column(CASES)] * plan.is_counted]
        complaint = self.text(f"This {ROWS_FILE} is for another model. Download it again.")
        return self.checking(" * ".join(factors), *fingerprint(plan), complaint)

    def _prepared(self, variable: Variable) -> Iterator[str]:
        feature, own = variable.feature, self.column(variable.name)
        if isinstance(feature, Category):
            yield from self._category(variable, feature)
            return
        if variable.is_written_as_date:
            yield f"{own} {self.assign} {self.days(own)}"
        if variable.has_gaps:
            yield f"{self.filling(own, number(feature.median))}  # the median"
        if variable.is_standardised:
            shift = f"{'+' if feature.centre < 0 else '-'} {number(abs(feature.centre))}"
            centred = f"({own} {shift})" if feature.centre else own
            yield f"{own} {self.assign} {centred} / {number(feature.scale)}  # standardised"
        for k, name in variable.made.items():
            yield f"{self.column(name)} {self.assign} {self._shaped(own, feature, k)}"

    def _category(self, variable: Variable, feature: Category) -> Iterator[str]:
        own, cells = self.column(variable.name), list(map(self.text, variable.cells))
        yield f"# The reference of {variable.name} is {cells[0]}."
        if variable.is_factor:
            yield self.factor(own, cells)
        elif variable.has_gaps:
            yield "# A gap takes each level's share of the rows, and so has the average effect."
        for k, name in variable.made.items():
            share = number(feature.shares[k]) if variable.has_gaps else ""
            yield f"{self.column(name)} {self.assign} {self.indicator(own, cells[k], share)}"

    def _shaped(self, x: str, feature: Quantity, k: int) -> str:
        """Any shape's own formula would do. That of a spline runs to many lines, and each language has it by name."""
        if type(feature.shape) is Spline:
            return self.spline(x, feature.shape, k)
        formula = feature.shape.formula(k)
        if re.fullmatch(r"x(\*x)+", formula):
            return f"{x}{self.power}{formula.count('x')}"
        formula = re.sub(r"[<>]=?|\*", r" \g<0> ", formula)  # R reads x<-1 as an assignment
        return re.sub(r"\b(x|MIN|MAX|LN)\b", lambda word: self.functions.get(word[0], x), formula)

    def _table(self) -> list[str]:
        plan = self.plan
        found = [f"b[{self.text(name)}]" for name in (self.intercept, *map(self.name_in_library, plan.parts))]
        sums = {self.text(name): _sum(row, found) for name, row in zip(plan.recipe.names, plan.change, strict=True)}
        undone = ", with the standardising multiplied out" * any(v.is_standardised for v in plan.variables)
        return [f"# The coefficients under the report's names{undone}", *self.printing(sums)]

    def name_in_library(self, parts: Sequence[Part]) -> str:
        return ":".join(self.level_name(column, level) if level else column for column, level in parts)

    @abstractmethod
    def text(self, words: str) -> str:
        """A string literal."""

    @abstractmethod
    def column(self, name: str) -> str: ...

    @abstractmethod
    def level_name(self, column: str, level: str) -> str: ...

    @abstractmethod
    def imports(self) -> list[str]: ...

    @abstractmethod
    def reading(self) -> list[str]: ...

    @abstractmethod
    def checking(self, summed: str, size: int, checksum: int, complaint: str) -> list[str]: ...

    @abstractmethod
    def days(self, column: str) -> str: ...

    @abstractmethod
    def filling(self, column: str, value: str) -> str: ...

    @abstractmethod
    def factor(self, column: str, levels: list[str]) -> str: ...

    @abstractmethod
    def indicator(self, column: str, level: str, for_a_gap: str) -> str: ...

    @abstractmethod
    def spline(self, column: str, shape: Spline, k: int) -> str:
        """The outer knots are single rows' values, so the code finds them in the file."""

    @abstractmethod
    def fitting(self) -> list[str]:
        """Lines that leave the coefficients in b, by the library's names."""

    @abstractmethod
    def printing(self, sums: dict[str, list[str]]) -> list[str]:
        """`sums` has the pieces of each coefficient, by its name as a literal."""


def number(value: float) -> str:
    """With every digit."""
    return number_label(float(value)) if float(value).is_integer() and abs(value) < 1e9 else repr(float(value))


def wrapped(start: str, pieces: Sequence[str], end: str, indent: str = "    ") -> str:
    """The pieces with spaces between them, on as many lines as they need. No piece is cut."""
    lines = [start + "".join(pieces[:1])]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) + len(end) < WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(indent + piece)
    return "\n".join(lines) + end


def separated(items: Sequence[str], mark: str = ",") -> list[str]:
    return [*(item + mark for item in items[:-1]), *items[-1:]]


def _sum(sizes: Sequence[float], found: Sequence[str]) -> list[str]:
    """Each sign ends the piece before it, so that R reads on past the end of a line."""
    pieces: list[str] = []
    for at in np.flatnonzero(sizes).tolist():
        size = sizes[at]
        if pieces:
            pieces[-1] += " -" if size < 0 else " +"
            size = abs(size)
        pieces.append(found[at] if size == 1 else f"{number(size)} * {found[at]}")
    return pieces or ["0"]
