"""Every row of a file, scored."""

from dataclasses import replace

import streamlit as st

from core import InputError, Model, Scored
from core.evaluate.second_file import filter_notes, known_rows
from core.tables.browsing import Listing, listed_in
from core.words import count, names, percent, quoted
from ui.session.results import scored, scored_job, uses_saved
from ui.session.visitor import Visitor
from ui.session.work import UPLOAD
from ui.widgets.rows import rows_table
from ui.widgets.second_file import second_file_box, second_file_controls
from ui.widgets.text import say
from ui.widgets.uploads import ask

from . import download


def show(me: Visitor, model: Model) -> Scored | None:
    """The newest second file is the one on screen, scored by whichever model is in use or refused for it."""
    st.subheader("A whole file", anchor=False)
    second_file_box("Upload a second file to score", "It needs the model's features. Other columns pass through.")
    second, needed = me.work.second, [feature.name for feature in model.recipe.features]
    if not second and uses_saved(me) and not all(map(me.table.answering_to(model.former_names).find, needed)):
        say(f"Upload a file with the columns {names(needed, 20)}.", "info")
        return None
    title, found = second.name if second else me.dataset.title, None
    with st.container():
        try:
            found = scored(me)
            _results(me, found, title, is_new=bool(second) or uses_saved(me))
        except InputError as error:
            if error.answers and (second or me.work.dataset == UPLOAD):
                ask(error.for_the_page, error.answers, "second" if second else "upload")
            else:
                say(f"{quoted(title)} was not scored. {error.for_the_page}", "error")
    if second:
        second_file_controls(me, failed=found is None)
    return found


def _results(me: Visitor, found: Scored, title: str, is_new: bool) -> None:
    rows = len(found.table)
    noted = rows - found.notes.null_count
    say(
        f"{title}: {count(rows, 'row')}, with {int(found.predicted.sum()):,} classed "
        f"{found.model.outcome.names[1]}." + (f" {count(noted, 'row has', 'rows have')} a note." if noted else "")
    )
    for rescaling in found.rescalings:
        say(rescaling, "info")
    if verdict := me.cache.remember(scored_job(me).then("verdict"), lambda: _verdict(me, found, is_new)):
        say(verdict)
    download.show(me, found)
    rows_table(me, "Predictions", scored_job(me), lambda: _listing(found))


def _listing(found: Scored) -> Listing:
    """The page puts the results first, where they can be seen without scrolling sideways."""
    *given, probability, predicted, sampled, note = listed_in(found.sheet)
    return Listing((replace(probability, show=lambda p: percent(p, 2)), predicted, sampled, note, *given))


def _verdict(me: Visitor, found: Scored, is_new: bool) -> str:
    training = None if uses_saved(me) else me.setup.problem.cases
    judged = known_rows(found, training)
    if judged is None:
        return ""
    auc = f", AUC {judged.auc.value:.3f}" if judged.has_both else " (no AUC, with one class only)"
    caveat = "".join(f" {note}" for note in filter_notes(found.table, training))
    caveat += "" if is_new else " The model learned from these rows, so see Evaluate for fair figures."
    return (
        f"On the {count(len(judged), found.model.unit)} whose class is known: accuracy "
        f"{percent(judged.accuracy(found.threshold).value)} against a baseline of "
        f"{percent(judged.baseline['accuracy'])}, log loss {judged.log_loss.value:.3f}{auc}.{caveat}"
    )
