"""Edits that choose rows by a condition. One is put together in three knobs, and then added to its setting."""

from dataclasses import dataclass
from typing import Literal

from core import InputError
from core.prepare.conditions import LABEL_TESTS, TESTS, Condition, check_condition, level_in
from core.rules import Rule
from core.tables.columns.column import Column

from .choices import change
from .edit import Edit
from .looking import Knob, Turn
from .typed import typed_value
from .undo import CONDITIONS, restudying
from .visitor import Visitor
from .work import Note, Work

Chooser = Literal["keep", "learn_from"]


def draft_knob(setting: Chooser, part: Literal["column", "test", "value"]) -> Knob:
    return Knob(f"{setting} {part}", Rule("view", part.capitalize(), "text"), "", linked=False)


@dataclass(frozen=True)
class Draft:
    """The condition that is being put together."""

    column: Column
    tests: tuple[str, ...]  # those that suit the column
    test: str
    value: str


def draft_of(me: Visitor, setting: Chooser) -> Draft | None:
    name = draft_knob(setting, "column").of(me)
    if name not in me.table.names:
        return None
    column = me.table[name]
    tests, usual = (tuple(TESTS), "<=") if column.is_quantity else (LABEL_TESTS, "=")
    test = draft_knob(setting, "test").of(me)
    return Draft(column, tests, test if test in tests else usual, draft_knob(setting, "value").of(me))


class AddCondition(Edit, frozen=True):
    """It reads the draft in its turn, since the pickers may have moved on. A refused value stays in its box."""

    setting: Chooser
    value: str | None = None  # None is the draft's own

    def apply(self, me: Visitor) -> Work:
        draft = draft_of(me, self.setting)
        if draft is None:
            raise InputError("Choose the condition's column first.")
        text, box = draft.value if self.value is None else self.value, draft_knob(self.setting, "value").name
        if not text.strip():
            return Turn("", box).apply(me)
        try:
            added = _with_condition(me, self.setting, draft.column, draft.test, text)
        except InputError as error:
            refusal = Note("error", f"That condition was not added. {error.for_the_page}")
            return Turn("", box, text).apply(me).noting(refusal)
        return Turn("", box).apply(me.at(added))


def _with_condition(me: Visitor, setting: Chooser, column: Column, test: str, text: str) -> Work:
    """A new limit takes the place of the same column's old one, so that it can be moved either way."""
    value = typed_value(text, column) if column.is_quantity else level_in(column, text.strip())
    condition = (column.name, test, value)
    check_condition(me.table, condition)
    held = getattr(me.study.settings, setting)
    others = [other for other in held if test in LABEL_TESTS or other[:2] != condition[:2]]
    return _choosing(me, setting, [*others, condition])


def _choosing(me: Visitor, setting: Chooser, conditions: list[Condition]) -> Work:
    return restudying(me.study, change(me, **{setting: conditions}), CONDITIONS)


class RemoveConditions(Edit, frozen=True):
    setting: Chooser
    condition: Condition | None = None  # None is all of them

    def apply(self, me: Visitor) -> Work:
        held = getattr(me.study.settings, self.setting)
        return _choosing(me, self.setting, [other for other in held if self.condition not in (None, other)])
