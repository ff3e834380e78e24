"""Edits that bring in a file."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from core import InputError
from core.limits import MAX_MODEL_BYTES, check_bytes
from core.words import quoted

from .adoption import adopt
from .archive import is_project
from .edit import Edit
from .project import SUFFIX, opened_project
from .results import saved_model
from .undo import replacing
from .visitor import Visitor
from .work import File, Note, SavedModel, Source, Work

Box = Literal["upload", "second", "model"]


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
            raise InputError(f"{quoted(source.name)} was not used. {error.for_the_page}") from None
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
