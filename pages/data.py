"""Bring a file, check how it was read, and choose what to predict from what."""

from typing import get_args

import streamlit as st

from core.words import count, quoted
from pages.saved import data as saved_data
from ui.session.choices import Tick
from ui.session.corrections import AdoptWithTarget, DismissRefused, Option, source_in
from ui.session.visitor import Visitor
from ui.session.work import SAVED, UPLOAD, Refused
from ui.widgets import columns
from ui.widgets.bound import fold, setting, tabs
from ui.widgets.controls import button, choose, together
from ui.widgets.navigation import container_for, page_link
from ui.widgets.notices import or_the_reason
from ui.widgets.rows import rows_tab
from ui.widgets.summaries import by_class_tab, related_tab
from ui.widgets.target import counting_control, guessed_target, target_controls
from ui.widgets.text import bullets, say
from ui.widgets.uploads import ask, file_box, paste_box, reading_options, table_if_readable

KINDS = (
    "CSV and other text, Excel, ODS, SPSS, Stata, ARFF or Parquet, zipped or not. "
    "Several files with the same columns are stacked. A saved model may come alone, or with the table to score."
)
KEPT = (
    "This tab keeps your file in this browser. An hour after the tab closes, the file is due to be cleared, which "
    "happens as soon as Logit Lab is open here. Forget my data clears it now; Save project keeps your work."
)
MOST_GIVEAWAYS = 5
FIRST_NOTES, MOST_NOTES = 6, 60
TABS = {
    "columns": ("Columns", columns.column_list),
    "rows": ("Rows", rows_tab),
    "classes": ("By class", by_class_tab),
    "together": ("Related features", related_tab),
}


def show(me: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_box("Upload your own table, a saved model or a project", "upload", KINDS)
        paste_box("upload")
    with st.container(border=True) if me.work.refused else st.empty():
        if me.work.refused:
            _refusal(me, me.work.refused)
    with container_for("subject", me.work.uses_saved):
        (saved_data.show if me.work.uses_saved else _dataset)(me)
    has_files = me.work.subject in (UPLOAD, SAVED)
    if has_files and me.browser.keeps_work and not me.browser.unkept:  # or a warning says the opposite
        say(KEPT, "small")


def _dataset(me: Visitor) -> None:
    say(f"{me.dataset.title}: {count(len(me.table), 'row')}, {count(len(me.table.columns), 'column')}", "large")
    is_counted = bool(me.setup.problem.outcome.counting.column)
    with st.container():
        _first_question(me)
        guessed_target(me)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target_controls(me)
        if is_counted:
            counting_control(me)
        with together("onward", width="content"):
            page_link(me, "Watch it train", "playground")
            page_link(me, "Get predictions", "predict")
    with st.container():  # so that what follows keeps its place, and its keyboard focus
        _rows_in_use(me)
    with st.container():
        if me.work.dataset == UPLOAD:
            _import_report(me)
        else:
            say(f"{me.dataset.story} Data: {me.dataset.credit}", "small")

    tab = tabs(me, {key: title for key, (title, _) in TABS.items()})
    with container_for("data", tab), or_the_reason():
        TABS[tab][1](me)


def _refusal(me: Visitor, refused: Refused) -> None:
    what = "That correction" if me.work.refused_a_correction else quoted(refused.source.name)
    if refused.answers:
        say(f"One question about {quoted(refused.source.name)} comes first.")
        ask(refused.reason, refused.answers, "refused")
    else:
        say(f"{what} was not used. {refused.reason}", "error")
    kept = "the saved model" if me.work.uses_saved else f"{me.titles.get(me.work.dataset)} and its model"
    say(f"You still have {kept}. If the file was misread, correct that here.")
    if not (me.work.uses_saved or me.work.refused_a_correction):
        say("To score this file with a saved model, upload the model now.", "small")
    reading_options(me, "refused")
    table = table_if_readable(me, refused.source)
    if table:
        choose("Or choose another target", AdoptWithTarget(), table.names, None, width=260)
    button("Dismiss", DismissRefused())


def _first_question(me: Visitor) -> None:
    """One answer often settles the others. Dates are asked about in the list of columns, since few are features."""
    unclear = next((column for column in me.table.columns if column.question and column.kind != "date"), None)
    if unclear and unclear.question and me.work.dataset == UPLOAD:
        ask(f"{unclear.doubt} Until then it is left out.", unclear.question.answers, "upload")


def _rows_in_use(me: Visitor) -> None:
    setup = me.setup
    problem = setup.problem
    positives = int(problem.y[problem.rows].sum())
    used = f"Of the {len(problem.rows):,} usable {problem.cases.unit}s, {count(positives, 'is', 'are')} positive."
    bullets([f"{problem.notes[0]} {used}", *problem.notes[1:], *setup.training.notes])
    if problem.incomplete or me.settings.fill_missing:
        setting(
            me,
            "fill_missing",
            help="Keeps incomplete rows. A number takes the median, and a category its average effect.",
        )
    for name in columns.advice(me).giveaways[:MOST_GIVEAWAYS]:
        in_use = name in (me.settings.features or ())
        advice = "Use it only if you would know it beforehand." if in_use else "It is left out."
        with st.container(horizontal=True, vertical_alignment="center"):
            say(f"{quoted(name)} gives the answer away: it alone splits the classes. {advice}", "warning")
            if not in_use:
                button(f"Use {quoted(name, 30)} anyway", Tick(name))


def _import_report(me: Visitor) -> None:
    """It folds away only if nothing was guessed, asked or corrected."""
    table, source = me.table, source_in(me.work, "upload")
    counts = table.find(me.setup.problem.outcome.counting.column or "")
    untrue = (
        counts.notes if counts and (counts.guessed_codes or counts.has_stand_ins) else ()
    )  # 99 is 99, and <5 is not 2.5
    notes = [note for note in table.notes if note not in untrue]
    is_corrected = any(source.options[option] is not None for option in get_args(Option))
    if notes or is_corrected or len(table.form.sheets) > 1 or any(column.question for column in table.columns):
        st.markdown("**Import report**")
    elif not fold(me, "Import report: read as it stands"):
        return
    bullets(notes[:FIRST_NOTES] or ["The file was read as it stands: nothing was skipped, converted or renamed."])
    if not me.work.refused:
        reading_options(me, "upload")
    if len(notes) > FIRST_NOTES and fold(me, "More notes on the import"):
        unshown = len(notes) - MOST_NOTES
        bullets([*notes[FIRST_NOTES:MOST_NOTES], *[f"And {unshown:,} more notes."] * (unshown > 0)])
