"""What moved one case from the average training row."""

from collections.abc import Sequence

import numpy as np

from ..models.model import Model
from ..models.offsets import offset_by
from ..models.reasons import REASONS, offset_warning, own_partners, ranked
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
    """Names, sizes, and the log-odds before and after each. The reasons lead, and the smallest are added up as one."""
    names, picks = list(moves), ranked(np.array(list(moves.values()))[:, None], np.ones(1, bool), len(REASONS))
    reasons = [names[pick[0]] for pick in picks if pick[0] >= 0]
    others = sorted((name for name in names if name not in reasons), key=lambda name: -abs(moves[name]))
    steps = [(name, moves[name]) for name in (*reasons, *others)]
    if len(steps) > most:
        rest = steps[most - 1 :]
        steps[most - 1 :] = [(f"{len(rest)} others", sum(size for _, size in rest))]
    sizes = np.array([size for _, size in steps])
    return [name for name, _ in steps], sizes, start + np.concatenate([[0], np.cumsum(sizes)])
