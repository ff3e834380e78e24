"""Choosing the rows that judge the model."""

import streamlit as st

from core import InputError, Model
from core.evaluate.held_out import Evaluation, lost_by_split
from core.evaluate.wording import whose_figures
from core.settings import JUDGES, RULES
from core.words import names, quoted
from ui.session.judging import ChooseJudge, evaluation, evaluation_job, judge_in_use
from ui.session.results import scored, scored_title, uses_saved
from ui.session.visitor import Visitor
from ui.widgets.bound import fold
from ui.widgets.conditions import condition_controls
from ui.widgets.controls import row_of
from ui.widgets.drift import drift_notice
from ui.widgets.second_file import second_file_box, second_file_controls
from ui.widgets.text import say
from ui.widgets.uploads import ask

UNSEEN = {"run": "Test rows", "best": "Cross-validation"}
JUDGING = "It needs the target and the features. Predict scores it too. A saved model goes here as well."


def show(me: Visitor, model: Model) -> Evaluation | None:
    """None while the judge still needs a file or a condition."""
    judge = judge_in_use(me)
    row = st.container(horizontal=True, vertical_alignment="center", key="judges")
    if not uses_saved(me):
        with row:
            row_of(RULES["judge"].label, ChooseJudge(), JUDGES | {"unseen": UNSEEN[me.settings.model]}, judge)
    if judge == "second":
        found = _by_second_file(me, model)
    elif judge == "split":
        found = _by_split(me, model)
    else:
        found = evaluation(me)
    if found:
        with row:
            say(whose_figures(found), "plain" if found.held_out else "warning")
    return found


def _by_split(me: Visitor, model: Model) -> Evaluation | None:
    is_split = bool(me.settings.learn_from)
    if not is_split:
        say(
            "Choose the rows to learn from, by a condition on any column. The model then learns from those alone, "
            "on every page, and the other rows judge it.",
            "info",
        )
    elif lost := me.cache.remember(evaluation_job(me).then("lost"), lambda: lost_by_split(me.setup.problem, model)):
        say(lost, "warning")
    if not is_split or fold(me, "Change the split"):
        condition_controls(me, "learn_from")
    return evaluation(me) if is_split else None


def _by_second_file(me: Visitor, model: Model) -> Evaluation | None:
    second, found = me.work.second, None
    if second is None and not (uses_saved(me) and scored_title(me)):
        say(_what_to_upload(model), "info")
    elif uses_saved(me) and _lacks_classes(me, model):
        lack = (
            f"{quoted(scored_title(me))} has no column {quoted(model.outcome.column)}, so its real classes are unknown."
        )
        say(f"{lack} Predict scores it all the same. {_what_to_upload(model)}", "info")
        second_file_box("Upload a file to judge by", JUDGING)
        return None
    else:
        try:
            found = evaluation(me)
        except InputError as error:
            if error.answers and second:
                ask(error.for_the_page, error.answers, "second")
            else:
                say(f"{quoted(scored_title(me))} cannot judge the model. {error.for_the_page}", "error")
    if found:
        drift_notice(me)
    if found and found.notes:
        say(" ".join(found.notes), "info")
    file = "file" if uses_saved(me) else "second file"
    if found is None or fold(me, f"Change the {file}"):
        second_file_box(f"Upload a {file} to judge by", JUDGING)
        if second:
            second_file_controls(me, failed=found is None)
    return found


def _lacks_classes(me: Visitor, model: Model) -> bool:
    """Whether the file can be scored, and only has no target. That is the usual case for new rows, and no fault."""
    try:
        return scored(me).table.find(model.outcome.column) is None
    except InputError:
        return False


def _what_to_upload(model: Model) -> str:
    counts = model.outcome.counting.column
    needed = [model.outcome.column, *[counts] * bool(counts), *(feature.name for feature in model.recipe.features)]
    return f"Upload a file of rows that the model has not seen, with the columns {names(needed, 20)}."
