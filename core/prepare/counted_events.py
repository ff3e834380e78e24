"""Recognising a target that counts events: out of another column's cases, or beside those without the event."""

from collections.abc import Collection
from math import prod

import numpy as np

from ..tables.columns.column import Column
from ..tables.table import Table
from ..types import Floats
from .count_signs import (
    COUNT_NAMES,
    DESIGN_NAMES,
    FEW_CLASSES,
    FEW_COLUMNS,
    FEW_GROUPS,
    FEW_ROWS,
    MOST_ANSWERS,
    MOST_GRID_ROWS,
    MOSTLY,
    RATE_NAMES,
    ROWS_A_VALUE,
    SPREAD_NAMES,
    TINY,
    TRIAL_NAMES,
    VAGUE_TRIAL_NAMES,
    add_up,
    could_be_a_count,
    counted_thing,
    fits_within,
    has_two_classes,
    holds_counts,
    holds_labels,
    is_a_level,
    is_named_as_a_share,
    is_named_as_a_total,
    is_named_as_events,
    is_worked_out,
    level_count,
    name_of,
)
from .event_words import NEGATIVES
from .identifiers import identifier
from .keys import keys_among
from .opposite_counts import are_initials, is_the_event_beside
from .outcome import Counting
from .rare_events import could_count_events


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
            TRIAL_NAMES.fullmatch(counted_thing(column))
            and holds_counts(column)
            and _counts_among(table, target, column)
        ):
            return Counting(trials=column.name)
    opposites = (c for c in others if is_the_event_beside(table, target, c) or is_the_event_beside(table, c, target))
    opposite = next(opposites, None)
    if opposite and holds_counts(opposite) and could_count_events(table, target, opposite):
        return Counting(failures=opposite.name)
    parts = parts_of_the_total(table)  # marks in two subjects have a total too, so a name must confirm it
    rest = next((part for part in parts if part in others), None)
    return Counting(failures=rest.name) if rest and target in parts and name_of(parts[1]) in NEGATIVES else None


def parts_of_the_total(table: Table) -> list[Column]:
    """The two counts of what may be a cross-table with a margin, the likelier event first."""
    if len(table) > FEW_GROUPS:
        return []
    numbers = [c for c in table.columns if not (holds_labels(c) or is_worked_out(c))]
    parts = [c for c in numbers if could_be_a_count(c) and not is_named_as_a_total(c)]
    if len(numbers) != 3 or len(parts) != 2 or not any(map(holds_labels, table.columns)):
        return []
    is_one_hot = all(map(has_two_classes, parts))
    return [] if is_one_hot or not add_up(table, *parts) else sorted(parts, key=lambda c: name_of(c) in NEGATIVES)


def _counts_among(table: Table, target: Column, trials: Column) -> bool:
    if is_named_as_a_share(target) and events_from_shares(target, trials.values) is not None:
        return len(table) <= FEW_ROWS and not any(map(is_named_as_events, table.columns))
    if not could_count_events(table, target, trials) or are_initials(target, trials):
        return False
    if is_named_as_events(target):
        is_in_doubt = not has_two_classes(target) and _could_be_a_measurement(table, target, trials)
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
    return _rises(rest[0])


def _rises(column: Column) -> bool:
    return column.kind == "number" and bool((np.diff(column.values[~column.missing]) > 0).all())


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
    return is_small and is_next and fits_within(target, trials)


