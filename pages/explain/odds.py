"""The tab with the table that a paper prints."""

import streamlit as st

from core import InputError, Model
from core.explain.importance import comparable_ratios
from core.explain.odds_ratios import stepped
from core.figures.explanation import forest_panel
from core.types import Progress
from ui.session.edit import Download
from ui.session.explaining import digits, odds_table, standing, step_knob, tests, with_intervals
from ui.session.results import predicting_model
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.bound import fold, knob, page_of
from ui.widgets.controls import button, together
from ui.widgets.notices import or_the_reason
from ui.widgets.text import say

from .common import NO_FEATURES, as_csv, table_controls, with_any_intervals

STEPS_A_PAGE, RATIOS_A_PAGE = 20, 40


class OddsTable(Download, frozen=True):
    unrounded: bool = False

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        model = predicting_model(me)
        if not model.recipe.features:
            raise InputError(NO_FEATURES)
        table = odds_table(me, with_intervals(me, model), tests(me, model))
        if self.unrounded:
            return "odds_ratios_unrounded.csv", as_csv(me, table.frame)
        return "odds_ratios.csv", as_csv(me, table.printed(digits(me)))


def show(me: Visitor, model: Model) -> None:
    if not model.recipe.features:
        say(NO_FEATURES, "info")
        return
    with together("odds"):
        table_controls(me, model)
        button("Download the table", OddsTable(), help="As it is shown, with its notes.")
        button("Download it unrounded", OddsTable(unrounded=True), help="With one number in each cell.")
    _steps(me, model)
    tested = None
    with st.container():
        model = with_any_intervals(me, model)
        with or_the_reason():
            tested = tests(me, model)
    text.show_table(odds_table(me, model, tested).shown(digits(me)), whole=True)
    if ratios := comparable_ratios(model, standing(me, model).ranked):
        stage.charts(me, "forest", forest_panel(ratios[page_of(me, "ratios", len(ratios), RATIOS_A_PAGE)]))


def _steps(me: Visitor, model: Model) -> None:
    numbers = stepped(model.recipe)
    with st.container():
        if numbers and fold(me, "Give an odds ratio per 10 units, or another step"):
            with together("steps"):
                for feature in numbers[page_of(me, "steps", len(numbers), STEPS_A_PAGE, linked=False)]:
                    knob(me, step_knob(me, feature), width=170)
