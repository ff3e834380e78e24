"""The controls that choose rows by conditions on columns."""

from core.prepare.conditions import TESTS, in_words
from core.prepare.problem import Problem
from core.tables.values.labels import in_order
from core.words import count

from ..session.conditions import AddCondition, Chooser, Draft, RemoveConditions, draft_knob, draft_of
from ..session.looking import Turn
from ..session.visitor import Visitor
from .controls import button, choose, control, together
from .text import say

LABELS = {"keep": "Keep rows where", "learn_from": "Learn from rows where"}
MOST_LISTED = 1000


def condition_controls(me: Visitor, setting_name: Chooser) -> None:
    """A condition to add, those that hold, and how many rows meet them. It cannot go inside a `together`."""
    draft, held = draft_of(me, setting_name), getattr(me.study.settings, setting_name)
    with together(f"conditions {setting_name}"):
        edit = Turn("", draft_knob(setting_name, "column").name, resets=(draft_knob(setting_name, "value").name,))
        choose(LABELS[setting_name], edit, me.table.names, draft and draft.column.name, width=220)
        if draft:
            _rest_of(draft, setting_name)
    if not held:
        return
    with together(f"held conditions {setting_name}"):
        for condition in held:  # with any that the table cannot meet as it is read now
            button(f"Remove: {in_words([condition])}", RemoveConditions(setting_name, condition))
        if len(held) > 1:
            button("Remove all", RemoveConditions(setting_name))
    if getattr(me.settings, setting_name):
        say(_how_many(me.setup.problem, setting_name), "info")


def _rest_of(draft: Draft, setting_name: Chooser) -> None:
    column, add = draft.column, AddCondition(setting_name)
    tests = {test: TESTS[test] for test in draft.tests}
    choose("Comparison", Turn("", draft_knob(setting_name, "test").name), tests, draft.test, width=130)
    if column.is_quantity or len(column.labels.names) > MOST_LISTED:
        control("text", "Value, as in 2024-01-31" if column.kind == "date" else "Value", add, 170, value=draft.value)
    else:
        choose("Value", add, in_order(column.labels.names), draft.value, width=200)
    button("Add condition", add)


def _how_many(problem: Problem, setting_name: Chooser) -> str:
    if setting_name == "keep":
        return problem.cases.kept_note
    learning = count(len(problem.rows), problem.cases.unit)
    return f"The model learns from {learning}, and is judged on the other {len(problem.apart):,}."
