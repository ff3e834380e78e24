"""The tab that draws what each feature does to the probability."""

import streamlit as st

from core import Model
from core.explain.bends import bends, searched
from core.explain.observed import Seen
from core.explain.overlap import worst_overlaps
from core.explain.summary import own_problem
from core.explain.wording import CURVES_A_PAGE, curves_help
from core.figures.effects import effect_panels
from core.prepare.features import Feature, Quantity
from core.prepare.shapes import Spline
from core.rules import Rule
from core.words import listing, quoted
from ui.session.explaining import averages_table, standing
from ui.session.looking import Knob, Turn
from ui.session.results import chosen_job
from ui.session.shaping import ChooseShape
from ui.session.visitor import Visitor
from ui.session.work import UPLOAD
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.bound import page_of
from ui.widgets.controls import button, choose, together
from ui.widgets.notices import or_the_reason
from ui.widgets.shapes import SHAPING, can_be_shaped, edges_box, shape_picker
from ui.widgets.text import say

from .common import NO_FEATURES

MOST_SPLITTING_LEVELS = 30


def show(me: Visitor, model: Model) -> None:
    features = model.recipe.features
    if not features:
        say(NO_FEATURES, "info")
        return
    with st.container(gap="xsmall"), or_the_reason():
        _bends(me, model)
    found = standing(me, model)
    ranked = [one.place for one in found.ranked]
    with together("shaping"):
        places = ranked[page_of(me, "curves", len(features), CURVES_A_PAGE)]
        split_by = _splitting(me, model)
        _shaping(me, [features[place] for place in places])
    index = own_problem(model, me.setup).rows
    seen = me.cache.remember(chosen_job(me).then("seen"), lambda: Seen.of(model, me.setup.problem, index))
    job = chosen_job(me).then("effects", *places, split_by)
    effects = me.compute(job, "Drawing the curves", lambda _: [seen.effect(place, split_by) for place in places])
    stage.charts(me, "effects", *effect_panels(model, effects, worst_overlaps(found.overlaps)))
    say(curves_help(model, is_split=any(len(effect.layers) > 1 for effect in effects)), "small")
    text.show_table(averages_table(me, model))


def _bends(me: Visitor, model: Model) -> None:
    job, problem = chosen_job(me).then("bends"), searched(own_problem(model, me.setup))
    found = me.compute(job, "Looking for bends", lambda progress: bends(problem, progress))
    if not found:
        return
    gains = listing(f"{quoted(bend.feature)} (deviance down {bend.chi2:,.1f} on {bend.df} df)" for bend in found)
    with st.container(horizontal=True, vertical_alignment="center"):
        where = f", in a sample of {len(problem.rows):,} {model.unit}s" * (len(problem.rows) < model.row_count)
        say(f"A spline fits clearly better than a straight line for {gains}{where}.", "info")
        with together("bends", width="content"):
            for bend in found:
                button(f"Use a spline for {quoted(bend.feature, 30)}", ChooseShape(bend.feature, Spline.name))


def _splitting(me: Visitor, model: Model) -> str:
    """The column to split by. It need not be in the model."""
    problem, inside = me.setup.problem, {feature.name: bool(feature.groups) for feature in model.recipe.features}
    others = (c for c in me.table.columns if c.kind == "category" and c.name not in (*inside, problem.outcome.column))
    offered = [name for name, has_groups in inside.items() if has_groups]
    offered += [c.name for c in others if 1 < len(c.labels.names) <= MOST_SPLITTING_LEVELS]
    split = Knob("split", Rule("view", "Split by", "text"), "", linked=me.work.dataset != UPLOAD)
    chosen = split.of(me) if split.of(me) in offered else ""
    if offered:
        choices = {"": "Nothing"} | {name: name for name in offered}
        choose(split.rule.label, Turn(split.place(me.view), split.name), choices, chosen, width=170)
    return chosen


def _shaping(me: Visitor, features: list[Feature]) -> None:
    for feature in features:
        if isinstance(feature, Quantity) and can_be_shaped(feature):
            shape_picker(feature, f"Shape of {feature.name}", width=170, help=SHAPING)
            edges_box(me, feature, f"Bands of {feature.name} start at")
