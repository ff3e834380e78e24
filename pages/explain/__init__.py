"""What the model says, and how sure one can be of it."""

from collections.abc import Callable

from core import Model
from ui.session.results import uses_saved
from ui.session.visitor import Visitor
from ui.widgets.bound import tabs
from ui.widgets.models import model_in_use
from ui.widgets.navigation import container_for
from ui.widgets.text import say

from . import coefficients, effects, importance, odds, penalty, quality, saved_effects

Tabs = dict[str, tuple[str, Callable[[Visitor, Model], None]]]
TABS: Tabs = {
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
    offered = _for_saved(model) if uses_saved(me) else TABS
    tab = tabs(me, {key: title for key, (title, _) in offered.items()})
    with container_for("tab", tab):
        offered[tab][1](me, model)


def _for_saved(model: Model) -> Tabs:
    """A penalty cannot be chosen without rows. With no features, only the intercept and the fit are left."""
    offered = TABS | {"effects": (TABS["effects"][0], saved_effects.show)}
    keys = offered.keys() - {"penalty"} if model.recipe.features else {"coefficients", "quality"}
    return {key: tab for key, tab in offered.items() if key in keys}
