"""Results that explain the model in use, and the choices of how they are shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from core import InputError, Model
from core.explain.crude import Crude, crude_ratios
from core.explain.effects import marginal_effects
from core.explain.importance import Importance, importances
from core.explain.observed import Effect
from core.explain.odds_ratios import Step, stepped
from core.explain.overlap import Overlap, overlaps, overlaps_from_covariance, worst_overlaps
from core.explain.paper import PaperTable, paper_table
from core.explain.saved import (
    NO_AVERAGES,
    StandIn,
    adjusted_table,
    importance_basis,
    stand_in,
    typical_effect,
    typical_importances,
)
from core.explain.summary import own_problem, own_rows
from core.explain.wording import marginal_table
from core.figures.explanation import importance_panel
from core.models.feature_tests import feature_tests
from core.prepare.features import Quantity
from core.prepare.recipe import Factor
from core.rules import Rule
from core.stage.spec import Panel
from core.text_table import TextTable
from core.types import Progress
from core.words import quoted

from .cache import Job
from .looking import Knob
from .results import chosen_job, model_job, saved_model, saved_on_its_rows, scored, scored_title, uses_saved
from .visitor import Visitor

INTERVALS = Knob(
    "intervals",
    Rule("view", "Intervals", "text", choices={"wald": "Wald's intervals", "profile": "Profile intervals"}),
    "wald",
)
MORE_DIGITS = Knob("digits", Rule("view", "More digits", "switch"), False)


@dataclass(frozen=True, eq=False)
class Standing:
    ranked: list[Importance]
    overlaps: dict[Factor, Overlap]


def digits(me: Visitor) -> int:
    """As many as R prints, or 0 for the usual rounding."""
    return 7 * bool(MORE_DIGITS.of(me))


def step_knob(me: Visitor, feature: Quantity) -> Knob:
    """It names a column, so it stays out of links."""
    usual = Step.of(feature, {})
    label = f"{feature.name}: {'times' if usual.multiplies else 'per'}{', in days' * feature.is_date}"
    name = f"{'times' if usual.multiplies else 'per'} {me.work.subject} {feature.former_name or feature.name}"
    return Knob(name, Rule("view", label, "number", low=float(usual.multiplies), exclusive=True), usual.size, False)


def steps(me: Visitor, model: Model) -> dict[str, float]:
    return {feature.name: step_knob(me, feature).of(me) for feature in stepped(model.recipe)}


def stand_in_rows(me: Visitor) -> StandIn | None:
    """Those of the saved model's file. The Data page says what is wrong with one that cannot be scored."""

    def find() -> StandIn | None:
        try:
            return stand_in(saved_model(me), scored(me), quoted(scored_title(me)))
        except InputError:
            return None

    return me.cache.remember(saved_on_its_rows(me).then("stand-in"), find)


def _saved_job(me: Visitor, rows: StandIn | None) -> Job:
    return saved_on_its_rows(me) if rows else model_job(me)


def _saved_standing(me: Visitor, model: Model) -> Standing:
    rows = stand_in_rows(me)

    def measure(progress: Progress) -> Standing:
        ranked = importances(model, *rows.rows, progress) if rows else typical_importances(model, progress)
        return Standing(ranked, overlaps_from_covariance(model))

    return me.compute(_saved_job(me, rows).then("standing"), "Weighing the features", measure)


def saved_effects(me: Visitor, model: Model, places: Sequence[int]) -> list[Effect]:
    rows = stand_in_rows(me)
    return me.cache.remember(
        _saved_job(me, rows).then("effects", *places),
        lambda: [rows.seen.effect(place) if rows else typical_effect(model, place) for place in places],
    )


def averages_table(me: Visitor, model: Model) -> TextTable:
    rows = stand_in_rows(me) if uses_saved(me) else None
    if uses_saved(me) and rows is None:
        raise InputError(NO_AVERAGES)

    def average(progress: Progress) -> pd.DataFrame:
        inputs, X = rows.rows if rows else own_rows(model, me.setup)
        return marginal_effects(model, inputs, X, progress)

    job = (saved_on_its_rows(me) if rows else chosen_job(me)).then("marginal")
    return marginal_table(model, me.compute(job, "Averaging the effects", average), rows.title if rows else "")


def importance_chart(me: Visitor, model: Model, shown: Sequence[Importance]) -> Panel:
    found = standing(me, model)
    panel = importance_panel(model, shown, worst_overlaps(found.overlaps), found.ranked[0].shift)
    if not uses_saved(me):
        return panel
    return replace(panel, caption=[*panel.caption, " ", importance_basis(stand_in_rows(me))])


def standing(me: Visitor, model: Model) -> Standing:
    if uses_saved(me):
        return _saved_standing(me, model)

    def measure(progress: Progress) -> Standing:
        inputs, X = own_rows(model, me.setup)
        return Standing(importances(model, inputs, X, progress), overlaps(model, inputs, X))

    return me.compute(chosen_job(me).then("standing"), "Weighing the features", measure)


def wants_profile(me: Visitor, model: Model) -> bool:
    return INTERVALS.of(me) == "profile" and not model.why_no_refits


def with_intervals(me: Visitor, model: Model) -> Model:
    """With the intervals that were asked for. Firth's fit always gets the profiles that it needs most."""
    if wants_profile(me, model):
        seconds = len(model.weights) * model.refit_seconds
        return me.compute(chosen_job(me).then("profile"), "Profiling the likelihood", model.with_profile, seconds)
    if model.method != "Firth" or uses_saved(me):
        return model
    return me.compute(chosen_job(me).then("refined"), "Refining the terms with few rows", model.refined)


def tests(me: Visitor, model: Model) -> pd.DataFrame | None:
    if model.why_no_refits:
        return None
    job, seconds = chosen_job(me).then("feature tests"), len(model.recipe.features) * model.refit_seconds / 10
    return me.compute(job, "Testing each feature", lambda progress: feature_tests(model, progress), seconds)


def crude(me: Visitor, model: Model, profile: bool) -> list[Crude]:
    problem, job = own_problem(model, me.setup), chosen_job(me).then("crude", profile)
    return me.compute(job, "Fitting each feature alone", lambda p: crude_ratios(model.recipe, problem, profile, p))


def odds_table(me: Visitor, model: Model, tested: pd.DataFrame | None) -> PaperTable:
    """`model` has its intervals already, and the crude ones are of the same kind."""
    if uses_saved(me):
        return adjusted_table(model, standing(me, model).overlaps, steps(me, model))
    profile = wants_profile(me, model) and "profile" in set(model.interval_methods())
    return paper_table(model, crude(me, model, profile), tested, standing(me, model).overlaps, steps(me, model))
