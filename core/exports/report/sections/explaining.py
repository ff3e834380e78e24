"""What the model says."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched

from ....explain.effects import marginal_effects
from ....explain.importance import comparable_ratios
from ....explain.observed import Effect, Rates, Seen
from ....explain.odds_ratios import curved, partners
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
from ....stage.spec import Stage
from ..document import Block, Bullets, Chart, Words
from ..findings import Findings

RATIOS_A_CHART = 30  # as many as fit on a sheet of paper
SMALLEST_GROUP = 5  # the rate among fewer rows would tell too much about each


def importance(found: Findings) -> Iterator[Block]:
    model = found.with_intervals
    ranked, overlapping = found.ranked, worst_overlaps(found.overlaps)
    yield Words(before_the_sentences(model, IN_WORDS))
    yield Bullets(sentences(model, ranked[:IN_WORDS], found.steps, overlapping), numbered=True)
    panel = importance_panel(model, ranked[:BARS_A_PAGE], overlapping, ranked[0].shift)
    if not found.has_rows:
        panel = replace(panel, caption=[*panel.caption, " ", importance_basis(found.stand_in)])
    note = f"The strongest {BARS_A_PAGE} of {len(ranked):,} features are shown." * (len(ranked) > BARS_A_PAGE)
    yield Chart(Stage("importance", [panel], grid="single"), note)


def odds(found: Findings) -> Iterator[Block]:
    yield found.paper.shown(found.digits)
    for some in batched(comparable_ratios(found.with_intervals, found.ranked), RATIOS_A_CHART, strict=False):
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
    for rank, one in enumerate(found.ranked):
        found.progress(0.5 * rank / len(found.ranked))
        if rank < CURVES_A_PAGE or one.place in bent:
            effect = seen.effect(one.place) if seen else typical_effect(model, one.place)
            shown.append(effect if found.with_rows else _without_small_groups(effect))
    is_split = any(len(effect.layers) > 1 for effect in shown)
    note = curves_help(model, is_split) if found.has_rows else curves_basis(model, stand_in)
    note += f" Groups of under {SMALLEST_GROUP} have no mark." * bool(seen and not found.with_rows)
    yield Chart(Stage("effects", effect_panels(model, shown, worst_overlaps(found.overlaps)), grid="pairs"), note)
    if found.has_rows:
        yield marginal_table(model, marginal_effects(model, found.inputs, found.X, found.progress))
    elif stand_in:
        yield marginal_table(model, marginal_effects(model, *stand_in.rows, found.progress), stand_in.title)


def _without_small_groups(effect: Effect) -> Effect:
    def large(rates: Rates) -> Rates:
        return Rates(*(values[rates.rows >= SMALLEST_GROUP] for values in vars(rates).values()))

    return replace(effect, layers=[replace(layer, rates=large(layer.rates)) for layer in effect.layers])
