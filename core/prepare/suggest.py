"""Which columns make sense as features."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..limits import most_terms
from ..tables.columns.column import Column
from ..tables.values.spelling import name_key
from ..types import Floats, Mask
from ..words import count, percent
from .cases import Cases
from .identifiers import GLANCE, identifier, is_a_row_number_by_values_alone, repeated_identifier
from .targets import class_count

SURVEY_WEIGHT = re.compile(
    r"(p|i|sampl(e|ing)|samp|survey|case|design|person|final|fnl)(weight|wgt|wt)|wtmec.*|wtint.*"
)
KEEP_ROWS = 0.75
MOST_LEVELS = 50
MOST_TIED = 0.25  # of a class
GIVES_AWAY = "gives the answer away: it alone splits the classes"


@dataclass(frozen=True)
class Advice:
    features: tuple[str, ...]
    reasons: dict[str, str]  # why each other column was left out
    giveaways: tuple[str, ...]  # columns that alone get every row right


def suggest_features(cases: Cases, fill_missing: bool = False, wary: bool = False) -> Advice:
    """If `wary`, a measurement that gives the answer away is left out too, though it may be fair."""
    y, table, outcome = cases.y, cases.table, cases.outcome
    known = ~np.isnan(y)
    others = [column for column in cases.source.columns if column.name not in (outcome.column, outcome.counting.column)]
    reasons = {column.name: reason for column in others if (reason := _unsuitable_among(cases, column))}
    if len(reasons) == len(others):  # with nothing else to go by, 1, 2, 3 is the measurement
        reasons = {c.name: reasons[c.name] for c in others if not is_a_row_number_by_values_alone(c)}
    kept = [table[column.name] for column in others if column.name not in reasons]
    giveaways = [column for column in kept if gives_away(column, y)]
    for column in giveaways:
        # A few values that get every row right are the target again.
        few = class_count(column) <= 2 or column.kind == "category" or len(np.unique(y[known & ~column.missing])) < 2
        if len(kept) > 1 and (few or wary):
            reasons[column.name] = GIVES_AWAY
            kept.remove(column)
    terms = {column: len(column.labels.names) - 1 if column.kind == "category" else 1 for column in kept}
    limit = most_terms(len(table) if cases.weights is None else cases.among(known))
    excess = sum(terms.values()) - limit
    for column in sorted(kept, key=terms.__getitem__)[::-1]:  # the widest first, and then the last
        if excess > 0:
            reasons[column.name] = f"would take the model past its limit of {limit:,} terms"
            excess -= terms[column]
            kept.remove(column)
    while len(kept) > 1 and not fill_missing and cases.among(_complete(kept, known)) < KEEP_ROWS * cases.among(known):
        worst = max(kept, key=lambda column: cases.among(column.missing & known))
        share = percent(cases.among(worst.missing & known) / cases.among(known), 0)
        reasons[worst.name] = f"is missing in {share} of the rows, and would leave too few complete rows"
        kept.remove(worst)
    return Advice(tuple(column.name for column in kept), reasons, tuple(column.name for column in giveaways))


def _complete(columns: list[Column], known: Mask) -> Mask:
    gaps = [column.missing for column in columns if column.missing_count]
    return known & ~np.logical_or.reduce(gaps) if gaps else known


def _unsuitable_among(cases: Cases, column: Column) -> str:
    if cases.weights is None:
        return unsuitable(column)
    if cases.restates_the_counts(column):
        return "was worked out from the counts"
    if column in cases.summaries:
        return "describes each class of a group apart, so it would give the answer away"
    # A counted table may well have one row for each dose or town.
    is_dose = column.kind == "number" and not identifier(column)
    judged = cases.table[column.name] if is_dose or column.kind == "category" else column
    if cases.totals and judged.missing_count:  # a gap in a total is no gap among the cases
        are_cases = ~np.isin(np.arange(len(cases.source)), cases.totals)
        judged = judged.taken(np.flatnonzero(np.repeat(are_cases, len(judged.cells) // len(are_cases))))
    return unsuitable(judged)


def unsuitable(column: Column) -> str:
    """Why this column makes a poor feature, as the end of a sentence; "" if it is fine."""
    rows = len(column.cells)
    if column.kind == "text":
        return "is an ID or free text: most of its values are different"
    if column.missing_count == rows:
        return "is empty"
    if column.missing_count > rows / 2:
        return f"is mostly empty ({percent(column.missing_count / rows, 0)} missing)"
    if column.kind == "date":
        return "holds dates"
    if column.kind == "category":
        levels = len(column.labels.names)
        if levels == rows - column.missing_count > 5:
            return "is an ID or free text: all its values are different"
        if levels > MOST_LEVELS:
            return f"has too many categories ({count(levels, 'value')})"
        return "is constant: it has one value" if levels == 1 else ""
    head = column.values[:GLANCE]
    if np.fmin.reduce(head) == np.fmax.reduce(head) and np.nanmin(column.values) == np.nanmax(column.values):
        return "is constant: it has one value"
    if SURVEY_WEIGHT.fullmatch(name_key(column.name)):
        return "is a survey weight, and only whole counts can weight the rows"
    return identifier(column) or repeated_identifier(column)


def gives_away(column: Column, y: Floats) -> bool:
    return all(_predicts_all(column, y, rows) for rows in (slice(None, None, len(y) // 100 + 1), slice(None)))


def _predicts_all(column: Column, y: Floats, rows: slice) -> bool:
    present = ~(column.missing[rows] | np.isnan(y[rows]))
    positive = y[rows][present] == 1
    if positive.all() or not positive.any():
        return True  # the column is filled in for one class only
    if column.is_quantity:
        values = column.values[rows][present]
        lower, upper = sorted((values[positive], values[~positive]), key=lambda side: (side.min(), side.max()))
        if len(y) < 10 or lower.max() > upper.min():
            return False
        # Rounding puts a few rows of both classes on the boundary. A sample cannot tell how many.
        return bool(rows.step or max(np.mean(lower == upper.min()), np.mean(upper == lower.max())) <= MOST_TIED)
    codes = column.labels.codes[rows][present]
    repeated = rows.step or len(codes) >= 5 * len(pd.unique(codes))
    return bool(repeated) and not np.isin(codes[positive], codes[~positive]).any()
