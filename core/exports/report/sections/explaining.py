"""What the model says."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched

from ....explain.effects import marginal_effects
from ....explain.importance import comparable_ratios
from ....explain.observed import Seen
from ....explain.odds_ratios import Step, curved, partners, stepped
from ....explain.overlap import worst_overlaps
from ....explain.saved import curves_basis, importance_basis, typical_effect
from ....explain.sentences import equation, sentences
from ....explain.summary import fit_statistics
from ....explain.wording import (
    BARS_A_PAGE,
    CURVES_A_PAGE,
    IN_WORDS,
    before_the_sentences,
    coefficient_table,
    curves_help,
    fit_table,
    marginal_table,
)
from ....figures.effects import effect_panels
from ....figures.explanation import forest_panel, importance_panel
from ....notes import SMALLEST_GROUP
from ....stage.spec import Stage
from ..document import Block, Bullets, Chart, Words
from ..findings import Findings
from ..privacy import as_drawn, effect_without_small_groups, ranked_as_drawn, without_small_groups

RATIOS_A_CHART = 30  # as many as fit on a sheet of paper
NO_MARK = f" Groups of under {SMALLEST_GROUP} have no mark, nor do those that would give one away."


def importance(found: Findings) -> Iterator[Block]:
    model = as_drawn(found, found.with_intervals)
    steps = {feature.name: Step.of(feature, found.steps).size for feature in stepped(found.model.recipe)}
    ranked, overlapping = ranked_as_drawn(found), worst_overlaps(found.overlaps)
    yield Words(before_the_sentences(model, IN_WORDS))
    yield Bullets(sentences(model, ranked[:IN_WORDS], steps, overlapping), numbered=True)
    panel = importance_panel(model, ranked[:BARS_A_PAGE], overlapping, ranked[0].shift)
    if not found.has_rows:
        panel = replace(panel, caption=[*panel.caption, " ", importance_basis(found.stand_in)])
    note = f"The strongest {BARS_A_PAGE} of {len(ranked):,} features are shown." * (len(ranked) > BARS_A_PAGE)
    yield Chart(Stage("importance", [panel], grid="single"), note)


def odds(found: Findings) -> Iterator[Block]:
    paper = found.paper if found.in_full else without_small_groups(found.paper)
    yield paper.shown(found.digits)
    ratios = comparable_ratios(as_drawn(found, found.with_intervals), ranked_as_drawn(found))
    for some in batched(ratios, RATIOS_A_CHART, strict=False):
        yield Chart(Stage("forest", [forest_panel(some)], grid="single"))


def coefficients(found: Findings) -> Iterator[Block]:
    model = found.with_intervals
    yield Words(equation(model))
    yield coefficient_table(model, found.overlaps if model.recipe.features else {}, digits=found.digits)
    yield fit_table(model, fit_statistics(model, found.progress))


def effects(found: Findings) -> Iterator[Block]:
    """The curves of the strongest features, and of those that no odds ratio describes."""
    model, bent = found.model, {*curved(found.model.recipe), *partners(found.model.recipe)}
    stand_in, shown = found.stand_in, []
    seen = Seen.of(model, found.problem, found.problem.rows) if found.has_rows else stand_in.seen if stand_in else None
    drawn = as_drawn(found, model)
    seen = seen and replace(seen, model=drawn)
    observed = Seen.effect if found.in_full else effect_without_small_groups
    for rank, one in enumerate(found.ranked):
        found.progress(0.5 * rank / len(found.ranked))
        if rank < CURVES_A_PAGE or one.place in bent:
            shown.append(observed(seen, one.place) if seen else typical_effect(drawn, one.place))
    is_split = any(len(effect.layers) > 1 for effect in shown)
    note = curves_help(model, is_split) if found.has_rows else curves_basis(model, stand_in)
    note += NO_MARK * bool(seen and not found.in_full)
    yield Chart(Stage("effects", effect_panels(drawn, shown, worst_overlaps(found.overlaps)), grid="pairs"), note)
    if found.has_rows:
        yield marginal_table(model, marginal_effects(model, found.inputs, found.X, found.progress))
    elif stand_in:
        yield marginal_table(model, marginal_effects(model, *stand_in.rows, found.progress), stand_in.title)
