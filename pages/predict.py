"""Use the model: on one case, on a file, or somewhere else."""

import numpy as np
import pyarrow as pa
import streamlit as st

from core import InputError, Model, Scored, load_model
from core.evaluate.held_out import known_rows
from core.explain.effects import contributions
from core.exports.live_workbook import live_workbook, workbook_rows
from core.exports.script import standalone_script
from core.limits import MAX_MODEL_BYTES, MEGABYTE
from core.models.scoring import one_draw
from core.prepare.features import Quantity
from core.words import count, names, percent, quoted
from ui.figures.explanation import waterfall_panel
from ui.session.results import compute
from ui.session.visitor import UPLOAD, Visitor
from ui.stage import component as stage
from ui.widgets.case_form import case_form
from ui.widgets.columns import cells_table
from ui.widgets.downloads import download, slow_download
from ui.widgets.models import model_in_use
from ui.widgets.text import bullets, say
from ui.widgets.uploads import arrived, done_with, file_box, paste_box, read_arrived, reading_options

SECOND, SAVED = "second", "saved"


def show(me: Visitor) -> None:
    _load_saved_model(me)
    model = model_in_use(me, offer_saved=True)
    say(f"A row is classed {model.outcome.names[1]} when its probability is at least {model.threshold:.3g}.", "small")
    # Someone who brought data or a model has come for the file; a student, for one case.
    file_first = me.settings.dataset == UPLOAD or me.use_saved_model
    one_case, many = (st.container(), st.container())[:: -1 if file_first else 1]
    with one_case:
        _one_case(me, model)
    with many:
        scored = _file(me, model)
    _take_away(model, scored)


