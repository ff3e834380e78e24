"""What the model says, and how sure one can be of it."""

from ui.session.visitor import Visitor
from ui.widgets.bound import tabs
from ui.widgets.models import model_in_use
from ui.widgets.navigation import container_for
from ui.widgets.text import say

from . import coefficients, effects, importance, odds, penalty, quality

TABS = {
    "importance": ("What matters", importance.show),
    "odds": ("Odds ratios", odds.show),
    "coefficients": ("Coefficients", coefficients.show),
    "effects": ("Effects on probability", effects.show),
    "quality": ("Quality of fit", quality.show),
    "penalty": ("Penalty", penalty.show),
}


def show(me: Visitor) -> None:
    model = model_in_use(me)
    for note in model.cautions("separation"):
        say(note, "warning")
    tab = tabs(me, {key: title for key, (title, _) in TABS.items()})
    with container_for("tab", tab):
        TABS[tab][1](me, model)
