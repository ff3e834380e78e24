"""Telling which of two counts is the event, and which the cases without it."""

import numpy as np

from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.spelling import label_key
from ..tables.values.yes_no import SIDES
from ..types import Floats
from .count_signs import (
    counted_thing,
    fits_within,
    holds_counts,
    name_of,
)
from .event_words import are_opposites, is_denied_by


def is_the_event_beside(table: Table, event: Column, other: Column) -> bool:
    if are_initials(event, other):  # Y may as well be out of N, if it fits and no column adds the two up
        is_next = abs(table.columns.index(event) - table.columns.index(other)) == 1
        return is_next and (not fits_within(event, other) or _has_column(table, event.values + other.values))
    is_yes_beside_no = _side_of(event) == 1 and _side_of(other) == 0 and not _has_numbered_columns(table)
    is_denied = any(is_denied_by(name(event), name(other)) for name in (name_of, counted_thing))
    is_signed = event.name.endswith("+") and other.name in (event.name[:-1] + minus for minus in "-−–")
    return is_yes_beside_no or is_denied or is_signed or are_opposites(counted_thing(event), counted_thing(other))


def are_initials(event: Column, other: Column) -> bool:
    return (event.name, other.name) in (("Y", "N"), ("T", "F")) and holds_counts(event) and holds_counts(other)


def _has_column(table: Table, values: Floats) -> bool:
    """One that has these values, wherever they are known."""
    known = ~np.isnan(values)
    numbers = (column for column in table.columns if column.kind == "number")
    return bool(known.any()) and any(np.array_equal(column.values[known], values[known]) for column in numbers)


def _side_of(column: Column) -> int | None:
    """Of a name such as True or 1. A letter is too often something else, as in y out of n."""
    key = label_key(column.name)
    return None if len(key) == 1 and key.isalpha() else SIDES.get(key)


def _has_numbered_columns(table: Table) -> bool:
    return table.names[0] == "0" or "2" in table.names
