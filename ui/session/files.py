"""Edits that bring in a file, or correct how one is read."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from core import InputError, Table
from core.limits import MAX_MODEL_BYTES, check_bytes
from core.rules import Rule
from core.words import quoted

from .adoption import adopt, adopted
from .archive import is_project
from .choices import change
from .edit import Edit
from .project import SUFFIX, opened_project
from .results import saved_model
from .typed import typed_number
from .undo import replacing
from .visitor import Visitor
from .work import UPLOAD, File, Note, SavedModel, Source, Work

Box = Literal["upload", "second", "model"]
Option = Literal["sheet", "encoding", "separator", "decimal", "header_row"]
Slot = Literal["upload", "refused", "second"]
HEADER_ROW = Rule("view", "The header row", "whole", 0, 10_000)


class Receive(Edit, frozen=True):
    """Files chosen or pasted in one of the boxes. Any of the boxes takes a project."""

    box: Box
    files: tuple[File, ...] = ()

    def apply(self, me: Visitor) -> Work:
        source = Source(self.files)
        try:
            check_bytes(sum(file.size for file in self.files))
            if self.box == "model" and not source.name.endswith(SUFFIX):  # before it is sent
                check_bytes(self.files[0].size, MAX_MODEL_BYTES, "The model file")
            if is_project(me.content(self.files[0])):
                if len(self.files) > 1:
                    raise InputError("A project must be chosen alone.")
                return opened_project(me, self.files[0])
            if self.box == "model":
                return _with_model(me, self.files[0])
        except InputError as error:
            raise InputError(f"{quoted(source.name)} was not used. {error}") from None
        return adopt(me, source) if self.box == "upload" else _with_second(me, source)


def _with_model(me: Visitor, file: File) -> Work:
    work = replace(me.work, saved=SavedModel(file, (me.work.dataset,))).noting(
        Note("info", "The saved model is now in use.")
    )
    saved_model(me.at(work))
    return replacing(me.work, work, quoted(me.work.saved.file.name) if me.work.saved else "the earlier model")


def _with_second(me: Visitor, source: Source) -> Work:
    """It is kept even if no model can score it yet."""
    with suppress(InputError):
        me.read(source)  # now, so that Stop can still turn it away
    old = me.work.second
    return replacing(me.work, me.work.with_second(source), quoted(old.name) if old else "the training rows")


class RemoveSecond(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        old = me.work.second
        return replacing(me.work, me.work.with_second(None), quoted(old.name)) if old else me.work


class DismissRefused(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return replace(me.work, refused=None)


class AdoptWithTarget(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        return adopt(me, source_in(me.work, "refused"), self.value)


def source_in(work: Work, slot: Slot) -> Source:
    """A correction meant for a refused file may arrive after an earlier one has made it the upload."""
    part = (work.refused if slot == "refused" else None) or work.upload
    found = work.second if slot == "second" else part.source if part else None
    if found is None:
        raise InputError("That file is no longer open.")
    return found


class Correct(Edit, frozen=True):
    """A value of "" leaves it to the reader again."""

    slot: Slot
    option: Option
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        source = source_in(me.work, self.slot)
        if self.option == "sheet":
            usual = source.usual_sheet if source.sheet else me.read(source).form.sheet
            source = replace(source, sheet="" if self.value == usual else self.value, usual_sheet=usual)
        else:
            value: Any = self.value or None
            is_row = value and self.option == "header_row"
            source = source.read_with(**{self.option: typed_number(value, HEADER_ROW) if is_row else value})
        return me.work.with_second(source) if self.slot == "second" else adopt(me, source)


def _own_source(me: Visitor) -> Source:
    if me.work.dataset != UPLOAD:
        raise InputError("Only an upload can be read in another way.")
    return source_in(me.work, "upload")


class Retype(Edit, frozen=True):
    column: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        name = me.table[self.column].name
        if me.work.dataset == UPLOAD:
            source = _own_source(me)
            others = {column: kind for column, kind in source.reading.types.items() if column != name}
            if not _suits(me.read(source.read_with(types=others)), name, self.value):
                others[name] = self.value
            if others != source.reading.types:
                me = me.at(adopted(me, source.read_with(types=others)))
        # Numbers can be categories as they are.
        coded = self.value == "category" and me.table[name].kind == "number"
        return change(me, categorical=[*(c for c in me.study.settings.categorical if c != name), *[name] * coded])


def _suits(table: Table, name: str, kind: str) -> bool:
    return table[name].kind == kind or (table[name].kind, kind) == ("number", "category")


class MarkMissing(Edit, frozen=True):
    column: str
    value: str = ""
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        source, column = _own_source(me), me.table[self.column]
        marks = [mark for mark in source.reading.missing.get(column.name, column.marks_found) if mark != self.value]
        missing = source.reading.missing | {column.name: (*marks, *[self.value] * self.on)}
        return adopted(me, source.read_with(missing=missing))
