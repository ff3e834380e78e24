"""Every row of a file, scored."""

from functools import partial

import streamlit as st

from core import InputError, Model, Scored
from core.evaluate.second_file import filter_notes, known_rows, on_scored_file
from core.types import Progress
from core.words import count, names, percent, quoted
from ui.session.judging import learned_rows
from ui.session.results import scored, scored_job, scored_title, uses_saved
from ui.session.visitor import Visitor
from ui.session.work import UPLOAD
from ui.widgets.drift import drift_notice
from ui.widgets.second_file import second_file_box, second_file_controls
from ui.widgets.text import say
from ui.widgets.uploads import ask

from . import browse, download


def show(me: Visitor, model: Model) -> Scored | None:
    """The newest second file is the one on screen, scored by whichever model is in use or refused for it."""
    heading, beside = st.columns([1, 5])  # to leave the first screen to the results
    heading.subheader("A whole file", anchor=False)
    with beside:
        box(me)
    second, needed = me.work.second, [feature.name for feature in model.recipe.features]
    title, found = scored_title(me), None
    if not title:
        say(f"Upload a file with the columns {names(needed, 20)}.", "info")
        return None
    with st.container():
        try:
            found = scored(me)
            with st.container(gap="xsmall"):
                _results(me, found, title, is_new=bool(second) or uses_saved(me))
            browse.show(me)
        except InputError as error:
            if error.answers and (second or me.work.dataset == UPLOAD):
                ask(error.for_the_page, error.answers, "second" if second else "upload")
            else:
                say(f"{quoted(title)} was not scored. {error.for_the_page}", "error")
    if second:
        second_file_controls(me, failed=found is None)
    return found


def box(me: Visitor) -> None:
    label = "Upload a file to score" if uses_saved(me) else "Upload a second file to score, or a saved model"
    second_file_box(label, "It needs the model's features. Other columns pass through. A saved model goes here too.")


def _results(me: Visitor, found: Scored, title: str, is_new: bool) -> None:
    rows = len(found.table)
    noted = rows - found.notes.null_count
    say(
        f"{title}: {count(rows, 'row')}, with {int(found.predicted.sum()):,} classed "
        f"{found.model.outcome.names[1]}." + (f" {count(noted, 'row has', 'rows have')} a note." if noted else "")
    )
    for rescaling in found.rescalings:
        say(rescaling, "info")
    if verdict := me.compute(scored_job(me).then("verdict"), "Judging", partial(_verdict, me, found, is_new)):
        say(verdict)
    if is_new:
        drift_notice(me)
    download.show(me, found)


def _verdict(me: Visitor, found: Scored, is_new: bool, progress: Progress) -> str:
    training = None if uses_saved(me) else me.setup.problem.cases
    judged = known_rows(found, training)
    if judged is None:
        return ""
    auc = f", AUC {judged.auc.value:.3f}" if judged.has_both else " (no AUC, with one class only)"
    caveat = "".join(f" {note}" for note in filter_notes(found.table, training))
    if not is_new:
        caveat += " The model learned from these rows, so see Evaluate for fair figures."
    elif not (ruling := on_scored_file(found, "this file", learned_rows(me), progress)).held_out:
        caveat += f" These figures come from {ruling.source}."
    return (
        f"On the {count(len(judged), found.model.unit)} whose class is known: accuracy "
        f"{percent(judged.accuracy(found.threshold).value)} against a baseline of "
        f"{percent(judged.baseline['accuracy'])}, log loss {judged.log_loss.value:.3f}{auc}.{caveat}"
    )
