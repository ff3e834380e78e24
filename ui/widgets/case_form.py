"""The form for one case, in the data's own units."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from core import InputError, Model
from core.explore.scored_rows import OpenCase
from core.models.amounts import amount
from core.prepare.features import MISSING, UNSEEN, Category, Feature, Input, Quantity
from core.rounding import round_down
from core.rules import Rule
from core.tables.columns.column import Column
from core.tables.meaning import one_cell
from core.tables.values.cells import as_text
from core.tables.values.date_spelling import parse_date
from core.tables.values.dates import to_timestamps
from core.tables.values.labels import in_order
from core.tables.values.missing import AMONG_NUMBERS, NON_ANSWER
from core.tables.values.numbers import read_numbers
from core.tables.values.spelling import label_key, with_hours
from core.tables.values.units import conversion
from core.words import quoted

from ..session.edit import Edit
from ..session.opened_row import open_case, opened_row, with_opened
from ..session.results import predicting_model, scored_job, scored_title, uses_saved
from ..session.typed import typed_number
from ..session.visitor import Visitor
from ..session.work import Work
from .bound import page_of
from .controls import choose, control, number, together
from .text import say

PAGE, WIDTH = 60, 190
VALUE = Rule("view", "This", "number")
SCALED = re.compile(r"(.*) \(1 is (\d+(?:\.\d+)?(?:e[-+]\d+)?)\)", re.DOTALL)
EMPTY = {"": "(missing)"}


class FillIn(Edit, frozen=True):
    feature: str
    value: str = ""
    in_a_row: bool = False  # then it is near a value of the file, and must not go where a link would hold it

    def apply(self, me: Visitor) -> Work:
        model = predicting_model(me)
        feature = next((feature for feature in model.recipe.features if feature.name == self.feature), None)
        scale = (feature and _scale(me, model, feature)) or 1
        others = {key: text for key, text in _stored(me).items() if _split(key, model)[0] != self.feature}
        case = others | {self.feature if scale == 1 else f"{self.feature} (1 is {scale:g})": self.value}
        if row := opened_row(me):
            return with_opened(me, replace(row, changes=case))
        if self.in_a_row:
            raise InputError("The row that was in the form is no longer open.")
        if me.work.saved and uses_saved(me):
            return replace(me.work, saved=replace(me.work.saved, case=case))
        return me.work.with_study(replace(me.study, case=case))


def _stored(me: Visitor) -> dict[str, str]:
    if row := opened_row(me):
        return row.changes
    return me.work.saved.case if me.work.saved and uses_saved(me) else me.study.case


def _split(key: str, model: Model) -> tuple[str, float]:
    """A feature's name, and the scale that its field had when the text was typed."""
    scaled = SCALED.fullmatch(key)
    if scaled is None or any(feature.name == key for feature in model.recipe.features):
        return key, 1
    return scaled[1], float(scaled[2])


def _typed(me: Visitor, model: Model) -> dict[str, str]:
    """Each text on its field's present scale, so that another second file never changes what it means."""
    by_scale: dict[str, dict[float, str]] = {}
    for key, text in _stored(me).items():
        name, scale = _split(key, model)
        by_scale.setdefault(name, {})[scale] = text
    typed = {}
    for feature in model.recipe.features:
        if texts := by_scale.get(feature.name):  # an older project may hold one for each scale
            now = _scale(me, model, feature) or 1
            then = next((scale for scale in texts if f"{scale:g}" == f"{now:g}"), None)
            typed[feature.name] = _rescaled(feature, *texts.popitem(), now) if then is None else texts[then]
    return typed


def _rescaled(feature: Feature, then: float, text: str, now: float) -> str:
    if isinstance(feature, Category) or feature.is_date or "%" in text:
        return text
    value, problem = _value(feature, text.strip(), then)
    return text if problem else "" if np.isnan(value) else f"{value / now:.15g}"


def readings_of(me: Visitor, model: Model) -> list[tuple[float, str]]:
    """Each field's value, and what is wrong with it. They start from the open row, or else from one of the data."""
    features, typed = model.recipe.features, _typed(me, model)
    examples: list[Any]
    if row := open_case(me):
        examples = [values.item() for values in row.inputs]
    elif uses_saved(me):
        examples = [feature.median if isinstance(feature, Quantity) else 0 for feature in features]
    else:
        examples = [values[0].item() for values in model.recipe.read(me.setup.problem.table, me.setup.problem.rows[:1])]
    return [
        _reading(me, model, feature, typed[feature.name].strip()) if feature.name in typed else (example, "")
        for feature, example in zip(features, examples, strict=True)
    ]


