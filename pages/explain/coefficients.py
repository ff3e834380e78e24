"""The tab with the estimates and standard errors, as R prints them."""

import numpy as np
import pandas as pd
import streamlit as st

from core import InputError, Model
from core.explain.coefficients import coefficient_frame
from core.explain.sentences import equation
from core.explain.wording import coefficient_table
from core.rules import Rule
from core.types import Progress
from core.words import figure, padded
from ui.session.edit import Download
from ui.session.explaining import digits, standing, with_intervals
from ui.session.looking import Knob
from ui.session.results import best_fit, my_run, predicting_model, uses_saved
from ui.session.visitor import Visitor
from ui.widgets import text
from ui.widgets.bound import knob
from ui.widgets.controls import button, together
from ui.widgets.notices import or_the_reason
from ui.widgets.text import say

from .common import NO_FEATURES, as_csv, table_controls, with_any_intervals

STANDARDISED = Knob("standardised", Rule("view", "Standardised", "switch"), False)


class CoefficientTable(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        model = with_intervals(me, predicting_model(me))
        return "coefficients.csv", as_csv(me, coefficient_frame(model, _is_standardised(me, model)).reset_index())


def show(me: Visitor, model: Model) -> None:
    say(equation(model), "info")
    with together("coefficients"):
        table_controls(me, model)
        if _can_standardise(me, model):
            knob(me, STANDARDISED, help="Per standard deviation of each term, so that their sizes can be compared.")
        button("Download the table", CoefficientTable())
    with st.container():
        model = with_any_intervals(me, model)
    table = coefficient_table(model, standing(me, model).overlaps, _is_standardised(me, model), digits(me))
    text.show_table(table, whole=True)
    if not model.recipe.features:
        say(NO_FEATURES, "info")
    if model.method == "gradient descent":
        with or_the_reason():
            _beside_best_fit(me, model)
        _distance_left(me)


def _can_standardise(me: Visitor, model: Model) -> bool:
    """A run and a penalised fit have such weights only if they were made with them."""
    if uses_saved(me):
        return not np.array_equal(model.weights, model.estimates)
    return model.covariance is not None or me.settings.standardise


def _is_standardised(me: Visitor, model: Model) -> bool:
    return STANDARDISED.of(me) and _can_standardise(me, model)


def _beside_best_fit(me: Visitor, model: Model) -> None:
    try:
        best = best_fit(me)
    except InputError as error:
        say(f"There is no best fit to set beside this run. {error.for_the_page}", "info")
        return
    both = pd.concat([pd.Series(one.estimates, one.recipe.names) for one in (model, best)], axis=1)
    text.table(
        ["Term", "My run", best.title],
        ([str(term), *(padded(v, digits(me) or 5) for v in row)] for term, row in both.iterrows()),
        "Beside the best fit",
    )
    if best.row_count != model.row_count:
        say(f"The best fit uses all usable {model.unit}s, so it can differ even from a finished run.", "small")


def _distance_left(me: Visitor) -> None:
    run = my_run(me)
    if run.optimum:
        say(
            f"The run ended {figure(run.loss_gap, 2)} above the lowest loss that it could reach, "
            f"{figure(run.optimum.loss)}, and its weights are {figure(run.distance_left, 2)} away from that optimum."
        )
    else:
        say("This run has no optimum: its training rows are separable, so its weights grow for ever.")
