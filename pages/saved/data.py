"""The file that a saved model scores, and how it was read."""

import streamlit as st

from core import InputError, Model, Table
from core.explain.saved import needs_table
from core.tables.browsing import listing_of
from core.words import count, quoted
from ui.session.results import saved_model, saved_on_its_rows, scored, scored_table, scored_title
from ui.session.visitor import Visitor
from ui.widgets import text
from ui.widgets.controls import together
from ui.widgets.drift import drift_notice
from ui.widgets.navigation import page_link
from ui.widgets.rows import rows_table
from ui.widgets.saved import retrain_button
from ui.widgets.second_file import second_file_controls
from ui.widgets.text import say
from ui.widgets.uploads import ask


def show(me: Visitor) -> None:
    model, title = saved_model(me), scored_title(me)
    if not title:
        say("The saved model is ready for a file", "large")
        say("Upload a table with the columns below, to score it. Other columns pass through.")
        text.show_table(needs_table(model))
        return
    table = _table(me)
    say(f"{title}: {count(len(table), 'row')}, {count(len(table.columns), 'column')}" if table else title, "large")
    with st.container():
        is_scored = _outcome(me, model, title)
    with together("onward"):
        if is_scored:
            page_link(me, "Get predictions", "predict")
        if is_scored and scored(me).table.find(model.outcome.column):
            page_link(me, "See how well it does", "evaluate")
        if table and me.work.second:
            retrain_button()
    with st.container():
        if me.work.second:
            second_file_controls(me, failed=not is_scored)
    if table:
        text.show_table(needs_table(model, table))
        rows_table(me, "As typed", saved_on_its_rows(me), lambda: listing_of(table))


def _table(me: Visitor) -> Table | None:
    try:
        return scored_table(me)
    except InputError:  # scoring gives the reason
        return None


def _outcome(me: Visitor, model: Model, title: str) -> bool:
    """Whether the file could be scored."""
    try:
        found = scored(me)
    except InputError as error:
        if error.answers and me.work.second:
            ask(error.for_the_page, error.answers, "second")
        else:
            say(f"{quoted(title)} was not scored. {error.for_the_page}", "error")
        return False
    say(f"The saved model scores this file, and classes {int(found.predicted.sum()):,} as {model.outcome.names[1]}.")
    drift_notice(me)
    return True
