"""The Data page's controls for the target and for each column."""

from html import escape
from typing import Any

import numpy as np
import streamlit as st

from core import Table
from core.prepare.features import Category
from core.prepare.problem import giveaway_note
from core.prepare.suggest import Advice, class_count, suggest_features
from core.rules import Rule
from core.tables.cells import as_text
from core.tables.column import Column
from core.tables.dates import date_text
from core.tables.options import TYPES
from core.tables.pictures import bars_by_class
from core.types import Floats
from core.words import count, figure, listing

from ..session.choices import ChooseReference, ChooseTarget, Include, Set, SplitBy, Tick
from ..session.files import MarkMissing, Retype
from ..session.looking import Knob, Turn
from ..session.visitor import Visitor
from ..session.work import UPLOAD
from ..stage.colours import CLASS_COLOURS
from . import text
from .bound import page_of, setting
from .controls import choose, choose_many, switch

EDITED = Knob("column", Rule("view", "Column", "text"), "", linked=False)
PAGE = 25
PREVIEW_ROWS, PREVIEW_COLUMNS = 30, 40


def target_controls(me: Visitor) -> None:
    table, outcome = me.table, me.setup.problem.outcome
    column = table[outcome.column]
    choose("Target: the column to predict", ChooseTarget(), table.names, column.name, width=260)
    classes = class_count(column)
    if column.kind == "number" and 2 < classes <= 20:
        ways = {"cut": "Cut at a value", "pick": "Pick the values"}
        choose("Two classes by", SplitBy(), ways, "pick" if outcome.cut is None else "cut", width=180)
    if outcome.cut is not None:
        setting(me, "cut", 1, label="Positive above", width=200)
    elif classes == 2:
        choose("Positive class", Set("positive"), column.labels.names, outcome.positive[0], width=220)
    else:
        choose_many("Positive classes", Include("positive"), column.labels.names, outcome.positive, width=360)


def advice(me: Visitor) -> Advice:
    problem, fill = me.setup.problem, me.settings.fill_missing
    job = me.job("advice", me.settings).then("advice", problem.outcome, fill)
    return me.cache.remember(job, lambda: suggest_features(problem.table, problem.outcome.column, problem.y, fill))


def column_list(me: Visitor) -> None:
    problem, chosen, advised = me.setup.problem, me.settings.features or (), advice(me)
    others = [column for column in me.table.columns if column.name != problem.outcome.column]
    keys = (
        f'<i class="ll-key ll-area" style="color:{c}"></i>{escape(n)}'
        for c, n in zip(CLASS_COLOURS, problem.outcome.names, strict=True)
    )
    st.html(f'<p class="ll-text ll-small">Tick the features to use. Each picture shows {" and ".join(keys)}.</p>')
    part = page_of(me, "columns", len(others), PAGE, linked=False)
    with st.container(gap="xxsmall"):
        for column in others[part]:
            name = column.name
            remark = ""
            if name in advised.reasons and name not in chosen:
                remark = f"Left out: it {advised.reasons[name]}."
            elif column.doubt or name in advised.giveaways:
                remark = column.doubt or giveaway_note(name)
            with st.container(horizontal=True, vertical_alignment="center"):
                switch(name, Tick(name), name in chosen, look="tick", field="on", width=230)
                about = _summary(column, name in problem.categorical)
                words = f"<span>{escape(about)} <b>{escape(remark)}</b></span>"
                st.html(f'<div class="ll-column">{_picture(column, problem.y)}{words}</div>')


def _summary(column: Column, categorical: bool) -> str:
    if column.kind == "text":
        return "Text."
    gaps = f", {column.missing_count:,} missing" if column.missing_count else ""
    if column.kind == "empty" or column.missing_count == len(column.cells):
        return "Empty."
    if categorical or column.kind == "category":
        return f"Category: {listing((name[:24] for name in column.labels.names), 4)}{gaps}."
    show = date_text if column.kind == "date" else figure
    return f"{column.kind.capitalize()}, {show(np.nanmin(column.values))} to {show(np.nanmax(column.values))}{gaps}."


def _picture(column: Column, y: Floats) -> str:
    bars = bars_by_class(column, y)
    tallest = max(int(bars.sum(axis=1).max(initial=0)), 1)
    stacks = (
        "".join(
            f'<span style="height:{100 * pair[c] / tallest:.0f}%;background:{CLASS_COLOURS[c]}"></span>' for c in (1, 0)
        )
        for pair in bars
    )
    return f'<span class="ll-bars" aria-hidden="true">{"".join(f"<span>{stack}</span>" for stack in stacks)}</span>'


def column_options(me: Visitor) -> None:
    table, settings = me.table, me.settings
    reading = me.source.reading if me.source and me.work.dataset == UPLOAD else None
    name = EDITED.of(me) if EDITED.of(me) in table.names else next(iter(settings.features or table.names))
    column = table[name]
    with st.container(horizontal=True):
        choose("Column", Turn("", EDITED.name), table.names, name, width=220)
        kind = "category" if name in settings.categorical else column.kind
        if reading or column.kind == "number":
            shown = reading.types.get(name, kind) if reading and kind == "date" else kind
            choose("Type", Retype(name), TYPES if reading else TYPES[:2], shown, width=190)
        if reading:
            marks = reading.missing.get(name, column.marks_found)
            offered = list(dict.fromkeys([*marks, "NA", "None", "?", "unknown", "-999"]))
            more = {"free": True, "placeholder": "Only empty cells", "width": 260}
            choose_many("Missing marks", MarkMissing(name), offered, marks, **more)
        for feature in categories(me):
            if feature.name == name:
                choose("Reference level", ChooseReference(name), sorted(feature.levels), feature.levels[0], width=220)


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
