"""The row of the predictions that is open in the one-case form, and what has been changed in it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import msgspec

from core import InputError
from core.explore.scored_rows import OpenCase, case_at

from .cache import Halted
from .edit import Edit
from .looking import Turn
from .results import scored, scored_job, uses_saved
from .scored_file import exact_mark, lasting_mark, own_file
from .visitor import Visitor
from .work import Note, Work

PLACE, KNOB = "predict", "row"
OWN = "own"  # all that a link says about a row of the visitor's own


@dataclass(frozen=True)
class OpenedRow:
    table: str
    number: int  # as the table shows it, from 1
    changes: dict[str, str] = field(default_factory=dict)  # as typed, by feature


def opened_row(me: Visitor) -> OpenedRow | None:
    """None too where it was a row of another table, or its table cannot be scored now."""
    text = me.view.knobs.get(PLACE, {}).get(KNOB, "")
    if text == OWN:
        text = me.view.knobs.get("", {}).get(KNOB, "")
    try:
        row = msgspec.json.decode(text, type=OpenedRow)
    except msgspec.DecodeError:
        return None
    with suppress(InputError, Halted):
        if row.table == lasting_mark(me):
            case_at(scored(me), row.number)
            return row
    return None


def open_case(me: Visitor) -> OpenCase | None:
    """The open row's own values and results."""
    row = opened_row(me)
    if row is None:
        return None
    return me.cache.remember(scored_job(me).then("open", row.number), lambda: OpenCase.of(scored(me), row.number))


def with_opened(me: Visitor, row: OpenedRow | None) -> Work:
    """Only a row of the server's own data goes into the link. Either way, a pasted link closes the row."""
    text = msgspec.json.encode(row).decode() if row else None
    is_private = row is not None and bool(own_file(me) or uses_saved(me))
    work = Turn("", KNOB, text if is_private else None).apply(me)
    return Turn(PLACE, KNOB, OWN if is_private else text).apply(me.at(work))


class ExplainRow(Edit, frozen=True):
    table: str
    value: int = 0  # the row's number

    def apply(self, me: Visitor) -> Work:
        if self.table != exact_mark(me):
            raise InputError("That row was in a table that is no longer on screen. Press a row of this one.")
        found = scored(me)
        try:
            case_at(found, self.value)
        except InputError as error:
            return me.work.noting(Note("info", error.for_the_page))
        return with_opened(me, OpenedRow(lasting_mark(me), self.value))


class BackToRow(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        row = opened_row(me)
        return with_opened(me, replace(row, changes={})) if row else me.work


class CloseRow(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return with_opened(me, None)
