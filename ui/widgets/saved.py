"""Pieces of pages for a saved model."""

from ..session.saved import Retrain
from .controls import button


def retrain_button(primary: bool = False) -> None:
    hint = "Makes this file your dataset, with the saved model's target and features. The saved model is kept."
    button("Train a new model on this file", Retrain(), primary, hint)
