"""Tables of counts in layouts that cannot be read, and which must not pass for a few single cases."""

import re

import numpy as np

from ..errors import Answer, Question
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.cells import sample
from ..tables.values.labels import all_differ
from ..words import quoted
from .count_signs import (
    COUNT_NAMES,
    FEW_GROUPS,
    FEW_ROWS,
    MOST_ANSWERS,
    TINY,
    TWO_CLASSES,
    could_be_a_count,
    holds_counts,
    name_of,
)
from .keys import MATCHING, pattern_of, twin_rows

ONE_CASE = Answer("No, each row is one case", "counts", "")
SHARE = r" ?[(\[] ?[\d.,]+ ?%? ?[)\]]"
COUNT_AND_MORE = re.compile(rf"\d[\d,]*({SHARE}| ?/ ?\d[\d,]*({SHARE})?)|[\d.,]+ ?% ?\((n ?= ?)?[\d,/]+\)")
FEW_SUMMARY_ROWS = 8
LAYOUT = "a row for each group and a column of plain counts for each outcome, such as Group, Yes, No"


def check_the_layout(table: Table, target: Column, free: list[Column]) -> None:
    if len(table) > FEW_ROWS:
        return
    if cell := _count_with_its_share(table):
        raise _question(f"Do cells such as {quoted(cell)} count cases?")
    if runs_down_the_rows(table, target, free):
        # Within groups, one column may count the cases and the others describe them.
        counts = [column.name for column in free if could_be_a_count(column) and len(table) > len(target.labels.names)]
        answers = (Answer(f"No, only {quoted(name)} counts cases", "counts", name) for name in counts[:MOST_ANSWERS])
        raise _question(
            f"Is this a table of counts, with the classes of {quoted(target.name)} down its rows?", *answers
        )


def check_for_single_cases(table: Table, target: Column, free: list[Column]) -> None:
    """A few rows of labels and counts or shares, in which no class comes twice, are a summary of some kind."""
    if len(table) > FEW_SUMMARY_ROWS:
        return
    labels = [column for column in table.columns if column.kind == "category"]
    counts = [column for column in (target, *free) if _is_a_count_or_share(column)]
    if not (labels and counts and (target in counts or len(target.labels.names) == len(table))):
        return
    has_nothing_else = len(labels) + len(counts) == len(table.columns) and all_differ(pattern_of(labels, len(table)))
    if len(table) <= TINY or (has_nothing_else and len(counts) > 1):
        raise _question(f"Is this a table of {'counts' if any(map(holds_counts, counts)) else 'shares'}?")


def _is_a_count_or_share(column: Column) -> bool:
    if column.kind != "number":
        return False
    least, most = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    is_a_fraction = 0 <= least <= most <= 1 and not holds_counts(column)
    return bool(column.unit == "%" or is_a_fraction or (could_be_a_count(column) and most > TINY))


def _question(fault: str, *answers: Answer) -> Question:
    return Question(f"{fault} If so, lay it out with {LAYOUT}, and load it again.", *answers, ONE_CASE)


def _count_with_its_share(table: Table) -> str:
    """A cell such as “30 (30%)”, in a table that otherwise only names its groups and gives their sizes."""
    cells = {c: sample(c.cells) for c in table.columns if c.kind in ("category", "text")}
    matches = {c: [text for text in texts if COUNT_AND_MORE.fullmatch(text.strip())] for c, texts in cells.items()}
    counts = [column for column in cells if 2 * len(matches[column]) > len(cells[column])]
    rest = [column for column in table.columns if column not in counts]
    has_measurements = len(table) > FEW_GROUPS and any(c.kind != "category" and not could_be_a_count(c) for c in rest)
    if not counts or has_measurements:
        return ""
    labels = [column for column in rest if column.kind == "category"] or rest
    return matches[counts[0]][0] if all_differ(pattern_of(labels, len(table))) else ""


def runs_down_the_rows(table: Table, target: Column, free: list[Column]) -> bool:
    """Each class has one row, or one in each group, and several columns hold its counts."""
    if target.kind != "category" and target.labels.names not in TWO_CLASSES:
        return False
    is_count = holds_counts if len(table) <= TINY else could_be_a_count
    counts = [column for column in free if is_count(column) and np.nanmax(column.values) > 2]
    groups = [column for column in table.columns if column is not target and column not in counts]
    if len(counts) < 2 or any(COUNT_NAMES.fullmatch(name_of(column)) for column in counts):
        return False
    if not groups:
        return len(target.labels.names) == len(table) - target.missing_count <= TINY
    are_labels = all(column.kind == "category" for column in groups)
    is_matched = any(MATCHING.search(name_of(column)) for column in groups)
    is_crossed = are_labels and twin_rows(groups) == len(table)
    return is_crossed and all_differ(pattern_of([*groups, target], len(table))) and not is_matched
