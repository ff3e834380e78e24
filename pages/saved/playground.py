"""A saved model's probability surface, in place of a run to watch."""

import streamlit as st

from core import Model
from core.figures.saved import saved_surface
from core.prepare.features import Feature
from core.rules import Rule
from ui.session.explaining import standing
from ui.session.looking import Knob, Turn
from ui.session.results import saved_model
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets.controls import choose, together
from ui.widgets.navigation import page_link
from ui.widgets.saved import retrain_button
from ui.widgets.text import say

# They name the model's columns, so they stay out of links.
AXES = [Knob(f"saved {side}", Rule("view", f"Feature {side}", "text"), "", linked=False) for side in ("across", "up")]


def show(me: Visitor) -> None:
    model = saved_model(me)
    way_on = "train a new model on your file" if me.work.second else "upload a table or choose a dataset"
    say(f"A saved model keeps its final weights, but not its rows or its training. To watch a run, {way_on}.")
    with together("onward"):
        if me.work.second:
            retrain_button()
            page_link(me, "Get predictions", "predict")
        else:
            page_link(me, "Upload a table", "data")
    if model.recipe.features:
        with st.container():
            features = _axes(me, model)
        stage.charts(me, "saved surface", saved_surface(model, features))


def _axes(me: Visitor, model: Model) -> list[Feature]:
    """The two that matter most, until others are chosen."""
    ranked = {one.name: model.recipe.features[one.place] for one in standing(me, model).ranked}
    if len(ranked) <= len(AXES):
        return list(model.recipe.features)
    chosen: list[str] = []
    with together("saved axes"):
        for axis in AXES:
            offered = [name for name in ranked if name not in chosen]
            chosen.append(axis.of(me) if axis.of(me) in offered else offered[0])
            choose(axis.rule.label, Turn("", axis.name), offered, chosen[-1], width=220)
    return [ranked[name] for name in chosen]
