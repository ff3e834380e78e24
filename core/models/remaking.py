"""The settings that would make a saved model again, as far as its file shows them."""

from collections.abc import Iterator

from ..prepare.features import Category, Feature, Quantity
from ..prepare.recipe import Recipe, has_powers, is_grouped
from ..prepare.shapes import STRAIGHT, Bands
from ..rules import BETWEEN
from ..settings import DEFAULTS, Settings, Triple
from .fitted import Fitted

REMADE = ("categorical", "references", "interactions", "shapes", "merges", "degree", "penalty", "threshold")


def settings_of(model: Fitted) -> Settings:
    """Its outcome, its features, λ and those in REMADE. A filter, a split and the filling of gaps leave no trace."""
    recipe, outcome, degree = model.recipe, model.outcome, _degree(model.recipe)
    categories = [feature for feature in recipe.features if isinstance(feature, Category)]
    shaped = [feature for feature in recipe.features if isinstance(feature, Quantity) and feature.shape != STRAIGHT]
    return DEFAULTS.but(
        target=outcome.column,
        positive=outcome.positive,
        negative=outcome.negative,
        cut=outcome.cut,
        features=[feature.name for feature in recipe.features],
        categorical=[feature.name for feature in categories if feature.coded],
        references=[(feature.name, _reference(feature)) for feature in recipe.features if is_grouped(feature)],
        interactions=list(dict.fromkeys(_interactions(recipe, degree))),
        shapes=[(feature.name, _shape(feature)) for feature in shaped],
        merges=[merge for feature in categories for merge in _merges(feature)],
        degree=degree,
        penalty=model.penalty,
        strength=model.strength or DEFAULTS.strength,
        threshold=model.threshold,
    )


def _degree(recipe: Recipe) -> int:
    """A square is a feature's own shape, and says nothing of the others."""
    powers = [(recipe.features[place], k) for term in recipe.terms for place, k in term.factors]
    return max((k for f, k in powers if isinstance(f, Quantity) and has_powers(f) and k > f.shape.width), default=1)


def _interactions(recipe: Recipe, degree: int) -> Iterator[tuple[str, ...]]:
    for term in recipe.terms:
        features = [recipe.features[place] for place, _ in term.factors]
        comes_with_the_degree = all(map(has_powers, features)) and sum(k for _, k in term.factors) <= degree
        if len(features) == 2 and not comes_with_the_degree:
            yield tuple(feature.name for feature in features)


def _shape(feature: Quantity) -> str:
    shape = feature.shape
    return BETWEEN.join(map(feature.exact_text, shape.knots)) if isinstance(shape, Bands) else shape.name


def _reference(feature: Feature) -> str:
    if isinstance(feature, Quantity):
        return feature.exact_text(feature.in_group(0))
    return _first_label(feature, feature.levels[0])


def _first_label(feature: Category, level: str) -> str:
    return next((label for label, merged in feature.merged if merged == level), level)


def _merges(feature: Category) -> list[Triple]:
    return [(feature.name, label, _first_label(feature, level)) for label, level in feature.merged]
