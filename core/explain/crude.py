"""Crude odds ratios: what each feature says on its own, on those of the model's rows that have a value for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import log

import numpy as np

from ..errors import InputError
from ..fitting.likelihood import Likelihood
from ..fitting.profile import Z_95, profile_intervals
from ..fitting.refits import Refits
from ..fitting.singles import single_slopes
from ..models.best_fit import best_on
from ..prepare.features import Feature, Input, Quantity
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe
from ..settings import Settings
from ..types import Floats, Ints, Progress, part, silent
from .observed import observed_groups
from .odds_ratios import LogRatio, curved


@dataclass(frozen=True, eq=False)
class Crude:
    """Of one feature."""

    cases: Ints  # in each group, and last with no value. A plain number is one group.
    events: Ints
    ratios: dict[int, LogRatio]  # by factor: of a group against the reference, or for one unit of a number's term


def crude_ratios(recipe: Recipe, problem: Problem, profile: bool = False, progress: Progress = silent) -> list[Crude]:
    """For each feature, from the problem's rows. A number that enters as a curve has counts alone."""
    inputs, y = [problem.values_of(feature, problem.rows) for feature in recipe.features], problem.y[problem.rows]
    skipped = curved(recipe)
    numbers = [at for at, feature in enumerate(recipe.features) if not feature.groups and at not in skipped]
    complete = {at: inputs[at] for at in numbers if not np.isnan(inputs[at]).any()}
    quick = {} if profile else _quick_slopes(recipe, complete, y, part(progress, 0, 0.8))
    found, all_events = [], np.count_nonzero(y)
    for place, feature in enumerate(recipe.features):
        watch = part(progress, *[max(place / len(inputs), 0.8 * bool(quick))] * 2)
        watch(0)
        if feature.groups:
            found.append(_of_groups(feature, inputs[place], y, profile))
            continue
        gaps, slope = np.isnan(inputs[place]), quick.get(place)
        unseen, unseen_events = np.count_nonzero(gaps), np.count_nonzero(y[gaps])
        cases, events = np.array([len(y) - unseen, unseen]), np.array([all_events - unseen_events, unseen_events])
        if not slope and place in numbers and 0 < events[0] < cases[0]:
            if not profile and place not in complete:
                slope = _quick_slopes(recipe, {place: inputs[place][~gaps]}, y[~gaps], watch).get(place)
            slope = slope or _fitted_alone(problem.on(problem.rows[~gaps]), feature, profile, watch)
        found.append(Crude(cases, events, {1: slope} if slope else {}))
    return found


def _quick_slopes(recipe: Recipe, inputs: Mapping[int, Input], y: Floats, progress: Progress) -> dict[int, LogRatio]:
    """`inputs` are by the feature's place, and have no gaps."""
    places = list(inputs)
    features = [feature for place in places if isinstance(feature := recipe.features[place], Quantity)]
    columns = (feature.factor(inputs[place], 1) for place, feature in zip(places, features, strict=True))
    slopes = single_slopes(columns, len(places), y, progress)
    return {
        place: _wald(slope / feature.scale, error / feature.scale)
        for place, feature, (slope, error) in zip(places, features, slopes.tolist(), strict=True)
        if slope == slope
    }


def _wald(estimate: float, error: float) -> LogRatio:
    return LogRatio(estimate, estimate - Z_95 * error, estimate + Z_95 * error, "Wald")


def _fitted_alone(problem: Problem, feature: Feature, profile: bool, progress: Progress) -> LogRatio | None:
    alone = replace(problem, columns=(problem.table[feature.name],), interactions=(), degree=1)
    try:
        model = best_on(alone, Settings(), progress)
        model = model.with_profile(progress) if profile else model.refined(progress)
    except InputError:
        return None
    if len(model.weights) != 2:
        return None
    estimate, low, high = model.coefficients[["estimate", "low", "high"]].to_numpy()[1].tolist()
    return LogRatio(estimate, low, high, "Firth" if model.method == "Firth" else model.interval_methods().iloc[1])


def _of_groups(feature: Feature, values: Input, y: Floats, profile: bool) -> Crude:
    size, groups = len(feature.groups), observed_groups(feature, values)
    groups = np.where(groups < 0, size, groups)
    cases, events = np.bincount(groups, minlength=size + 1), np.bincount(groups, y, size + 1).astype(int)
    filled = [k for k in range(1, size) if cases[k] and cases[0]]
    cells = list(zip(events.tolist(), (cases - events).tolist(), strict=True))
    return Crude(cases, events, {k: _two_by_two(cells[0], cells[k], profile) for k in filled})


def _two_by_two(reference: tuple[int, int], group: tuple[int, int], profile: bool) -> LogRatio:
    """Each is its events and other cases. With an empty cell it is Firth's fit, which here adds ½ to every cell."""
    added = 0.0 if all(reference + group) else 0.5
    a, b, c, d = (count + added for count in reference + group)
    base, other, base_variance, variance = log(a / b), log(c / d), 1 / a + 1 / b, 1 / c + 1 / d
    if not (profile or added):
        return _wald(other - base, (base_variance + variance) ** 0.5)
    likelihood = Likelihood(np.eye(2), np.array([a, c]), np.array([a + b, c + d]))
    refits = Refits(likelihood, np.array([base, other]), np.diag([base_variance, variance]))
    low, high = profile_intervals(refits, np.array([[-1.0, 1.0]]))[0].tolist()
    return LogRatio(other - base, low, high, "Firth" if added else "profile")
