"""The form for one case, in the data's own units."""

from datetime import date, timedelta
from typing import Any

import numpy as np
import streamlit as st

from core import Model
from core.models.run import round_rate
from core.prepare.features import Category, Feature, Input

from ..session.visitor import Visitor
from .controls import bind, choose
from .text import label

EPOCH = date(1970, 1, 1)
MOST_FIELDS = 60


def case_form(me: Visitor, model: Model) -> list[Input]:
    """Fields start from a row of the data, and keep their values across pages."""
    inputs = model.recipe.unknown()
    example = inputs if me.use_saved_model else model.recipe.read(me.table, me.setup(me.settings).problem.rows[:1])
    with st.container(horizontal=True):
        for place, feature in enumerate(model.recipe.features[:MOST_FIELDS]):
            inputs[place] = np.array([_field(me, feature, f"case {place}", example[place][0].item())])
    if len(inputs) > MOST_FIELDS:
        st.caption(f"The form has the first {MOST_FIELDS} features. The others are at their typical values.")
    return inputs


def _field(me: Visitor, feature: Feature, name: str, example: Any) -> float:
    given = me.case.get(feature.name)

    def keep(value: Any) -> None:
        me.case[feature.name] = value

    if isinstance(feature, Category):
        level = given if given in feature.levels else feature.levels[max(example, 0)]
        choose(label(feature.name), name, sorted(feature.levels), level, keep, width=190)
        return feature.levels.index(level)
    example = feature.median if np.isnan(example) else example
    if feature.is_date:
        day = given if isinstance(given, date) else EPOCH + timedelta(int(example))
        bound = bind(name, day, keep, feature.name)
        st.date_input(
            label(feature.name), bound.origin, date(1000, 1, 1), date(9999, 1, 1), width=190, **bound.arguments
        )
        return float((day - EPOCH).days)
    value = given if isinstance(given, float) else example
    bound, step = bind(name, value, keep, feature.name), round_rate((feature.high - feature.low) / 30)
    step = max(step, 1.0) if feature.looks_whole else step
    st.number_input(label(feature.name), -1e100, 1e100, bound.origin, step, "%.10g", width=190, **bound.arguments)
    return value
