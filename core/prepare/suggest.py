"""Good first choices: which column is the target, and which columns make sense as features."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import most_terms
from ..tables.column import Column
from ..tables.spelling import name_key
from ..tables.table import Table
from ..types import Floats, Mask
from ..words import count, percent
from .outcome import usual_positive

TARGET_NAMES = re.compile(
    r"y|target|label|class|outcome|result|response|diagnosis|status|event|dead|died|death|fraud|spam|exited"
    r"|(is|has)?(surviv|churn|admit|cured|default$|attrition|approved|passed|purchased|converted).*"
)
ID_NAMES = re.compile(r"(^|[\W_])(?i:id|no|nr|number|key|index|row|obs|#)\.?$|[a-z]I[Dd]$|^(?i:unnamed|id[\W_])")
CODE_NAMES = re.compile(r"(?i)\b(zip|post|postal|plz)[\W_]?(code)?$|phone")
KEEP_ROWS = 0.75
MOST_LEVELS = 50
GLANCE = 2000  # rows looked at before a slower check on all of them


@dataclass(frozen=True)
class Advice:
    features: tuple[str, ...]
    reasons: dict[str, str]  # why each other column was left out
    giveaways: tuple[str, ...]  # columns that alone get every row right


def class_count(column: Column) -> int:
    """The number of different values, exact up to 20."""
    if column.kind in ("text", "date"):
        return len(column.cells)
    if column.kind == "number" and len(np.unique(column.values[:GLANCE])) > 20:
        return len(column.cells)
    return len(column.labels.names)


def suggest_target(table: Table) -> dict[str, Any]:
    """Settings for the likeliest target: one named like a target, or else the last with two classes."""
    classes = {column: class_count(column) for column in table.columns}
    last = table.columns[-1]

    def named_like_a_target(column: Column) -> bool:
        key = name_key(column.name)
        return bool(TARGET_NAMES.fullmatch(key)) and (column is last or key not in ("class", "status", "event"))

    def merit(column: Column) -> tuple[bool, bool, bool, bool, int]:
        few = classes[column] <= min(10, len(table) // 2 + 1)
        named = few and named_like_a_target(column)
        graded = few and column is last and not table.form.header_row
        return (
            named and classes[column] == 2,
            named or graded,
            classes[column] == 2,
            few,
            table.columns.index(column),
        )

    usable = [c for c in table.columns if classes[c] > 1 and c.kind in ("number", "category")]
    if not usable:
        raise InputError("Every column is text, dates or has only one class, so there is nothing to predict.")
    best = max(usable, key=merit)
    for column in table.columns:
        # A target with one class must be reported as such, not quietly swapped for a feature.
        meant = named_like_a_target(column) or (column is last and classes[best] > 10)
        if classes[column] == 1 and meant and not named_like_a_target(best):
            return {"target": column.name}
    return suggest_classes(best)


def suggest_classes(column: Column) -> dict[str, Any]:
    """Settings that make two classes of this column."""
    classes = class_count(column)
    choice: dict[str, Any] = {"target": column.name, "positive": (), "cut": None}
    if column.kind == "number" and classes > 2:
        low, middle, high = np.nanquantile(column.values, [0, 0.5, 1], method="lower")
        choice["cut"] = float(low if middle == high or (low == 0 and classes <= 10) else middle)
    elif column.kind == "category" and classes > 2:
        usual = usual_positive(column)
        common = column.labels.names[int(column.labels.counts.argmax())]
        choice["positive"] = (common if usual == column.labels.names[-1] and usual.lower() != "yes" else usual,)
    return choice


def suggest_features(table: Table, target: str, y: Floats, fill_missing: bool = False) -> Advice:
    known = ~np.isnan(y)
    others = [column for column in table.columns if column.name != target]
    reasons = {column.name: reason for column in others if (reason := unsuitable(column))}
    kept = [column for column in others if column.name not in reasons]
    giveaways = [column for column in kept if gives_away(column, y)]
    for column in giveaways:
        # A measurement may fairly separate the classes. A few values that do are the target again.
        if len(kept) > 1 and (
            class_count(column) <= 2 or column.kind == "category" or len(np.unique(y[known & ~column.missing])) < 2
        ):
            reasons[column.name] = "gives the answer away: it alone gets every row right"
            kept.remove(column)
    terms = {column: len(column.labels.names) - 1 if column.kind == "category" else 1 for column in kept}
    limit = most_terms(len(table))
    excess = sum(terms.values()) - limit
    for column in sorted(kept, key=terms.__getitem__)[::-1]:  # the widest first, and then the last
        if excess > 0:
            reasons[column.name] = f"would take the model past its limit of {limit:,} terms"
            excess -= terms[column]
            kept.remove(column)
    while len(kept) > 1 and not fill_missing and _complete(kept, known) < KEEP_ROWS * known.sum():
        worst = max(kept, key=lambda column: np.count_nonzero(column.missing & known))
        share = percent(worst.missing[known].mean(), 0)
        reasons[worst.name] = f"is missing in {share} of the rows, and would leave too few complete rows"
        kept.remove(worst)
    return Advice(tuple(column.name for column in kept), reasons, tuple(column.name for column in giveaways))


def _complete(columns: list[Column], known: Mask) -> int:
    gaps = [column.missing for column in columns if column.missing_count]
    return int(np.count_nonzero(known & ~np.logical_or.reduce(gaps) if gaps else known))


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
    return _identifier(column.name, head[~np.isnan(head)])


def _identifier(name: str, values: Floats) -> str:
    if len(values) < 5 or values[0] % 1 or (values % 1).any():
        return ""
    named, different = bool(ID_NAMES.search(name)), len(np.unique(values))
    counts_up = different == len(values) == np.ptp(values) + 1
    if counts_up and (named or (len(values) >= 20 and values.min() in (0, 1)) or len(values) > 200):
        return "is a row number"
    if (named and different > min(len(values) - 1, max(15, len(values) / 5))) or CODE_NAMES.search(name):
        return "is an ID or a code, not a quantity"
    return "is an ID or a code, not a quantity" if values.min() >= 1e15 else ""


def gives_away(column: Column, y: Floats) -> bool:
    return all(_predicts_all(column, y, rows) for rows in (slice(None, None, len(y) // 100 + 1), slice(None)))


def _predicts_all(column: Column, y: Floats, rows: slice) -> bool:
    present = ~(column.missing[rows] | np.isnan(y[rows]))
    positive = y[rows][present] == 1
    if positive.all() or not positive.any():
        return True  # the column is filled in for one class only
    if column.is_quantity:
        values = column.values[rows][present]
        ones, zeros = values[positive], values[~positive]
        return len(y) >= 10 and bool(ones.min() > zeros.max() or ones.max() < zeros.min())
    codes = column.labels.codes[rows][present]
    repeated = rows.step or len(codes) >= 5 * len(pd.unique(codes))
    return bool(repeated) and not np.isin(codes[positive], codes[~positive]).any()
