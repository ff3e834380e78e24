"""The stage of the current run: the player with its landscape and pins, or the sweep."""

import time
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core import InputError, Run, Settings, train
from core.explore.landscape import landscape
from core.explore.sweep import sweep
from core.fitting.descent import Path, at_most
from core.models.run import Setup
from core.settings import RULES
from core.types import Progress
from core.words import described, listing

from ..figures.curves import Pinned
from ..figures.player import player, preview, sweep_stage
from ..session.playing import landscape_places, same_run
from ..session.results import my_run, run_job
from ..session.usable import usable
from ..session.visitor import Visitor
from ..stage import component as stage
from ..stage.spec import Stage

PREVIEW_SECONDS = 0.5


def show_run(me: Visitor) -> Run:
    """A long run is shown as it grows."""
    due, previews = time.monotonic() + PREVIEW_SECONDS, st.empty()

    def grow(setup: Setup, so_far: Callable[[], Path]) -> None:
        nonlocal due
        if time.monotonic() > due:
            st.session_state["previews"] = st.session_state.get("previews", 0) + 1
            with previews:
                stage.show(me, preview(setup, me.settings, so_far()), st.session_state["previews"])
            due = time.monotonic() + PREVIEW_SECONDS

    try:
        run = my_run(me, grow)
        # After a preview, the same picture as before must still be sent, so the count goes into it.
        stage.show(me, replace(stage_of(me, run), version=st.session_state.get("previews", 0)))
    finally:
        previews.empty()
    return run


def stage_of(me: Visitor, run: Run) -> Stage:
    settings = me.settings
    if settings.sweep:
        job = run_job(me, settings.but(learning_rate=None)).then("sweep", settings.threshold)
        held = me.cache.find(job)
        if held and settings.learning_rate not in held[0].rates:
            me.cache.forget(job)  # a typed rate joins the ladder
        ladder = me.compute(job, "Sweeping", lambda p: sweep(run, p), 8 * run.setup.seconds(settings))
        return sweep_stage(run, settings, ladder)
    ground = None
    if settings.landscape and len(run.weights) > 1:
        first, second = landscape_places(me)
        job = run_job(me, settings).then("landscape", first, second)
        ground = me.cache.remember(job, lambda: landscape(run, first, second)), first, second
    pins = [usable(pin, me.table)[0] for pin in me.study.pins]
    found = [(place + 1, pin, _pinned(me, run, place, pin)) for place, pin in enumerate(pins)]
    pinned = [(f"Pin {n}: {_differences(pin, [settings, *pins])}", kept) for n, pin, kept in found if kept]
    shown = player(run, settings, pinned, ground)
    unfit = [f" Pin {n} is not shown: it does not fit the table as it is read now." for n, _, kept in found if not kept]
    return replace(shown, footer=[*shown.footer, *unfit])


def _pinned(me: Visitor, current: Run, place: int, pin: Settings) -> Pinned | None:
    same = same_run(me, pin, me.settings)

    def keep(progress: Progress) -> Pinned | None:
        try:
            run = current if same else train(me.dataset.table(pin), settings=pin, progress=progress)
        except InputError:
            return None
        few = at_most(len(run.path.epochs), 300)
        return Pinned(run.path.epochs[few], run.curves["loss"][few], run.curves["threshold_accuracy"][few], run.model)

    job = replace(run_job(me, pin).then("pin", pin.threshold), slot=place)
    return me.compute(job, "Training a pinned run", keep, 0 if same else me.setup.seconds(pin))


def _differences(pin: Settings, others: list[Settings]) -> str:
    """The pin's value for each setting on which the runs on screen disagree."""
    differing = {name for other in others for name in pin.differences(other)}
    names = [name for name, rule in RULES.items() if name in differing and rule.stage != "view"]
    return listing((described(name, getattr(pin, name)) for name in names), 3) or "this run"
