"""Results for the current settings: computed once, with progress, and abandoned when a control changes."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import Model, Run, Settings, fit
from core.evaluate.held_out import Evaluation, cross_validate, evaluate_run
from core.fitting.descent import Path
from core.models.run import Setup, judged, run_on
from core.types import Progress, part
from core.words import count

from ..widgets.text import say
from .visitor import Visitor, visitor

Value = TypeVar("Value")
Preview = Callable[[Setup, Callable[[], Path]], None]
PATIENCE, REFRESH, ASK_ABOVE = 0.4, 0.2, 60  # seconds

# Where progress is drawn. It has one place on every page, so that showing it moves nothing else.
status: ContextVar[DeltaGenerator] = ContextVar("status")


def compute(slot: str, key: Any, doing: str, work: Callable[[Progress], Value], seconds: float = 0) -> Value:
    """`work`'s result, remembered under `key`. `seconds` is a guess at how long it takes."""
    me = visitor()
    if not me.holds(slot, key):
        if me.holds("stopped", (slot, key)):
            say(f"{doing} was stopped. Change a setting, or start it again.", "info")
            st.button("Start again", on_click=me.forget, args=("stopped",))
            st.stop()
        if seconds > ASK_ABOVE and not me.holds(f"allowed {slot}", key):
            say(f"{doing} will take about {count(round(seconds / 60), 'minute')}. You can stop it at any time.", "info")
            st.button("Start", type="primary", on_click=me.remember, args=(f"allowed {slot}", key, bool))
            st.stop()
    return me.remember(slot, key, lambda: watched(doing, work, lambda: me.remember("stopped", (slot, key), bool)))


def watched(
    doing: str, work: Callable[[Progress], Value], on_stop: Callable[[], Any] | None = None, slow: bool = False
) -> Value:
    """Shows a bar and a Stop button once the work has gone on for a moment, or at once if it is known to be slow."""
    due, bar = (0 if slow else time.monotonic() + PATIENCE), None

    def progress(share: float) -> None:
        nonlocal due, bar
        "visitor" in st.session_state  # noqa: B015 - any use of Streamlit raises if a newer change is waiting
        if time.monotonic() > due:
            if bar is None:
                with status.get().container(), st.container(key=f"progress-{time.monotonic_ns()}", horizontal=True):
                    bar = st.progress(0.0)
                    st.button("Stop", key=f"stop {time.monotonic_ns()}", on_click=on_stop)
            bar.progress(min(max(share, 0.0), 1.0), f"{doing}…")
            due = time.monotonic() + REFRESH

    try:
        return work(progress)
    finally:
        if bar is not None:
            status.get().empty()


def run_key(me: Visitor, settings: Settings) -> tuple[Any, ...]:
    return me.dataset.table(settings), settings.key("terms", "split", "penalty", "descent")


def my_run(me: Visitor, preview: Preview | None = None) -> Run:
    settings = me.settings
    setup = me.setup(settings)

    def train(progress: Progress) -> Run:
        setup.optimum(settings, part(progress, 0, 0.05))  # every page wants it, and here it has a progress bar
        watch = (lambda so_far: preview(setup, so_far)) if preview else None
        return run_on(setup, settings, part(progress, 0.05, 1), watch)

    key = run_key(me, settings)
    run = compute("run", key, "Training", train, setup.seconds(settings))
    if run.settings.threshold == settings.threshold:
        return run
    return compute("judged", (key, settings.threshold), "Scoring", lambda p: judged(setup, settings, run.path, p))


def best_fit(me: Visitor) -> Model:
    settings, table = me.settings, me.table
    key: tuple[Any, ...] = table, settings.key("terms")
    rows, size = me.setup(settings).training.rows.X.shape
    model = compute("best", key, "Fitting", lambda p: fit(table, settings=settings, progress=p), rows * size**2 * 2e-9)
    if (model.threshold, model.seed) == (settings.threshold, settings.seed):
        return model
    key = model, settings.threshold, settings.seed
    return me.remember("best here", key, lambda: replace(model, threshold=settings.threshold, seed=settings.seed))


def chosen_model(me: Visitor) -> Model:
    return best_fit(me) if me.settings.model == "best" else my_run(me).model


def evaluation(me: Visitor) -> Evaluation:
    if me.settings.model == "run":
        run = my_run(me)
        return me.remember("evaluation", run.path, lambda: evaluate_run(run))
    problem, model = me.setup(me.settings).problem, best_fit(me)
    key = me.table, me.settings.key("terms"), me.settings.seed
    return compute("evaluation", key, "Cross-validating", lambda progress: cross_validate(problem, model, progress))
