"""The columns by which a table of counts is laid out, apart from those that only describe its rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..tables.columns.column import Column
from ..tables.values.labels import all_differ, combined
from ..types import Ints

MATCHING = re.compile(r"pair|match|strat|twin|\bset\b")  # names of a column that pairs single cases


def pattern_of(columns: Sequence[Column], rows: int) -> Ints:
    return combined((column.labels.codes for column in columns), rows)


def as_written(column: Column) -> Column:
    """Labels that are marked as missing still tell a table's rows apart."""
    return replace(column, marks=frozenset({""})) if column.marks_found and not column.is_quantity else column


def keys_among(columns: Sequence[Column], target: Column | None = None) -> list[Column]:
    """Those that are needed, with the target, to tell all the rows apart; none if even all of them do not."""
    keys = sorted(columns, key=lambda column: (len(column.labels.names), column.kind == "number"), reverse=True)

    def suffice(some: list[Column]) -> bool:
        return bool(some) and all_differ(pattern_of([*some, *filter(None, [target])], len(some[0].cells)))

    if not suffice(keys):
        return []
    for column in list(keys):  # the most varied go first: an average differs in nearly every row
        if suffice(others := [key for key in keys if key is not column]):
            keys = others
    return keys


def twin_rows(columns: Sequence[Column]) -> int:
    """How many rows agree with another in all these columns."""
    pattern = pattern_of(columns, len(columns[0].cells))
    return int(np.count_nonzero(np.bincount(pattern)[pattern] > 1))
