"""Use the model: on one case, on a file, or somewhere else."""

import streamlit as st

from core.words import chance
from ui.session.results import uses_saved
from ui.session.visitor import Visitor
from ui.session.work import UPLOAD
from ui.widgets.models import model_in_use
from ui.widgets.notices import or_the_reason
from ui.widgets.text import say

from . import one_case, take_away, whole_file


def show(me: Visitor) -> None:
    model = None
    with st.container(gap="xsmall"), or_the_reason():
        model = model_in_use(me)
        positive = model.outcome.names[1]
        say(f"A row is classed {positive} when its probability is at least {chance(model.threshold)}.", "small")
    if model is None:
        whole_file.box(me)  # for a saved model, or another one
        return
    # Someone who brought data or a model has come for the file; a student, for one case.
    file_first = me.work.dataset == UPLOAD or uses_saved(me)
    one, many = (st.container(), st.container())[:: -1 if file_first else 1]
    with one, or_the_reason():
        one_case.show(me, model)
    found = None
    with many, or_the_reason():
        found = whole_file.show(me, model)
    take_away.show(found)
