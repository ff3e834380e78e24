"""The tab of effects for a saved model: over the rows of its file, or else for a typical case."""

from core import Model
from core.explain.overlap import worst_overlaps
from core.explain.saved import NO_AVERAGES, curves_basis
from core.explain.wording import CURVES_A_PAGE
from core.figures.effects import effect_panels
from ui.session.explaining import averages_table, saved_effects, stand_in_rows, standing
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets.bound import page_of
from ui.widgets.text import say, show_table


def show(me: Visitor, model: Model) -> None:
    found, rows = standing(me, model), stand_in_rows(me)
    shown = found.ranked[page_of(me, "curves", len(found.ranked), CURVES_A_PAGE)]
    effects = saved_effects(me, model, [one.place for one in shown])
    stage.charts(me, "effects", *effect_panels(model, effects, worst_overlaps(found.overlaps)))
    say(curves_basis(model, rows), "small")
    if rows:
        show_table(averages_table(me, model))
    else:
        say(NO_AVERAGES, "info")
