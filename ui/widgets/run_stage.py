"""The stage of the current run: the player, which shows a long run as it grows."""

import time
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core import Run
from core.fitting.descent import Path
from core.models.run import Setup
from core.stage.spec import Stage

from ..player.pins import finished_pins
from ..player.staging import preview, stage_of
from ..session.cache import Halted
from ..session.choices import fresh_work
from ..session.results import my_run
from ..session.visitor import Visitor
from ..stage import component as stage
from .notices import or_the_reason

PREVIEW_SECONDS = 0.5


def show_run(me: Visitor) -> Run:
    due, previews = time.monotonic() + PREVIEW_SECONDS, st.empty()

    def grow(setup: Setup, so_far: Callable[[], Path]) -> None:
        nonlocal due
        if time.monotonic() > due:
            st.session_state["previews"] = st.session_state.get("previews", 0) + 1
            with previews:
                stage.show(me, preview(me, setup, so_far()), st.session_state["previews"])
            due = time.monotonic() + PREVIEW_SECONDS

    try:
        run = my_run(me, grow)
        shown, halt = _as_far_as_allowed(me, run)
        # After a preview, the same picture as before must still be sent, so the count goes into it.
        untouched = me.work == fresh_work()
        stage.show(me, replace(shown, version=st.session_state.get("previews", 0), autoplay=untouched))
    finally:
        previews.empty()
    if halt:
        with previews.container(horizontal=True, vertical_alignment="center"), or_the_reason():
            raise halt
    return run


def _as_far_as_allowed(me: Visitor, run: Run) -> tuple[Stage, Halted | None]:
    """While a pin or the other rates are stopped, or wait for the user's word, the run is shown without them."""
    try:
        return stage_of(me, run), None
    except Halted as halt:
        lesser = replace(me.study.choosing(sweep=False), pins=finished_pins(me))
        return replace(stage_of(me.at(me.work.with_study(lesser)), run), ladder=""), halt
