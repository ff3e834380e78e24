"""The list of a table's columns, each with its controls on its own row."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from core import Table
from core.prepare.cases import Cases
from core.prepare.features import Category, Quantity
from core.prepare.problem import giveaway_note
from core.prepare.suggest import Advice, suggest_features
from core.prepare.targets import class_count
from core.stage.colours import CLASS_COLOURS
from core.tables.columns.column import Column
from core.tables.columns.pictures import bars_by_class
from core.tables.options import TYPES
from core.tables.values.dates import date_text
from core.tables.values.yes_no import BLANK
from core.words import figure, listing, span

from ..session.choices import Tick
from ..session.corrections import MarkMissing, Rename, Retype, Slot, source_in
from ..session.looking import OpenRow, Turn, column_knob, open_column
from ..session.targeting import ChooseRole
from ..session.visitor import Visitor
from ..session.work import UPLOAD, Source
from .bound import page_of
from .controls import button, choose, choose_many, control, line, switch, together
from .shapes import can_be_shaped, feature_called, grouping_controls, shape_picker
from .summaries import cases_job, has_summary, summaries_of
from .target import ways_of_counting
from .text import say
from .uploads import edit_for

USUAL_MARKS = ("NA", "None", "?", "unknown", "-999")
PAGE, MOST_CODES = 25, 6
ROLES = {
    "feature": "feature",
    "out": "left out",
    "target": "target",
    "counts": "count of cases",
    "trials": "count of trials",
    "failures": "count of non-events",
}


@dataclass(frozen=True)
class Glance:
    words: str
    bars: list[list[int]]  # each class's height in each bar, in percent of the tallest


def advice(me: Visitor) -> Advice:
    cases, fill, wary = me.setup.problem.cases, me.settings.fill_missing, me.work.dataset == UPLOAD
    job = me.job("advice", me.settings).then("advice", cases.outcome, cases.keep, fill)
    return me.cache.remember(job, lambda: suggest_features(cases, fill, wary))


def column_list(me: Visitor) -> None:
    """All the rows travel as one component."""
    problem = me.setup.problem
    keys = (
        f'<i class="ll-key ll-area" style="color:{c}"></i>{escape(n)}'
        for c, n in zip(CLASS_COLOURS, problem.outcome.names, strict=True)
    )
    st.html(f'<p class="ll-text ll-small">Tick the features to use. Each picture shows {" and ".join(keys)}.</p>')
    part = page_of(me, "columns", len(me.table.columns), PAGE, linked=False)
    shown = me.table.columns[part]
    glances = me.cache.remember(
        cases_job(me, "glances").then("glances", part.start),
        lambda: [_glance(column, problem.cases, column.name in problem.categorical) for column in shown],
    )
    opened = column_knob("upload").of(me)
    # Before the list is begun, since a progress box cannot be drawn inside it.
    summaries = summaries_of(me, "open row", [c.name for c in shown if c.name_in_file == opened and has_summary(me, c)])
    roles, remarks = _roles(me, shown), _remarks(me)
    with together("columns", "column"):
        with line("headings", "column-headings"):
            for heading in ("Role", "Type", "Shape", "More"):
                control("words", heading, None, text=heading)
        for column, glance in zip(shown, glances, strict=True):
            key = column.name_in_file
            with line(f"row {key}", "column-row"):
                _row(me, column, glance, roles[column.name], remarks.get(column.name, ""))
                switch(f"More about {column.name}", OpenRow(key), key == opened, look="opener", field="on")
            _question_on_dates(me, column)
            if key == opened:
                with line("options", "column-open"):
                    _options(me, column)
                with line("summary", "column-open"):
                    for summary in summaries:
                        control("table", summary.title, None, lines=summary.table)
    categories = [f for f in me.setup.training.recipe.features if isinstance(f, Category) and f.levels]
    if references := "; ".join(f"{feature.name} = {feature.levels[0]}" for feature in categories):
        say(f"Reference levels, which the other levels are compared with: {references}.", "small")


def _roles(me: Visitor, columns: tuple[Column, ...]) -> dict[str, tuple[str, list[str]]]:
    """Each column's role, and those that it could have."""
    outcome, chosen = me.setup.problem.outcome, set(me.settings.features or ())
    kinds, whole = ways_of_counting(me) if me.source or me.dataset.path else ((), [])
    spent = {name: kind for kind, name in vars(outcome.counting).items() if name}
    roles = {}
    for name in (column.name for column in columns):
        role = spent.get(name, "feature" if name in chosen else "out")
        offered = ["feature", "out", "target", *(kinds if name in whole else ())]
        roles[name] = ("target", ["target"]) if name == outcome.column else (role, [*offered, role])
    return roles


