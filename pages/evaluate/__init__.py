"""How good the model is."""

import numpy as np
import streamlit as st

from core import Model
from core.evaluate.held_out import Evaluation
from core.evaluate.metrics import Judged
from core.evaluate.mistakes import worst_mistakes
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
        model = model_in_use(me, offer_saved=True)
    with st.container(gap="xsmall"):
        found = judges.show(me, model)
    if found is None:
        return
    _headline(found.judged, model.threshold, found.unit)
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


def _headline(judged: Judged, threshold: float, unit: str) -> None:
    accuracy, base = judged.accuracy(threshold), judged.baseline
    cards = [
        ("Accuracy", accuracy, base["accuracy"], ".1%", f"The share of {unit}s classed rightly at the threshold."),
        (
            "AUC",
            judged.auc,
            base["auc"],
            ".3f",
            f"The chance that a positive {unit} gets a higher probability than a negative one.",
        ),
        (
            "Log loss",
            judged.log_loss,
            base["log_loss"],
            ".3f",
            "The average surprise at the true class. Lower is better.",
        ),
        (
            "Brier score",
            judged.brier,
            base["brier"],
            ".3f",
            "The average squared gap between probability and outcome. Lower is better.",
        ),
    ]
    row = st.container(horizontal=True, key="headline")
    for name, found, baseline, form, meaning in cards:
        with row, st.container(gap=None):
            st.metric(name, "None" if np.isnan(found.value) else format(found.value, form), help=meaning)
            if np.isnan(found.value):
                spread = f"It needs {unit}s of both classes"
            elif np.isnan(found.low):
                spread = f"No interval: too few {unit}s or errors"
            else:
                spread = f"95%: {found.low:{form}} to {found.high:{form}}"
            say(f"{spread}. Baseline {baseline:{form}}", "small")


def _calibration(me: Visitor, found: Evaluation, model: Model) -> None:
    stage.charts(me, "calibration", figures.calibration_panel(found.judged, model.outcome.names, found.unit))
    say(
        f"The {found.unit}s are grouped by the probability that they were given. If the probabilities can be taken at "
        "their word, each group lies near the diagonal."
    )


def _mistakes(me: Visitor, found: Evaluation, model: Model) -> None:
    header, rows = worst_mistakes(found, model)
    if not rows:
        say(f"None of these {found.unit}s is classed wrongly at this threshold.", "info")
        return
    text.table(header, rows, "The most confidently wrong rows")
    say("Check these first: a confident mistake is often a typing error, or a sign of a missing feature.", "small")
