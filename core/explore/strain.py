"""Whether a model needs a penalty, or has far too much of one."""

import numpy as np

from ..fitting.objective import mean_loss
from ..models.fitted import Fitted, null_deviance
from ..models.run import Setup
from ..models.strength import SCALES
from ..settings import Settings
from ..types import Floats, Progress, part, silent
from ..words import count, figure, quoted

# Of the rarer class, for each term. Ten is the usual advice, but the harm is slight until there are under five.
FEWEST_EVENTS, USUAL_EVENTS = 5, 10
SEVERAL_TERMS, MANY_TERMS = 4, 10
COURSE_STRENGTH = 0.1  # a course's λ is seldom smaller, and a useful one on the mean loss is seldom larger


def terms_asked_for(setup: Setup) -> int:
    """With those that were left out as constant or redundant, which on very few rows is most of them."""
    recipe = setup.training.whole or setup.training.recipe
    constant = len(setup.problem.columns) - sum(feature.width > 0 for feature in recipe.features)
    return len(recipe.terms) + constant


def too_many_terms(model: Fitted, y: Floats, asked_for: int = 0) -> str:
    """Why an unpenalised model has more terms than its rows can bear, or "". `y` holds those rows' classes."""
    terms, unit = max(len(model.weights) - 1, asked_for), model.unit
    if model.strength or terms < SEVERAL_TERMS:
        return ""
    events, rarer = min((int(np.count_nonzero(y == label)), label) for label in (0, 1))
    if terms >= len(y) - 1:
        return f"With only {count(len(y), unit)}, {terms:,} terms can fit any classes at all, flukes included."
    # Separation is a sign of harm only where rows are short. Among plenty, a rare level or a giveaway causes it.
    is_harmed = model.method == "Firth" and terms >= MANY_TERMS
    if events < (USUAL_EVENTS if is_harmed else FEWEST_EVENTS) * terms:
        name = quoted(model.outcome.names[rarer], 24)
        return f"{terms:,} terms are a lot for {count(events, unit)} of {name}, so the model may fit flukes."
    return ""


def crushing(setup: Setup, settings: Settings, progress: Progress = silent) -> str:
    """A hint, if the strength looks like one meant for the summed loss: read that way, the model learns far more."""
    strength, rows = 0.0 if settings.is_tuned else settings.l1 + settings.l2, setup.training.rows
    if strength < COURSE_STRENGTH:
        return ""
    null = null_deviance(rows.y)

    def saved(share: float, progress: Progress) -> float:
        weights = setup.lowest(share * settings.l1, share * settings.l2, progress).weights
        return null - 2 * len(rows) * float(mean_loss(rows, weights))

    now, otherwise = saved(1, part(progress, 0, 0.5)), saved(1 / len(rows), part(progress, 0.5, 1))
    by_chance = min(rows.X.shape[1] + 2, null / 2)  # each term saves about 1
    if now > otherwise / 2 or otherwise - now < by_chance:
        return ""
    return (
        f"λ = {figure(strength)} crushes the weights, as it is set against the mean loss. "
        f"A course's λ goes in the “{SCALES['summed']}” box."
    )
