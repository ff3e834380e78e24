"""The form for one case, in the data's own units."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from core import InputError, Model
from core.errors import Question
from core.prepare.features import MISSING, Category, Feature, Input, Quantity
from core.rounding import round_down
from core.rules import Rule
from core.tables.columns.column import Column
from core.tables.meaning import one_cell
from core.tables.values.cells import as_text
from core.tables.values.date_spelling import parse_date
from core.tables.values.dates import to_timestamps
from core.tables.values.labels import in_order
from core.tables.values.missing import AMONG_NUMBERS, NON_ANSWER
from core.tables.values.spelling import label_key, with_hours
from core.tables.values.units import conversion
from core.words import quoted

from ..session.edit import Edit
from ..session.results import scored_job, uses_saved
from ..session.typed import typed_number
from ..session.visitor import Visitor
from ..session.work import Work
from .bound import page_of
from .controls import choose, control, number, together
from .text import say

PAGE, WIDTH = 60, 190
VALUE = Rule("view", "This", "number")
EMPTY = {"": "(missing)"}


class FillIn(Edit, frozen=True):
    feature: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        case = _typed(me) | {self.feature: self.value}
        if me.work.saved and uses_saved(me):
            return replace(me.work, saved=replace(me.work.saved, case=case))
        return me.work.with_study(replace(me.study, case=case))


def _typed(me: Visitor) -> dict[str, str]:
    return me.work.saved.case if me.work.saved and uses_saved(me) else me.study.case


def readings_of(me: Visitor, model: Model) -> list[tuple[float, str]]:
    """Each field's value, and what is wrong with it. They start from a row of the data."""
    features, typed = model.recipe.features, _typed(me)
    if uses_saved(me):
        examples: list[Any] = [feature.median if isinstance(feature, Quantity) else 0 for feature in features]
    else:
        examples = [values[0].item() for values in model.recipe.read(me.setup.problem.table, me.setup.problem.rows[:1])]
    as_filed = _as_filed(me, model)
    return [
        (as_filed[f.name], "") if f.name in as_filed else _value(f, typed[f.name]) if f.name in typed else (example, "")
        for f, example in zip(features, examples, strict=True)
    ]


def _as_filed(me: Visitor, model: Model) -> dict[str, float]:
    """The value of each field whose text is a cell of its column, in the second file or else in the open table.

    A cell's meaning can depend on the rest of its file, and on the user's answers: only a repeated 999 is missing.
    """
    typed, job = _typed(me), scored_job(me).then("fields", me.job("fields", me.settings))
    known: dict[tuple[str, str], float | None] = me.cache.remember(job, dict)  # a big file is searched once for a text
    found = {}
    for feature in model.recipe.features:
        if text := typed.get(feature.name, "").strip():
            if (feature.name, text) not in known:
                known[feature.name, text] = _find(me, model, feature, text)
            if (value := known[feature.name, text]) is not None:
                found[feature.name] = value
    return found


def _find(me: Visitor, model: Model, feature: Feature, text: str) -> float | None:
    for source in (me.work.second, None) if me.work.second else (None,):
        with suppress(InputError):  # a file that is not scored has no say
            column = (me.read(source) if source else me.table).answering_to(model.former_names)[feature.name]
            row = pc.index(pc.utf8_trim_whitespace(as_text(column.cells)), text).as_py()
            if row >= 0:
                return feature.read(column)[row].item()
    return None


def case_form(me: Visitor, model: Model) -> list[Input] | None:
    """None while a field holds something that cannot be used."""
    features, typed, readings = model.recipe.features, _typed(me), readings_of(me, model)
    part = page_of(me, "fields", len(features), PAGE, linked=False)
    with together("case"):
        for feature, (value, problem) in zip(features[part], readings[part], strict=True):
            _field(feature, typed.get(feature.name), value, problem)
    for feature, (value, problem) in zip(features, readings, strict=True):
        if feature.name in typed and not problem:
            for note in _notes(feature, typed[feature.name], value):
                say(note, "small")
    return None if any(problem for _, problem in readings) else [np.array([value]) for value, _ in readings]


