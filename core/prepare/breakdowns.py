"""A counted table that holds the same cases more than once: by sex, say, and then by age."""

import re

import numpy as np
import pandas as pd

from ..errors import Answer, Question
from ..tables.columns.column import Column
from ..tables.table import Table
from ..types import Floats, Ints, Mask
from ..words import listing, quoted
from .count_signs import name_of
from .counting import is_examined
from .keys import as_written, pattern_of

BREAKDOWN_NAMES = re.compile(r"(variable|characteristic|factor|breakdown|dimension|attribute)s?")
OVERALL = -2  # the number of a run that is one group of all the cases
FEWEST_CASES = 30  # among fewer, sums agree by chance


def repeated_rows(table: Table, target: Column, cases: Floats) -> Mask:
    """The rows of every breakdown but the first, once their labels are marked as missing. Until then, a question.

    `cases` has each row's number of either class.
    """
    held = cases.any(axis=1)
    labelled = [column for column in table.columns if column.kind in ("category", "text") and column is not target]
    if not (labelled and held.any() and is_examined(table)):
        return np.zeros(len(table), bool)
    typed = list(map(as_written, labelled))
    part = np.full(len(table), -1)
    part[held] = _parts(pd.factorize(pattern_of(typed, len(table))[held])[0], cases[held])
    later = part > 0
    telling = [column for column, own in zip(labelled, typed, strict=True) if _parts_them(own, part)]
    if any(column.marks_found and column.missing[later].all() for column in telling):
        return later | (part == OVERALL)
    if telling and not any(column.has_own_marks for column in telling):
        raise _question(telling[0], later)
    return np.zeros(len(table), bool)


def _parts(groups: Ints, cases: Floats) -> Ints:
    """For each row, which run of groups it is in, where several runs have the same cases of both classes; or else 0."""
    sizes = np.column_stack([np.bincount(groups, side) for side in cases.T])
    running = np.cumsum(sizes, axis=0)
    totals = running.sum(axis=1)
    is_by_design = np.ptp(sizes.sum(axis=1)) == 0  # groups of one size, whose events may well add up alike
    for end in [] if is_by_design else np.flatnonzero((totals[-1] % totals == 0) & (totals >= FEWEST_CASES)).tolist():
        multiples = np.arange(1, min(totals[-1] // totals[end], len(sizes)) + 1)
        ends = np.searchsorted(totals, totals[end] * multiples)
        are_runs = np.diff([-1, *ends]) > 1
        if (
            are_runs.sum() > 1
            and ends[-1] == len(sizes) - 1
            and (running[ends] == np.outer(multiples, running[end])).all()
        ):
            return np.where(are_runs, np.cumsum(are_runs) - 1, OVERALL)[np.searchsorted(ends, groups)]
    return np.zeros(len(groups), int)


def _parts_them(column: Column, part: Ints) -> bool:
    """The second run has labels of its own. Sites with the same groups do too, but just one each."""
    first, second = (set(column.labels.codes[part == number].tolist()) - {-1} for number in (0, 1))
    is_enough = len(second) > 1 or (second and BREAKDOWN_NAMES.fullmatch(name_of(column)))
    return bool(is_enough) and first.isdisjoint(second)


def _question(column: Column, later: Mask) -> Question:
    labels = [column.labels.names[code] for code in np.unique(column.labels.codes[later]) if code >= 0]
    return Question(
        f"The rows with {listing(map(quoted, labels), 4, 'or')} in {quoted(column.name)} add up to the same cases "
        "as the first rows. Are these the same cases, broken down in another way?",
        Answer("The same, so use only the first rows", "missing", [*column.marks_found, *labels], column.name),
        Answer("Different cases", "missing", list(column.marks_found), column.name),
    )
