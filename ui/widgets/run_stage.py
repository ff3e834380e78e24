"""The stage of the current run: the player, which shows a long run as it grows."""

import time
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core import Run
from core.fitting.descent import Path
from core.models.run import Setup
from core.stage.spec import Stage

from ..player.staging import allowed_stage, preview, rates, seconds_for_other_runs, stage_so_far
from ..session.cache import Halted
from ..session.choices import fresh_work
from ..session.results import my_run
from ..session.visitor import Visitor
from ..stage import component as stage

PREVIEW_SECONDS = 0.5


def show_run(me: Visitor) -> tuple[Run, Halted | None]:
    """Also returns why the picture lacks something, if it does."""
    due, previews = time.monotonic() + PREVIEW_SECONDS, st.empty()

    def show_for_now(early: Stage) -> None:
        st.session_state["previews"] = st.session_state.get("previews", 0) + 1
        with previews:
            stage.show(me, early, st.session_state["previews"])

    def grow(setup: Setup, so_far: Callable[[], Path]) -> None:
        nonlocal due
        if time.monotonic() > due:
            show_for_now(preview(me, setup, so_far()))
            due = time.monotonic() + PREVIEW_SECONDS

    try:
        rates(me)  # if they were stopped, the dial above has no place to say so
        run = my_run(me, grow)
        if seconds_for_other_runs(me) > PREVIEW_SECONDS:
            show_for_now(replace(stage_so_far(me, run), preview=True, stamp=""))
        shown, halt = allowed_stage(me, run)
        # After a preview, the same picture as before must still be sent, so the count goes into it.
        untouched = me.work == fresh_work()
        stage.show(me, replace(shown, version=st.session_state.get("previews", 0), autoplay=untouched))
    finally:
        previews.empty()
    return run, halt
