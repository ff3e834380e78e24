"""A report to hand in."""

from ui.session.visitor import Visitor
from ui.widgets.models import model_in_use


def show(me: Visitor) -> None:
    model_in_use(me, offer_saved=True)
