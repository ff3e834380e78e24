"""What the threshold does, and how to choose it."""

import streamlit as st

from core import InputError, Model
from core.evaluate.held_out import Evaluation
from core.evaluate.metrics import cost_threshold
from core.figures.evaluation import threshold_stage
from ui.session.choices import change
from ui.session.edit import Edit
from ui.session.judging import SetSavedThreshold, threshold_edit
from ui.session.results import uses_saved
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.widgets.bound import setting
from ui.widgets.controls import button
from ui.widgets.text import say

COSTS = ("false_positive_cost", "false_negative_cost")


class ThresholdFromCosts(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        for name in COSTS:
            if name in me.view.rejected:
                raise InputError(me.view.rejected[name].reason)
        threshold = cost_threshold(*(getattr(me.study.settings, name) for name in COSTS))
        return SetSavedThreshold(threshold).apply(me) if uses_saved(me) else change(me, threshold=threshold)


def show(me: Visitor, found: Evaluation, model: Model) -> None:
    names = model.outcome.names
    stage.show(me, threshold_stage(found.judged, names, model.threshold, found.unit, threshold_edit(me)))
    say(
        f"{'Predict uses' if uses_saved(me) else 'Playground and Predict use'} this threshold too. Choose it from what "
        f"each error costs, not from these {found.unit}s: tuning it here would flatter the model.",
        "small",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, meaning in zip(COSTS, names[::-1], strict=True):
            setting(me, name, 1, help=f"Wrongly saying {meaning}", width=200)
        button("Set the threshold from the costs", ThresholdFromCosts())
