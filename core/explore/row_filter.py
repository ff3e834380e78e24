"""Finding rows among the predictions: by a text in any cell, and by conditions on columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ..errors import InputError
from ..parallel import TEXT_COST, each
from ..prepare.conditions import LABEL_TESTS, TESTS, Condition, meeting
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.cells import Cells, as_text, holds_numbers
from ..types import Mask, Progress
from ..words import quoted

TEXT_TESTS = {"has": "contains", "lacks": "does not contain"}
GAP_TESTS = {"filled": "has a value", "empty": "has no value"}
WORDS = TESTS | TEXT_TESTS | GAP_TESTS
IN_NUMBERS = set("0123456789+-.e")


def tests_for(column: Column) -> list[str]:
    """Those that suit it, the usual one first."""
    if column.is_quantity:
        return [">=", "<=", ">", "<", *LABEL_TESTS, *GAP_TESTS]
    return [*(LABEL_TESTS if column.kind == "category" else ()), *TEXT_TESTS, *GAP_TESTS]


def condition_text(condition: Condition) -> str:
    name, test, value = condition
    return f"{name} {WORDS.get(test, test)} {quoted(value) if test in TEXT_TESTS else value}".rstrip()


def rows_meeting(table: Table, column: Column, conditions: Sequence[Condition]) -> Mask:
    """Of one column, which need not be the table's own. Several values for “is” are alternatives."""
    if any(test not in tests_for(column) for _, test, _ in conditions):
        raise InputError(f"{quoted(column.name)} no longer holds that kind of value.")
    met = meeting(replace(table, columns=(column,)), [one for one in conditions if one[1] in TESTS])
    for _, test, value in conditions:
        if test in TEXT_TESTS:
            met &= _containing(column.cells, value) == (test == "has")
        elif test in GAP_TESTS:
            gaps = np.asarray(column.cells.is_null()) if column.kind == "text" else column.missing
            met &= gaps == (test == "empty")
    return met


def rows_containing(columns: Sequence[Cells], text: str, progress: Progress) -> Mask:
    """In any of these columns, whatever its case."""
    found = np.zeros(len(columns[0]), bool)
    searched = [cells for cells in columns if not holds_numbers(cells) or set(text) <= IN_NUMBERS]
    size = TEXT_COST * len(found) * len(searched)
    for done, rows in enumerate(each(lambda cells: _containing(cells, text), searched, size), start=1):
        found |= rows
        progress(done / len(searched))
    return found


def _containing(cells: Cells, text: str) -> Mask:
    has_case = text.lower() != text.upper()  # a search that ignores case is much the slower
    return np.asarray(pc.match_substring(as_text(cells), text, ignore_case=has_case).fill_null(False))
