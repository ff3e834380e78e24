"""Edits that shape a number, or merge a category's levels."""

import re

from core import InputError
from core.prepare.conditions import level_in
from core.prepare.shapes import SHAPES, Bands
from core.prepare.shaping import shape_for, usual_edges
from core.rules import BETWEEN
from core.tables.columns.column import Column
from core.words import quoted

from .choices import change
from .edit import Edit
from .typed import typed_value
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
        return _shaped(me, self.column, BETWEEN.join(usual_edges(problem.table[self.column], problem.rows)))


class SetEdges(Edit, frozen=True):
    column: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        return _shaped(me, self.column, BETWEEN.join(_typed_edges(self.value, me.table[self.column])))


def edges_of(me: Visitor, name: str) -> list[str]:
    text = dict(me.study.settings.shapes).get(name, "straight")
    return [] if text in SHAPES else text.split(BETWEEN)


def _typed_edges(text: str, column: Column) -> list[str]:
    """Where no space or semicolon parts them, commas do, unless they can group thousands."""
    edges = [edge for edge in re.split(r",?\s+|;", text.strip(" []()")) if edge.strip(",") not in ("", "and")]
    if len(edges) == 1 and not re.fullmatch(r"\d{1,3}(,000)+", edges[0]):
        edges = edges[0].split(",")
    if not edges:
        raise InputError(f"Type where the bands of {quoted(column.name)} start, such as 20, 30.")
    return [typed_value(edge.strip(","), column) for edge in edges if edge]


def _shaped(me: Visitor, name: str, text: str) -> Work:
    column = me.table[name]
    if not column.is_quantity or column.name in me.settings.categorical:
        raise InputError(f"{quoted(name)} is a category, so it has no shape.")
    shape_for(column, text)
    others = [pair for pair in me.study.settings.shapes if pair[0] != column.name]
    return change(me, shapes=others if text == "straight" else [*others, (column.name, text)])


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
        return change(me, merges=[*(merge for merge in me.study.settings.merges if merge[0] != name), *merges])


def merged_groups(me: Visitor, name: str) -> list[list[str]]:
    """In the order that they were begun. One may still have a single label."""
    groups: dict[str, list[str]] = {}
    for column, label, first in me.study.settings.merges:
        if column == name:
            group = groups.setdefault(first, [first])
            group += [label] * (label not in group)
    return list(groups.values())
