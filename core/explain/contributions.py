"""What moved one case from the average training row."""

from collections.abc import Sequence

import numpy as np

from ..models.model import Model
from ..models.offsets import offset_by
from ..models.reasons import offset_warning, own_partners
from ..prepare.features import Input
from ..types import Floats


def contributions(model: Model, case: Sequence[Input]) -> tuple[float, dict[str, float]]:
    """The log-odds of the average row, and how far each feature moves this case from it. They add up exactly."""
    moves = model.shares.of(case, 1)[:, 0].tolist()
    return model.shares.start, {feature.name: move for feature, move in zip(model.recipe.features, moves, strict=True)}


def cancelling(model: Model, moves: dict[str, float]) -> str:
    """A warning, if overlapping features offset each other in this case."""
    shares, partners = np.array(list(moves.values()))[:, None], own_partners(model)
    largest_first = np.argsort(-np.abs(shares[:, 0])).tolist()
    pairs = [(place, int(offset_by(shares[place], shares, partners[place])[0])) for place in largest_first]
    return offset_warning(model, (pair for pair in pairs if pair[1] >= 0))


def largest_moves(start: float, moves: dict[str, float], most: int) -> tuple[list[str], Floats, Floats]:
    """Names, sizes, and the log-odds before and after each. The smallest moves are added up as one."""
    steps = sorted(moves.items(), key=lambda move: -abs(move[1]))
    if len(steps) > most:
        rest = steps[most - 1 :]
        steps[most - 1 :] = [(f"{len(rest)} others", sum(size for _, size in rest))]
    sizes = np.array([size for _, size in steps])
    return [name for name, _ in steps], sizes, start + np.concatenate([[0], np.cumsum(sizes)])
