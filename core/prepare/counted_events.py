"""Recognising a target that counts events: out of another column's cases, or beside those without the event."""

import re
from collections.abc import Collection
from math import prod

import numpy as np

from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.labels import all_differ
from ..tables.values.spelling import label_key, words_in
from ..tables.values.yes_no import SIDES
from ..types import Floats
from .event_words import EVENT_COUNTS, NEGATIVES, are_opposites, is_denied_by
from .identifiers import identifier
from .keys import keys_among, pattern_of
from .outcome import Counting

COUNT_NAMES = re.compile(
    r"n|no|num|number|freq|frequency|(\w+ )?counts?|cnt|tally|cases|anzahl|häufigkeit|effectif|nobs"
    r"|(n|no|num|number|count) (of )?(cases|obs|rows|people|persons|patients|students|respondents)"
    r"|((distinct|unique) )?(count|cnt|anzahl) .+|sum (of )?(n|freq|frequency|count)"
    r"|(n|no|num|number) (of )?(\w+ )?ids?"
)
TRIAL_NAMES = re.compile(
    r"[nm]|size|total|number|denominator|gesamt|n?total|(sample|group|batch) size|n?trials?|tested|treated|exposed"
    r"|subjects|patients|animals|mice|insects|attempts|examined|sampled|at risk|tries|applicants|applications|applied"
    r"|visitors|users|impressions|sent|births"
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
    r"\b(age|year|height|weight|length|width|score|hours|\w+stolic"
    r"|price|cost|income|salary|revenue|profit|amount|budget)\b"
)
TOTAL_WORDS = {"total", "all", "overall", "population", "pop", "participants", "respondents", "enrolled"}
VAGUE_TRIAL_NAMES = ("m", "size", "total", "number")  # as often a measurement
FEW_ROWS, FEW_COLUMNS, FEW_CLASSES = 100, 6, 3
ROWS_A_VALUE = 3
TWO_CLASSES = (("0", "1"), ("1", "2"))
TINY = 4  # rows, which are too few to be single cases
MOST_GRID_ROWS, FEW_GROUPS, MOST_ANSWERS = 5000, 15, 3
MOSTLY = 0.8  # of the rows. The rest are typing errors, which are then refused by row.


def name_of(column: Column) -> str:
    return " ".join(words_in(column.name))


def _counted_thing(column: Column) -> str:
    """“n_dead” and “Number of patients” without their first words."""
    return re.sub(r"^(n|no|num|number|total) (of )?|^num(?!ber)(?=\w)", "", name_of(column))


def holds_counts(column: Column, rows: int | None = None) -> bool:
    values = column.exact_values[:rows]
    present = values[~np.isnan(values)]
    is_bare_number = column.kind == "number" and not column.unit
    return bool(is_bare_number and present.size and present.min() >= 0 and not (present % 1).any())


def is_named_as_a_share(column: Column) -> bool:
    return column.kind == "number" and bool(SHARE_NAMES.fullmatch(name_of(column)))


def events_from_shares(target: Column, trials: Floats) -> Floats | None:
    """A share of each row's trials as a count, if it is one to within the rounding of a printed table."""
    if target.kind != "number" or not (target.unit == "%" or (target.exact_values % 1 > 0).any()):
        return None
    if np.nanmax(target.values) > 1 and not (
        target.unit or is_named_as_a_share(target) or RATE_NAMES.search(name_of(target))
    ):
        return None
    events = target.values * trials / (100 if target.unit == "%" or np.nanmax(target.values) > 1 else 1)
    return events.round() if not (np.abs(events - events.round()) > 0.0051 * trials).any() else None


def events_counting(table: Table, target: Column, others: Collection[Column]) -> Counting | None:
    """The names must say so, or the table be a small one that could hardly mean anything else."""
    if target.kind != "number":
        return None
    for column in others:
        if (
            TRIAL_NAMES.fullmatch(_counted_thing(column))
            and holds_counts(column)
            and _counts_among(table, target, column)
        ):
            return Counting(trials=column.name)
    opposites = (c for c in others if is_the_event_beside(table, target, c) or is_the_event_beside(table, c, target))
    opposite = next(opposites, None)
    if opposite and holds_counts(opposite) and _could_count_events(table, target, opposite):
        return Counting(failures=opposite.name)
    rest = next((part for part in parts_of_the_total(table) if part in others), None)
    return Counting(failures=rest.name) if rest and target in parts_of_the_total(table) else None


