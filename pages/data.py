"""Bring a file, check how it was read, and choose what to predict from what."""

import streamlit as st

from core.words import count, quoted
from ui.session.visitor import UPLOAD, Visitor
from ui.widgets import columns
from ui.widgets.controls import choose, setting
from ui.widgets.routes import page
from ui.widgets.text import bullets, say
from ui.widgets.uploads import adopt, done_with, file_box, paste_box, read_arrived, reading_options

KINDS = "CSV and other text, Excel, ODS or Parquet. Several files with the same columns are stacked."


def show(me: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_box("Upload your own table", UPLOAD, help=KINDS)
        paste_box(UPLOAD)
    attempt = read_arrived(UPLOAD)
    if attempt:
        adopt(me, attempt)
        done_with(UPLOAD)
        st.rerun()
    if me.refused:
        _refusal(me)

    say(f"{me.dataset.title}: {count(len(me.table), 'row')}, {count(len(me.table.columns), 'column')}", "large")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        columns.target_controls(me)
        st.page_link(page("Playground"), label=":primary[**Watch it train →**]")
        st.page_link(page("Predict"), label=":primary[**Get predictions →**]")
    _rows_in_use(me)
    if me.settings.dataset == UPLOAD:
        _import_report(me)
    else:
        say(f"{me.dataset.story} Data: {me.dataset.credit}", "small")

    st.subheader("Columns", anchor=False)
    columns.column_list(me)
    references = [f"{feature.name} = {feature.levels[0]}" for feature in columns.categories(me)]
    if references:
        say(f"Reference levels, which the other levels are compared with: {'; '.join(references)}.", "small")
    st.subheader("Change a column", anchor=False)
    columns.column_options(me)
    columns.preview(me.table)


def _refusal(me: Visitor) -> None:
    attempt = me.refused
    assert attempt
    with st.container(border=True):
        say(f"{quoted(attempt.files.name)} was not used. {attempt.problem}", "error")
        say(f"You still have {me.dataset.title} and its model. If the file was misread, correct that here.")
        reading_options(UPLOAD, attempt.files, attempt.table)
        if attempt.table:
            choose(
                "Or choose another target",
                "other target",
                attempt.table.names,
                None,
                lambda name: adopt(me, attempt, name),
                width=260,
            )
        st.button("Dismiss", on_click=lambda: setattr(me, "refused", None))


def _rows_in_use(me: Visitor) -> None:
    setup = me.setup(me.settings)
    problem = setup.problem
    positives = int(problem.y[problem.rows].sum())
    used = f"Of the {len(problem.rows):,} usable rows, {positives:,} are positive."
    bullets([f"{problem.notes[0]} {used}", *problem.notes[1:], *setup.training.notes])
    if problem.incomplete or me.settings.fill_missing:
        setting(
            "fill_missing", help="Keeps incomplete rows. A number takes the median, and a category its average effect."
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
    if me.upload_files and not me.refused:
        reading_options(UPLOAD, me.upload_files, table)
