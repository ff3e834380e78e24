"""Telling a count of rare events, all 0, 1 or 2, from a target with two classes."""

import re
from math import prod

import numpy as np

from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.labels import all_differ
from .count_signs import (
    DESIGN_NAMES,
    FEW_GROUPS,
    GROUP_NAMES,
    MOST_GRID_ROWS,
    MOSTLY,
    TINY,
    add_up,
    has_two_classes,
    holds_counts,
    holds_labels,
    is_named_as_a_total,
    is_named_as_events,
    is_worked_out,
    level_count,
    name_of,
)
from .identifiers import identifier
from .keys import pattern_of
from .opposite_counts import is_the_event_beside


def could_count_events(table: Table, target: Column, partner: Column) -> bool:
    return holds_counts(target) and (not has_two_classes(target) or _counts_rare_events(table, target, partner))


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
    rest = (c for c in table.columns if c not in (target, partner) and not identifier(c) and not is_worked_out(c))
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
    are_labels = all(holds_labels(c) or c.kind == "text" or DESIGN_NAMES.fullmatch(name_of(c)) for c in columns)
    if not (columns and are_labels and all_differ(pattern_of(columns, rows))):
        return False
    if len(columns) == 1 and columns[0].kind == "number":  # the ages of single cases may all differ too
        steps = np.diff(columns[0].values[~columns[0].missing])
        return bool((steps > 0).all() or (steps < 0).all())
    return rows >= MOSTLY * prod(map(level_count, columns))
