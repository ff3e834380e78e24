"""What a column's name and values say about whether it counts something."""

import re

import numpy as np

from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.total_words import EVERYONE, TOTAL
from .event_words import EVENT_COUNTS
from .identifiers import identifier

COUNT_NAMES = re.compile(
    r"n|no|num|number|freq|frequency|(\w+ )?counts?|cnt|tally|cases|anzahl|häufigkeit|effectif|nobs"
    r"|(n|no|num|number|count) (of )?(cases|obs|rows|people|persons|patients|students|respondents)"
    r"|((distinct|unique) )?(count|cnt|anzahl) .+|sum (of )?(n|freq|frequency|count)"
    r"|(n|no|num|number) (of )?(\w+ )?ids?"
)
TRIAL_NAMES = re.compile(
    r"[nm]|size|tot(al)?|number|denominator|gesamt|n?total|(sample|group|batch) size|n?trials?|tested|treated|exposed"
    r"|subjects|patients|animals|mice|insects|attempts|examined|sampled|at risk|tries|applicants|applications|applied"
    r"|visitors|users|impressions|sent|births|inspected"
)
SHARE_NAMES = re.compile(
    r"((row|col|column|cum|cumulative) )?(p|prop|proportion|mortality|share|pct|perc|percent(age)?|)"
)
DESIGN_NAMES = re.compile(r"(log ?|l)?(dose|conc\w*)|age|period|year|month|week|day|time|temp\w*|level|grade|group|x")
GROUP_NAMES = re.compile(r"(log ?|l)?(dose|conc\w*)|group|study|arm|treatment")
SUMMARY_NAMES = re.compile(r"\b(avg|average|mean|median|min|max|sd|percent(age)?|pct|rate)\b")
SPREAD_NAMES = re.compile(r"\b(sd|std|stdev|var|se|sem)\b")
RATE_NAMES = re.compile(r"\b(percent(age)?|pct|rate)\b")
MEASURE_NAMES = re.compile(
    r"\b(age|year|height|weight|length|width|speed|score|hours|\w+stolic"
    r"|price|cost|income|salary|revenue|profit|amount|budget)\b"
)
WHOLE_NAMES = re.compile(rf"\b({TOTAL}|{EVERYONE}|population|pop|participants|respondents|enrolled)\b")
VAGUE_TRIAL_NAMES = ("m", "size", "tot", "total", "number")  # as often a measurement
FEW_ROWS, FEW_COLUMNS, FEW_CLASSES = 100, 6, 3
ROWS_A_VALUE = 3
TWO_CLASSES = (("0", "1"), ("1", "2"))
TINY = 4  # rows, which are too few to be single cases
MOST_GRID_ROWS, FEW_GROUPS, MOST_ANSWERS = 5000, 15, 3
MOSTLY = 0.8  # of the rows. The rest are typing errors, which are then refused by row.


def name_of(column: Column) -> str:
    return column.name_in_words


def counted_thing(column: Column) -> str:
    """“n_dead” and “Number of patients” without their first words."""
    return re.sub(r"^(n|no|num|number|total) (of )?|^num(?!ber)(?=\w)", "", name_of(column))


def holds_counts(column: Column, rows: int | None = None) -> bool:
    values = column.exact_values[:rows]
    present = values[~np.isnan(values)]
    is_bare_number = column.kind == "number" and not column.unit
    return bool(is_bare_number and present.size and present.min() >= 0 and not (present % 1).any())


def is_named_as_a_share(column: Column) -> bool:
    return column.kind == "number" and bool(SHARE_NAMES.fullmatch(name_of(column)))


def is_named_as_a_total(column: Column) -> bool:
    return bool(TRIAL_NAMES.fullmatch(counted_thing(column)) or WHOLE_NAMES.search(name_of(column)))


def is_named_as_events(column: Column) -> bool:
    return bool(EVENT_COUNTS.fullmatch(counted_thing(column)))


def is_worked_out(column: Column) -> bool:
    return column.unit == "%" or is_named_as_a_share(column) or bool(SUMMARY_NAMES.search(name_of(column)))


def could_be_a_count(column: Column) -> bool:
    name = name_of(column)
    is_a_measure = DESIGN_NAMES.fullmatch(name) or SUMMARY_NAMES.search(name) or MEASURE_NAMES.search(name)
    return not is_a_measure and holds_counts(column) and not identifier(column)


def has_two_classes(column: Column) -> bool:
    return len(column.labels.names) <= 2 and any({*column.labels.names} <= {*classes} for classes in TWO_CLASSES)


def is_a_level(column: Column) -> bool:
    """As a class or a key is, with a few values that repeat. A constant is none: all groups may be of one size."""
    return 1 < len(column.labels.names) <= min(FEW_CLASSES, len(column.cells) / 2)


def holds_labels(column: Column) -> bool:
    """Words, or the 0, 1 or 1, 2, 3 that name the few rows of a table."""
    if column.kind != "number" or len(column.cells) > TINY or is_named_as_events(column):
        return column.kind == "category"
    values = np.sort(column.values)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def level_count(key: Column) -> int:
    """Without the word that only a grand total has."""
    rows = key.labels.counts
    return len(rows) - int(key.kind == "category" and np.count_nonzero(rows == 1) == 1)


def fits_within(target: Column, trials: Column) -> bool:
    return not (target.exact_values > trials.exact_values).any()


def add_up(table: Table, first: Column, second: Column) -> bool:
    """To a third column, with an empty cell as 0."""
    sums = np.nan_to_num(first.values) + np.nan_to_num(second.values)
    return any(
        c.kind == "number" and c not in (first, second) and np.array_equal(c.values, sums) for c in table.columns
    )
