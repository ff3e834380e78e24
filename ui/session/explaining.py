"""Results that explain the chosen model, and the choices of how they are shown."""

from dataclasses import dataclass

import pandas as pd

from core import Model
from core.explain.crude import Crude, crude_ratios
from core.explain.importance import Importance, importances
from core.explain.odds_ratios import Step, stepped
from core.explain.overlap import Overlap, overlaps
from core.explain.paper import PaperTable, paper_table
from core.explain.summary import own_problem, own_rows
from core.models.feature_tests import feature_tests
from core.prepare.features import Quantity
from core.prepare.recipe import Factor
from core.rules import Rule
from core.types import Progress

from .looking import Knob
from .results import chosen_job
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
    name = f"{'times' if usual.multiplies else 'per'} {me.work.dataset} {feature.former_name or feature.name}"
    return Knob(name, Rule("view", label, "number", low=float(usual.multiplies), exclusive=True), usual.size, False)


def steps(me: Visitor, model: Model) -> dict[str, float]:
    return {feature.name: step_knob(me, feature).of(me) for feature in stepped(model.recipe)}


def standing(me: Visitor, model: Model) -> Standing:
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
    if model.method != "Firth":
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
    profile = wants_profile(me, model) and "profile" in set(model.interval_methods())
    return paper_table(model, crude(me, model, profile), tested, standing(me, model).overlaps, steps(me, model))