def is_named_as_a_total(column: Column) -> bool:
    return bool(TRIAL_NAMES.fullmatch(_counted_thing(column))) or bool(TOTAL_WORDS.intersection(words_in(column.name)))


def parts_of_the_total(table: Table) -> list[Column]:
    """The two counts of a cross-table with a margin, the likelier event first. A longer list may add up marks."""
    if len(table) > (FEW_GROUPS if table.left_out.places.size else TINY):
        return []
    numbers = [c for c in table.columns if not (_holds_labels(c) or _is_worked_out(c))]
    parts = [c for c in numbers if could_be_a_count(c) and not is_named_as_a_total(c)]
    if len(numbers) != 3 or len(parts) != 2 or not any(map(_holds_labels, table.columns)):
        return []
    is_one_hot = all(map(_has_two_classes, parts))
    return [] if is_one_hot or not add_up(table, *parts) else sorted(parts, key=lambda c: name_of(c) in NEGATIVES)


def add_up(table: Table, first: Column, second: Column) -> bool:
    """To a third column, with an empty cell as 0."""
    sums = np.nan_to_num(first.values) + np.nan_to_num(second.values)
    return any(
        c.kind == "number" and c not in (first, second) and np.array_equal(c.values, sums) for c in table.columns
    )


def _is_worked_out(column: Column) -> bool:
    return column.unit == "%" or is_named_as_a_share(column) or bool(SUMMARY_NAMES.search(name_of(column)))


def _counts_among(table: Table, target: Column, trials: Column) -> bool:
    if is_named_as_a_share(target) and events_from_shares(target, trials.values) is not None:
        return len(table) <= FEW_ROWS and not any(map(is_named_as_events, table.columns))
    if not _could_count_events(table, target, trials) or _are_initials(target, trials):
        return False
    if is_named_as_events(target):
        is_in_doubt = not _has_two_classes(target) and _could_be_a_measurement(table, target, trials)
        return _mostly_fits_within(target, trials) and not is_in_doubt
    is_vague = name_of(trials) in ("n", *VAGUE_TRIAL_NAMES)
    return _may_count_among(table, target, trials) and (not is_vague or _is_a_series(table, target, trials))


def _may_count_among(table: Table, target: Column, trials: Column) -> bool:
    """Of a target whose own name says nothing."""
    is_a_grade = _repeats_its_values(target) and len(trials.labels.names) > 1
    return _stands_beside(table, target, trials) and not is_a_grade and not DESIGN_NAMES.fullmatch(name_of(target))


def _is_a_series(table: Table, target: Column, trials: Column) -> bool:
    """The only other column is a dose, an age or the like, which rises from row to row."""
    rest = [c for c in table.columns if c not in (target, trials) and not identifier(c)]
    if len(rest) != 1 or rest[0].kind != "number" or not DESIGN_NAMES.fullmatch(name_of(rest[0])):
        return False
    return bool((np.diff(rest[0].values[~rest[0].missing]) > 0).all())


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
    return is_small and is_next and _fits_within(target, trials)


def _fits_within(target: Column, trials: Column) -> bool:
    return not (target.exact_values > trials.exact_values).any()