def possible_partners(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """Columns of any name, such as “beetles”: beside a target named like “killed”, or in a table of groups."""
    if target in (parts := parts_of_the_total(table)):
        return [part for part in parts if part in others]
    is_named = is_named_as_events(target) and not _repeats_its_values(target)
    counts = (c for c in others if is_named and could_be_a_count(c) and could_count_events(table, target, c))
    beside = [c for c in counts if _stands_beside(table, target, c)]
    trials = trials_of_groups(table, target, others) or beside or named_trials_beside(table, target, others)
    return trials or other_side_of_groups(table, target, others) or constant_trials(table, target, others)


def other_side_of_groups(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """The second of just two counts in a table of groups, whichever is the larger."""
    if len(table) > MOST_GRID_ROWS or not holds_counts(target):
        return []
    counts = [c for c in table.columns if could_be_a_count(c) and not holds_labels(c) and not is_a_level(c)]
    if len(counts) != 2 or target not in counts:
        return []
    groups = [c for c in table.columns if c not in counts]
    is_short = len(table) <= FEW_GROUPS
    are_labels = all(holds_labels(c) or (is_short and DESIGN_NAMES.fullmatch(name_of(c))) for c in groups)
    is_laid_out = are_labels and _has_a_row_for_each_group(table, target, counts)
    return [c for c in counts if c in others and could_count_events(table, target, c)] if is_laid_out else []


def named_trials_beside(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """A neighbour such as “total” or “N”, which may as well be a sum of marks, or nitrogen."""
    named = (c for c in others if _is_named_as_trials_of(target, c) and holds_counts(c))
    return [c for c in named if could_count_events(table, target, c) and _may_count_among(table, target, c)]


def _is_named_as_trials_of(target: Column, column: Column) -> bool:
    """Also apart from the words that the two names share, as in “north total” beside “north sold”."""
    shared = name_of(target).split()
    own = " ".join(word for word in name_of(column).split() if word not in shared)
    return bool(TRIAL_NAMES.fullmatch(counted_thing(column)) or TRIAL_NAMES.fullmatch(own))


def constant_trials(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """A count that is the same in every row can be no feature. It may be the size of every group, under any name."""
    if len(table) > MOST_GRID_ROWS or len(table.columns) > FEW_COLUMNS or not could_be_a_count(target):
        return []
    constants = (c for c in others if could_be_a_count(c) and len(c.labels.names) == 1)
    return [c for c in constants if could_count_events(table, target, c) and fits_within(target, c)]


def trials_of_groups(table: Table, target: Column, others: Collection[Column]) -> list[Column]:
    """In a table with a row for each group, the counts that the target never exceeds, or is a share of."""
    if len(table) > MOST_GRID_ROWS:
        return []
    if could_be_a_count(target):
        larger = (c for c in others if could_count_events(table, target, c) and could_be_a_count(c))
        counts = [c for c in larger if fits_within(target, c) and not is_a_level(c)]
        if len(counts) == 2 and len(table) > TINY:  # a load that rises from row to row names the groups
            counts = [c for c in counts if not _rises(c)] or counts
    else:
        counts = [c for c in others if _is_a_share_of(target, c)]
    names_levels = bool(counts) and is_a_level(target) and not (holds_counts(target) and has_two_classes(target))
    if not counts or names_levels or not _has_a_row_for_each_group(table, target, counts):
        return []
    return counts[:MOST_ANSWERS]


def _is_a_share_of(target: Column, trials: Column) -> bool:
    """As the mean of a 0/1 column is, beside its count."""
    is_named = COUNT_NAMES.fullmatch(name_of(trials)) or TRIAL_NAMES.fullmatch(counted_thing(trials))
    if not (is_named and holds_counts(trials)) or SPREAD_NAMES.search(name_of(target)):
        return False
    events = events_from_shares(target, trials.values)
    return events is not None and not ((events < 0) | (events > trials.values)).any()


def _has_a_row_for_each_group(table: Table, target: Column, trials: list[Column]) -> bool:
    """The other columns run through their combinations, and none of them is left over to be a class."""
    rest = [c for c in table.columns if c is not target and c not in trials and not identifier(c)]
    keys = keys_among(rest)
    if not keys or len(table) < MOSTLY * prod(map(level_count, keys)):
        return False
    if any(len(c.labels.names) == 2 < len(table) for c in rest if c not in keys):
        return False
    is_a_few_groups = holds_labels(keys[0]) and len(table) <= FEW_GROUPS
    is_by_design = bool(DESIGN_NAMES.fullmatch(name_of(keys[0]))) or _rises(keys[0]) or not holds_counts(target)
    return len(keys) > 1 or is_a_few_groups or (len(rest) == 1 and is_by_design)
