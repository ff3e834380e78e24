"""Recognising a target that counts events: out of another column's cases, or beside those without the event."""

import re
from collections.abc import Collection

import numpy as np

from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.spelling import words_in
from ..types import Floats
from .event_words import EVENT_COUNTS, OPPOSITES
from .outcome import Counting

TRIAL_NAMES = re.compile(
    r"[nm]|size|total|number|denominator|gesamt|n?total|(sample|group|batch) size|n?trials?|tested|treated|exposed"
    r"|subjects|patients|animals|mice|insects|attempts|examined|sampled|at risk|tries|applicants|applications|applied"
    r"|visitors|users|impressions|sent|births"
)
SHARE_NAMES = re.compile(
    r"((row|col|column|cum|cumulative) )?(p|prop|proportion|mortality|share|pct|perc|percent(age)?|)"
)
DESIGN_NAMES = re.compile(r"(log ?|l)?(dose|conc\w*)|age|period|year|month|week|day|time|temp\w*|level|grade|group|x")
VAGUE_TRIAL_NAMES = ("m", "size", "total", "number")  # as often a measurement
FEW_ROWS, FEW_COLUMNS, FEW_CLASSES = 100, 6, 3
ROWS_A_VALUE = 3
MOSTLY = 0.8  # of the rows. The rest are typing errors, which are then refused by row.


def name_of(column: Column) -> str:
    return " ".join(words_in(column.name))


def _counted_thing(column: Column) -> str:
    """“n_dead” and “Number of patients” without their first words."""
    return re.sub(r"^(n|no|num|number|total) (of )?|^num(?!ber)(?=\w)", "", name_of(column))


def holds_counts(column: Column, rows: int | None = None) -> bool:
    values = column.values[:rows]
    present = values[~np.isnan(values)]
    is_bare_number = column.kind == "number" and not column.unit
    return bool(is_bare_number and present.size and present.min() >= 0 and not (present % 1).any())


def is_named_as_a_share(column: Column) -> bool:
    return column.kind == "number" and bool(SHARE_NAMES.fullmatch(name_of(column)))


def events_from_shares(target: Column, trials: Floats) -> Floats | None:
    """A share of each row's trials as a count, if it is one to within the rounding of a printed table."""
    if target.kind != "number" or not (target.unit == "%" or (target.values % 1 > 0).any()):
        return None
    if np.nanmax(target.values) > 1 and not (target.unit or is_named_as_a_share(target)):
        return None
    events = target.values * trials / (100 if target.unit == "%" or np.nanmax(target.values) > 1 else 1)
    return events.round() if not (np.abs(events - events.round()) > 0.0051 * trials).any() else None


def events_counting(table: Table, target: Column, others: Collection[Column]) -> Counting | None:
    """The names must say so, or the table be a small one that could hardly mean anything else."""
    if target.kind != "number" or (np.fmax.reduce(target.values) <= 1 and not is_named_as_a_share(target)):
        return None
    for column in others:
        if (
            TRIAL_NAMES.fullmatch(_counted_thing(column))
            and holds_counts(column)
            and _counts_among(table, target, column)
        ):
            return Counting(trials=column.name)
    opposite = next((c for c in others if is_the_event_beside(target, c) or is_the_event_beside(c, target)), None)
    if opposite and holds_counts(opposite) and _could_count_events(target):
        return Counting(failures=opposite.name)
    return None


def _counts_among(table: Table, target: Column, trials: Column) -> bool:
    if is_named_as_a_share(target) and events_from_shares(target, trials.values) is not None:
        return len(table) <= FEW_ROWS and not any(map(is_named_as_events, table.columns))
    if not _could_count_events(target):
        return False
    if is_named_as_events(target):
        return _mostly_fits_within(target, trials) and not _could_be_a_measurement(table, target, trials)
    is_a_grade = _repeats_its_values(target) and len(trials.labels.names) > 1
    return _stands_beside(table, target, trials) and not is_a_grade and not DESIGN_NAMES.fullmatch(name_of(target))


def _mostly_fits_within(target: Column, trials: Column) -> bool:
    return float(np.mean(~(target.values > trials.values))) >= MOSTLY


def _could_be_a_measurement(table: Table, target: Column, trials: Column) -> bool:
    """A “size” or “total” in a long table, or beside a target of a few classes."""
    has_few_classes = len(target.labels.names) <= FEW_CLASSES and len(table) > ROWS_A_VALUE * FEW_CLASSES
    return name_of(trials) in VAGUE_TRIAL_NAMES and (len(table) > FEW_ROWS or has_few_classes)


def _repeats_its_values(column: Column) -> bool:
    """As grades do, while counts of events mostly differ."""
    return len(column.cells) > ROWS_A_VALUE * len(column.labels.names)


def _stands_beside(table: Table, target: Column, trials: Column) -> bool:
    """In a small table, and never above it."""
    is_small = len(table) <= FEW_ROWS and len(table.columns) <= FEW_COLUMNS
    is_next = abs(table.columns.index(target) - table.columns.index(trials)) == 1
    return is_small and is_next and not (target.values > trials.values).any()


def possible_trials(table: Table, target: Column, others: Collection[Column]) -> Column | None:
    """A column of any name, such as “beetles”, beside a target that is named like “killed”."""
    if not is_named_as_events(target) or not _could_count_events(target) or _repeats_its_values(target):
        return None
    counts = (c for c in others if holds_counts(c) and not DESIGN_NAMES.fullmatch(name_of(c)))
    return next((column for column in counts if _stands_beside(table, target, column)), None)


def _could_count_events(column: Column) -> bool:
    """0 and 1, or 1 and 2, are two classes far more often."""
    return holds_counts(column) and column.labels.names not in (("0", "1"), ("1", "2")) and len(column.labels.names) > 1


def is_named_as_events(column: Column) -> bool:
    return bool(EVENT_COUNTS.fullmatch(_counted_thing(column)))


def is_the_event_beside(event: Column, other: Column) -> bool:
    names = _counted_thing(event), _counted_thing(other)
    if names[1] in (f"not {names[0]}", f"non {names[0]}"):
        return True
    return any(re.fullmatch(first, names[0]) and re.fullmatch(second, names[1]) for first, second in OPPOSITES)
