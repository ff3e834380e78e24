"""The tab that Explain opens on: which features matter most, and what they do."""

import streamlit as st

from core import Model
from core.explain.overlap import worst_overlaps
from core.explain.sentences import sentences
from core.explain.wording import BARS_A_PAGE, IN_WORDS, before_the_sentences
from ui.session.explaining import importance_chart, standing, steps
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets.bound import fold, page_of
from ui.widgets.text import numbered, say

from .common import NO_FEATURES, with_any_intervals

SENTENCES_A_PAGE = 30


def show(me: Visitor, model: Model) -> None:
    if not model.recipe.features:
        say(NO_FEATURES, "info")
        return
    found = standing(me, model)
    ranked, overlapping = found.ranked, worst_overlaps(found.overlaps)
    picture, words = st.columns(2, gap="medium")
    with picture:
        chart = st.container()
        shown = ranked[page_of(me, "features", len(ranked), BARS_A_PAGE)]
        with chart:
            stage.charts(me, "importance", importance_chart(me, model, shown))
    with words:
        model, rest = with_any_intervals(me, model), ranked[IN_WORDS:]
        say(before_the_sentences(model, IN_WORDS))
        numbered(sentences(model, ranked[:IN_WORDS], steps(me, model), overlapping))
        if rest and fold(me, "The other features, in words"):
            part = page_of(me, "sentences", len(rest), SENTENCES_A_PAGE)
            numbered(sentences(model, rest[part], steps(me, model), overlapping), IN_WORDS + part.start + 1)
