"""Use the model: on one case, on a file, or somewhere else."""

from dataclasses import replace
from typing import Literal

import numpy as np
import streamlit as st

from core import InputError, Model, Scored
from core.evaluate.second_file import filter_notes, known_rows
from core.explain.contributions import contributions
from core.exports.live_workbook import live_workbook, workbook_rows
from core.exports.script import standalone_script
from core.figures.explanation import waterfall_panel
from core.models.scoring import one_draw
from core.prepare.features import Input, Quantity
from core.rules import Rule
from core.tables.browsing import Listing, listed_in
from core.tables.values.codes import looks_like_a_code
from core.types import Progress
from core.words import chance, count, names, percent, quoted
from ui.session.edit import Download, Edit
from ui.session.looking import Knob, Turn
from ui.session.results import predicting_model, scored, scored_job, uses_saved
from ui.session.visitor import Visitor
from ui.session.work import UPLOAD, Work
from ui.stage import component as stage
from ui.widgets.case_form import case_form
from ui.widgets.controls import button
from ui.widgets.models import model_in_use
from ui.widgets.notices import or_the_reason
from ui.widgets.rows import rows_table
from ui.widgets.second_file import second_file_box, second_file_controls
from ui.widgets.text import say
from ui.widgets.uploads import ask, file_box

XLSX_SECONDS_A_CELL = 3e-6
DRAW = Knob("draw", Rule("view", "The draw", "whole", 0, 10**9), 0)


class DrawAgain(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return Turn(me.view.place, DRAW.name, DRAW.of(me) + 1).apply(me)


class Predictions(Download, frozen=True):
    form: Literal["csv", "xlsx"]

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        found = scored(me)
        return f"predictions.{self.form}", found.to_csv(progress) if self.form == "csv" else found.to_xlsx(progress)


class TakeModel(Download, frozen=True):
    form: Literal["model", "script", "workbook"]

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes | str]:
        if self.form == "workbook":
            return "model.xlsx", live_workbook(scored(me))
        model = predicting_model(me)
        return ("model.json", model.to_json()) if self.form == "model" else ("score.py", standalone_script(model))


def show(me: Visitor) -> None:
    with st.container(), or_the_reason():
        _with_model(me)
    file_box("Load a saved model", "model")


def _with_model(me: Visitor) -> None:
    with st.container():
        model = model_in_use(me, offer_saved=True)
        positive = model.outcome.names[1]
        say(f"A row is classed {positive} when its probability is at least {chance(model.threshold)}.", "small")
    # Someone who brought data or a model has come for the file; a student, for one case.
    file_first = me.work.dataset == UPLOAD or uses_saved(me)
    one_case, many = (st.container(), st.container())[:: -1 if file_first else 1]
    with one_case:
        _one_case(me, model)
    found = None
    with many, or_the_reason():
        found = _file(me, model)
    _take_away(found)


