"""Train, and watch."""

import streamlit as st

from core import Run
from core.exports.notebook import DATA_FILE, notebook_code, training_rows
from pages.player_parts import run_buttons, show_diagnosis, show_player, view_controls
from ui.session.visitor import Visitor
from ui.stage.component import offline_page
from ui.widgets.downloads import download
from ui.widgets.text import say


def show(me: Visitor) -> None:
    dataset = me.dataset
    with st.container(horizontal=True, vertical_alignment="center"):
        view_controls(me)
    with st.container(gap=None):
        run, shown = show_player(me)
    with st.container():
        show_diagnosis(me, run)
    with st.container(horizontal=True, vertical_alignment="center"):
        run_buttons(me, run)
        if not me.settings.present:
            if st.button("Show the code"):
                _code(run)
            title = f"{dataset.title}: learning rate {run.settings.learning_rate:g}, {run.settings.epochs:,} epochs"
            hint = "One HTML file that plays this run with no network."
            download("Download the animation", "logit-lab-run.html", lambda: offline_page(shown, title), help=hint)
    if not me.settings.present:
        test = f" and {len(run.setup.test.rows):,} test rows" if run.setup.test else ", none kept for testing"
        left_out = len(me.table) - len(run.setup.problem.rows)
        say(
            f"My run uses {len(run.setup.training.rows):,} training rows{test}"
            f"{f'; {left_out:,} incomplete rows are left out' if left_out else ''}. "
            "The loss measures how surprised the model is by the true classes. Threshold accuracy calls a row "
            f"positive when P is at least {run.settings.threshold:.3g}; sampled accuracy flips a coin that says "
            "positive with probability P.",
            "small",
        )
        say(f"Data: {dataset.credit}", "small")


@st.dialog("This run in NumPy", width="large")
def _code(run: Run) -> None:
    say("Put the training rows beside your notebook and paste this in. It prints the run's weights.")
    download("Download the training rows", DATA_FILE, lambda: training_rows(run))
    st.code(notebook_code(run))
