"""One case, typed into a form, and what moved its probability."""

import numpy as np
import streamlit as st

from core import Model
from core.explain.contributions import contributions
from core.figures.explanation import waterfall_panel
from core.models.scoring import one_draw
from core.prepare.features import Input, Quantity
from core.rules import Rule
from core.tables.values.codes import looks_like_a_code
from core.words import percent
from ui.session.edit import Edit
from ui.session.looking import Knob, Turn
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.widgets.case_form import case_form
from ui.widgets.controls import button
from ui.widgets.text import say

DRAW = Knob("draw", Rule("view", "The draw", "whole", 0, 10**9), 0)


class DrawAgain(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return Turn(me.view.place, DRAW.name, DRAW.of(me) + 1).apply(me)


def show(me: Visitor, model: Model) -> None:
    st.subheader("One case", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        case = case_form(me, model)
        if case is None:
            say("Correct the marked value to see a prediction.", "warning")
            return
        p, classes = model.probability_of(case), model.outcome.names
        if np.isnan(p):
            say(_why_unscored(model, case), "warning")
            return
        say(f"Predicted {classes[p >= model.threshold]}, with P({classes[1]}) = {percent(p, 2)}", "large")
        say(f"With more digits, P = {p:.7g}.", "small")
        for feature, value in zip(model.recipe.features, case, strict=True):
            if isinstance(feature, Quantity) and np.isnan(value).any():
                say(
                    f"{feature.name} is missing, so its training median is used: {feature.text(feature.median)}.",
                    "small",
                )
            elif isinstance(feature, Quantity) and feature.is_far(value).any():
                is_code = not feature.is_date and looks_like_a_code(value[0])
                advice = " If that is a code for “no value”, empty the field." * is_code
                say(f"{feature.far_note} Treat this prediction with care.{advice}", "warning")
        with st.container(horizontal=True, vertical_alignment="center"):
            button("Draw again", DrawAgain())
            u = one_draw(model.seed, DRAW.of(me))
            say(f"Sampled: {classes[bool(u < p)]}. The draw, {u:.2%}, is {'' if u < p else 'not '}below P.")
    start, moves = contributions(model, case)
    if moves and np.isfinite(list(moves.values())).all():
        with right:
            stage.charts(me, "waterfall", waterfall_panel(model, start, moves))


def _why_unscored(model: Model, case: list[Input]) -> str:
    for feature, value in zip(model.recipe.features, case, strict=True):
        if isinstance(feature, Quantity) and not feature.shape.takes(value).all():
            return f"There is no prediction: {feature.refusal}"
    return "These values are too large for the model. Try smaller ones."