def _one_case(me: Visitor, model: Model) -> None:
    st.subheader("One case", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        case = case_form(me, model)
        if case is None:
            say("Correct the marked value to see a prediction.", "warning")
            return
        p, classes = model.probability_of(case), model.outcome.names
        if np.isnan(p):
            say(_why_unscored(model, case), "warning")
            return
        say(f"Predicted {classes[p >= model.threshold]}, with P({classes[1]}) = {percent(p, 2)}", "large")
        say(f"With more digits, P = {p:.7g}.", "small")
        for feature, value in zip(model.recipe.features, case, strict=True):
            if isinstance(feature, Quantity) and np.isnan(value).any():
                say(
                    f"{feature.name} is missing, so its training median is used: {feature.text(feature.median)}.",
                    "small",
                )
            elif isinstance(feature, Quantity) and feature.is_far(value).any():
                is_code = not feature.is_date and looks_like_a_code(value[0])
                advice = " If that is a code for “no value”, empty the field." * is_code
                say(f"{feature.far_note} Treat this prediction with care.{advice}", "warning")
        with st.container(horizontal=True, vertical_alignment="center"):
            button("Draw again", DrawAgain())
            u = one_draw(model.seed, DRAW.of(me))
            say(f"Sampled: {classes[bool(u < p)]}. The draw, {u:.2%}, is {'' if u < p else 'not '}below P.")
    start, moves = contributions(model, case)
    if moves and np.isfinite(list(moves.values())).all():
        with right:
            stage.charts(me, "waterfall", waterfall_panel(model, start, moves))


def _why_unscored(model: Model, case: list[Input]) -> str:
    for feature, value in zip(model.recipe.features, case, strict=True):
        if isinstance(feature, Quantity) and not feature.shape.takes(value).all():
            return f"There is no prediction: {feature.refusal}"
    return "These values are too large for the model. Try smaller ones."


def _file(me: Visitor, model: Model) -> Scored | None:
    """The newest second file is the one on screen, scored by whichever model is in use or refused for it."""
    st.subheader("A whole file", anchor=False)
    second_file_box("Upload a second file to score", "It needs the model's features. Other columns pass through.")
    second, needed = me.work.second, [feature.name for feature in model.recipe.features]
    if not second and uses_saved(me) and not all(map(me.table.answering_to(model.former_names).find, needed)):
        say(f"Upload a file with the columns {names(needed, 20)}.", "info")
        return None
    title, found = second.name if second else me.dataset.title, None
    with st.container():
        try:
            found = scored(me)
            _results(me, found, title, is_new=bool(second) or uses_saved(me))
        except InputError as error:
            if error.answers and (second or me.work.dataset == UPLOAD):
                ask(error.for_the_page, error.answers, "second" if second else "upload")
            else:
                say(f"{quoted(title)} was not scored. {error.for_the_page}", "error")
    if second:
        second_file_controls(me, failed=found is None)
    return found


def _results(me: Visitor, found: Scored, title: str, is_new: bool) -> None:
    sheet, rows = found.sheet, len(found.table)
    noted = rows - found.notes.null_count
    say(
        f"{title}: {count(rows, 'row')}, with {int(found.predicted.sum()):,} classed "
        f"{found.model.outcome.names[1]}." + (f" {count(noted, 'row has', 'rows have')} a note." if noted else "")
    )
    for rescaling in found.rescalings:
        say(rescaling, "info")
    if verdict := me.cache.remember(scored_job(me).then("verdict"), lambda: _verdict(me, found, is_new)):
        say(verdict)
    slow = rows * len(sheet.names) * XLSX_SECONDS_A_CELL
    wait = f" (about {slow / 60:.0f} min)" if slow > 90 else f" (about {slow:.0f} s)" if slow > 5 else ""
    formats = [("Download CSV", Predictions("csv"))]
    formats += [] if sheet.xlsx_problem else [(f"Download Excel{wait}", Predictions("xlsx"))]
    with st.container(horizontal=True):
        for place, (label, download) in enumerate(formats[:: -1 if sheet.fragile_columns else 1]):
            button(label, download, primary=not place)
    if sheet.xlsx_problem:
        say(sheet.xlsx_problem, "small")
    elif sheet.fragile_columns:
        say(
            f"Excel comes first because a spreadsheet would drop zeros or digits from {names(sheet.fragile_columns)} "
            "in any CSV.",
            "small",
        )
    if sheet.formula_count:
        say(
            f"In the CSV, {count(sheet.formula_count, 'cell')} that a spreadsheet would run as a formula gets an "
            "apostrophe in front. Excel keeps every cell exact.",
            "small",
        )
    rows_table(me, "Predictions", scored_job(me), lambda: _listing(found))


def _listing(found: Scored) -> Listing:
    """The page puts the results first, where they can be seen without scrolling sideways."""
    *given, probability, predicted, sampled, note = listed_in(found.sheet)
    return Listing((replace(probability, show=lambda p: percent(p, 2)), predicted, sampled, note, *given))


def _verdict(me: Visitor, found: Scored, is_new: bool) -> str:
    training = None if uses_saved(me) else me.setup.problem.cases
    judged = known_rows(found, training)
    if judged is None:
        return ""
    auc = f", AUC {judged.auc.value:.3f}" if judged.has_both else " (no AUC, with one class only)"
    caveat = "".join(f" {note}" for note in filter_notes(found.table, training))
    caveat += "" if is_new else " The model learned from these rows, so see Evaluate for fair figures."
    return (
        f"On the {count(len(judged), found.model.unit)} whose class is known: accuracy "
        f"{percent(judged.accuracy(found.threshold).value)} against a baseline of "
        f"{percent(judged.baseline['accuracy'])}, log loss {judged.log_loss.value:.3f}{auc}.{caveat}"
    )


def _take_away(found: Scored | None) -> None:
    st.subheader("Take the model away", anchor=False)
    with st.container(horizontal=True):
        button("Save the model", TakeModel("model"), help="A JSON file to load here later. It holds no rows.")
        button("Python script", TakeModel("script"), help="Scores a CSV with Python alone.")
        if found:
            hint = f"The first {count(workbook_rows(found), 'row')}, with formulas that recalculate."
            button("Workbook with formulas", TakeModel("workbook"), help=hint)
