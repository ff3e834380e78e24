"""How good the model is."""

import streamlit as st

from core import Model
from core.evaluate.held_out import Evaluation
from core.evaluate.mistakes import MISTAKES, worst_mistakes
from core.evaluate.wording import calibration_help, headlines
from core.figures import evaluation as figures
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.bound import tabs
from ui.widgets.models import model_in_use
from ui.widgets.navigation import container_for
from ui.widgets.text import say

from . import compare, gains, judges, sampling, threshold

TABS = {
    "threshold": "Threshold",
    "gains": "Gains and lift",
    "sampling": "Threshold or sampling",
    "calibration": "Calibration",
    "mistakes": "Worst mistakes",
    "compare": "Compare",
}


def show(me: Visitor) -> None:
    with st.container():
        model = model_in_use(me)
    with st.container(gap="xsmall"):
        found = judges.show(me, model)
    if found is None:
        return
    _headline(found, model.threshold)
    parts = {
        "threshold": threshold.show,
        "gains": gains.show,
        "sampling": sampling.show,
        "calibration": _calibration,
        "mistakes": _mistakes,
        "compare": compare.show,
    }
    tab = tabs(me, TABS)
    with container_for("tab", tab):
        parts[tab](me, found, model)


def _headline(found: Evaluation, threshold: float) -> None:
    row = st.container(horizontal=True, key="headline")
    for one in headlines(found, threshold):
        with row, st.container(gap=None):
            st.metric(one.name, one.value, help=one.meaning)
            say(one.small_print, "small")


def _calibration(me: Visitor, found: Evaluation, model: Model) -> None:
    stage.charts(me, "calibration", figures.calibration_panel(found.judged, model.outcome.names, found.unit))
    say(calibration_help(found.unit))


def _mistakes(me: Visitor, found: Evaluation, model: Model) -> None:
    header, rows = worst_mistakes(found, model)
    if not rows:
        say(f"None of these {found.unit}s is classed wrongly at this threshold.", "info")
        return
    text.table(header, rows, MISTAKES)
    say("Check these first: a confident mistake is often a typing error, or a sign of a missing feature.", "small")
