"""An edit is a function from work to work. A control carries one, and the browser fills in its `value`."""

from typing import Any, ClassVar

import msgspec

from core import InputError
from core.types import Progress

from .visitor import Visitor
from .work import Work

KINDS: dict[str, type[Edit]] = {}


class Edit(msgspec.Struct, frozen=True, tag=True, tag_field="do"):
    """It may come from a page that is no longer on screen, so it checks what it needs and raises InputError."""

    quiet: ClassVar[bool] = False  # it leaves the last edit's notes on screen

    def __init_subclass__(cls) -> None:
        assert cls.__name__ not in KINDS, f"two edits are called {cls.__name__}"
        KINDS[cls.__name__] = cls

    def apply(self, me: Visitor) -> Work:
        raise NotImplementedError


class Download(Edit, frozen=True):
    """A file is asked for in its turn among the edits, so it holds every change made before the click."""

    def apply(self, me: Visitor) -> Work:
        return me.work

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes | str]:
        """The file's name and content."""
        raise NotImplementedError


def edit_from(fields: dict[str, Any]) -> Edit:
    try:
        return msgspec.convert(fields, KINDS[str(fields.get("do"))])
    except KeyError, msgspec.ValidationError:
        raise InputError("That action was not understood. Reload the page.") from None
