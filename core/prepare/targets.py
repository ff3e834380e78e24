"""Which column a table most likely wants predicted, and how to make two classes of it."""

import re
from typing import Any

import numpy as np

from ..errors import InputError
from ..settings import DEFAULTS
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.spelling import label_key, name_key, words_in
from ..tables.values.yes_no import SIDES
from .counting import MOST_COLUMNS, counting_of, events_counting
from .identifiers import GLANCE, identifier
from .outcome import EVENTS as POSITIVES
from .outcome import NON_EVENTS, real_answers, usual_positive

ROLES = re.compile(r"y|target|label|class|outcome|result|response|diagnosis|status|event")
VAGUE = ("class", "status", "event")  # as often a feature, unless they stand first or last
EVENTS = re.compile(
    r"(is|has|was)?(surviv|churn|(re)?admi(t|ssion)|cured|attrition|approved|passed|purchased|converted|relapse"
    r"|recurr|subscribed|clicked|cancel+ed|defaulted).*|(is|has)?(dead|died|deaths?|killed|mortality|fraud|spam|exited"
    r"|default|bought|stroke|chd|disease|success(es)?|n?cases|events|numdead)"
)
ABOUT_THE_PERSON = {"sex", "gender", "male", "female", "married", "smoker", "smoke", "race", "site", "arm", "treatment"}
ABOUT_THE_FORM = {"complete", "completed", "finished", "consent", "split", "train", "test", "fold", "set", "progress"}
MOST_CLASSES = 10
NAMED, TWO_CLASSES = 20, 8  # points


def class_count(column: Column) -> int:
    """The number of different values, exact up to 20."""
    if column.kind in ("text", "date"):
        return len(column.cells)
    if column.kind == "number" and len(np.unique(column.values[:GLANCE])) > 20:
        return len(column.cells)
    return len(column.labels.names)


def _answer_count(column: Column) -> int:
    classes = class_count(column)
    return len(real_answers(column.labels.names)) if 2 < classes <= MOST_CLASSES else classes


def likely_targets(table: Table) -> list[str]:
    """The columns that could be predicted, the likeliest first."""
    if not isinstance(table, Table):
        raise InputError("Pass the data through read_table first.")
    points = _points(table)
    ranked = sorted(points, key=lambda column: (points[column], table.columns.index(column)), reverse=True)
    return [column.name for column in ranked]


def is_named_as_the_target(table: Table, name: str) -> bool:
    """Whether its name settles it, so that choosing it is no guess."""
    return _name_points(table[name], _ends(table)) == NAMED


def _ends(table: Table) -> tuple[Column, Column]:
    """The first and the last column that say something about a case."""

    def is_content(column: Column) -> bool:
        about_the_form = ABOUT_THE_FORM & set(words_in(column.name))
        return column.kind in ("number", "category") and not about_the_form and not identifier(column)

    varied = (column for column in table.columns if is_content(column) and class_count(column) > 1)
    first = next(varied, table.columns[0])
    return first, next(filter(is_content, reversed(table.columns)), table.columns[-1])


def _name_points(column: Column, ends: tuple[Column, Column]) -> int:
    key, words = name_key(column.name).rstrip("?"), words_in(column.name)
    if (ROLES.fullmatch(key) and (key not in VAGUE or column in ends)) or EVENTS.fullmatch(key):
        return NAMED
    if ABOUT_THE_FORM & set(words):
        return -6
    if any(EVENTS.fullmatch(word) or (ROLES.fullmatch(word) and word not in VAGUE) for word in words):
        return 0 if {"prior", "previous", "prev", "history", "family"} & set(words) else 5
    return -4 if ABOUT_THE_PERSON & set(words) else 0


def _points(table: Table) -> dict[Column, int]:
    """For two classes, for a telling name, and for standing last or first."""
    (first, last), points = _ends(table), {}
    for column in table.columns:
        classes = _answer_count(column) if column.kind in ("number", "category") else 0
        if classes < 2 or identifier(column):
            continue
        few = classes <= min(MOST_CLASSES, len(table) // 2 + 1)
        name, place = _name_points(column, (first, last)), 3 * (column is last) + 2 * (column is first)
        place -= 6 * (column.missing_count > 0.75 * len(table))
        if len(table.columns) <= MOST_COLUMNS and events_counting(
            column, [c for c in table.columns if c is not column]
        ):
            points[column] = TWO_CLASSES - 1 + max(name, 0)
        elif classes == 2:
            points[column] = TWO_CLASSES + name + place
        elif few:
            graded = column is last and not table.form.header_row  # as in the UCI collection
            points[column] = name + place + 9 * graded
        else:
            points[column] = min(name, 5) + place - 10
    return points


def suggest_target(table: Table, counts: str | None = None) -> dict[str, Any]:
    """Settings for the likeliest target. One that has a single class is chosen too, so that it is refused by name."""
    ranked, ends = likely_targets(table), _ends(table)
    best = table[ranked[0]] if ranked else None
    if not (best and _name_points(best, ends) == NAMED):
        for column in table.columns:
            if column.kind in ("number", "category") and class_count(column) == 1 and _is_evident(column, best, ends):
                return {"target": column.name}
    if best is None:
        raise InputError("Every column is text, dates or has only one class, so there is nothing to predict.")
    return suggest_outcome(table, best.name, counts)


def _is_evident(column: Column, best: Column | None, ends: tuple[Column, Column]) -> bool:
    name = _name_points(column, ends)
    if name == NAMED or (column is ends[1] and name > 0):
        return True
    no_rival = best is None or _answer_count(best) > 2 or _name_points(best, ends) < 0
    looks_like_a_class = label_key(column.labels.names[0]) in {*SIDES, *POSITIVES, *NON_EVENTS}
    return column is ends[1] and no_rival and (looks_like_a_class or best is None or class_count(best) > MOST_CLASSES)


def suggest_outcome(table: Table, target: str, counts: str | None = None) -> dict[str, Any]:
    """Settings that make two classes of this column. `counts` is as in Settings."""
    column = table[target]
    counting = counting_of(table, DEFAULTS.but(target=column.name, counts=counts))
    found = {"counts": counting.counts, "trials": counting.trials or None, "failures": counting.failures or None}
    classes = {"target": column.name, "positive": (), "negative": (), "cut": None}
    return classes | found | ({} if counting.counts_events else suggest_classes(column))


def suggest_classes(column: Column) -> dict[str, Any]:
    """A cut or a positive label, where the column has more than two classes."""
    classes = _answer_count(column)
    if column.kind == "number" and classes > 2:
        low, middle, high = np.nanquantile(column.values, [0, 0.5, 1], method="lower")
        return {"cut": float(low if middle == high or (low == 0 and classes <= MOST_CLASSES) else middle)}
    if column.kind == "category" and classes > 2:
        rows = dict(zip(column.labels.names, column.labels.counts.tolist(), strict=True))
        usual, answers = usual_positive(column), real_answers(column.labels.names)
        by_order_alone = usual == answers[-1] and label_key(usual) not in POSITIVES
        return {"positive": (max(answers, key=rows.__getitem__) if by_order_alone else usual,)}
    return {}
