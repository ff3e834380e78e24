"""Train, and watch."""

from contextlib import suppress

import streamlit as st

from core import Run
from core.explore.diagnosis import UNSTABLE
from core.exports.notebook import DATA_FILE, notebook_code, training_rows
from core.figures.blank import blank_stage
from core.figures.surface import feature_count, view_of
from core.stage.offline import offline_page
from core.types import Progress
from core.words import chance, figure
from pages.learn import OpenLesson
from pages.saved import playground as saved_playground
from ui.player.staging import allowed_stage
from ui.player.wiring import wired
from ui.player.working import frame_at
from ui.session.address import address_of
from ui.session.cache import Halted
from ui.session.choices import Set
from ui.session.drawing import PEN, ClearDrawing, Draw
from ui.session.edit import Download
from ui.session.looking import Go, OpenDialog
from ui.session.playing import DETAILS, LOG_EPOCHS, ChooseAxis, ClearPins, Cure, Pin, StartAt, axis_names, diagnosis
from ui.session.results import my_run
from ui.session.undo import Undo
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets.bound import fold, knob, setting
from ui.widgets.controls import ask_numbers, button, choose, link, row_of, together
from ui.widgets.dialogs import dialog
from ui.widgets.dials import dials
from ui.widgets.notices import offer_to_start, or_the_reason
from ui.widgets.run_stage import show_run
from ui.widgets.text import say, table

WHAT_THIS_IS = "Watch logistic regression learn to tell two classes apart."


class Animation(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, str]:
        run = my_run(me)
        title = f"{me.dataset.title}: learning rate {run.settings.learning_rate:g}, {run.settings.epochs:,} epochs"
        return "logit-lab-run.html", offline_page(allowed_stage(me, run)[0], title)


