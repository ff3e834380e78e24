"""What moved one case from a typical one."""

from collections.abc import Sequence

import numpy as np

from ..models.model import Model
from ..prepare.features import Input
from ..types import Floats


def contributions(model: Model, case: Sequence[Input]) -> tuple[float, dict[str, float]]:
    """The log-odds of a typical case, and how far each feature moves this case from it. They add up exactly."""
    recipe = model.recipe
    typical, actual = (recipe.matrix(inputs, 1)[0] * model.weights for inputs in (recipe.unknown(), case))
    moves: dict[str, float] = {}
    for term, move in zip(recipe.terms, (actual - typical)[1:], strict=True):
        name = " × ".join(recipe.features[place].name for place, _ in term.factors)
        moves[name] = moves.get(name, 0.0) + float(move)
    return float(typical.sum()), moves


def largest_moves(start: float, moves: dict[str, float], most: int) -> tuple[list[str], Floats, Floats]:
    """Names, sizes, and the log-odds before and after each. The smallest moves are added up as one."""
    steps = sorted(moves.items(), key=lambda move: -abs(move[1]))
    if len(steps) > most:
        rest = steps[most - 1 :]
        steps[most - 1 :] = [(f"{len(rest)} others", sum(size for _, size in rest))]
    sizes = np.array([size for _, size in steps])
    return [name for name, _ in steps], sizes, start + np.concatenate([[0], np.cumsum(sizes)])
