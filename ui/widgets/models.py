"""The switch between the models, and the sentence that names the one in use."""

import streamlit as st

from core import Model
from core.settings import MODELS
from core.words import count

from ..session.choices import change
from ..session.edit import Edit
from ..session.results import chosen_model, saved_model, uses_saved
from ..session.visitor import Visitor
from ..session.work import Work
from .controls import row_of
from .text import say


class ChooseModel(Edit, frozen=True):
    with_saved: bool
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        work = me.work if self.value == "saved" else change(me, model=self.value)
        return work.using_saved(self.value == "saved") if self.with_saved else work


def model_in_use(me: Visitor, offer_saved: bool = False) -> Model:
    using_saved, own = offer_saved and uses_saved(me), me.study.settings.model
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        choices = MODELS | ({"saved": "Saved model"} if offer_saved and me.work.saved else {})
        row_of("Model", ChooseModel(offer_saved), choices, "saved" if using_saved else own)
    model = saved_model(me) if using_saved else chosen_model(me)
    if using_saved:
        about = f"Saved model: {model.title}, made from {count(model.row_count, model.unit)}"
    elif own == "run":
        about = f"My run: the weights after the last epoch, from {count(model.row_count, f'training {model.unit}')}"
    elif model.method == "Firth":
        about = (
            f"{model.title}: a finite fit to all {count(model.row_count, f'usable {model.unit}')}, which are separable"
        )
    else:
        about = (
            f"{model.title}: the exact optimum on all {count(model.row_count, f'usable {model.unit}')}, with no penalty"
        )
    with row:
        say(f"{about}. The positive class is {model.outcome.names[1]}.")
    for note in model.cautions("blow-up"):
        say(note, "warning")
    return model
