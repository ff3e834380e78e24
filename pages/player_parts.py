"""The Playground's moving parts: the player with its landscape, sweep and pins, and the diagnosis."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import Run, Settings, train
from core.datasets.generators import toggled
from core.explore.diagnosis import Diagnosis, cure, diagnose
from core.explore.landscape import landscape, start_at
from core.explore.slices import axis_features
from core.explore.sweep import sweep
from core.fitting.descent import Path, at_most
from core.models.run import Setup
from core.settings import RULES, VIEWS
from core.types import Progress
from core.words import described, listing
from ui.figures.curves import Pinned
from ui.figures.player import player, preview, sweep_stage
from ui.session.results import compute, my_run, run_key, watched
from ui.session.visitor import MOST_PINS, Visitor
from ui.stage import component as stage
from ui.widgets.controls import choose, setting
from ui.widgets.text import say

PREVIEW_SECONDS = 0.5


def view_controls(me: Visitor) -> None:
    settings, recipe = me.settings, me.setup(me.settings).training.recipe
    views = VIEWS if len(recipe.features) > 1 else {"map": "Curve", "z": "Along z"}
    view = settings.view if settings.view in views else "map"
    choose("View", "view", views, view, lambda new: me.change(view=new), buttons=True, label_visibility="collapsed")
    if len(recipe.features) > 2 and view != "z":
        _pair(
            me,
            "axes",
            "Feature",
            [f.name for f in recipe.features],
            [f.name for f in axis_features(recipe, settings.axes)],
        )
    if settings.dataset == "drawn":
        _pen(me)
    setting("sweep", help="Trains a ladder of learning rates together. Drag across it to compare them.")
    if len(recipe.names) > 1 and not settings.sweep:
        setting("landscape", help="The loss for every value of two weights, with the path that training took.")
        if settings.landscape and len(recipe.names) > 2:
            _pair(me, "landscape_axes", "Weight", recipe.names, [recipe.names[p] for p in _landscape_places(me)])


def _pen(me: Visitor) -> None:
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "format_func": "Add {}".format}
    st.segmented_control("Class to add", ["blue", "orange"], default="blue", required=True, key="pen", **hidden)
    with st.popover("Add by keyboard"):
        for name in "xy":
            st.number_input(name, 0.0, 10.0, 5.0, 0.5, "%g", key=f"pen {name}")
        st.button(
            "Add or remove this point", on_click=lambda: _draw(me, st.session_state["pen x"], st.session_state["pen y"])
        )


def _draw(me: Visitor, x: float, y: float) -> None:
    me.change(points=toggled(me.settings.points, x, y, st.session_state.get("pen") == "orange"))


def _pair(me: Visitor, name: str, what: str, options: list[str], pair: list[str]) -> None:
    def pick(side: int, new: str) -> None:
        changed = pair[::-1] if new == pair[1 - side] else [new if at == side else old for at, old in enumerate(pair)]
        me.change(**{name: changed})

    for side, (direction, arrow) in enumerate((("across", "→"), ("up", "↑"))):
        titles = {option: f"{arrow} {option}" for option in options}
        choose(
            f"{what} {direction}",
            f"{name}{side}",
            titles,
            pair[side],
            partial(pick, side),
            label_visibility="collapsed",
            width=165,
        )


def _landscape_places(me: Visitor) -> list[int]:
    names = me.setup(me.settings).training.recipe.names
    wanted = dict.fromkeys([*me.settings.landscape_axes, *names[1:], names[0]])
    return [names.index(name) for name in wanted if name in names][:2]


def show_player(me: Visitor) -> tuple[Run, stage.Stage]:
    settings, due = me.settings, time.monotonic() + PREVIEW_SECONDS
    previews = st.empty()

    def grow(setup: Setup, so_far: Callable[[], Path]) -> None:
        nonlocal due
        if time.monotonic() > due:
            st.session_state["previews"] = st.session_state.get("previews", 0) + 1
            with previews:
                stage.show(preview(setup, settings, so_far()), key=f"-{st.session_state['previews']}")
            due = time.monotonic() + PREVIEW_SECONDS

    run = my_run(me, grow)
    if settings.sweep:
        key = run.setup, replace(settings, learning_rate=None).key("penalty", "descent", "threshold")
        if me.holds("sweep", key) and settings.learning_rate not in me.memory["sweep"][1].rates:
            me.forget("sweep")  # a typed rate joins the ladder
        ladder = compute("sweep", key, "Sweeping", lambda p: sweep(run, p), 8 * run.setup.seconds(settings))
        shown = sweep_stage(run, settings, ladder)
    else:
        ground = None
        if settings.landscape and len(run.weights) > 1:
            first, second = _landscape_places(me)
            ground = (
                me.remember("landscape", (run.path, first, second), lambda: landscape(run, first, second)),
                first,
                second,
            )
        shown = player(run, settings, _pinned(me), ground)

    def clicked(panel: str, x: float, y: float) -> None:
        if panel == "surface":
            _draw(me, *((x, y) if axis_features(run.setup.training.recipe, settings.axes)[0].name == "x" else (y, x)))
        else:
            _start_from(me, run, x, y)

    # After a preview, the same picture as before must still be sent, so the count goes into it.
    stage.show(
        replace(shown, version=st.session_state.get("previews", 0)), lambda rate: me.change(learning_rate=rate), clicked
    )
    previews.empty()
    return run, shown


def _start_from(me: Visitor, run: Run, across: float, up: float) -> None:
    me.change(start=start_at(run, _landscape_places(me), across, up))


def _pinned(me: Visitor) -> list[tuple[str, Pinned]]:
    found = []
    for place, pin in enumerate(me.pins):

        def keep(progress: Progress, pin: Settings = pin) -> Pinned:
            same = me.holds("run", run_key(me, pin)) and me.memory["run"][1].settings.threshold == pin.threshold
            run = me.memory["run"][1] if same else train(me.dataset.table(pin), settings=pin, progress=progress)
            few = at_most(len(run.path.epochs), 300)
            return Pinned(
                run.path.epochs[few], run.curves["loss"][few], run.curves["threshold_accuracy"][few], run.model
            )

        seconds = me.setup(me.settings).seconds(pin) * (not me.holds("run", run_key(me, pin)))
        kept = compute(f"pin {place}", (run_key(me, pin), pin.threshold), "Training a pinned run", keep, seconds)
        found.append((f"Pin {place + 1}: {_differences(pin, [me.settings, *me.pins])}", kept))
    return found


def _differences(pin: Settings, others: list[Settings]) -> str:
    """The pin's value for each setting on which the runs on screen disagree."""
    differing = {name for other in others for name in pin.differences(other)}
    names = [name for name, rule in RULES.items() if name in differing and rule.stage != "view"]
    return listing((described(name, getattr(pin, name)) for name in names), 3) or "this run"


