"""How good the model is."""

import numpy as np
import streamlit as st

from core.evaluate.held_out import Evaluation
from core.evaluate.metrics import Judged, cost_threshold
from core.evaluate.sampling import affordable_draws, contrast
from core.tables.cells import as_text
from core.words import percent
from ui.figures import evaluation as figures
from ui.figures.parts import Panel
from ui.session.results import evaluation
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.models import model_in_use
from ui.widgets.text import say

Names = tuple[str, str]


def show(me: Visitor) -> None:
    names = model_in_use(me).outcome.names
    found = evaluation(me)
    say(f"These figures come from {found.source}.", "plain" if found.held_out else "warning")
    _headline(found.judged, me.settings.threshold)
    parts = {
        "Threshold": _threshold,
        "Threshold or sampling": _sampling,
        "Calibration": _calibration,
        "Worst mistakes": _mistakes,
    }
    for tab, part in zip(st.tabs(list(parts), key="evaluate", on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                part(me, found, names)


def _headline(judged: Judged, threshold: float) -> None:
    accuracy, base = judged.accuracy(threshold), judged.baseline
    cards = [
        ("Accuracy", accuracy, base["accuracy"], ".1%", "The share of rows classed rightly at the threshold."),
        (
            "AUC",
            judged.auc,
            base["auc"],
            ".3f",
            "The chance that a positive row gets a higher probability than a negative one.",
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
                spread = "It needs rows of both classes"
            elif np.isnan(found.low):
                spread = "No interval: too few rows or errors"
            else:
                spread = f"95%: {found.low:{form}} to {found.high:{form}}"
            say(f"{spread}. Baseline {baseline:{form}}", "small")


def _threshold(me: Visitor, found: Evaluation, names: Names) -> None:
    stage.show(figures.threshold_stage(found.judged, names, me.settings.threshold), lambda t: me.change(threshold=t))
    say(
        "Playground and Predict use this threshold too. Choose it from what each error costs, not from these rows: "
        "tuning it here would flatter the model.",
        "small",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for error, meaning in (("positive", names[1]), ("negative", names[0])):
            hint = text.label(f"Wrongly saying {meaning}")
            st.number_input(
                f"Cost of a false {error}",
                0.001,
                1000.0,
                1.0,
                1.0,
                "%g",
                f"false {error}",
                hint,
                width=200,
                persist_state="session",
            )
        st.button(
            "Set the threshold from the costs",
            on_click=lambda: me.change(
                threshold=cost_threshold(st.session_state["false positive"], st.session_state["false negative"])
            ),
        )


def _sampling(me: Visitor, found: Evaluation, names: Names) -> None:
    judged, threshold = found.judged, me.settings.threshold
    how_many = affordable_draws(len(judged))
    draws = me.remember("draws", (found, me.settings.seed), lambda: judged.draws(how_many, me.settings.seed))
    both, expected = contrast(judged, threshold), judged.sampled
    at, called = both.by_threshold, both.called_by_threshold

    def matrix(name: str, title: str, counts: dict[str, float]) -> Panel:
        cells = {cell: [f"{counts[cell]:,.0f}"] for cell in ("tp", "fn", "fp", "tn")}
        return Panel(name, f"{title}: {percent(counts['accuracy'])} right", table=figures.confusion(names, dict(cells)))

    stage.charts(
        "sampling",
        matrix("by-threshold", f"By threshold {threshold:.3g}", at),
        matrix("by-sampling", "One sampled draw", {name: values[0] for name, values in draws.items()}),
        figures.draws_panel(judged, draws["accuracy"], at["accuracy"]),
        figures.shares_panel(names, judged.share, called, both.called_by_sampling),
        grid="pairs",
    )
    verdict = (
        "so the threshold usually wins, as it does here"
        if at["accuracy"] > expected.value
        else "so a threshold of 0.5 usually wins, though this threshold on these rows does not"
    )
    say(
        f"The threshold gets {percent(at['accuracy'])} right. Sampling gets {percent(expected.value)} on average, and "
        f"95% of draws fall between {percent(expected.low)} and {percent(expected.high)} ({how_many:,} are shown). "
        f"In {percent(both.overruled)} of the rows a draw picks the class that the model thinks less likely, {verdict}."
    )
    say(
        f"What sampling preserves is the mix of classes. It calls {percent(both.called_by_sampling)} of the rows "
        f"{names[1]} on average, and the threshold calls {percent(called)}; really {percent(judged.share)} are."
    )


def _calibration(_me: Visitor, found: Evaluation, names: Names) -> None:
    stage.charts("calibration", figures.calibration_panel(found.judged, names))
    say(
        "The rows are grouped by the probability that they were given. If the probabilities can be taken at their "
        "word, each group lies near the diagonal."
    )


def _mistakes(me: Visitor, found: Evaluation, names: Names) -> None:
    judged, problem = found.judged, me.setup(me.settings).problem
    worst = judged.most_wrong(me.settings.threshold, 15)
    if not worst.size:
        say("None of these rows is classed wrongly at this threshold.", "info")
        return
    features = problem.columns[:30]
    rows = [
        [
            f"{row + 1:,}",
            names[int(judged.y[at])],
            percent(judged.p[at], 2),
            *(as_text(c.cells.slice(row, 1))[0].as_py() or "" for c in features),
        ]
        for at, row in zip(worst, found.index[worst].tolist(), strict=True)
    ]
    text.table(
        ["Row", "Really", f"P({names[1]})", *(c.name for c in features)], rows, "The most confidently wrong rows"
    )
    say("Check these first: a confident mistake is often a typing error, or a sign of a missing feature.", "small")
