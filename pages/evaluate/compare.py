"""Kept models beside the current one."""

from dataclasses import replace

import streamlit as st

from core import Model
from core.evaluate.comparison import Comparison
from core.evaluate.held_out import Evaluation
from core.evaluate.tables import HOW_TO_READ, comparison_remarks, comparison_tables
from core.evaluate.traits import in_brief
from core.figures.comparison import comparison_stage
from core.rules import Rule
from core.stage.spec import Stage
from core.words import quoted
from ui.session.comparing import has_rivals, lineup, lineup_job, no_rivals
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


def show(me: Visitor, _found: Evaluation, _model: Model) -> None:
    if uses_saved(me) and not has_rivals(me):
        say(no_rivals(me), "info")
        return
    row = st.container(horizontal=True, vertical_alignment="bottom", key="comparing")
    if not uses_saved(me):
        with row:
            _keep_button(me)
    pictures = st.container(gap="xsmall")
    if uses_saved(me):
        say(f"The other models are those of {quoted(me.dataset.title)}. Open it to change them.", "small")
    else:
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
        elif not uses_saved(me):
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


def _keep_button(me: Visitor) -> None:
    hint = f"Keeps the best fit of the current settings, as {quoted(suggested_name(me))}. You can rename it."
    is_full = len(me.study.kept) >= MOST_KEPT
    hint = f"{MOST_KEPT} models are kept already. Remove one first." if is_full else hint
    button("Keep this model", KeepModel(), primary=not (is_full or kept_as(me)), help=hint)


def _against_baseline(me: Visitor, found: Comparison, numbers: dict[str, int]) -> tuple[Comparison, Stage]:
    name = next((name for name, number in numbers.items() if number == BASELINE.of(me)), found.baseline)

    def make() -> tuple[Comparison, Stage]:
        comparison = replace(found, baseline=name)
        return comparison, comparison_stage(comparison, numbers)

    return me.cache.remember(lineup_job(me).then("compared", name), make)


def _tables(me: Visitor, found: Comparison) -> None:
    for table in comparison_tables(found):
        text.show_table(table)
    for remark in comparison_remarks(found, beside_a_run=me.settings.model == "run" and not uses_saved(me)):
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
