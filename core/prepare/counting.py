"""Recognising a table whose rows each stand for many cases."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..errors import Answer, InputError, Question
from ..settings import Settings
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.spelling import words_in
from ..words import quoted
from .identifiers import identifier
from .outcome import Counting

COUNT_NAMES = re.compile(
    r"n|(\w+ )?(freq|frequency|count|counts)|cnt|tally|cases|num|number|total|size|anzahl|häufigkeit|effectif"
    r"|(n|no|num|number|count) (of )?(cases|obs|rows|people|persons|patients|students|respondents)|n?obs|weights?|wt"
)
TRIAL_NAMES = re.compile(
    r"[nm]|size|total|(n |no |num |number |total )?(of )?"
    r"(n?trials?|tested|treated|exposed|subjects|attempts|examined|sampled|at risk|tries|applicants|applied|visitors)"
    r"|n ?total|total n|(sample|group|batch) size|number|denominator|gesamt"
)
OPPOSITES = [
    ("success|successes", "failure|failures|fails?"),
    ("dead|died|killed|deaths", "alive|survived|survivors|living"),
    ("n?cases", "n?controls"),
    ("events?", "non ?events?"),
    ("yes", "no"),
    ("pos|positives?", "neg|negatives?"),
    ("admitted|accepted", "rejected"),
    ("pass|passed", "fail|failed"),
    ("wins?|won", "loss|losses|lost"),
]
MOST_ROWS, MOST_COLUMNS, FEW_VALUES = 200_000, 15, 12
SMALL = 2000


def counting_of(table: Table, settings: Settings) -> Counting:
    """The one that the settings name or, if they say nothing, the one that the table shows."""
    given = {kind: getattr(settings, kind) for kind in ("counts", "trials", "failures")}
    named = {kind: table[name].name for kind, name in given.items() if name}
    if len(named) > 1:
        raise InputError(f"Give either {' or '.join(named)}: each of them says how many cases a row holds.")
    if any(name is not None for name in given.values()):
        return Counting(**named)
    target = table[settings.target or ""]
    taken = {table.find(name) for name in (*(settings.features or ()), *settings.categorical)}
    free = [column for column in table.columns if column is not target and column not in taken]
    if len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        return Counting()
    has_classes = settings.positive or settings.negative or settings.cut is not None
    events = None if has_classes else events_counting(target, free)
    return events or Counting(_count_column(table, target, free, settings.features is None))


def _name(column: Column) -> str:
    return " ".join(words_in(column.name))


def holds_counts(column: Column, rows: int | None = None) -> bool:
    values = column.values[:rows]
    present = values[~np.isnan(values)]
    return bool(
        column.kind == "number" and not column.unit and present.size and present.min() >= 0 and not (present % 1).any()
    )


def events_counting(target: Column, others: Collection[Column]) -> Counting | None:
    """The column that this one counts its events out of, or beside."""
    partners = [c for c in others if TRIAL_NAMES.fullmatch(_name(c)) or _are_opposites(target, c)]
    if not partners or not holds_counts(target) or np.nanmax(target.values) < 2 or len(target.labels.names) < 2:
        return None
    if target.labels.names == ("1", "2"):  # two classes, far more often than a count
        return None
    partners = list(filter(holds_counts, partners))
    for column in partners:
        if TRIAL_NAMES.fullmatch(_name(column)) and not (target.values > column.values).any():
            return Counting(trials=column.name)
    return next((Counting(failures=column.name) for column in partners if _are_opposites(target, column)), None)


def _are_opposites(first: Column, second: Column) -> bool:
    one, other = (re.sub(r"^(n|no|num|number) (of )?", "", _name(column)) for column in (first, second))
    pairs = (*OPPOSITES, *(pair[::-1] for pair in OPPOSITES))
    return any(re.fullmatch(a, one) and re.fullmatch(b, other) for a, b in pairs)


def _count_column(table: Table, target: Column, free: list[Column], by_shape_too: bool) -> str:
    """Counted rows are each a different cell of a cross-table, and mostly have a twin in the other class."""
    numbers = [column for column in free if column.kind == "number" and not identifier(column)]
    named = [column for column in numbers if COUNT_NAMES.fullmatch(_name(column))]
    unnamed = [c for c in numbers if c not in named and holds_counts(c)] if by_shape_too and len(table) <= SMALL else []
    for column in (*named, *unnamed):
        rest = [c for c in table.columns if c not in (column, target) and not identifier(c) and not restates(c, column)]
        if not rest or np.nanmax(column.values, initial=0) <= 1:
            continue
        pattern = (
            pd.DataFrame({at: c.labels.codes for at, c in enumerate(rest)}).groupby(list(range(len(rest)))).ngroup()
        )
        all_differ = not pd.DataFrame({"pattern": pattern, "class": target.labels.codes}).duplicated().any()
        twinned = float(pattern.duplicated(keep=False).mean())
        if column in unnamed:
            if all_differ and twinned == 1 and len(table) >= 4:
                raise _question(column)
        elif all_differ and twinned >= 0.5:
            return column.name
        elif _is_plainly_a_count(column) and holds_counts(column) and _are_few_valued(rest, all_differ, len(table)):
            raise _question(column)
    return ""


def _is_plainly_a_count(column: Column) -> bool:
    return _name(column) in ("n", "freq", "frequency", "count", "counts")


def _are_few_valued(columns: list[Column], all_differ: bool, rows: int) -> bool:
    """A cross-table with many empty cells, or one from which a column was removed."""
    few = all(len(column.labels.names) <= FEW_VALUES for column in columns)
    return few and (all_differ or rows <= 100)


def restates(column: Column, count: Column) -> bool:
    """A share or a percentage worked out from the count."""
    if column.kind != "number" or not (total := np.nansum(count.values)):
        return False
    return is_share(column, count.values / total)


def is_share(column: Column, shares: np.ndarray) -> bool:
    """To within the rounding of a printed table."""
    spread = np.nanmax(shares) - np.nanmin(shares)
    near = (np.nanmax(np.abs(column.values / scale - shares)) <= min(0.0051, spread / 10) for scale in (1, 100))
    return column.missing_count < len(shares) and any(near)


def _question(column: Column) -> Question:
    return Question(
        f"Does {quoted(column.name)} say how many cases each row stands for?",
        Answer("Yes, it counts cases", "counts", column.name),
        Answer("No, each row is one case", "counts", ""),
    )
