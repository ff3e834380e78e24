"""The switch between the models, and the sentence that names the one in use."""

import streamlit as st

from core import Model
from core.settings import MODELS
from core.words import count

from ..session.results import chosen_model
from ..session.visitor import Visitor
from .controls import choose
from .text import say


def model_in_use(me: Visitor, offer_saved: bool = False) -> Model:
    saved = me.saved_model if offer_saved else None
    using_saved = bool(saved and me.use_saved_model)

    def switch(choice: str) -> None:
        if offer_saved:
            me.use_saved_model = choice == "saved"
        if choice != "saved":
            me.change(model=choice)

    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        choices = MODELS | ({"saved": "Saved model"} if saved else {})
        choose(
            "Model",
            "model",
            choices,
            "saved" if using_saved else me.settings.model,
            switch,
            True,
            label_visibility="collapsed",
        )
    model = saved if saved and using_saved else chosen_model(me)
    if using_saved:
        about = f"Saved model: {model.title}, made from {count(model.row_count, 'row')}"
    elif me.settings.model == "run":
        about = f"My run: the weights after the last epoch, from {count(model.row_count, 'training row')}"
    elif model.method == "Firth":
        about = f"{model.title}: a finite fit to all {count(model.row_count, 'usable row')}, which are separable"
    else:
        about = f"{model.title}: the exact optimum on all {count(model.row_count, 'usable row')}, with no penalty"
    with row:
        say(f"{about}. The positive class is {model.outcome.names[1]}.")
    for note in model.cautions("blow-up"):
        say(note, "warning")
    return model
