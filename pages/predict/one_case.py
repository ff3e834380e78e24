"""One case, typed into a form or opened from the table, and what moved its probability."""

import numpy as np
import streamlit as st

from core import Model
from core.explain.contributions import contributions
from core.explore.scored_rows import OpenCase
from core.figures.explanation import waterfall_panel
from core.models.scoring import one_draw
from core.prepare.features import Input, Quantity
from core.rules import Rule
from core.tables.values.codes import looks_like_a_code
from core.words import percent
from ui.session.edit import Edit
from ui.session.looking import Knob, Turn
from ui.session.opened_row import BackToRow, CloseRow, open_case
from ui.session.results import model_job, scored_title
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.widgets.case_form import case_form, changes_in
from ui.widgets.controls import button, control, together
from ui.widgets.notices import or_the_reason
from ui.widgets.text import bullets, numbered, say

ANSWER = "answer"  # the key of the container that a click on a row brings into view
DRAW = Knob("draw", Rule("view", "The draw", "whole", 0, 10**9), 0)


class DrawAgain(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return Turn(me.view.place, DRAW.name, DRAW.of(me) + 1).apply(me)


def show(me: Visitor, model: Model) -> None:
    st.subheader("One case", anchor=False)
    row = open_case(me)
    left, right = st.columns(2, gap="medium")
    with left:
        case = case_form(me, model)
    with right, st.container(key=ANSWER, gap="xsmall"):
        changes = changes_in(me, model, row, case) if row and case is not None else {}
        with st.container(gap="xsmall"):  # so that the chart keeps its place
            if row:
                _which_row(me, row, is_changed=case is None or bool(changes))
            if case is None:
                say("Correct the marked value to see a prediction.", "warning")
                return
            p = row.probability if row and not changes else model.probability_of(case)
            if np.isnan(p):
                say(_why_unscored(model, case), "warning")
                return
            _prediction(me, model, case, p, row.predicted if row and not changes else p >= model.threshold)
            if row is None:
                _draw(me, model, p)
            elif changes:
                _what_changed(model, row, case, changes)
            else:
                _reasons(row)
            if row is None or changes:
                _cautions(model, case)
        start, moves = contributions(model, case)
        if moves and np.isfinite(list(moves.values())).all():
            stage.charts(me, "waterfall", waterfall_panel(model, start, moves))


def _which_row(me: Visitor, row: OpenCase, is_changed: bool) -> None:
    with together("open row"):
        title = f"Row {row.number:,} of {scored_title(me)}{', changed' * is_changed}"
        control("words", "The open row", None, remark=title)
        if is_changed:
            button("Back to the row", BackToRow())
        button("Close the row", CloseRow())


def _prediction(me: Visitor, model: Model, case: list[Input], p: float, is_positive: bool) -> None:
    classes = model.outcome.names
    say(f"Predicted {classes[is_positive]}, with P({classes[1]}) = {percent(p, 2)}", "large")
    job = model_job(me).then("interval", repr([values.item() for values in case]))
    with or_the_reason():
        interval = me.compute(job, "Finding the interval", lambda progress: model.interval_of(case, progress))
        say(f"With more digits, P = {p:.7g}. {interval.sentence}", "small")


def _draw(me: Visitor, model: Model, p: float) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Draw again", DrawAgain())
        u = one_draw(model.seed, DRAW.of(me))
        say(f"Sampled: {model.outcome.names[bool(u < p)]}. The draw, {u:.2%}, is {'' if u < p else 'not '}below P.")


def _reasons(row: OpenCase) -> None:
    if row.reasons:
        numbered(row.reasons)
    if row.note:
        say(row.note, "info")
    say("Change a value in the form to ask “what if”.", "small")


def _what_changed(model: Model, row: OpenCase, case: list[Input], changes: dict[int, tuple[str, str]]) -> None:
    if np.isnan(row.probability):
        say("The row itself has no prediction.", "info")
    else:
        moved, was = _points(model.probability_of(case) - row.probability), model.outcome.names[row.predicted]
        say(f"{moved} from the row's own {percent(row.probability, 2)} ({was}).", "info")
    lines = []
    for place, (before, after) in changes.items():
        alone = model.probability_of([*row.inputs[:place], case[place], *row.inputs[place + 1 :]]) - row.probability
        size = f" ({_points(alone)} alone)" if len(changes) > 1 and not np.isnan(alone) else ""
        lines.append(f"{model.recipe.features[place].name}: {before} → {after}{size}")
    bullets(lines)


def _points(difference: float) -> str:
    return f"{round(100 * difference, 2) + 0.0:+.2f} percentage points"


def _cautions(model: Model, case: list[Input]) -> None:
    for feature, value in zip(model.recipe.features, case, strict=True):
        if isinstance(feature, Quantity) and np.isnan(value).any():
            say(f"{feature.name} is missing, so its training median is used: {feature.text(feature.median)}.", "small")
        elif isinstance(feature, Quantity) and feature.is_far(value).any():
            is_code = not feature.is_date and looks_like_a_code(value[0])
            advice = " If that is a code for “no value”, empty the field." * is_code
            say(f"{feature.far_note} Treat this prediction with care.{advice}", "warning")


def _why_unscored(model: Model, case: list[Input]) -> str:
    for feature, value in zip(model.recipe.features, case, strict=True):
        if isinstance(feature, Quantity) and not feature.shape.takes(value).all():
            return f"There is no prediction: {feature.refusal}"
    return "These values are too large for the model. Try smaller ones."
