"""What a report without individual rows holds back. Notes carry their own discreet forms: see core/notes.py."""

import math
import re
from dataclasses import replace

import numpy as np

from ...explain.importance import Importance
from ...explain.observed import Effect, Rates, Seen, observed_groups
from ...explain.paper import Line, PaperTable
from ...models.model import Model
from ...notes import SMALLEST_GROUP
from ...prepare.features import Category, Feature, Quantity
from ...prepare.recipe import Recipe
from ...rounding import round_down
from ...types import Ints, Mask
from ...words import quoted
from .findings import Findings

WITHHELD = "The reason may quote the data, so only a report with individual rows gives it."


def vetted(found: Findings, message: str) -> str:
    """For an error, which is bare text. It may hold no figure, and quote only what the report names anyway."""
    bare = message
    for name in _names(found):
        bare = bare.replace(quoted(name), "")
    return message if found.in_full or not re.search(r"[“\d]", bare) else WITHHELD


def _names(found: Findings) -> list[str]:
    model, outcome = found.model, found.model.outcome
    names = [outcome.column, outcome.counting.column, *outcome.labels, *model.recipe.names, *found.other_names]
    for feature in model.recipe.features:
        names += [feature.name, *(feature.levels if isinstance(feature, Category) else ())]
    return names + (found.problem.table.names if found.has_rows else [])


def to_withhold(sizes: Ints) -> Mask:
    """Of groups that make up a known whole: the small ones, and one more if subtraction would give them away.

    The first is the reference, which every crude ratio needs, so it is the last choice.
    """
    hidden = (sizes > 0) & (sizes < SMALLEST_GROUP)
    others = np.flatnonzero(sizes >= SMALLEST_GROUP).tolist()
    if others and 0 < sizes[hidden].sum() < SMALLEST_GROUP:
        hidden[min(others, key=lambda at: (at == 0, sizes[at]))] = True
    return hidden


def without_small_groups(paper: PaperTable) -> PaperTable:
    lines = list(paper.lines)
    for feature in paper.model.recipe.features:
        order = {group: k for k, group in enumerate(feature.groups)}
        places = [at for at, line in enumerate(lines) if line.feature == feature.name and line.cases is not None]
        places.sort(key=lambda at: order.get(lines[at].level, len(order)))
        hidden = to_withhold(np.array([lines[at].cases for at in places], int))
        for at, is_hidden in zip(places, hidden.tolist(), strict=True):
            lines[at] = _withholding(lines[at], is_hidden, bool(feature.groups) and (is_hidden or bool(hidden[0])))
    return replace(paper, lines=lines)


def _withholding(line: Line, counts: bool, ratio: bool) -> Line:
    """A group's crude ratio and its interval give its counts back, and those of the reference."""
    crude = "withheld" if ratio and not isinstance(line.crude, str) else line.crude
    line = replace(line, crude=crude)
    return replace(line, is_withheld=True, cases=None, events=None) if counts else line


def effect_without_small_groups(seen: Seen, place: int) -> Effect:
    """It has no mark for a group that the paper's table withholds, nor any that could be worked out."""
    feature, total = seen.model.recipe.features[place], int(np.count_nonzero(~np.isnan(seen.y)))
    if feature.groups:
        groups = observed_groups(feature, seen.inputs[place])
        groups = np.where(groups < 0, len(feature.groups), groups)
        seen = replace(seen, y=np.where(to_withhold(np.bincount(groups))[groups], np.nan, seen.y))
    effect = seen.effect(place)
    sizes = np.concatenate([layer.rates.rows for layer in effect.layers])
    hidden = to_withhold(np.append(sizes, total - sizes.sum()))[:-1]
    if not hidden.any():
        return effect
    has_subtotals = len(effect.layers) > 1 or bool(feature.groups)  # the paper's table gives them
    kept = slice(0) if has_subtotals else ~hidden
    layers = [replace(one, rates=Rates(*(v[kept] for v in vars(one.rates).values()))) for one in effect.layers]
    return replace(effect, layers=layers)


def as_drawn(found: Findings, model: Model) -> Model:
    """For sentences and axes. A least or greatest value is some row's own, so each range is widened to round ends."""
    return model if found.in_full else replace(model, recipe=with_round_ranges(model.recipe))


def with_round_ranges(recipe: Recipe) -> Recipe:
    return replace(recipe, features=tuple(map(_with_round_range, recipe.features)))


def ranked_as_drawn(found: Findings) -> list[Importance]:
    """A number that has no middle half is compared across its range."""

    def rounded(one: Importance) -> Importance:
        exact = found.model.recipe.features[one.place]
        drawn = _with_round_range(exact)
        if isinstance(exact, Quantity) and isinstance(drawn, Quantity) and one.middle == (exact.low, exact.high):
            return replace(one, middle=(drawn.low, drawn.high))
        return one

    return found.ranked if found.in_full else list(map(rounded, found.ranked))


def _with_round_range(feature: Feature) -> Feature:
    if isinstance(feature, Category) or feature.is_yes_no or not feature.low < feature.high:
        return feature
    step = round_down((feature.high - feature.low) / 10)
    low, high = math.floor(round(feature.low / step, 9)) * step, math.ceil(round(feature.high / step, 9)) * step
    return replace(feature, low=low if feature.shape.takes(np.array([low]))[0] else round_down(feature.low), high=high)
