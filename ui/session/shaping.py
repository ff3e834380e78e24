"""Edits that shape a number, or merge a category's levels."""

import re

import numpy as np

from core import InputError
from core.prepare.conditions import level_in
from core.prepare.shapes import SHAPES, Bands
from core.prepare.shaping import shape_for, usual_edges
from core.rules import BETWEEN
from core.tables.columns.column import Column
from core.words import quoted

from .choices import change
from .edit import Edit
from .looking import OpenRow
from .typed import GROUPED, typed_value
from .undo import SHAPES as EARLIER_SHAPES
from .undo import restudying
from .visitor import Visitor
from .work import Work


class ChooseShape(Edit, frozen=True):
    column: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        if self.value not in SHAPES:
            raise InputError(f"There is no shape {quoted(self.value)}.")
        if self.value != Bands.name:
            return _shaped(me, self.column, self.value)
        if edges_of(me, self.column):
            return me.work
        problem = me.setup.problem
        work = _shaped(me, self.column, BETWEEN.join(usual_edges(problem.table[self.column], problem.rows)))
        return OpenRow(me.table[self.column].name_in_file).apply(me.at(work))  # on Data, the edges are in there


class SetEdges(Edit, frozen=True):
    column: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        return _shaped(me, self.column, BETWEEN.join(_typed_edges(self.value, me.table[self.column])))


def edges_of(me: Visitor, name: str) -> list[str]:
    text = dict(me.study.settings.shapes).get(name, "straight")
    return [] if text in SHAPES else text.split(BETWEEN)


def _typed_edges(text: str, column: Column) -> list[str]:
    """Where no space or semicolon parts them, commas do, unless they make one number that suits the column."""
    edges = [edge for edge in re.split(r",?\s+|;", text.strip(" []()")) if edge.strip(",") not in ("", "and")]
    if len(edges) == 1 and not _is_one_number(edges[0], column):
        edges = edges[0].split(",")
        if any(re.fullmatch(r"0\d+", edge) for edge in edges):
            raise InputError("Put a space after each comma between two edges, as in 1,000, 2,000.")
    if not edges:
        raise InputError(f"Type where the bands of {quoted(column.name)} start, such as 20, 30.")
    return [typed_value(edge.strip(","), column) for edge in edges if edge]


def _is_one_number(text: str, column: Column) -> bool:
    if GROUPED.fullmatch(text):
        return bool(abs(float(text.replace(",", ""))) <= np.nanmax(np.abs(column.values), initial=0))
    return column.decimal == "," and text.count(",") == 1 and bool((column.values % 1 > 0).any())


def _shaped(me: Visitor, name: str, text: str) -> Work:
    column = me.table[name]
    if not column.is_quantity or column.name in me.settings.categorical:
        raise InputError(f"{quoted(name)} is a category, so it has no shape.")
    shape_for(column, text)
    others = [pair for pair in me.study.settings.shapes if pair[0] != column.name]
    return _undoably(me, shapes=others if text == "straight" else [*others, (column.name, text)])


def _undoably(me: Visitor, **changes: object) -> Work:
    return restudying(me.study, change(me, **changes), EARLIER_SHAPES)


class Merge(Edit, frozen=True):
    """Puts a label into a group of merged levels, or takes it out. A group goes by the number that it was given."""

    column: str
    group: int
    value: str = ""
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        name = me.table[self.column].name
        label = level_in(me.table[name], self.value)
        groups = [*merged_groups(me, name), []]
        place = min(self.group, len(groups) - 1)
        groups = [
            [other for other in group if other != label or (at != place and not self.on)]
            for at, group in enumerate(groups)
        ]
        groups[place] += [label] * self.on
        merges = [(name, other, group[0]) for group in groups for other in group]
        if len(groups[place]) == len(me.table[name].labels.names):
            raise InputError(
                f"Merging every level of {quoted(name)} would leave nothing to compare. Untick it instead."
            )
        return _undoably(me, merges=[*(merge for merge in me.study.settings.merges if merge[0] != name), *merges])


def merged_groups(me: Visitor, name: str) -> list[list[str]]:
    """In the order that they were begun. One may still have a single label."""
    groups: dict[str, list[str]] = {}
    for column, label, first in me.study.settings.merges:
        if column == name:
            group = groups.setdefault(first, [first])
            group += [label] * (label not in group)
    return list(groups.values())
