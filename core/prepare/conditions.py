"""Simple conditions on columns, such as Year up to 2008, which choose rows."""

import math
import operator
from collections.abc import Collection, Sequence

import numpy as np

from ..errors import InputError
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.date_spelling import parse_date
from ..tables.values.yes_no import spelled_as
from ..types import Mask
from ..words import listing, names, quoted

Condition = tuple[str, str, str]  # a column, a test and a value
TESTS = {"=": "is", "!=": "is not", "<=": "is up to", "<": "is below", ">=": "is at least", ">": "is above"}
LABEL_TESTS = ("=", "!=")
COMPARE = dict(zip(TESTS, (operator.eq, operator.ne, operator.le, operator.lt, operator.ge, operator.gt), strict=True))


def meeting(table: Table, conditions: Sequence[Condition]) -> Mask:
    """The rows that meet them all. Several values for one column's “=” are alternatives. A missing value meets none."""
    met: dict[object, Mask] = {}
    for condition in conditions:
        name, test, value = condition
        key = table[name] if test == "=" else condition
        met[key] = _meets(table[name], test, value) | met.get(key, False)
    return np.logical_and.reduce([np.ones(len(table), bool), *met.values()])


def have_values(table: Table, conditions: Sequence[Condition]) -> Mask:
    """The rows of which it is known whether they meet them."""
    return ~np.logical_or.reduce([np.zeros(len(table), bool), *(table[name].missing for name, _, _ in conditions)])


def in_words(conditions: Sequence[Condition], withheld: Collection[Condition] = ()) -> str:
    values: dict[tuple[str, str], list[str]] = {}
    for name, test, value in conditions:
        values.setdefault((name, test), []).append("(a withheld value)" if (name, test, value) in withheld else value)
    return " and ".join(
        f"{name} {TESTS[test]} {listing(given, last='or' if test in LABEL_TESTS else 'and')}"
        for (name, test), given in values.items()
    )


def quantity_in(text: str, name: str, is_date: bool) -> float:
    """A value to compare a column of numbers or dates with."""
    if is_date:
        value = parse_date(text, day_first=False) if text[:4].isdecimal() else math.nan
    else:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
    if not math.isfinite(value):
        wanted = "a date such as 2024-01-31" if is_date else "a number"
        raise InputError(
            f"{quoted(name)} holds {'dates' if is_date else 'numbers'}, and {quoted(text)} is not {wanted}."
        )
    return value


def check_condition(table: Table, condition: Condition) -> None:
    name, test, value = condition
    _compared_with(table[name], test, value)


def _compared_with(column: Column, test: str, value: str) -> float:
    """A number, a date's days, or a label's code."""
    if test not in TESTS:
        raise InputError(f"A condition's test must be {listing(TESTS, last='or')}, and not {quoted(test)}.")
    if column.question:
        raise column.question.again()
    if column.is_quantity:
        return quantity_in(value, column.name, column.kind == "date")
    if test not in LABEL_TESTS:
        raise InputError(f"{quoted(column.name)} holds labels, which have no order. Use “is” (=) or “is not” (!=).")
    return column.labels.names.index(level_in(column, value))


def level_in(column: Column, label: str) -> str:
    known = column.labels.names
    if (level := spelled_as(label, known)) not in known:
        raise InputError(f"{quoted(column.name)} has no level {quoted(label)}. It has {names(known)}.")
    return level


def _meets(column: Column, test: str, value: str) -> Mask:
    limit = _compared_with(column, test, value)
    values = column.values if column.is_quantity else column.labels.codes
    if column.kind == "date" and limit % 1 == 0:  # “up to 31 January” takes in that evening
        values = np.floor(values)
    return np.asarray(COMPARE[test](values, limit) & ~column.missing)
