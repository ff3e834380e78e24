"""How good the model is."""

import numpy as np
import streamlit as st

from core import InputError
from core.evaluate.held_out import Evaluation
from core.evaluate.metrics import Judged, cost_threshold
from core.evaluate.sampling import affordable_draws, contrast
from core.tables.values.cells import as_text
from core.words import percent
from ui.figures import evaluation as figures
from ui.session.choices import change
from ui.session.edit import Edit
from ui.session.judging import evaluation, evaluation_job
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.stage.spec import Panel
from ui.widgets import text
from ui.widgets.bound import setting, tabs
from ui.widgets.controls import button
from ui.widgets.models import model_in_use
from ui.widgets.navigation import container_for
from ui.widgets.text import say

Names = tuple[str, str]
TABS = {
    "threshold": "Threshold",
    "sampling": "Threshold or sampling",
    "calibration": "Calibration",
    "mistakes": "Worst mistakes",
}
COSTS = ("false_positive_cost", "false_negative_cost")


class ThresholdFromCosts(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        for name in COSTS:
            if name in me.view.rejected:
                raise InputError(me.view.rejected[name].reason)
        return change(me, threshold=cost_threshold(*(getattr(me.study.settings, name) for name in COSTS)))


def show(me: Visitor) -> None:
    names = model_in_use(me).outcome.names
    found = evaluation(me)
    say(f"These figures come from {found.source}.", "plain" if found.held_out else "warning")
    _headline(found.judged, me.settings.threshold, _unit(me))
    parts = {"threshold": _threshold, "sampling": _sampling, "calibration": _calibration, "mistakes": _mistakes}
    tab = tabs(me, TABS)
    with container_for("tab", tab):
        parts[tab](me, found, names)


def _unit(me: Visitor) -> str:
    return me.setup.problem.cases.unit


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


def _threshold(me: Visitor, found: Evaluation, names: Names) -> None:
    stage.show(me, figures.threshold_stage(found.judged, names, me.settings.threshold, _unit(me)))
    say(
        "Playground and Predict use this threshold too. Choose it from what each error costs, not from these "
        f"{_unit(me)}s: tuning it here would flatter the model.",
        "small",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, meaning in zip(COSTS, names[::-1], strict=True):
            setting(me, name, 1, help=f"Wrongly saying {meaning}", width=200)
        button("Set the threshold from the costs", ThresholdFromCosts())


def _sampling(me: Visitor, found: Evaluation, names: Names) -> None:
    judged, threshold, unit = found.judged, me.settings.threshold, _unit(me)
    how_many = affordable_draws(len(judged))
    draws = me.cache.remember(evaluation_job(me).then("draws"), lambda: judged.draws(how_many, me.settings.seed))
    both, expected = contrast(judged, threshold), judged.sampled
    at, called = both.by_threshold, both.called_by_threshold

    def matrix(name: str, title: str, counts: dict[str, float]) -> Panel:
        cells = {cell: [f"{counts[cell]:,.0f}"] for cell in ("tp", "fn", "fp", "tn")}
        return Panel(name, f"{title}: {percent(counts['accuracy'])} right", table=figures.confusion(names, dict(cells)))

    stage.charts(
        me,
        "sampling",
        matrix("by-threshold", f"By threshold {threshold:.3g}", at),
        matrix("by-sampling", "One sampled draw", {name: values[0] for name, values in draws.items()}),
        figures.draws_panel(judged, draws["accuracy"], at["accuracy"]),
        figures.shares_panel(names, judged.share, called, both.called_by_sampling, unit),
        grid="pairs",
    )
    verdict = (
        "so the threshold usually wins, as it does here"
        if at["accuracy"] > expected.value
        else f"so a threshold of 0.5 usually wins, though this threshold on these {unit}s does not"
    )
    say(
        f"The threshold gets {percent(at['accuracy'])} right. Sampling gets {percent(expected.value)} on average, and "
        f"95% of draws fall between {percent(expected.low)} and {percent(expected.high)} ({how_many:,} are shown). "
        f"In {percent(both.overruled)} of the {unit}s a draw picks the class that the model thinks less likely, "
        f"{verdict}."
    )
    say(
        f"What sampling preserves is the mix of classes. It calls {percent(both.called_by_sampling)} of the {unit}s "
        f"{names[1]} on average, and the threshold calls {percent(called)}; really {percent(judged.share)} are."
    )


def _calibration(me: Visitor, found: Evaluation, names: Names) -> None:
    stage.charts(me, "calibration", figures.calibration_panel(found.judged, names, _unit(me)))
    say(
        f"The {_unit(me)}s are grouped by the probability that they were given. If the probabilities can be taken at "
        "their word, each group lies near the diagonal."
    )


def _mistakes(me: Visitor, found: Evaluation, names: Names) -> None:
    judged, problem = found.judged, me.setup.problem
    worst = judged.most_wrong(me.settings.threshold, 15, found.index)
    if not worst.size:
        say(f"None of these {_unit(me)}s is classed wrongly at this threshold.", "info")
        return
    features = problem.columns[:30]
    rows = [
        [
            f"{problem.cases.source_row(row) + 1:,}",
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
