"""The Data page's controls for the target and for each column."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from core import InputError, Table
from core.datasets.library import first_choices
from core.prepare.features import Category
from core.prepare.problem import giveaway_note
from core.prepare.suggest import Advice, class_count, suggest_classes, suggest_features
from core.tables.cells import as_text
from core.tables.column import Column
from core.tables.dates import date_text
from core.tables.options import TYPES
from core.tables.pictures import bars_by_class
from core.types import Floats
from core.words import count, figure, listing

from ..figures.parts import CLASS_COLOURS
from ..session.visitor import UPLOAD, Visitor
from . import text
from .controls import bind, choose, choose_many
from .sidebar import chosen_features, set_features
from .uploads import send

PAGE = 25
PREVIEW_ROWS, PREVIEW_COLUMNS = 30, 40


def target_controls(me: Visitor) -> None:
    table, outcome = me.table, me.setup(me.settings).problem.outcome
    column = table[outcome.column]

    def retarget(name: str) -> None:
        try:
            settings = first_choices(table, me.settings.but(**suggest_classes(table[name])))
        except InputError as error:
            me.messages.append((f"{error} Nothing was changed.", "error"))
        else:
            me.change(**settings.differences(me.settings))

    choose("Target: the column to predict", "target", table.names, column.name, retarget, width=260)
    classes = class_count(column)
    if column.kind == "number" and 2 < classes <= 20:
        ways = {"cut": "Cut at a value", "pick": "Pick the values"}
        changes = {"cut": suggest_classes(column), "pick": {"cut": None, "positive": column.labels.names[-1]}}
        way = "pick" if outcome.cut is None else "cut"
        choose("Two classes by", "two classes", ways, way, lambda new: me.change(**changes[new]), width=180)
    if outcome.cut is not None:
        bound = bind("cut", outcome.cut, lambda value: me.change(cut=value))
        st.number_input("Positive above", value=bound.origin, step=1.0, format="%g", width=200, **bound.arguments)
    elif classes == 2:
        choose(
            "Positive class",
            "positive",
            column.labels.names,
            outcome.positive[0],
            lambda new: me.change(positive=new),
            width=220,
        )
    else:
        choose_many(
            "Positive classes",
            "positives",
            column.labels.names,
            outcome.positive,
            lambda new: me.change(positive=new),
            width=360,
        )


def advice(me: Visitor) -> Advice:
    problem, key = me.setup(me.settings).problem, (me.table, me.settings.fill_missing)
    found = problem.table, problem.outcome.column, problem.y, me.settings.fill_missing
    return me.remember("advice", (key, problem.outcome), lambda: suggest_features(*found))


def column_list(me: Visitor) -> None:
    problem, chosen, advised = me.setup(me.settings).problem, chosen_features(me), advice(me)
    others = [column for column in me.table.columns if column.name != problem.outcome.column]
    keys = (
        f'<i class="ll-key ll-area" style="color:{c}"></i>{escape(n)}'
        for c, n in zip(CLASS_COLOURS, problem.outcome.names, strict=True)
    )
    st.html(f'<p class="ll-text ll-small">Tick the features to use. Each picture shows {" and ".join(keys)}.</p>')
    first = (st.pagination(-(-len(others) // PAGE)) - 1) * PAGE if len(others) > PAGE else 0
    with st.container(gap="xxsmall"):
        for place, column in enumerate(others[first : first + PAGE], start=first):
            name = column.name

            def tick(on: bool, name: str = name) -> None:
                set_features(me, [*(other for other in chosen_features(me) if other != name), *[name] * on])

            remark = ""
            if name in advised.reasons and name not in chosen:
                remark = f"Left out: it {advised.reasons[name]}."
            elif column.doubt or name in advised.giveaways:
                remark = column.doubt or giveaway_note(name)
            with st.container(horizontal=True, vertical_alignment="center"):
                bound = bind(f"use {place}", name in chosen, tick, name)
                st.checkbox(text.label(name), bound.origin, width=230, **bound.arguments)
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
    table, settings, files = me.table, me.settings, me.upload_files if me.settings.dataset == UPLOAD else None
    remembered = st.session_state.get("edited column")
    column = table[remembered if remembered in table.names else next(iter(chosen_features(me)), table.names[0])]
    name = column.name

    def read_again(option: str, value: Any) -> None:
        if files:
            send(
                UPLOAD, replace(files, options=files.options | {option: files.options.get(option, {}) | {name: value}})
            )

    def retype(kind: str) -> None:
        others = [other for other in settings.categorical if other != name]
        if column.kind == "number" and kind in ("number", "category"):  # numbers can be categories as they are
            references = {key: level for key, level in settings.references if key != name}
            me.change(categorical=others + [name] * (kind == "category"), references=references)
        else:
            read_again("types", kind)

    with st.container(horizontal=True):
        choose(
            "Column",
            "column",
            table.names,
            name,
            lambda new: st.session_state.update({"edited column": new}),
            width=220,
        )
        kind = "category" if name in settings.categorical else column.kind
        if files or column.kind == "number":
            shown = files.options.get("types", {}).get(name, kind) if files and kind == "date" else kind
            choose("Type", "type", TYPES if files else TYPES[:2], shown, retype, width=190)
        if files:
            marks = list(files.options.get("missing", {}).get(name, column.marks_found))
            offered = list(dict.fromkeys([*marks, "NA", "None", "?", "unknown", "-999"]))
            more = {"accept_new_options": True, "placeholder": "Only empty cells", "width": 260}
            choose_many("Missing marks", "marks", offered, marks, lambda new: read_again("missing", new), **more)
        for feature in categories(me):
            if feature.name == name:
                levels = sorted(feature.levels)
                choose(
                    "Reference level",
                    "reference",
                    levels,
                    feature.levels[0],
                    lambda new: me.change(references=dict(settings.references) | {name: new}),
                    width=220,
                )


def categories(me: Visitor) -> list[Category]:
    return [f for f in me.setup(me.settings).training.recipe.features if isinstance(f, Category)]


def cells_table(names: list[str], cells: list[Any], total: int, what: str) -> None:
    """The first rows, as typed."""
    columns = [as_text(column.slice(0, PREVIEW_ROWS)).fill_null("").to_pylist() for column in cells[:PREVIEW_COLUMNS]]
    rows = [[f"{number}", *row] for number, row in enumerate(zip(*columns, strict=True), start=1)]
    wide = f", first {PREVIEW_COLUMNS} columns" * (len(names) > PREVIEW_COLUMNS)
    text.table(["Row", *names[:PREVIEW_COLUMNS]], rows, f"{what}: {len(rows)} of {count(total, 'row')}{wide}")


def preview(table: Table) -> None:
    cells_table(table.names, [column.as_typed for column in table.columns], len(table), "As typed")
