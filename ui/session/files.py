"""Edits that bring in a file."""

import json
import re
from contextlib import suppress
from typing import Literal

from core import InputError
from core.words import quoted

from .adoption import adopt
from .allowance import check_upload
from .archive import is_project
from .edit import Edit
from .project import opened_project
from .results import saved_model
from .saved import KEPT, is_unrelated, with_model
from .undo import replacing
from .visitor import Visitor
from .work import File, Note, Source, Work

Box = Literal["upload", "second"]
JSON = re.compile(r'\s*(\{\s*("|\}?\s*\Z)|\[\s*([{\[]|\]\s*\Z|[-\d"][^\n]*\]\s*\Z))')


class Receive(Edit, frozen=True):
    """Files chosen or pasted in one of the boxes. Any of the boxes takes a project, or a model with its tables."""

    box: Box
    files: tuple[File, ...] = ()

    def apply(self, me: Visitor) -> Work:
        source = Source(self.files)
        try:
            check_upload(*(file.size for file in self.files))
            if any(is_project(me.content(file)) for file in self.files):
                if len(self.files) > 1:
                    raise InputError("A project must be chosen alone.")
                return opened_project(me, self.files[0])
            if models := [file for file in self.files if _is_json(me.content(file))]:
                return _with_model_among(me, models, self.files)
        except InputError as error:
            were = "were" if len(self.files) > 1 else "was"
            raise InputError(f"{quoted(source.name)} {were} not used. {error.for_the_page}") from None
        if self.box == "second":
            return _with_second(me, source)
        return _beside_the_model(me, source) if me.work.uses_saved else adopt(me, source)


def _is_json(data: bytes) -> bool:
    """By its start, so that a damaged model is refused as one, and never replaces a table."""
    return bool(JSON.match(data[:1000].decode(json.detect_encoding(data[:4]), "ignore")))


def _with_model_among(me: Visitor, models: list[File], files: tuple[File, ...]) -> Work:
    if len(models) > 1:
        raise InputError("Choose one model file at a time.")
    tables = tuple(file for file in files if file not in models)
    if tables:
        _read_now(me, Source(tables))
    return with_model(me, models[0], Source(tables) if tables else None)


def _beside_the_model(me: Visitor, source: Source) -> Work:
    """The saved model scores the table, unless that is about something else and can be trained on."""
    if is_unrelated(me, source, saved_model(me)) and not (work := adopt(me, source)).refused:
        left = "This table has none of the saved model's features, so it gets a model of its own."
        return work.noting(Note("info", f"{left} {KEPT}"))
    return _with_second(me, source)


def _read_now(me: Visitor, source: Source) -> None:
    """So that Stop can still turn it away. It is kept even if no model can score it yet."""
    with suppress(InputError):
        me.read(source)


def _with_second(me: Visitor, source: Source) -> Work:
    _read_now(me, source)
    old, none = me.work.second, "the model with no file" if me.work.uses_saved else "the training rows"
    return replacing(me.work, me.work.with_second(source), quoted(old.name) if old else none)


class TooLong(Edit, frozen=True):
    """The browser puts this in the place of an edit that is too big for the socket."""

    length: int
    most: int

    def apply(self, me: Visitor) -> Work:
        raise InputError(
            f"That text has about {self.length:,} characters, and this box takes {self.most:,} at most. "
            "A table goes into “Paste instead”, on the Data page."
        )


class Undelivered(Edit, frozen=True):
    """The browser has been refused a download several times."""

    def apply(self, me: Visitor) -> Work:
        raise InputError("The download does not get through. Reload the page. If it happens again, tell the host.")


class RemoveSecond(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        old = me.work.second
        return replacing(me.work, me.work.with_second(None), quoted(old.name)) if old else me.work
