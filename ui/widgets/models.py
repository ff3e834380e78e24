"""The switch between the models, and the sentence that names the one in use."""

import streamlit as st

from core import Model
from core.explain.saved import about_saved
from core.explore.strain import crushing, terms_asked_for, too_many_terms
from core.models.about import about
from core.models.strength import READ_AS_SUMMED
from core.settings import MODELS

from ..session.choices import Set
from ..session.penalising import SetEqual
from ..session.results import chosen_model, learning_problem, saved_model, uses_saved
from ..session.visitor import Visitor
from .bound import fold
from .controls import button, row_of
from .penalty import offer_a_penalty
from .text import bullets, say

UNFILTERED = "It is used on every row of a file, even if it learned under a filter."


def model_in_use(me: Visitor) -> Model:
    if uses_saved(me):
        return _saved_in_use(me)
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        row_of("Model", Set("model"), MODELS, me.study.settings.model)
    model = chosen_model(me)
    with row:
        _introduce(model, about(model, me.settings))
    _warn(model)
    _advise_on_the_penalty(me, model)
    return model


def _saved_in_use(me: Visitor) -> Model:
    model = saved_model(me)
    _introduce(model, about_saved(model))
    _warn(model)
    if fold(me, "Which rows it learned from, and how"):
        bullets([*model.notes, UNFILTERED])
    return model


def _introduce(model: Model, what: str) -> None:
    say(f"{what} The positive class is {model.outcome.names[1]}.")


def _warn(model: Model) -> None:
    for note in model.cautions("blow-up"):
        say(note, "warning")


def _advise_on_the_penalty(me: Visitor, model: Model) -> None:
    settings, problem = me.settings, learning_problem(me, me.settings.model)
    job = me.job("crushing", settings, "terms", "split", "penalty")
    hint = me.compute(job, "Checking the penalty", lambda progress: crushing(me.setup, settings, progress))
    strain = too_many_terms(model, problem.y[problem.rows], terms_asked_for(me.setup))
    if not (hint or strain):
        st.empty()  # so that what follows keeps its place
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        say(hint or strain, "warning" if hint else "info")
        if hint:
            button(READ_AS_SUMMED, SetEqual("summed", repr(model.strength)))
        else:
            offer_a_penalty("model")
