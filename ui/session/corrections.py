"""Edits that correct how a file is read, or answer a question about it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from core import InputError, Table
from core.prepare.targets import suggest_outcome
from core.rules import Rule
from core.tables.columns.column import Column
from core.tables.values.spelling import tidy

from .adoption import adopt, adopted
from .choices import change
from .edit import Edit
from .looking import open_column
from .readings import following_names, places_when_reread
from .targeting import with_target
from .typed import typed_number
from .visitor import Visitor
from .work import UPLOAD, Source, Work

Option = Literal["sheet", "encoding", "separator", "decimal", "header_row"]
Slot = Literal["upload", "refused", "second"]
HEADER_ROW = Rule("view", "The header row", "whole", 0, 10_000)


def source_in(work: Work, slot: Slot) -> Source:
    """A correction meant for a refused file may arrive after an earlier one has made it the upload."""
    part = (work.refused if slot == "refused" else None) or work.upload
    found = work.second if slot == "second" else part.source if part else None
    if found is None:
        raise InputError("That file is no longer open.")
    return found


class DismissRefused(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return replace(me.work, refused=None)


class AdoptWithTarget(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        return adopt(me, source_in(me.work, "refused"), target=self.value)


class AdoptWithCounts(Edit, frozen=True):
    value: str = ""
    kind: Literal["counts", "trials", "failures"] = "counts"

    def apply(self, me: Visitor) -> Work:
        target = me.work.refused.target if me.work.refused else ""
        source, answer = source_in(me.work, "refused"), {self.kind: self.value}
        if target and source == me.source:  # the question came from choosing that target
            work = with_target(me, suggest_outcome(me.table, target, **answer))
            return work.with_study(work.study.choosing(**answer))
        return adopt(me, source, target=target, **answer)


class Correct(Edit, frozen=True):
    """A value of "" leaves it to the reader again."""

    slot: Slot
    option: Option
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        source = source_in(me.work, self.slot)
        if self.option == "sheet":
            usual = source.usual_sheet if source.sheet else _usual_sheet(me, source)
            source = replace(source, sheet="" if self.value == usual else self.value, usual_sheet=usual)
        else:
            value: Any = self.value or None
            is_row = value and self.option == "header_row"
            source = source.read_with(**{self.option: typed_number(value, HEADER_ROW) if is_row else value})
        return _corrected_second(me, source) if self.slot == "second" else adopt(me, source)


def _corrected_second(me: Visitor, source: Source) -> Work:
    """It is kept even if it cannot be read this way, so that the next correction can follow."""
    with suppress(InputError):
        before = me.read(source_in(me.work, "second")).names
        source, _ = following_names(me, source, partial(places_when_reread, before))
    return me.work.with_second(source)


def _usual_sheet(me: Visitor, source: Source) -> str:
    try:
        return me.read(source).form.sheet
    except InputError:  # the reader could not pick one
        return ""


def _column_in(me: Visitor, slot: Slot, name: str) -> tuple[Source, Column]:
    """With no name, the column that is open in a second file's picker."""
    if slot == "upload" and me.work.dataset != UPLOAD:
        raise InputError("Only an upload can be read in another way.")
    source = source_in(me.work, slot)
    return source, me.read(source)[name] if name else open_column(me, slot, me.read(source))


def _reread(me: Visitor, slot: Slot, source: Source) -> Work:
    if slot == "refused":
        return adopt(me, source)
    me.read(source)  # so that a fault is reported, and not taken for renamed columns
    return me.work.with_second(source) if slot == "second" else adopted(me, source)


def _without(by_column: dict[str, Any], column: Column) -> dict[str, Any]:
    return {name: value for name, value in by_column.items() if name != column.name_in_file}


class Reply(Edit, frozen=True):
    """The answer to a question about one column."""

    slot: Slot
    column: str
    value: str | dict[str, bool]  # a type, or whether each of some codes is missing

    def apply(self, me: Visitor) -> Work:
        source = source_in(me.work, self.slot)
        name = source.reading.name_in_file(self.column)
        if isinstance(self.value, dict):
            return _reread(me, self.slot, _marked(source, name, self.value))
        return _reread(me, self.slot, source.read_with(types=source.reading.types | {name: self.value}))


class Retype(Edit, frozen=True):
    column: str = ""
    value: str = ""
    slot: Slot = "upload"

    def apply(self, me: Visitor) -> Work:
        if self.slot != "upload" or me.work.dataset == UPLOAD:
            source, column = _column_in(me, self.slot, self.column)
            types = _without(source.reading.types, column)
            if not _suits(me.read(source.read_with(types=types)), column.name, self.value):
                types[column.name_in_file] = self.value
            if types != source.reading.types:
                me = me.at(_reread(me, self.slot, source.read_with(types=types)))
        if self.slot != "upload":
            return me.work
        # Numbers can be categories as they are.
        name = me.table[self.column].name
        coded = self.value == "category" and me.table[name].kind == "number"
        return change(me, categorical=[*(c for c in me.study.settings.categorical if c != name), *[name] * coded])


def _suits(table: Table, name: str, kind: str) -> bool:
    column = table[name]
    return not column.question and (column.kind == kind or (column.kind, kind) == ("number", "category"))


class MarkMissing(Edit, frozen=True):
    column: str = ""
    value: str = ""
    on: bool = True
    slot: Slot = "upload"

    def apply(self, me: Visitor) -> Work:
        source, column = _column_in(me, self.slot, self.column)
        return _reread(me, self.slot, _marked(source, column.name_in_file, {self.value: self.on}))


def _marked(source: Source, name: str, marks: dict[str, bool]) -> Source:
    """Only what the user changed is stored, so that the reader still finds the marks of a later version."""
    marked = source.reading.marked
    return source.read_with(marked=marked | {name: marked.get(name, {}) | marks})


class Rename(Edit, frozen=True):
    """An empty name brings back the file's own."""

    column: str = ""
    value: str = ""
    slot: Slot = "upload"

    def apply(self, me: Visitor) -> Work:
        source, column = _column_in(me, self.slot, self.column)
        own, new = column.name_in_file, tidy(self.value)
        names = _without(source.reading.names, column) | ({own: new} if new and new != own else {})
        return _reread(me, self.slot, source.read_with(names=names))
