"""Edits that change only what is on view."""

from dataclasses import dataclass, replace
from typing import Any

from core import InputError, Table
from core.links import value_of
from core.rules import Rule
from core.tables.columns.column import Column
from core.tables.values.spelling import number_label

from .edit import Edit
from .typed import typed_number
from .visitor import Visitor
from .work import Note, Page, View, Work

MOST_ALLOWED, MOST_STOPPED = 8, 32


@dataclass(frozen=True)
class Knob:
    """A tab, a fold or a lesson's control. It is kept as text, and checked when it is used."""

    name: str
    rule: Rule
    default: Any
    linked: bool = True  # it belongs to the page or lesson on screen, and goes into its link

    def place(self, view: View) -> str:
        return view.place if self.linked else ""

    def text(self, view: View) -> str | None:
        return view.knobs.get(self.place(view), {}).get(self.name)

    def read(self, view: View) -> tuple[Any, str]:
        """Its value; or its default, and what is wrong with its text."""
        text = self.text(view)
        if text is None:
            return self.default, ""
        try:
            if self.rule.kind in ("whole", "number"):
                return typed_number(text, self.rule), ""
            return self.rule.checked(value_of([text], self.rule)), ""
        except InputError as error:
            return self.default, str(error)

    def of(self, me: Visitor) -> Any:
        return self.read(me.view)[0]


def column_knob(slot: str) -> Knob:
    return Knob(f"column {slot}", Rule("view", "Column", "text"), "", linked=False)


def open_column(me: Visitor, slot: str, table: Table) -> Column:
    """The one in a second file's picker. Edits ask for it in their turn, since its picker may have moved on by then."""
    chosen = (column for column in table.columns if column.name_in_file == column_knob(slot).of(me))
    usual = (column for column in table.columns if column.name != me.study.settings.target)
    return next(chosen, next(usual, table.columns[0]))


def knob_text(value: str | float | bool) -> str:
    return value if isinstance(value, str) else number_label(float(value))


class Turn(Edit, frozen=True):
    place: str
    name: str
    value: str | float | bool | None = None  # None is the default
    resets: tuple[str, ...] = ()  # knobs whose values went with the old one

    def apply(self, me: Visitor) -> Work:
        knobs = {n: text for n, text in me.view.knobs.get(self.place, {}).items() if n not in (self.name, *self.resets)}
        knobs |= {} if self.value is None else {self.name: knob_text(self.value)}
        return me.work.showing(knobs=me.view.knobs | {self.place: knobs})


class OpenRow(Edit, frozen=True):
    """In the list of columns, where one is open at a time."""

    column: str  # its name in the file
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        knob = column_knob("upload")
        if not self.on and knob.of(me) != self.column:
            return me.work
        return Turn("", knob.name, self.column if self.on else None).apply(me)


class Slide(Turn, frozen=True):
    """A slider on a lesson's stage."""

    quiet = True


class SetEpoch(Edit, frozen=True):
    dataset: str
    value: int | None = None
    quiet = True

    def apply(self, me: Visitor) -> Work:
        return me.work.with_study(replace(me.study, epoch=self.value)) if self.dataset == me.work.dataset else me.work


class Go(Edit, frozen=True):
    value: Page = "playground"

    def apply(self, me: Visitor) -> Work:
        return me.work.showing(page=self.value, dialog="")


class Present(Edit, frozen=True):
    on: bool = True

    def apply(self, me: Visitor) -> Work:
        return me.work.showing(present=self.on)


class OpenDialog(Edit, frozen=True):
    name: str = ""  # "" closes it

    def apply(self, me: Visitor) -> Work:
        return me.work.showing(dialog=self.name)


class Reloaded(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return me.work.showing(dialog="")


class StopJob(Edit, frozen=True):
    job: str

    def apply(self, me: Visitor) -> Work:
        return me.work.showing(stopped=" ".join([*_stopped_besides(me, self.job), self.job][-MOST_STOPPED:]))


class StartJob(Edit, frozen=True):
    job: str

    def apply(self, me: Visitor) -> Work:
        allowed = (*me.view.allowed, self.job)[-MOST_ALLOWED:]
        return me.work.showing(stopped=" ".join(_stopped_besides(me, self.job)), allowed=allowed)


def _stopped_besides(me: Visitor, job: str) -> list[str]:
    return [name for name in me.view.stopped.split() if name != job]


class Withdrawn(Edit, frozen=True):
    """The browser puts this in the place of an edit that the user stopped."""

    def apply(self, me: Visitor) -> Work:
        return me.work.noting(Note("info", "Stopped. Nothing was changed."))


class DismissNotes(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return me.work  # as after any edit, the notes go
