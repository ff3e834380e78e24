"""Bring a file, check how it was read, and choose what to predict from what."""

import streamlit as st

from core.words import count, quoted
from ui.session.files import AdoptWithTarget, DismissRefused
from ui.session.visitor import Visitor
from ui.session.work import UPLOAD, Refused
from ui.widgets import columns
from ui.widgets.bound import setting
from ui.widgets.controls import button, choose
from ui.widgets.navigation import page_link
from ui.widgets.text import bullets, say
from ui.widgets.uploads import file_box, paste_box, reading_options, table_if_readable

KINDS = "CSV and other text, Excel, ODS, Parquet, or a saved project. Several files with the same columns are stacked."
KEPT = (
    "This tab keeps your file in this browser. An hour after the tab closes, the file is due to be cleared, which "
    "happens as soon as Logit Lab is open here. Forget my data clears it now; Save project keeps your work."
)


def show(me: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_box("Upload your own table, or a project", "upload", KINDS)
        paste_box("upload")
    with st.container(border=True) if me.work.refused else st.empty():
        if me.work.refused:
            _refusal(me, me.work.refused)

    say(f"{me.dataset.title}: {count(len(me.table), 'row')}, {count(len(me.table.columns), 'column')}", "large")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        columns.target_controls(me)
        page_link(me, "Watch it train", "playground")
        page_link(me, "Get predictions", "predict")
    with st.container():  # so that what follows keeps its place, and its keyboard focus
        _rows_in_use(me)
    with st.container():
        if me.work.dataset == UPLOAD:
            _import_report(me)
        else:
            say(f"{me.dataset.story} Data: {me.dataset.credit}", "small")

    st.subheader("Columns", anchor=False)
    with st.container():
        columns.column_list(me)
        references = [f"{feature.name} = {feature.levels[0]}" for feature in columns.categories(me)]
        if references:
            say(f"Reference levels, which the other levels are compared with: {'; '.join(references)}.", "small")
    st.subheader("Change a column", anchor=False)
    columns.column_options(me)
    columns.preview(me.table)


def _refusal(me: Visitor, refused: Refused) -> None:
    what = "That correction" if me.work.refused_a_correction else quoted(refused.source.name)
    say(f"{what} was not used. {refused.reason}", "error")
    say(f"You still have {me.titles.get(me.work.dataset)} and its model. If the file was misread, correct that here.")
    reading_options(me, "refused")
    table = table_if_readable(me, refused.source)
    if table:
        choose("Or choose another target", AdoptWithTarget(), table.names, None, width=260)
    button("Dismiss", DismissRefused())


def _rows_in_use(me: Visitor) -> None:
    setup = me.setup
    problem = setup.problem
    positives = int(problem.y[problem.rows].sum())
    used = f"Of the {len(problem.rows):,} usable rows, {positives:,} are positive."
    bullets([f"{problem.notes[0]} {used}", *problem.notes[1:], *setup.training.notes])
    if problem.incomplete or me.settings.fill_missing:
        setting(
            me,
            "fill_missing",
            help="Keeps incomplete rows. A number takes the median, and a category its average effect.",
        )
    for name in columns.advice(me).giveaways:
        say(
            f"{quoted(name)} gives the answer away: it alone gets every row right. Use it only if you would know it "
            "beforehand.",
            "warning",
        )


def _import_report(me: Visitor) -> None:
    table = me.table
    doubts = [column.doubt for column in table.columns if column.doubt and column.kind == "number"]
    for doubt in doubts[:3]:
        say(doubt, "warning")
    st.subheader("Import report", anchor=False)
    notes = table.notes if len(table.notes) <= 60 else (*table.notes[:60], f"And {len(table.notes) - 60:,} more notes.")
    bullets(notes or ["The file was read as it stands: nothing was skipped, converted or renamed."])
    if not me.work.refused:
        reading_options(me, "upload")
    say(KEPT, "small")
