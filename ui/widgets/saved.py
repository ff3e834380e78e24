"""Pieces of pages for a saved model."""

from ..session.retraining import Retrain
from .controls import button


def retrain_button(label: str = "Train a new model on this file") -> None:
    """A second one on the same screen needs another label."""
    hint = "Makes this file your dataset, with the saved model's target and terms. The saved model is kept."
    button(label, Retrain(), help=hint)