def _one_case(me: Visitor, model: Model) -> None:
    st.subheader("One case", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        case = case_form(me, model)
        p, classes = model.probability_of(case), model.outcome.names
        if np.isnan(p):
            say("These values are too large for the model. Try smaller ones.", "warning")
            return
        say(f"Predicted {classes[p >= model.threshold]}, with P({classes[1]}) = {percent(p, 2)}", "large")
        for feature, value in zip(model.recipe.features, case, strict=True):
            if isinstance(feature, Quantity) and feature.is_far(value).any():
                say(f"{feature.far_note} Treat this prediction with care.", "warning")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.session_state["draws"] = st.session_state.get("draws", 0) + st.button("Draw again")
            u = one_draw(model.seed, st.session_state["draws"])
            say(f"Sampled: {classes[bool(u < p)]}. The draw, {u:.2%}, is {'' if u < p else 'not '}below P.")
    start, moves = contributions(model, case)
    if moves and np.isfinite(list(moves.values())).all():
        with right:
            stage.charts("waterfall", waterfall_panel(model, start, moves))


def _file(me: Visitor, model: Model) -> Scored | None:
    st.subheader("A whole file", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_box(
            "Upload a second file to score", SECOND, help="It needs the model's features. Other columns pass through."
        )
        paste_box(SECOND)
    attempt = read_arrived(SECOND)
    if attempt:
        try:
            if attempt.table:
                model.recipe.read(attempt.table, slice(0))
        except InputError as error:
            attempt.problem = str(error)
        me.second, me.second_refused = (me.second, attempt) if attempt.problem else (attempt, None)
        done_with(SECOND)
    if me.second_refused:
        with st.container(border=True):
            say(f"{quoted(me.second_refused.files.name)} was not scored. {me.second_refused.problem}", "error")
            reading_options(SECOND, me.second_refused.files, me.second_refused.table)
            st.button("Dismiss", on_click=lambda: setattr(me, "second_refused", None))
    second = me.second
    table, title = (second.table, second.files.name) if second and second.table else (me.table, me.dataset.title)
    if me.use_saved_model and not second and any(table.find(f.name) is None for f in model.recipe.features):
        say(f"Upload a file with the columns {names((f.name for f in model.recipe.features), 20)}.", "info")
        return None
    scored = None
    try:
        scored = compute("scored", (model, table), "Scoring", lambda progress: model.predict(table, progress=progress))
        _results(me, scored, title, is_new=second is not None)
    except InputError as error:
        say(f"{quoted(title)} cannot be scored by this model. {error}", "error")
    if second:
        if not me.second_refused:
            with st.expander("How this file was read"):
                bullets(table.notes[:60] or ["Nothing was skipped, converted or renamed."])
                reading_options(SECOND, second.files, table)
        st.button("Remove this file", on_click=lambda: setattr(me, "second", None))
    return scored


def _results(me: Visitor, scored: Scored, title: str, is_new: bool) -> None:
    sheet, rows = scored.sheet, len(scored.table)
    noted = rows - scored.notes.null_count
    say(
        f"{title}: {count(rows, 'row')}, of which {int(scored.predicted.sum()):,} are classed "
        f"{scored.model.outcome.names[1]}." + (f" {count(noted, 'row has', 'rows have')} a note." if noted else "")
    )
    if scored.truth is not None:
        say(me.remember("verdict", scored, lambda: _verdict(scored, is_new or me.use_saved_model)))
    cells = rows * len(sheet.names)
    formats = [
        ("CSV", "csv", scored.to_csv, cells * 6e-8),
        *[("Excel", "xlsx", scored.to_xlsx, cells * 3e-6)] * (not sheet.xlsx_problem),
    ]
    with st.container(horizontal=True):
        for place, (what, ending, build, seconds) in enumerate(formats[:: -1 if sheet.fragile_columns else 1]):
            slow_download(
                what, f"predictions.{ending}", build, scored, seconds, type="secondary" if place else "primary"
            )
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
    # The page puts the results first, where they can be seen without scrolling sideways.
    rounded = pa.array(["" if np.isnan(p) else percent(p, 2) for p in scored.probability[:100]])
    cells_table(
        [*sheet.names[-4:], *sheet.names[:-4]], [rounded, *sheet.cells[-3:], *sheet.cells[:-4]], rows, "Predictions"
    )


def _verdict(scored: Scored, is_new: bool) -> str:
    judged = known_rows(scored)
    assert judged
    auc = f", AUC {judged.auc.value:.3f}" if judged.has_both else " (no AUC, with one class only)"
    caveat = "" if is_new else " The model learned from these rows, so see Evaluate for fair figures."
    return (
        f"On the {count(len(judged), 'row')} whose class is known: accuracy "
        f"{percent(judged.accuracy(scored.threshold).value)} against a baseline of "
        f"{percent(judged.baseline['accuracy'])}, log loss {judged.log_loss.value:.3f}{auc}.{caveat}"
    )


def _take_away(model: Model, scored: Scored | None) -> None:
    st.subheader("Take the model away", anchor=False)
    with st.container(horizontal=True):
        download(
            "Save the model", "model.json", model.to_json, help="A JSON file to load here later. It holds no rows."
        )
        download("Python script", "score.py", lambda: standalone_script(model), help="Scores a CSV with Python alone.")
        if scored:
            hint = f"The first {count(workbook_rows(scored), 'row')}, with formulas that recalculate."
            download("Workbook with formulas", "model.xlsx", lambda: live_workbook(scored), help=hint)
    file_box("Load a saved model", SAVED, several=False, max_upload_size=MAX_MODEL_BYTES // MEGABYTE)


def _load_saved_model(me: Visitor) -> None:
    files = arrived(SAVED)
    if files:
        try:
            me.saved_model, me.use_saved_model = load_model(files.contents[0]), True
            st.toast("The saved model is now in use.")
        except InputError as error:
            me.messages.append((f"{quoted(files.name)} was not loaded. {error}", "error"))
            st.toast("That model was not loaded. The reason is at the top of the page.")
        done_with(SAVED)
        st.rerun()
