"""The form for one case, in the data's own units."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np
import streamlit as st

from core import InputError, Model
from core.models.run import round_rate
from core.prepare.features import Category, Feature, Input, Quantity
from core.rules import Rule

from ..session.edit import Edit
from ..session.results import uses_saved
from ..session.typed import typed_number
from ..session.visitor import Visitor
from ..session.work import Work
from .controls import choose, control, number, together

EPOCH = date(1970, 1, 1)
MOST_FIELDS = 60
VALUE = Rule("view", "This", "number")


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


def case_form(me: Visitor, model: Model) -> list[Input] | None:
    """Fields start from a row of the data. None while one of them holds something that cannot be used."""
    inputs = model.recipe.unknown()
    example = inputs if uses_saved(me) else model.recipe.read(me.table, me.setup.problem.rows[:1])
    with together("case"):
        values = [
            _field(feature, _typed(me).get(feature.name), example[place][0].item())
            for place, feature in enumerate(model.recipe.features[:MOST_FIELDS])
        ]
    if len(inputs) > MOST_FIELDS:
        st.caption(f"The form has the first {MOST_FIELDS} features. The others are at their typical values.")
    return None if None in values else [*(np.array([value]) for value in values), *inputs[MOST_FIELDS:]]


def _field(feature: Feature, text: str | None, example: Any) -> float | None:
    if isinstance(feature, Category):
        level = text if text in feature.levels else feature.levels[max(example, 0)]
        choose(feature.name, FillIn(feature.name), sorted(feature.levels), level, width=190)
        return feature.levels.index(level)
    example = feature.median if np.isnan(example) else example
    return _date(feature, text, example) if feature.is_date else _number(feature, text, example)


def _date(feature: Quantity, text: str | None, example: float) -> float | None:
    text = (EPOCH + timedelta(int(example))).isoformat() if text is None else text
    try:
        days, problem = float((date.fromisoformat(text) - EPOCH).days), ""
    except ValueError:
        days, problem = None, "This must be a whole date."
    control("date", feature.name, FillIn(feature.name), 190, value=text, problem=problem)
    return days


def _number(feature: Quantity, text: str | None, example: float) -> float | None:
    try:
        value, problem = example if text is None else typed_number(text, VALUE), ""
    except InputError as error:
        value, problem = None, str(error)
    step = round_rate((feature.high - feature.low) / 30)
    step = max(step, 1.0) if feature.looks_whole else step
    shown = text or "" if value is None else value
    number(feature.name, FillIn(feature.name), shown, step=step, problem=problem, width=190)
    return value
