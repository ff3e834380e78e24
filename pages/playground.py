"""Train, and watch."""

import streamlit as st

from core import Run
from core.exports.notebook import DATA_FILE, notebook_code, training_rows
from core.settings import VIEWS
from core.types import Progress
from ui.session.choices import Set
from ui.session.edit import Download
from ui.session.looking import OpenDialog
from ui.session.playing import PEN, ChooseAxis, ClearPins, Cure, Draw, Pin, StartAt, axis_names, diagnosis
from ui.session.results import my_run
from ui.session.visitor import Visitor
from ui.stage.component import offline_page
from ui.widgets.bound import knob, setting
from ui.widgets.controls import ask_numbers, button, choose, row_of, together
from ui.widgets.dialogs import dialog
from ui.widgets.notices import or_the_reason
from ui.widgets.run_stage import show_run, stage_of
from ui.widgets.text import say


class Animation(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, str]:
        run = my_run(me)
        title = f"{me.dataset.title}: learning rate {run.settings.learning_rate:g}, {run.settings.epochs:,} epochs"
        return "logit-lab-run.html", offline_page(stage_of(me, run), title)


class TrainingRows(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        return DATA_FILE, training_rows(my_run(me))


def show(me: Visitor) -> None:
    with together("view"):
        _view_controls(me)
    run, stage, advice = None, st.container(gap=None), st.container()
    with advice, or_the_reason(), stage:
        run = show_run(me)
    if run is None:
        stage.empty()  # the last run's picture
    else:
        with advice:
            _diagnosis(me, run)
    with together("run buttons"):
        _buttons(me)
    if run and not me.view.present:
        _footnote(me, run)
    if run and me.view.dialog == "code":
        dialog("This run in NumPy", lambda: _code(run), wide=True)


def _view_controls(me: Visitor) -> None:
    settings, recipe = me.settings, me.setup.training.recipe
    views = VIEWS if len(recipe.features) > 1 else {"map": "Curve", "z": "Along z"}
    view = settings.view if settings.view in views else "map"
    row_of("View", Set("view"), views, view)
    if len(recipe.features) > 2 and view != "z":
        _axes(me, "axes", "Feature", [feature.name for feature in recipe.features])
    if settings.dataset == "drawn":
        knob(me, PEN)
        ask_numbers("Add by keyboard", Draw(), {"x": 5, "y": 5}, "Add or remove this point")
    setting(me, "sweep", help="Trains a ladder of learning rates together. Drag across it to compare them.")
    if len(recipe.names) > 1 and not settings.sweep:
        setting(me, "landscape", help="The loss for every value of two weights, with the path that training took.")
        if settings.landscape and len(recipe.names) > 2:
            _axes(me, "landscape_axes", "Weight", recipe.names)


def _axes(me: Visitor, name: str, what: str, options: list[str]) -> None:
    pair = axis_names(me, name)
    for side, (direction, arrow) in enumerate((("across", "→"), ("up", "↑"))):
        titles = {option: f"{arrow} {option}" for option in options}
        choose(f"{what} {direction}", ChooseAxis(name, side), titles, pair[side], bare=True, width=165)


def _diagnosis(me: Visitor, run: Run) -> None:
    found = diagnosis(me, run)
    if found:
        with st.container(horizontal=True, vertical_alignment="center", key="diagnosis"):
            say(found.sentence, "warning")
            if found.cures:
                button(found.remedy, Cure(found.kind), primary=True)


def _buttons(me: Visitor) -> None:
    """None is ever disabled: a change that is still on its way may be about to enable it."""
    settings = me.settings
    if not settings.sweep:
        button("Pin this run", Pin(), help="Keeps this run on the charts, to compare with the next.")
    if not me.view.present:
        button("Show the code", OpenDialog("code"))
        button("Download the animation", Animation(), help="One HTML file that plays this run with no network.")
    if settings.landscape and not settings.sweep and settings.features:
        ask_numbers("Type a start", StartAt(), {"Weight across": 0, "Weight up": 0}, "Start from there")
    if settings.start:
        button("Reset the start", Set("start", []))
    if me.study.pins:
        button("Clear pins", ClearPins())


def _footnote(me: Visitor, run: Run) -> None:
    problem, rows = run.setup.problem, f"{run.model.unit}s"
    test = f" and {len(run.setup.test.rows):,} test {rows}" if run.setup.test else ", none kept for testing"
    left_out = problem.incomplete if problem.outcome.counting.column else len(me.table) - len(problem.rows)
    say(
        f"My run uses {len(run.setup.training.rows):,} training {rows}{test}"
        f"{f'; {left_out:,} incomplete {rows} are left out' if left_out else ''}. "
        "The loss measures how surprised the model is by the true classes. Threshold accuracy calls a row "
        f"positive when P is at least {run.settings.threshold:.3g}; sampled accuracy flips a coin that says "
        "positive with probability P.",
        "small",
    )
    say(f"Data: {me.dataset.credit}", "small")


def _code(run: Run) -> None:
    say("Put the training rows beside your notebook and paste this in. It prints the run's weights.")
    button("Download the training rows", TrainingRows())
    st.code(notebook_code(run))