def _remembered(me: Visitor, key: tuple[str | bool, ...], find: Callable[[], float | None]) -> float | None:
    """A big file is searched once for each thing."""
    job = scored_job(me).then("fields", me.job("fields", me.study.settings))
    known: dict[tuple[str | bool, ...], float | None] = me.cache.remember(job, dict)
    if key not in known:
        known[key] = find()
    return known[key]


def _reading(me: Visitor, model: Model, feature: Feature, text: str) -> tuple[float, str]:
    """Text that is a cell of the file means what it does there: only a repeated 999 is missing."""
    scale = _scale(me, model, feature, "%" in text)
    filed = _remembered(me, (feature.name, text), lambda: _find(me, model, feature, text, scale)) if text else None
    return _value(feature, text, scale) if filed is None else (filed, "")


def _columns(me: Visitor, model: Model, feature: Feature) -> Iterator[Column]:
    """The feature's own in the second file, and then in the open table."""
    is_hidden = uses_saved(me) and (me.work.second or not scored_title(me))
    for source in [me.work.second] * bool(me.work.second) + [None] * (not is_hidden):
        with suppress(InputError):  # a file that is not scored has no say
            yield (me.read(source) if source else me.table).answering_to(model.former_names)[feature.name]


def _find(me: Visitor, model: Model, feature: Feature, text: str, scale: float | None) -> float | None:
    for column in _columns(me, model, feature):
        row = pc.index(pc.utf8_trim_whitespace(as_text(column.cells)), text).as_py()
        if row >= 0 and _scale_in(column, feature, "%" in text) in (None, scale):
            with suppress(InputError):
                return feature.read(column)[row].item()
    return None


def _scale(me: Visitor, model: Model, feature: Feature, has_sign: bool = False) -> float | None:
    """What a field's numbers are multiplied by, with a % sign or without: the same as those of the scored file."""
    scales = (_scale_in(column, feature, has_sign) for column in _columns(me, model, feature))
    return _remembered(me, (feature.name, has_sign), lambda: next(filter(None, scales), None))


def _scale_in(column: Column, feature: Feature, has_sign: bool) -> float | None:
    """None if the column has no such number, or cannot be scored."""
    if not isinstance(feature, Quantity) or feature.is_date:
        return None
    try:
        read = feature.numbers(column)
    except InputError:
        return None
    if "%" not in (read.unit, feature.unit):
        return None if has_sign else read.factor or 1.0
    written = read_numbers(read.cells, read.decimal, read.unit)
    signs = np.asarray(pc.match_substring(as_text(read.cells), "%").fill_null(False))
    rows = np.flatnonzero((signs == has_sign) & (np.abs(written) > 0) & ~read.missing)
    return round(float(read.values[rows[0]] / written[rows[0]]), 6) if rows.size else None


def case_form(me: Visitor, model: Model) -> list[Input] | None:
    """None while a field holds something that cannot be used."""
    features, typed, readings = model.recipe.features, _typed(me, model), readings_of(me, model)
    part = page_of(me, "fields", len(features), PAGE, linked=False)
    row = open_case(me)
    texts = (row.labels if row else {}) | typed
    with together("case"):
        for feature, (value, problem) in zip(features[part], readings[part], strict=True):
            edit = FillIn(feature.name, in_a_row=bool(row))
            _field(feature, edit, texts.get(feature.name), value, problem, _scale(me, model, feature) or 1)
    for feature, (value, problem) in zip(features, readings, strict=True):
        if feature.name in typed and not problem:
            for note in _notes(feature, typed[feature.name], value):
                say(note, "small")
    return None if any(problem for _, problem in readings) else [np.array([value]) for value, _ in readings]