class TrainingRows(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        return DATA_FILE, training_rows(my_run(me))


def show(me: Visitor) -> None:
    if me.work.uses_saved:
        saved_playground.show(me)
        return
    headline = st.container(key="player-headline", horizontal=True, vertical_alignment="center")
    with st.container(key="player-dials"), together("dials"):
        dials(me)
        if me.work.dataset == "drawn":
            _drawing_tools(me)
        else:
            _views(me)
    run, halt = None, None
    picture, trouble = st.container(key="player", gap=None), st.container()
    with trouble, or_the_reason(), picture:
        if me.is_unfinished:
            stage.show(me, wired(blank_stage(me.study.settings)))
        else:
            run, halt = show_run(me)
    if not (run or me.is_unfinished):
        picture.empty()  # the last run's
    with headline:
        _headline(me, run, halt)
    with st.container(key="player-buttons"), together("run buttons"):
        is_open = _buttons(me, run)
    if is_open and me.work.dataset == "drawn":
        ask_numbers("Add by keyboard", Draw(), {"x": 5, "y": 5}, "Add or remove this point")
    if is_open and run:
        _more(me, run)
    if run and me.view.dialog == "code":
        dialog("This run in NumPy", lambda: _code(me, run), wide=True)
    if run and me.view.dialog == "equation":
        dialog("The whole equation", lambda: _equation(me, run), wide=True)


def _headline(me: Visitor, run: Run | None, halt: Halted | None) -> None:
    """What is stopped or wrong, or else what this page is. They share a place, so that none moves the charts."""
    try:
        found = diagnosis(me, run) if run else None
    except Halted as unchecked:
        found, halt = None, halt or unchecked
    if halt:
        offer_to_start(halt)
        if not found:
            return
    say(found.sentence if found else WHAT_THIS_IS, "warning" if found else "plain")
    with together("headline", width="content"):
        if found and found.cures:
            button(found.remedy, Cure(found.kind), primary=True)
        elif not found and not me.view.present:
            link("Start lesson 1", OpenLesson(1), address_of(OpenLesson(1).apply(me)))
            link("Upload your own data", Go("data"), address_of(Go("data").apply(me)))


def _views(me: Visitor) -> None:
    recipe = me.setup.training.recipe
    view, features = view_of(me.settings, recipe), feature_count(me.settings, recipe)
    if features > 2:
        row_of("View", Set("view"), {"z": "Along z", "map": "Slice", "3d": "3D"}, view)
    elif features:
        views = {"auto": "Map", "3d": "3D", "z": "Along z"} if features == 2 else {"auto": "Curve", "z": "Along z"}
        row_of("View", Set("view"), views, view.replace("map", "auto"))


def _drawing_tools(me: Visitor) -> None:
    knob(me, PEN)
    button("Clear all", ClearDrawing())
    button("Undo last", Undo(of_drawing=True), help="Undoes the last change to the drawing.")


def _axes(me: Visitor, name: str, what: str, options: list[str]) -> None:
    pair = axis_names(me, name)
    for side, (direction, arrow) in enumerate((("across", "→"), ("up", "↑"))):
        titles = {option: f"{arrow} {option}" for option in options}
        choose(f"{what} {direction}", ChooseAxis(name, side), titles, pair[side], bare=True, width=165)


def _buttons(me: Visitor, run: Run | None) -> bool:
    """Returns whether the rest is unfolded. None is ever disabled: a change on its way may be about to enable it."""
    if run:
        if me.work.dataset == "drawn":  # the pens have their usual place
            _views(me)
        recipe = run.setup.training.recipe
        if len(recipe.features) > 2 and view_of(me.settings, recipe) != "z":
            _axes(me, "axes", "Feature", [feature.name for feature in recipe.features])
    button("Pin this run", Pin(), help="Keeps this run on the charts, to compare with the next.")
    if me.study.pins:
        button("Clear pins", ClearPins())
    if me.study.settings.sweep:
        button("Hide the other rates", Set("sweep", False))
    knob(me, LOG_EPOCHS)
    if run and len(run.weights) > 1:
        setting(me, "landscape", help="The loss for every value of two weights, with the path that training took.")
    return fold(me, "More about this run", width="content")


def _more(me: Visitor, run: Run) -> None:
    settings, names = me.settings, run.setup.training.recipe.names
    with together("more about this run"):
        knob(me, DETAILS, help="Test rows, wrong classings, the lowest possible loss, and baselines for the accuracy.")
        button("Show the whole equation", OpenDialog("equation"))
        button("Show the code", OpenDialog("code"))
        button("Download the animation", Animation(), help="One HTML file that plays this run with no network.")
        if settings.landscape and len(names) > 2:
            _axes(me, "landscape_axes", "Weight", names)
        if settings.landscape and len(names) > 1:
            ask_numbers("Type a start", StartAt(), {"Weight across": 0, "Weight up": 0}, "Start from there")
        if settings.start:
            button("Start near zero", Set("start", []), help="Drops the chosen start for small random weights.")
    _footnote(me, run)


def _footnote(me: Visitor, run: Run) -> None:
    problem, rows = run.setup.problem, f"{run.model.unit}s"
    test = f" and {len(run.setup.test.rows):,} test {rows}" if run.setup.test else ", none kept for testing"
    unusable = len(me.table) - problem.cases.unkept - len(problem.usable)
    left_out = problem.incomplete if problem.outcome.counting.column else unusable
    say(
        f"My run uses {len(run.setup.training.rows):,} training {rows}{test}"
        f"{f'; {left_out:,} incomplete {rows} are left out' if left_out else ''}. "
        "The loss measures how surprised the model is by the true classes. Threshold accuracy calls a row "
        f"positive when P is at least {chance(run.settings.threshold)}; sampled accuracy flips a coin that says "
        "positive with probability P.",
        "small",
    )
    say(f"Data: {me.dataset.credit}", "small")


def _code(me: Visitor, run: Run) -> None:
    say("Put the training rows beside your notebook and paste this in. It prints the run's weights by name.")
    found = None
    with suppress(Halted):  # the headline says so
        found = diagnosis(me, run)
    if found and found.kind in UNSTABLE:
        say(
            "A run that does not settle magnifies tiny rounding errors, so the code may end on other weights.",
            "warning",
        )
    button("Download the training rows", TrainingRows())
    st.code(notebook_code(run))


def _equation(me: Visitor, run: Run) -> None:
    recipe, frame = run.setup.training.recipe, frame_at(run, me.study.epoch)
    trained = run.path.weights[frame]
    own = recipe.to_own_units @ trained
    terms = (
        f" {'−' if w < 0 else '+'} {figure(abs(w))} × {name}"
        for name, w in zip(recipe.equation_names, own[1:], strict=True)
    )
    chance, epoch = f"P({run.setup.problem.outcome.names[1]})", run.path.epochs[frame]
    say(f"After epoch {epoch:,}, {chance} = 1 / (1 + e⁻ᶻ). In the data's own units:")
    say(f"z = {figure(own[0])}{''.join(terms)}")
    columns = {"In the data's own units": own} | (
        {"Standardised, as trained": trained} if run.settings.standardise else {}
    )
    rows = [[name, *(figure(weights[at]) for weights in columns.values())] for at, name in enumerate(recipe.names)]
    table(["Term", *columns], rows, "Weights")