def _notes(feature: Feature, text: str, value: float) -> tuple[str, ...]:
    """Why the value is not quite what was typed."""
    alone, problem = _value(feature, text)
    if isinstance(feature, Category):
        shown = feature.levels[int(value)] if value >= 0 else "missing"
        differs = max(value, MISSING) != alone
    else:
        shown = "missing" if np.isnan(value) else feature.text(value)
        differs = bool(problem) or not np.isclose(value, alone, rtol=1e-12, atol=0, equal_nan=True)
    if differs:
        return (f"In {quoted(feature.name)}, {quoted(text)} is read as it is in the file: {shown}.",)
    return feature.numbers(_cell(feature, text)).notes if isinstance(feature, Quantity) and not feature.is_date else ()


def _value(feature: Feature, text: str) -> tuple[float, str]:
    """What is typed, in the feature's own unit, and what is wrong with it."""
    if isinstance(feature, Category):
        return feature.level_of.get(label_key(text), MISSING), ""
    if label_key(text) in AMONG_NUMBERS or NON_ANSWER.fullmatch(label_key(text)):
        return np.nan, ""
    if feature.is_date:
        days = parse_date(text, bool(feature.day_first))
        return days, "This must be a whole date." * bool(np.isnan(days))
    try:
        column = _cell(feature, text)
        if np.isnan(feature.numbers(column).values[0]):
            column = one_cell(feature.name, repr(typed_number(text, VALUE)))
        return float(feature.read(column)[0]), ""
    except InputError as error:
        return np.nan, error.for_the_page + " Type the plain number." * bool(error.answers)


def _cell(feature: Quantity, text: str) -> Column:
    """As a file's cell is read among others in the feature's own unit."""
    column = one_cell(feature.name, with_hours(text) if feature.unit == "min" else text)
    if column.kind == "number" and feature.unit and (factor := conversion(column.unit, feature.unit)) > 0:
        return replace(column, values=column.values * factor, unit=feature.unit)
    try:
        feature.numbers(column)
    except Question:
        if feature.unit == "%":  # the field's label answers it
            return replace(column, factor=1)
    return column


def _field(feature: Feature, text: str | None, value: float, problem: str) -> None:
    name, edit = feature.name, FillIn(feature.name)
    if isinstance(feature, Category):
        labels = {label: label for label in in_order(feature.own_labels)}
        alike = (label for label in labels if feature.level_of[label_key(label)] == value)
        shown = text if text in labels else next(alike, "")
        choose(name, edit, labels | EMPTY, shown, width=WIDTH)
    elif feature.is_yes_no and not problem and (value in (0, 1) or np.isnan(value)):
        choose(name, edit, {"0": "no", "1": "yes"} | EMPTY, "" if np.isnan(value) else f"{value:.0f}", width=WIDTH)
    elif feature.is_date:
        _date_field(feature, text, value, problem)
    else:
        step = round_down((feature.high - feature.low) / 30)
        more = {"step": max(step, 1.0) if feature.looks_whole else step, "problem": problem, "placeholder": "missing"}
        untyped = "" if np.isnan(value) else value
        number(
            f"{name} ({feature.unit})" if feature.unit else name,
            edit,
            untyped if text is None else text,
            width=WIDTH,
            **more,
        )


def _date_field(feature: Quantity, text: str | None, value: float, problem: str) -> None:
    timed = any(days % 1 > 0 for days in (feature.low, feature.high, value, 2 * feature.median))
    shown = text or ""
    if not np.isnan(value):
        shown = to_timestamps(np.array([value]))[0].isoformat()[: 19 if timed else 10]
    kind, width = ("datetime-local", 250) if timed else ("date", WIDTH)
    control(kind, feature.name, FillIn(feature.name), width, value=shown, problem=problem)
