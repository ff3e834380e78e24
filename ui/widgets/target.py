"""The controls for what is predicted."""

import streamlit as st

from core import likely_targets
from core.prepare.count_signs import holds_counts
from core.prepare.identifiers import GLANCE
from core.prepare.outcome import Outcome
from core.prepare.targets import class_count, is_named_as_the_target
from core.words import listing, quoted

from ..session.choices import Set
from ..session.targeting import ChooseCounting, ChooseTarget, JoinClass, SplitBy
from ..session.visitor import Visitor
from ..session.work import COUNTING, SIDES
from .bound import setting
from .controls import button, choose, choose_many, together
from .text import say

MOST_COUNT_COLUMNS, MOST_SIDE_BUTTONS = 30, 5
WAYS = {"counts": "As many as {1}", "trials": "{0} events out of {1}", "failures": "{0} events, and {1} without"}


def target_controls(me: Visitor) -> None:
    table, outcome = me.table, me.setup.problem.outcome
    column = table[outcome.column]
    choose("Target: the column to predict", ChooseTarget(), table.names, column.name, width=260)
    if outcome.counting.counts_events:
        return
    classes = class_count(column)
    if column.kind == "number" and 2 < classes <= 20:
        ways = {"cut": "Cut at a value", "pick": "Pick the values"}
        choose("Two classes by", SplitBy(), ways, "pick" if outcome.cut is None else "cut", width=180)
    if outcome.cut is not None:
        setting(me, "cut", 1, label="Positive above", width=200)
    elif classes == 2 and not me.settings.negative:
        choose("Positive class", Set("positive"), column.labels.names, outcome.positive[0], width=220)
    else:
        choose_many("Positive classes", JoinClass("positive"), column.labels.names, outcome.positive, width=280)
        choose_many("Negative classes", JoinClass("negative"), column.labels.names, outcome.negative, width=280)


def guessed_target(me: Visitor) -> None:
    _guessed_column(me)
    outcome = me.setup.problem.outcome
    if me.source and len(outcome.positive + outcome.negative) > 2 and me.study.chosen.keys().isdisjoint(SIDES):
        _ask_for_the_sides(outcome)


def _ask_for_the_sides(outcome: Outcome) -> None:
    labels = outcome.positive + outcome.negative
    guess = f"{quoted(outcome.column)} has more than two classes, so the two sides below are a guess."
    if len(labels) > MOST_SIDE_BUTTONS:
        return say(guess, "info")
    with st.container(horizontal=True, vertical_alignment="center"):
        say(f"{guess} Which should be predicted, against the rest?", "info")
        with together("likely sides", width="content"):
            for side in dict.fromkeys([outcome.positive, *((label,) for label in labels)]):
                button(listing(side, last="or"), Set("positive", side), primary=side == outcome.positive)


def _guessed_column(me: Visitor) -> None:
    """Until the user has chosen, and unless a name settles it."""
    target = me.settings.target or ""
    if not me.source or "target" in me.study.chosen:
        return
    job = me.job("likely", me.settings).then("likely", target)
    likely = me.cache.remember(
        job, lambda: [] if is_named_as_the_target(me.table, target) else likely_targets(me.table)
    )
    if len(likely) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(f"The target {quoted(target)} is a guess. Which column should be predicted?", "info")
            with together("likely targets", width="content"):
                for name in list(dict.fromkeys([target, *likely]))[:3]:
                    button(name, ChooseTarget(name), primary=name == target)


def ways_of_counting(me: Visitor) -> tuple[tuple[str, ...], list[str]]:
    """The kinds that suit the target, and the columns that could count."""
    table, outcome = me.table, me.setup.problem.outcome
    job = me.job("countable", me.settings)
    whole = me.cache.remember(job, lambda: [column.name for column in table.columns if holds_counts(column, GLANCE)])
    may_be_events = outcome.column in whole and class_count(table[outcome.column]) > 2
    return COUNTING if outcome.counting.counts_events or may_be_events else COUNTING[:1], whole


def counting_control(me: Visitor) -> None:
    outcome, (kinds, whole) = me.setup.problem.outcome, ways_of_counting(me)
    choices = {(): "One"} | {
        (kind, name): WAYS[kind].format(outcome.column, name)
        for kind in kinds
        for name in dict.fromkeys([*whole[:MOST_COUNT_COLUMNS], *filter(None, [outcome.counting.column])])
        if name != outcome.column
    }
    now = next(((kind, name) for kind, name in vars(outcome.counting).items() if name), ())
    choose("Cases in each row", ChooseCounting(), choices, now, width=300)
