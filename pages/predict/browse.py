"""The table of predictions, and its filter."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core import InputError
from core.explore.row_filter import GAP_TESTS, WORDS, condition_text, tests_for
from core.explore.scored_rows import ScoredRows
from core.prepare.conditions import LABEL_TESTS, Condition
from core.tables.values.labels import in_order
from core.types import Mask
from ui.session.filtering import (
    AddFilter,
    AtLeast,
    FilterBy,
    FilterTest,
    FindAllReasons,
    OnlyNoted,
    RemoveFilter,
    RowFilter,
    SearchRows,
    row_filter,
    scored_rows,
)
from ui.session.opened_row import ExplainRow, opened_row
from ui.session.results import scored_job
from ui.session.scored_file import exact_mark
from ui.session.visitor import Visitor
from ui.widgets.conditions import MOST_LISTED
from ui.widgets.controls import button, choose, control, switch, together
from ui.widgets.notices import or_the_reason
from ui.widgets.rows import rows_table
from ui.widgets.text import say

from .one_case import ANSWER


def show(me: Visitor) -> None:
    held, opened = row_filter(me), opened_row(me)
    with st.container():  # so that the table keeps its place
        rows = _rows(me, held)
        _controls(rows, held)
        matching = _matching(me, rows, held)
    state = (held.search, held.conditions) if matching is not None else None
    whole_notes = any(name == rows.scored.added["note"] for name, _, _ in held.conditions)
    rows_table(
        me,
        "Predictions",
        scored_job(me).then("shown", state, rows.with_sampled, rows.reasons is None),
        lambda: rows.listing(matching, whole_notes),
        ExplainRow(exact_mark(me)),
        value=opened and opened.number,
        reveals=ANSWER,
        completes=FindAllReasons(),
        filter=repr(state) if state else "",
    )
    if rows.reason_names:
        with st.container(gap="xsmall"):
            if warning := rows.scored.reason_warning:
                say(warning, "warning")
            say(rows.scored.model.reason_basis, "small")


def _rows(me: Visitor, held: RowFilter) -> ScoredRows:
    if held.all_reasons:
        with or_the_reason():  # after Stop, the table is still there
            return scored_rows(me, with_reasons=True)
    return scored_rows(me)


def _matching(me: Visitor, rows: ScoredRows, held: RowFilter) -> Mask | None:
    """None if there is no filter, or it cannot be used."""
    if not (held.search or held.conditions):
        return None
    job = scored_job(me).then("meeting", held.conditions, rows.with_sampled, rows.reasons is None)
    try:
        met = me.cache.remember(job, lambda: rows.meeting(held.conditions))
    except InputError as error:
        say(f"The filter is not in use, so every row is shown. {error.for_the_page} Remove that part.", "warning")
        return None
    if not held.search:
        return met
    with or_the_reason():
        job = scored_job(me).then("containing", held.search, rows.with_sampled, rows.reasons is None)
        return met & me.compute(job, "Searching", partial(rows.containing, held.search))
    return None


def _controls(rows: ScoredRows, held: RowFilter) -> None:
    probability, note = (rows.scored.added[name] for name in ("probability", "note"))
    limits = [value for name, test, value in held.conditions if (name, test) == (probability, ">=")]
    with together("row filter"):
        control("text", "Search", SearchRows(), 170, value=held.search, placeholder="in cells and reasons")
        control("text", "Probability at least", AtLeast(), 130, value="".join(map(_percent, limits)), placeholder="80%")
        choose("Filter by column", FilterBy(), rows.names, held.column or None, width=180)
        with suppress(InputError):  # the column has gone
            _rest_of_the_condition(rows, held)
        if rows.noted:
            switch("Only rows with a note", OnlyNoted(), (note, "filled", "") in held.conditions, look="tick")
    if not (held.search or held.conditions):
        return
    with together("row filter in use"):
        for condition in held.conditions:
            button(f"Remove: {_in_words(condition, probability)}", RemoveFilter(condition))
        button("Show all rows", RemoveFilter())
        control("words", "The filter and the download", None, text="The download does not follow this filter.")


def _rest_of_the_condition(rows: ScoredRows, held: RowFilter) -> None:
    column = rows.column(held.column)
    tests = tests_for(column)
    test = held.test if held.test in tests else tests[0]
    choose("Comparison", FilterTest(), {one: WORDS[one] for one in tests}, test, width=150)
    if test in LABEL_TESTS and not column.is_quantity and len(column.labels.names) <= MOST_LISTED:
        choose("Value", AddFilter(), in_order(column.labels.names), None, width=170)
    elif test not in GAP_TESTS:
        label = "Value, as in 2024-01-31" if column.kind == "date" else "Value"
        control("text", label, AddFilter(), 170, value=held.value, placeholder="then press Enter")


def _in_words(condition: Condition, probability: str) -> str:
    name, test, value = condition
    return condition_text((name, test, _percent(value)) if name == probability and value else condition)


def _percent(share: str) -> str:
    return f"{100 * float(share):.10g}%"