def possible_partners(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """Columns of any name, such as “beetles”: beside a target named like “killed”, or in a table of groups."""
    is_named = is_named_as_events(target) and not _repeats_its_values(target)
    counts = (c for c in others if is_named and could_be_a_count(c) and _could_count_events(table, target, c))
    beside = [c for c in counts if _stands_beside(table, target, c)]
    trials = trials_of_groups(table, target, others) or beside or named_trials_beside(table, target, others)
    return trials or other_side_of_groups(table, target, others)


def other_side_of_groups(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """The second of just two counts in a table of groups, whichever is the larger."""
    if len(table) > MOST_GRID_ROWS or not holds_counts(target):
        return []
    counts = [c for c in table.columns if could_be_a_count(c) and not _holds_labels(c) and not _is_a_level(c)]
    if len(counts) != 2 or target not in counts:
        return []
    groups = [c for c in table.columns if c not in counts]
    is_short = len(table) <= FEW_GROUPS
    are_labels = all(_holds_labels(c) or (is_short and DESIGN_NAMES.fullmatch(name_of(c))) for c in groups)
    is_laid_out = are_labels and _has_a_row_for_each_group(table, target, counts)
    return [c for c in counts if c in others and _could_count_events(table, target, c)] if is_laid_out else []


def named_trials_beside(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """A neighbour such as “total” or “N”, which may as well be a sum of marks, or nitrogen."""
    named = (c for c in others if TRIAL_NAMES.fullmatch(_counted_thing(c)) and holds_counts(c))
    return [c for c in named if _could_count_events(table, target, c) and _may_count_among(table, target, c)]


def trials_of_groups(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """In a table with a row for each group, the counts that the target never exceeds, or is a share of."""
    if len(table) > MOST_GRID_ROWS:
        return []
    if could_be_a_count(target):
        larger = (c for c in others if _could_count_events(table, target, c) and could_be_a_count(c))
        counts = [c for c in larger if _fits_within(target, c) and not _is_a_level(c)]
    else:
        counts = [c for c in others if _is_a_share_of(target, c)]
    is_a_level = bool(counts) and _is_a_level(target) and not (holds_counts(target) and _has_two_classes(target))
    if not counts or is_a_level or not _has_a_row_for_each_group(table, target, counts):
        return []
    return counts[:MOST_ANSWERS]


def _is_a_share_of(target: Column, trials: Column) -> bool:
    """As the mean of a 0/1 column is, beside its count."""
    is_named = COUNT_NAMES.fullmatch(name_of(trials)) or TRIAL_NAMES.fullmatch(_counted_thing(trials))
    if not (is_named and holds_counts(trials)) or SPREAD_NAMES.search(name_of(target)):
        return False
    events = events_from_shares(target, trials.values)
    return events is not None and not ((events < 0) | (events > trials.values)).any()


def _is_a_level(column: Column) -> bool:
    """As a class or a key is, with a few values that repeat. A constant is none: all groups may be of one size."""
    return 1 < len(column.labels.names) <= min(FEW_CLASSES, len(column.cells) / 2)


def could_be_a_count(column: Column) -> bool:
    name = name_of(column)
    is_a_measure = DESIGN_NAMES.fullmatch(name) or SUMMARY_NAMES.search(name) or MEASURE_NAMES.search(name)
    return not is_a_measure and holds_counts(column) and not identifier(column)


def _has_a_row_for_each_group(table: Table, target: Column, trials: list[Column]) -> bool:
    """The other columns run through their combinations, and none of them is left over to be a class."""
    rest = [c for c in table.columns if c is not target and c not in trials and not identifier(c)]
    keys = keys_among(rest)
    if not keys or len(table) < MOSTLY * prod(map(_level_count, keys)):
        return False
    if any(len(c.labels.names) == 2 < len(table) for c in rest if c not in keys):
        return False
    is_a_few_groups = _holds_labels(keys[0]) and len(table) <= FEW_GROUPS
    is_by_design = bool(DESIGN_NAMES.fullmatch(name_of(keys[0]))) or not holds_counts(target)
    return len(keys) > 1 or is_a_few_groups or (len(rest) == 1 and is_by_design)


def _holds_labels(column: Column) -> bool:
    """Words, or the 0, 1 or 1, 2, 3 that name the few rows of a table."""
    if column.kind != "number" or len(column.cells) > TINY or is_named_as_events(column):
        return column.kind == "category"
    values = np.sort(column.values)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _level_count(key: Column) -> int:
    """Without the word that only a grand total has."""
    rows = key.labels.counts
    return len(rows) - int(key.kind == "category" and np.count_nonzero(rows == 1) == 1)


def _has_two_classes(column: Column) -> bool:
    return len(column.labels.names) <= 2 and any({*column.labels.names} <= {*classes} for classes in TWO_CLASSES)


def _could_count_events(table: Table, target: Column, partner: Column) -> bool:
    return holds_counts(target) and (not _has_two_classes(target) or _counts_rare_events(table, target, partner))


def _counts_rare_events(table: Table, target: Column, partner: Column) -> bool:
    """0 and 1, or 1 and 2, are two classes far more often. It takes a row for each group, and one more sign."""
    if len(table) > MOST_GRID_ROWS or not holds_counts(partner) or np.nanmax(partner.values) <= 2:
        return False
    is_opposite = is_the_event_beside(table, target, partner) or is_the_event_beside(table, partner, target)
    if is_opposite and len(table) <= TINY:
        return True
    if not (is_opposite or is_named_as_events(target) or len(table) < TINY or add_up(table, target, partner)):
        return False
    margins = np.nan_to_num(partner.values) + np.outer([1, -1], np.nan_to_num(target.values))
    rest = (c for c in table.columns if c not in (target, partner) and not identifier(c) and not _is_worked_out(c))
    groups: list[Column] = []
    sums: list[Column] = []
    for column in rest:
        is_a_margin = column.kind == "number" and (margins == column.values).all(axis=1).any()
        (sums if is_a_margin else groups).append(column)
    is_plural = is_named_as_events(target) and bool(re.search(r"(?<!s)s$", name_of(target)))  # “deaths”, not “died”
    are_named_as_groups = is_named_as_a_total(partner) and all(GROUP_NAMES.fullmatch(name_of(c)) for c in groups)
    # Among many groups, a true count would sometimes pass 1 or 2, so names alone are not enough.
    is_hinted = len(table) <= FEW_GROUPS and (is_plural or are_named_as_groups)
    has_a_sign = is_opposite or sums or is_hinted or len(table) < TINY
    return bool(has_a_sign) and _name_a_group_each(groups, len(table))


def _name_a_group_each(columns: list[Column], rows: int) -> bool:
    are_labels = all(_holds_labels(c) or c.kind == "text" or DESIGN_NAMES.fullmatch(name_of(c)) for c in columns)
    if not (columns and are_labels and all_differ(pattern_of(columns, rows))):
        return False
    if len(columns) == 1 and columns[0].kind == "number":  # the ages of single cases may all differ too
        steps = np.diff(columns[0].values[~columns[0].missing])
        return bool((steps > 0).all() or (steps < 0).all())
    return rows >= MOSTLY * prod(map(_level_count, columns))


def is_named_as_events(column: Column) -> bool:
    return bool(EVENT_COUNTS.fullmatch(_counted_thing(column)))


def is_the_event_beside(table: Table, event: Column, other: Column) -> bool:
    if _are_initials(event, other):  # Y may as well be out of N, if it fits and no column adds the two up
        is_next = abs(table.columns.index(event) - table.columns.index(other)) == 1
        return is_next and (not _fits_within(event, other) or _has_column(table, event.values + other.values))
    is_yes_beside_no = _side_of(event) == 1 and _side_of(other) == 0 and not _has_numbered_columns(table)
    is_denied = any(is_denied_by(name(event), name(other)) for name in (name_of, _counted_thing))
    is_signed = event.name.endswith("+") and other.name in (event.name[:-1] + minus for minus in "-−–")
    return is_yes_beside_no or is_denied or is_signed or are_opposites(_counted_thing(event), _counted_thing(other))


def _are_initials(event: Column, other: Column) -> bool:
    return (event.name, other.name) in (("Y", "N"), ("T", "F")) and holds_counts(event) and holds_counts(other)


def _has_column(table: Table, values: Floats) -> bool:
    """One that has these values, wherever they are known."""
    known = ~np.isnan(values)
    numbers = (column for column in table.columns if column.kind == "number")
    return bool(known.any()) and any(np.array_equal(column.values[known], values[known]) for column in numbers)


def _side_of(column: Column) -> int | None:
    """Of a name such as True or 1. A letter is too often something else, as in y out of n."""
    key = label_key(column.name)
    return None if len(key) == 1 and key.isalpha() else SIDES.get(key)


def _has_numbered_columns(table: Table) -> bool:
    return table.names[0] == "0" or "2" in table.names
