"""Kept models beside the current one."""

from dataclasses import replace

import streamlit as st

from core import Model
from core.evaluate.comparison import Comparison
from core.evaluate.held_out import Evaluation
from core.evaluate.tables import ratio_tests, side_by_side
from core.evaluate.traits import in_brief
from core.figures.comparison import comparison_stage
from core.rules import Rule
from core.stage.spec import Stage
from core.words import count, quoted
from ui.session.comparing import lineup, lineup_job
from ui.session.keeping import KeepModel, RemoveKept, RenameKept, UseKept, kept_as, suggested_name
from ui.session.looking import Knob, Turn
from ui.session.results import uses_saved
from ui.session.visitor import Visitor
from ui.session.work import MOST_KEPT
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.bound import fold
from ui.widgets.controls import button, choose, control, together
from ui.widgets.notices import or_the_reason
from ui.widgets.text import bullets, say

# A model's number, since its name may be made of an upload's columns.
BASELINE = Knob("baseline", Rule("view", "Baseline", "whole", 0, MOST_KEPT + 1), None)
HOW_TO_READ = (
    "Each model is the best fit of its settings. Terms are counted without the intercept.",
    "Deviance and AIC come from the rows that the models learned from, and lower is better. More terms always lower "
    "the deviance, so AIC adds 2 for each weight.",
    "Log loss and AUC come from the rows that judge. Each difference is worked out row by row against the baseline, "
    "with a paired t interval for the log loss and DeLong's for AUC. An interval that holds 0 decides nothing.",
    "The intervals allow for the luck of the judging rows, but not for that of the fits. The best of many tries will "
    "look a little better here than on new data.",
    "One model nests in another if the larger can give every prediction that the smaller can: a line in a spline, or "
    "merged levels in the full ones. Only then is there a likelihood-ratio test.",
)


def show(me: Visitor, _found: Evaluation, _model: Model) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom", key="comparing")
    with row:
        hint = f"Keeps the best fit of the current settings, as {quoted(suggested_name(me))}. You can rename it."
        is_full = len(me.study.kept) >= MOST_KEPT
        hint = f"{MOST_KEPT} models are kept already. Remove one first." if is_full else hint
        button("Keep this model", KeepModel(), primary=not (is_full or kept_as(me)), help=hint)
    pictures = st.container(gap="xsmall")
    _kept(me)  # the key to the charts' names, and the way out of any fault
    tables = st.container(gap="xsmall", key="compared")
    with pictures, or_the_reason():
        found = lineup(me)
        if found.comparison:
            comparison, charts = _against_baseline(me, found.comparison, found.numbers)
            with row:
                choices = {number: name for name, number in found.numbers.items()}
                edit = Turn(BASELINE.place(me.view), BASELINE.name)
                choose(BASELINE.rule.label, edit, choices, found.numbers[comparison.baseline], width=220)
                say(comparison.verdict, "info")
        else:
            with row:
                step = "Now change" if kept_as(me) else "Keep this model, and then change"
                say(f"{step} a feature, a shape or the penalty, to see the two side by side.", "info")
        for fault in found.faults:
            say(fault, "warning")
        if found.comparison:
            for note in comparison.notes:
                say(note, "warning")
            stage.show(me, charts)
            with tables:
                _tables(me, comparison)
    if fold(me, "How to read a comparison"):
        bullets(HOW_TO_READ)


def _against_baseline(me: Visitor, found: Comparison, numbers: dict[str, int]) -> tuple[Comparison, Stage]:
    name = next((name for name, number in numbers.items() if number == BASELINE.of(me)), found.baseline)

    def make() -> tuple[Comparison, Stage]:
        comparison = replace(found, baseline=name)
        return comparison, comparison_stage(comparison, numbers)

    return me.cache.remember(lineup_job(me).then("compared", name), make)


def _tables(me: Visitor, found: Comparison) -> None:
    rows = count(found.row_count, f"{'held-out' if found.held_out else 'flattering'} {found.unit}")
    text.table(*side_by_side(found), f"Side by side, with log loss and AUC on the same {rows}")
    remarks = found.without_aic
    if me.settings.model == "run" and not uses_saved(me):
        source = found.trials[found.baseline].evaluation.source
        remarks.insert(0, f"These are best fits, not My run. For the baseline, the figures come from {source}.")
    if found.ratio_tests:
        text.table(*ratio_tests(found), "Likelihood-ratio tests, where one model nests in another")
    elif sum(trial.is_likeliest for trial in found.trials.values()) > 1:
        remarks.append("There is no likelihood-ratio test, because none of these is a special case of another.")
    for remark in remarks:
        say(remark, "small")


def _kept(me: Visitor) -> None:
    current = kept_as(me)
    with st.container(key="kept"):
        for kept in me.study.kept:
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                with together(f"kept {kept.number}", width="content"):
                    control("text", f"Kept model {kept.number}", RenameKept(kept.number), 260, value=kept.name)
                    button("Use its settings", UseKept(kept.number))
                    button("Remove", RemoveKept(kept.number), help="Undo brings it back.")
                say("The current model: " * (kept is current) + in_brief(kept.settings, 12), "small")
