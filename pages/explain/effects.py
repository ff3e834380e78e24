"""The tab that draws what each feature does to the probability."""

import pandas as pd

from core import Model
from core.explain.effects import marginal_effects
from core.explain.summary import own_rows
from core.types import Progress
from core.words import figure
from ui.figures.effects import effect_panel
from ui.session.results import chosen_job
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.bound import page_of
from ui.widgets.text import say

CURVES_A_PAGE = 6


def show(me: Visitor, model: Model) -> None:
    places = range(len(model.recipe.features))
    if not places:
        say("Choose a feature in the sidebar to see its effect.", "info")
        return
    shown = places[page_of(me, "curves", len(places), CURVES_A_PAGE)]
    stage.charts(me, "effects", *(effect_panel(model, place) for place in shown))
    bands = {
        "gradient descent": "A run has no valid bands; Best fit has.",
        "Firth": "The 95% bands are Wald's, and only rough under separation.",
    }
    say(
        "Other numbers are held at their medians, and other categories at their average effect. "
        f"{bands.get(model.method, 'Bands are 95% intervals.')}",
        "small",
    )

    def average(progress: Progress) -> pd.DataFrame:
        return marginal_effects(model, *own_rows(model, me.setup), progress).dropna(axis=1, how="all")

    found = me.compute(chosen_job(me).then("marginal"), "Averaging the effects", average)
    headings = ["Feature", "Points of probability", "Std. error", "95% low", "95% high"][: len(found.columns) + 1]
    text.table(
        headings,
        ([str(name), *(figure(100 * v) for v in row)] for name, row in found.iterrows()),
        "Average marginal effects",
    )
    say(
        f"The change in the chance of {model.outcome.names[1]}, in percentage points, for one more unit of a number or "
        f"for a level against its reference, averaged over the model's own {model.row_count:,} {model.unit}s.",
        "small",
    )
