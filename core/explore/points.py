"""The rows that stand for the data in a picture, and where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..fitting.objective import logit
from ..models.run import Setup
from ..prepare.features import Category, Feature, Input
from ..prepare.problem import Problem
from ..streams import Stream
from ..tables.table import Table
from ..types import Floats, Ints, Mask

SPREAD = 0.38  # of the step between two values


@dataclass(frozen=True, eq=False)
class Shown:
    """The rows that are drawn as points."""

    index: Ints
    X: Floats
    positive: Mask
    is_test: Mask
    total: int
    is_counted: bool = False

    def log_odds(self, weights: Floats) -> Floats:
        return weights @ self.X.T

    def wrong(self, weights: Floats, threshold: float) -> Mask:
        """Which rows are classed wrongly, for each row of `weights`."""
        return np.asarray((self.log_odds(weights) >= logit(threshold)) != self.positive)

    def jitter(self, size: float, axis: int) -> Floats:
        return Stream.JITTER.of(axis).uniform(-size, size, len(self.index))

    def positions(self, table: Table, features: Sequence[Feature]) -> Floats:
        """Features by rows."""
        return np.array([_exact(feature, feature.read(table[feature.name])[self.index]) for feature in features])

    def spread(self, exact: Floats, features: Sequence[Feature]) -> Floats:
        """Rows that share a spot are spread around it, so that none hides another."""
        spots = exact[0] + 1j * exact[-1]  # as one number, which is far quicker to sort than a pair
        _, spot, sharing = np.unique(spots, return_inverse=True, return_counts=True)
        places = exact.copy()
        for axis, feature in enumerate(features):
            moves = sharing[spot] > 1 if not feature.steps else np.ones(len(spots), bool)
            if moves.any():
                places[axis] += moves * self.jitter(_room(feature, exact[axis]), axis + 1)
        return places


def _exact(feature: Feature, values: Input) -> Floats:
    if isinstance(feature, Category):  # a row with no known level has no place on this axis
        return np.where(values < 0, np.nan, values)
    return np.where(np.isnan(values), feature.median, values)


def _room(feature: Feature, values: Floats) -> float:
    """How far a point may move: less than half way to the next value, unless that is too little to see."""
    if isinstance(feature, Category) or feature.steps:
        return SPREAD
    distinct = np.unique(values)
    if len(distinct) < 2:
        return 0.0
    gap = np.sort(np.diff(distinct))[(len(distinct) - 2) // 2]
    middle = np.ptp(distinct[(len(distinct) - 1) // 4 : 3 * (len(distinct) - 1) // 4 + 1])  # an outlier sets the range
    return float(min(max(SPREAD * gap, middle / 60), np.ptp(distinct) / 15))


def observed_shares(problem: Problem, feature: Feature) -> tuple[Floats, Floats]:
    """Each value of the feature, and the share of positives among the cases that have it."""
    values = feature.read(problem.table[feature.name])[problem.rows]
    known = values >= 0 if isinstance(feature, Category) else ~np.isnan(values)
    places, group = np.unique(values[known], return_inverse=True)
    return places.astype(float), np.bincount(group, problem.y[problem.rows][known]) / np.bincount(group)


def shown_rows(setup: Setup, most: int) -> Shown:
    """In shuffled order, so that neither class is drawn on top of the other."""
    designs = [setup.training, *filter(None, [setup.test])]
    total, chance, picks = len(setup.problem.usable), Stream.JITTER.of(0), []
    for design in designs:
        pick = _sample(design.rows.y, most / total, most // 30, chance)
        picks.append(
            (design.index[pick], design.rows.X[pick], design.rows.y[pick] == 1, [design is setup.test] * len(pick))
        )
    order = chance.permutation(sum(len(pick[0]) for pick in picks))
    index, X, positive, is_test = (np.concatenate(part)[order] for part in zip(*picks, strict=True))
    return Shown(index, X, positive, is_test, total, bool(setup.problem.outcome.counting.column))


def _sample(y: Floats, share: float, fewest: int, chance: np.random.Generator) -> Ints:
    """That share of each class, and enough of a rare one to see."""
    if share >= 1:
        return np.arange(len(y))
    classes = (np.flatnonzero(y == label) for label in (0, 1))
    return np.concatenate(
        [chance.choice(rows, min(max(int(share * len(rows)), fewest), len(rows)), replace=False) for rows in classes]
    )