def run_buttons(me: Visitor, run: Run) -> None:
    full = len(me.pins) >= MOST_PINS
    already = any(
        (run_key(me, pin), pin.threshold) == (run_key(me, me.settings), me.settings.threshold) for pin in me.pins
    )
    st.button(
        "Pin this run",
        on_click=lambda: me.pins.append(me.settings) if len(me.pins) < MOST_PINS else None,
        disabled=full or already or me.settings.sweep,
        help="Four runs are pinned already." if full else "Keeps this run on the charts, to compare with the next.",
    )
    if me.pins:
        st.button("Clear pins", on_click=me.pins.clear)
    if me.settings.landscape and not me.settings.sweep and len(run.weights) > 1:
        with st.popover("Type a start"):
            across, up = (st.number_input(f"Weight {way}", -1e6, 1e6, 0.0, 0.5, "%g") for way in ("across", "up"))
            st.button("Start from there", on_click=_start_from, args=(me, run, across, up))
    if me.settings.start:
        st.button("Reset the start", on_click=lambda: me.change(start=()))


def show_diagnosis(me: Visitor, run: Run) -> None:
    found: Diagnosis | None = me.remember("diagnosis", run, lambda: diagnose(run))
    if found is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="diagnosis"):
        say(found.sentence, "warning")
        if found.cures and st.button(found.remedy, type="primary"):
            cured = watched("Trying cures", lambda progress: cure(run, found, progress))
            changes = {n: v for n, v in cured.differences(run.settings).items() if RULES[n].stage != "view"}
            me.change(**changes)
            done = f"Changed to {listing(described(name, value) for name, value in changes.items())}."
            me.messages.append((done if changes else "That did not help here. Try other features.", "info"))
            st.rerun()
