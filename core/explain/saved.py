"""What can be said about a saved model, which holds none of the rows that it learned from."""

from ..models.model import Model
from ..models.strength import penalty_words
from ..words import count


def about_saved(model: Model) -> str:
    penalty = f", with {penalty_words(model.penalty, model.strength)}" if model.strength else ""
    return f"Saved model: {model.title}, made from {count(model.row_count, model.unit)}{penalty}."
