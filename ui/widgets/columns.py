"""The controls for each column of a table."""

from html import escape
from typing import Any

import numpy as np
import streamlit as st

from core import Table
from core.prepare.cases import Cases
from core.prepare.features import Category
from core.prepare.problem import giveaway_note
from core.prepare.suggest import Advice, suggest_features
from core.prepare.targets import class_count
from core.tables.columns.column import Column
from core.tables.columns.pictures import bars_by_class
from core.tables.options import TYPES
from core.tables.values.cells import as_text
from core.tables.values.dates import date_text
from core.tables.values.labels import in_order
from core.tables.values.yes_no import BLANK
from core.words import count, figure, listing

from ..session.choices import ChooseReference, Tick
from ..session.corrections import MarkMissing, Rename, Retype, Slot, source_in
from ..session.looking import Turn, column_knob, open_column
from ..session.visitor import Visitor
from ..session.work import UPLOAD
from ..stage.colours import CLASS_COLOURS
from . import text
from .bound import page_of
from .controls import choose, choose_many, control, switch, together
from .uploads import ask

USUAL_MARKS = ("NA", "None", "?", "unknown", "-999")
PAGE = 25
PREVIEW_ROWS, PREVIEW_COLUMNS = 30, 40


def advice(me: Visitor) -> Advice:
    cases, fill, wary = me.setup.problem.cases, me.settings.fill_missing, me.work.dataset == UPLOAD
    job = me.job("advice", me.settings).then("advice", cases.outcome, fill)
    return me.cache.remember(job, lambda: suggest_features(cases, fill, wary))


def column_list(me: Visitor) -> None:
    problem, chosen, advised = me.setup.problem, me.settings.features or (), advice(me)
    spent = problem.outcome.column, problem.outcome.counting.column
    others = [column for column in me.table.columns if column.name not in spent]
    keys = (
        f'<i class="ll-key ll-area" style="color:{c}"></i>{escape(n)}'
        for c, n in zip(CLASS_COLOURS, problem.outcome.names, strict=True)
    )
    st.html(f'<p class="ll-text ll-small">Tick the features to use. Each picture shows {" and ".join(keys)}.</p>')
    part = page_of(me, "columns", len(others), PAGE, linked=False)
    with st.container(gap="xxsmall"):
        for column in others[part]:
            name, remark = column.name, ""
            if name in advised.reasons and name not in chosen:
                remark = f"Left out: it {advised.reasons[name]}."
            elif name in advised.giveaways:
                remark = giveaway_note(name)
            with st.container(horizontal=True, vertical_alignment="center"):
                switch(name, Tick(name), name in chosen, look="tick", field="on", width=230)
                about = _summary(column, name in problem.categorical)
                words = f"<span>{escape(about)} <b>{escape(remark)}</b></span>"
                st.html(f'<div class="ll-column">{_picture(problem.table[name], problem.cases)}{words}</div>')
            if column.question and column.kind == "date" and me.work.dataset == UPLOAD:
                ask(column.doubt, column.question.answers, "upload")


def _summary(column: Column, categorical: bool) -> str:
    if column.kind == "text":
        return "Text."
    gaps = f", {column.missing_count:,} missing" if column.missing_count else ""
    if column.kind == "empty" or column.missing_count == len(column.cells):
        return "Empty."
    if categorical or column.kind == "category":
        return f"Category: {listing((name[:24] for name in column.labels.names), 4)}{gaps}."
    if column.kind == "number" and class_count(column) == 2 and column.labels.names == ("0", "1"):
        return f"Yes or no, as 1 or 0{gaps}."
    show = date_text if column.kind == "date" else figure
    return f"{column.kind.capitalize()}, {show(np.nanmin(column.values))} to {show(np.nanmax(column.values))}{gaps}."


def _picture(column: Column, cases: Cases) -> str:
    bars = bars_by_class(column, cases.y, cases.weights)
    tallest = max(int(bars.sum(axis=1).max(initial=0)), 1)
    stacks = (
        "".join(
            f'<span style="height:{100 * pair[c] / tallest:.0f}%;background:{CLASS_COLOURS[c]}"></span>' for c in (1, 0)
        )
        for pair in bars
    )
    return f'<span class="ll-bars" aria-hidden="true">{"".join(f"<span>{stack}</span>" for stack in stacks)}</span>'


def column_options(me: Visitor, slot: Slot = "upload") -> None:
    """For the open dataset, or for the second file."""
    own = slot == "upload"
    source = source_in(me.work, slot) if me.work.dataset == UPLOAD or not own else None
    table, settings = me.read(source) if source else me.table, me.settings
    column = open_column(me, slot, table)
    name, key = column.name, column.name_in_file
    with together(f"column {slot}"):
        columns = {other.name_in_file: other.name for other in table.columns}
        choose("Column", Turn("", column_knob(slot).name), columns, key, width=220)
        kind = "category" if own and name in settings.categorical else column.kind
        if source or column.kind == "number":
            shown = source.reading.types.get(key, kind) if source and kind in ("date", "number") else kind
            choose("Type", Retype(slot=slot), TYPES if source else TYPES[:2], shown, width=190)
        if source:
            stated = dict.fromkeys(column.marks_found, True) | source.reading.marked.get(key, {})
            marks = [mark for mark, on in stated.items() if on]
            offered = list(dict.fromkeys([*marks, *[BLANK] * column.ticked_or_blank, *USUAL_MARKS]))
            more = {"free": True, "placeholder": "Only empty cells", "width": 260}
            choose_many("Missing marks", MarkMissing(slot=slot), offered, marks, **more)
            control("text", "Name", Rename(slot=slot), 220, value=name)
        for feature in categories(me) if own else ():
            if feature.name == name:
                choose("Reference level", ChooseReference(), in_order(feature.levels), feature.levels[0], width=220)


def categories(me: Visitor) -> list[Category]:
    return [f for f in me.setup.training.recipe.features if isinstance(f, Category)]


def cells_table(names: list[str], cells: list[Any], total: int, what: str) -> None:
    """The first rows, as typed."""
    columns = [as_text(column.slice(0, PREVIEW_ROWS)).fill_null("").to_pylist() for column in cells[:PREVIEW_COLUMNS]]
    rows = [[f"{number}", *row] for number, row in enumerate(zip(*columns, strict=True), start=1)]
    wide = f", first {PREVIEW_COLUMNS} columns" * (len(names) > PREVIEW_COLUMNS)
    text.table(["Row", *names[:PREVIEW_COLUMNS]], rows, f"{what}: {len(rows)} of {count(total, 'row')}{wide}")


def preview(table: Table) -> None:
    cells_table(table.names, [column.as_typed for column in table.columns], len(table), "As typed")
