"""What the app has to say besides the page: notes on the last edit, and why a part cannot be shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st

from core import InputError
from core.errors import Unsettled
from core.words import names

from ..session.cache import Halted
from ..session.looking import DismissNotes, StartJob
from ..session.project import SaveProject
from ..session.visitor import Visitor
from .controls import button
from .penalty import offer_a_penalty
from .text import say

offered_to_start: ContextVar[set[str]] = ContextVar("offered_to_start")  # on the page that is being drawn


def notes(me: Visitor) -> None:
    with st.container(key="notes", gap="xsmall") if me.work.notes else st.empty():
        for note in me.work.notes:
            say(note.text, note.kind)
        if me.work.notes:
            button("×", DismissNotes(), help="Close these notes")


def storage_warning(me: Visitor) -> None:
    unkept = list(dict.fromkeys(file.name for file in me.work.files if file.id in me.browser.unkept))
    if me.browser.keeps_work and not unkept:
        st.empty()
        return
    what = names(unkept) if me.browser.keeps_work else "your work"
    with st.container(horizontal=True, vertical_alignment="center", key="unstored"):
        say(f"This browser will not store {what}, so a reload may lose it. A project file keeps everything.", "warning")
        button("Save the project file", SaveProject(), primary=True)


@contextmanager
def or_the_reason() -> Iterator[None]:
    """Shows why the block could not finish, and goes on with the rest of the page."""
    try:
        yield
    except InputError as error:
        say(error.for_the_page, "error")
        if isinstance(error, Unsettled):
            offer_a_penalty("error", primary=True, is_too_weak=error.penalised)
    except Halted as halt:
        offer_to_start(halt)


def offer_to_start(halt: Halted) -> None:
    """All that one Stop halted shares one notice, and one button."""
    name, offered = halt.stop or halt.job.name, offered_to_start.get(set())
    if name not in offered:
        offered.add(name)
        say(str(halt), "info")
        button(halt.button, StartJob(name), primary=True)
