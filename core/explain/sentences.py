"""What a model says, in words. Each sentence holds among rows that are alike in the other features."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..models.model import Model
from ..prepare.features import Feature, Quantity
from ..words import count, figure, listing, ratios, span
from .importance import Importance
from .odds_ratios import LogRatio, Step, Steps, adjusted_ratios, curved, partners, units_between
from .overlap import Overlap

MOST_GROUPS = 4
CURVES = "See its curve under Effects on probability."
DOUBT = "The data cannot tell {} apart from no change."


def sentences(
    model: Model,
    ranked: Sequence[Importance] | None = None,
    steps: Steps | None = None,
    overlaps: Mapping[int, Overlap] | None = None,
) -> list[str]:
    """A few for each of these features, or for every one in the model's order."""
    recipe, said = model.recipe, []
    adjusted, bent, multiplied = adjusted_ratios(model), curved(recipe), partners(recipe)
    middles = dict.fromkeys(range(len(recipe.features))) if ranked is None else {i.place: i.middle for i in ranked}
    for place, middle in middles.items():
        feature = recipe.features[place]
        own = {k: ratio for (owner, k), ratio in adjusted.items() if owner == place}
        if not any(weight for term, weight in zip(recipe.terms, model.weights[1:], strict=True) if term.uses(place)):
            why = "the penalty has set its weight to zero" if model.strength else "its weight is zero"
            said.append(f"{feature.name} plays no part: {why}.")
            continue
        if place in multiplied:
            others = listing((recipe.features[other].name for other in multiplied[place]), 3)
            text = f"What {feature.name} does depends on {others}, so no single odds ratio describes it. {CURVES}"
        elif place in bent:
            text = _curve(model, place)
        elif feature.groups:
            text = _groups(model, feature, own)
        else:
            assert isinstance(feature, Quantity)
            text = _number(model, Step.of(feature, steps or {}), own[1], middle)
        if overlaps and (overlap := overlaps.get(place)):
            text += f" Take care: it overlaps {listing(overlap.partners)} ({overlap.size}), so credit may be misplaced."
        said.append(text)
    return said


def _multiplies(model: Model, change: str, found: LogRatio) -> str:
    ratio = found.odds[0]
    size = f"{figure(100 * abs(ratio - 1), 2)}% {'higher' if ratio > 1 else 'lower'}"
    plainly = f", making them {size}" if 0.01 < ratio < 2 and abs(ratio - 1) > 1e-5 else ""
    return f"{change} multiplies the odds of {model.outcome.names[1]} by {ratios(ratio)[0]}{plainly}."


def _doubt(found: LogRatio) -> str:
    return f" {DOUBT.format('this')}" if found.low < 0 < found.high else ""


def _number(model: Model, step: Step, found: LogRatio, middle: tuple[float, float] | None) -> str:
    text, feature = _multiplies(model, step.action, found.times(step.units)), step.feature
    if middle:
        across = ratios(found.times(units_between(feature, *middle)).odds[0])[0]
        extent = "whole range" if middle == (feature.low, feature.high) else "middle half"
        text += f" Across its {extent}, {span(*map(feature.text, middle))}, the factor is {across}."
    return text + _doubt(found)


def _groups(model: Model, feature: Feature, own: dict[int, LogRatio]) -> str:
    name, groups = feature.name, feature.groups
    if len(own) == 1:
        ((k, found),) = own.items()
        is_yes_no = isinstance(feature, Quantity) and feature.is_yes_no
        pair = "yes (1) instead of no (0)" if is_yes_no else f"{groups[k]} instead of {groups[0]}"
        return _multiplies(model, f"Having {name} = {pair}", found) + _doubt(found)
    told = sorted(sorted(own, key=lambda k: -abs(own[k].estimate))[:MOST_GROUPS])
    # A bare number would run into the ratio beside it.
    has_numbers = isinstance(feature, Quantity) or any(group.lstrip("-+<>$")[:1].isdigit() for group in groups)
    called = [f"{name} = {group}" if has_numbers else group for group in groups]
    factors = listing(f"by {ratios(own[k].odds[0])[0]} for {called[k]}" for k in told)
    text = f"Against {name} = {groups[0]}, the odds of {model.outcome.names[1]} are multiplied {factors}."
    if doubtful := [called[k] for k in told if own[k].low < 0 < own[k].high]:
        text += f" {DOUBT.format(listing(doubtful, last='or'))}"
    if rest := len(own) - len(told):
        kind = "band" if isinstance(feature, Quantity) else "level"
        text += f" The table of odds ratios has {count(rest, f'more {kind}')}, nearer the reference."
    return text


def _curve(model: Model, place: int) -> str:
    """For a number in no interaction, whose curve of log-odds has one shape whatever the other features are."""
    recipe, feature = model.recipe, model.recipe.features[place]
    assert isinstance(feature, Quantity)
    x = np.linspace(feature.low, feature.high, 2001)
    own = ((t, weight) for t, weight in zip(recipe.terms, model.weights[1:], strict=True) if t.uses(place))
    rises = np.diff(sum(weight / t.scale * feature.factor(x, t.factors[0][1]) for t, weight in own)) > 0
    turns = x[1:-1][rises[1:] != rises[:-1]].tolist()
    first, second = ("rise", "fall") if rises[0] else ("fall", "rise")
    decimals = 2 - int(np.ceil(np.log10(feature.high - feature.low)))  # about a hundredth of the range
    about = [feature.text(round(turn, 0 if feature.is_date else decimals)) for turn in turns]
    if not turns:
        course = f"{first} all the way, along a curve"
    elif len(turns) == 1:
        course = f"{first} until about {about[0]}, and then {second}"
    else:
        course = f"first {first}, and turn at about {listing(about)}"
    return (
        f"As {feature.name} goes from {span(feature.text(feature.low), feature.text(feature.high))}, the odds of "
        f"{model.outcome.names[1]} {course}, so no single odds ratio describes it. {CURVES}"
    )


def equation(model: Model, most: int = 12) -> str:
    intercept, *estimates = model.estimates.tolist()
    terms = [
        f" {'−' if w < 0 else '+'} {figure(abs(w))} × {name}"
        for name, w in zip(model.recipe.equation_names, estimates, strict=True)
    ]
    more = f" + … ({count(len(terms) - most, 'more term')})" if len(terms) > most else ""
    return f"log-odds({model.outcome.names[1]}) = {figure(intercept)}{''.join(terms[:most])}{more}"
