"""How strong a penalty should be, and what it does to the weights."""

import streamlit as st

from core import Model
from core.explore.penalty_path import PenaltyPath, including, penalty_path
from core.figures.penalty import penalty_stage
from core.settings import PENALTIES
from ui.session.choices import Set
from ui.session.penalising import ChooseStrength
from ui.session.results import learning_problem, tuning, tuning_job
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets.controls import button, row_of, together
from ui.widgets.penalty import CHOOSING
from ui.widgets.text import say


def show(me: Visitor, model: Model) -> None:
    if len(model.weights) == 1:
        say("With no features, there are no weights for a penalty to shrink. Choose a feature in the sidebar.", "info")
        return
    if not model.strength:
        say(
            "Would a penalty predict better? This model has none. A penalty makes large weights cost extra, so that "
            "the model fits fewer flukes. The price is that it has no p-values."
        )
        button("Add a penalty, and choose λ for me", ChooseStrength("tab"), primary=True, help=CHOOSING)
        return
    top = st.container(horizontal=True, vertical_alignment="center")
    with top, together("penalty", width="content"):
        row_of("Kind of penalty", Set("penalty"), {key: key.title() for key in PENALTIES}, model.penalty)
        if not me.settings.is_tuned:
            button("Choose for me", ChooseStrength("tab"), primary=True, help=CHOOSING)
    found = _path(me, model.strength)
    with top:
        say(f"How strong should the penalty be? {found.verdict(model.strength)}")
    stage.show(me, penalty_stage(found, model.strength, model.unit, Set("strength")))
    _small_print(me)


def _path(me: Visitor, strength: float) -> PenaltyPath:
    problem, settings = learning_problem(me, me.settings.model), me.settings.but(strength=strength)
    tried, job = tuning(me, settings.model), tuning_job(me, settings.model).then("penalty path")
    found = me.compute(job, "Tracing the weights", lambda p: penalty_path(problem, settings, tried, p))
    job = job.then("penalty path here", strength)
    return me.compute(job, "Cross-validating", lambda p: including(found, problem, settings, p))


def _small_print(me: Visitor) -> None:
    said = "Drag λ or across either chart, and let go to use it. "
    if me.settings.model == "run":
        said += "Only the training rows are used here, and the weights are those that a finished run would reach."
    elif me.settings.is_tuned:
        said += "The lowest loss here is a little flattering, so Evaluate chooses λ again inside each of its folds."
    else:
        said += "A λ that you pick from this curve has seen every row, so Evaluate flatters it a little."
    say(said, "small")