def _remarks(me: Visitor) -> dict[str, str]:
    advised, chosen = advice(me), set(me.settings.features or ())
    reasons = {name: f"Left out: it {why}." for name, why in advised.reasons.items() if name not in chosen}
    return {name: giveaway_note(name) for name in advised.giveaways} | reasons


def _row(me: Visitor, column: Column, glance: Glance, roles: tuple[str, list[str]], remark: str) -> None:
    name, (role, offered) = column.name, roles
    if role in ("feature", "out"):
        switch(name, Tick(name), role == "feature", look="tick", field="on", slot="name")
    else:
        control("words", f"name {name}", None, remark=name, slot="name")
    picture: dict[str, Any] = {"bars": glance.bars, "colours": CLASS_COLOURS, "slot": "about"}
    control("words", f"about {name}", None, text=glance.words, remark=remark, **picture)
    choose(f"Role of {name}", ChooseRole(name), {one: ROLES[one] for one in offered}, role, bare=True, slot="role")
    kind = "category" if name in me.settings.categorical else column.kind
    source, more = _upload(me), {"bare": True, "slot": "type"}
    if source or column.kind == "number":
        _type_picker(f"Type of {name}", Retype(name), source, column, kind, **more)
    else:
        control("words", f"type {name}", None, text=kind, slot="type")
    feature = feature_called(me, name)
    if isinstance(feature, Quantity) and can_be_shaped(feature):
        shape_picker(feature, f"Shape of {name}", bare=True, slot="shape", width="stretch")


def _upload(me: Visitor) -> Source | None:
    """Only an upload can be read in another way."""
    return source_in(me.work, "upload") if me.work.dataset == UPLOAD else None


def _question_on_dates(me: Visitor, column: Column) -> None:
    if column.question and column.kind == "date" and _upload(me):
        with line(f"question {column.name_in_file}", "column-question"):
            control("words", f"question {column.name}", None, text=column.doubt)
            for answer in column.question.answers:
                button(answer.label, edit_for(answer, column.question.answers, "upload"), primary=True)


def _options(me: Visitor, column: Column) -> None:
    source, feature = _upload(me), feature_called(me, column.name)
    if source:
        _marks_and_name(source, column, "upload", column.name)
    if feature and (isinstance(feature, Quantity) or feature.levels):
        grouping_controls(me, feature)
    elif not source and not has_summary(me, column):
        control("words", "no options", None, text="This column has nothing more to set.")


def _glance(column: Column, cases: Cases, categorical: bool) -> Glance:
    bars = bars_by_class(cases.table[column.name], cases.y, cases.weights)
    heights = np.round(100 * bars / max(int(bars.sum(axis=1).max(initial=0)), 1))
    return Glance(_in_brief(column, categorical), heights.astype(int).tolist())


def _in_brief(column: Column, categorical: bool) -> str:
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
    ends = span(show(np.nanmin(column.values)), show(np.nanmax(column.values)))
    could_be_codes = column.kind == "number" and 2 < class_count(column) <= MOST_CODES and column.labels.names[0] == "1"
    advice = " If these are codes for groups, make its type a category." * could_be_codes
    return f"{column.kind.capitalize()}, {ends}{gaps}.{advice}"


def _type_picker(label: str, edit: Retype, source: Source | None, column: Column, kind: str, **more: Any) -> None:
    shown = source.reading.types.get(column.name_in_file, kind) if source and kind in ("date", "number") else kind
    choose(label, edit, TYPES if source else TYPES[:2], shown, **more)


def _marks_and_name(source: Source, column: Column, slot: Slot, addressed: str = "") -> None:
    """Without `addressed`, the edits are for whichever column is open in their turn."""
    stated = dict.fromkeys(column.marks_found, True) | source.reading.marked.get(column.name_in_file, {})
    marks = [mark for mark, on in stated.items() if on]
    offered = list(dict.fromkeys([*marks, *[BLANK] * column.ticked_or_blank, *USUAL_MARKS]))
    more = {"free": True, "placeholder": "Only empty cells", "width": 260}
    choose_many("Missing marks", MarkMissing(addressed, slot=slot), offered, marks, **more)
    lasting = f"name of {slot} {addressed and column.name_in_file}"  # so that the box outlasts its own edit
    control("text", "Name", Rename(addressed, slot=slot), 220, value=column.name, name=lasting)


def second_file_column(me: Visitor, table: Table) -> None:
    """A second file has no list of columns, so one is picked."""
    source, column = source_in(me.work, "second"), open_column(me, "second", table)
    with together("column second"):
        columns = {other.name_in_file: other.name for other in table.columns}
        choose("Column", Turn("", column_knob("second").name), columns, column.name_in_file, width=220)
        _type_picker("Type", Retype(slot="second"), source, column, column.kind, width=190)
        _marks_and_name(source, column, "second")