def changes_in(me: Visitor, model: Model, row: OpenCase, case: list[Input]) -> dict[int, tuple[str, str]]:
    """What each field that differs from the open row was and is, by its feature's place."""
    typed, changes = _typed(me, model), {}
    for place, feature in enumerate(model.recipe.features):
        if feature.name not in typed:
            continue
        was, now = row.inputs[place].item(), case[place].item()
        if isinstance(feature, Category):
            before, after = row.labels[feature.name], typed[feature.name].strip()
            if label_key(before) != label_key(after):
                changes[place] = before or "missing", after or "missing"
        elif not np.isclose(was, now, rtol=1e-14, atol=0, equal_nan=True):
            changes[place] = _value_text(feature, was), _value_text(feature, now)
    return changes


def _value_text(feature: Quantity, value: float) -> str:
    if np.isnan(value):
        return "missing"
    if feature.is_date and value % 1:
        return str(to_timestamps(np.array([value]))[0])
    return amount(feature, value, 10)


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


def _value(feature: Feature, text: str, scale: float | None = None) -> tuple[float, str]:
    """What is typed, in the feature's own unit, and what is wrong with it."""
    if isinstance(feature, Category):
        return feature.level_of.get(label_key(text), MISSING), ""
    if label_key(text) in AMONG_NUMBERS or NON_ANSWER.fullmatch(label_key(text)):
        return np.nan, ""
    if feature.is_date:
        days = parse_date(text, bool(feature.day_first))
        return days, "This must be a whole date." * bool(np.isnan(days))
    scale = None if scale == 1 and "%" not in text else scale  # so that a strange unit is still questioned
    try:
        column = _cell(feature, text)
        if np.isnan(feature.numbers(replace(column, factor=column.factor or scale)).values[0]):
            column = _cell(feature, repr(typed_number(text, VALUE)))
        if scale and column.kind == "number" and column.values[0] not in feature.missing_codes:
            column = replace(column, values=column.values * scale, factor=scale)
        return float(feature.read(column)[0]), ""
    except InputError as error:
        return np.nan, error.for_the_page + " Type the plain number." * bool(error.answers)


def _cell(feature: Quantity, text: str) -> Column:
    """As a file's cell is read among others in the feature's own unit."""
    column = one_cell(feature.name, with_hours(text) if feature.unit == "min" else text)
    if column.kind == "number" and feature.unit and (factor := conversion(column.unit, feature.unit)) > 0:
        return replace(column, values=column.values * factor, unit=feature.unit)
    return replace(column, factor=1) if feature.unit == "%" else column  # the field's label says what 0.45 is


def _field(feature: Feature, edit: FillIn, text: str | None, value: float, problem: str, scale: float) -> None:
    name = feature.name
    if isinstance(feature, Category):
        labels = {label: label for label in in_order(feature.own_labels)}
        if text and value == UNSEEN:
            labels[text] = f"{text} (unseen)"
        alike = [label for label in labels if feature.level_of.get(label_key(label), UNSEEN) == value]
        same = [label for label in alike if label_key(label) == label_key(text or "")]
        shown = text if text in labels else next(iter(same + alike), "")
        choose(name, edit, labels | EMPTY, shown, width=WIDTH)
    elif feature.is_yes_no and not problem and (value in (0, 1) or np.isnan(value)):
        choose(name, edit, {"0": "no", "1": "yes"} | EMPTY, "" if np.isnan(value) else f"{value:.0f}", width=WIDTH)
    elif feature.is_date:
        _date_field(feature, edit, text, value, problem)
    else:
        step = round_down((feature.high - feature.low) / 30)
        step = (max(step, 1.0) if feature.looks_whole else step) / scale
        untyped = "" if np.isnan(value) else value if scale == 1 else float(f"{value / scale:.15g}")
        unit = feature.unit if scale == 1 else f"1 is {scale:g}{feature.unit if feature.unit == '%' else ''}"
        more = {"step": step, "problem": problem, "placeholder": "missing"}
        number(f"{name} ({unit})" if unit else name, edit, untyped if text is None else text, width=WIDTH, **more)


def _date_field(feature: Quantity, edit: FillIn, text: str | None, value: float, problem: str) -> None:
    timed = any(days % 1 > 0 for days in (feature.low, feature.high, value, 2 * feature.median))
    shown = text or ""
    if not np.isnan(value):
        shown = to_timestamps(np.array([value]))[0].isoformat()[: 19 if timed else 10]
    kind, width = ("datetime-local", 250) if timed else ("date", WIDTH)
    control(kind, feature.name, edit, width, value=shown, problem=problem)
