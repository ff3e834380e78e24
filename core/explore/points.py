"""The rows that stand for the data in a picture, and where they stand."""

from dataclasses import dataclass

import numpy as np

from ..fitting.objective import logit
from ..models.run import Setup
from ..prepare.features import Category, Feature, Quantity
from ..prepare.problem import Problem
from ..streams import Stream
from ..tables.table import Table
from ..types import Floats, Ints, Mask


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

    def positions(self, table: Table, feature: Feature, axis: int) -> Floats:
        values = feature.read(table[feature.name])[self.index]
        if isinstance(feature, Category):  # a row with no known level has no place on this axis
            return np.where(values < 0, np.nan, values + self.jitter(0.3, axis))
        return self._spread(np.where(np.isnan(values), feature.median, values), feature, axis)

    def _spread(self, values: Floats, feature: Quantity, axis: int) -> Floats:
        if feature.steps:
            return values + self.jitter(0.3, axis)
        if self.is_counted and len(places := np.unique(values)) > 1:  # or a row's cases would hide one another
            return values + self.jitter(min(np.diff(places).min() / 3, (feature.high - feature.low) / 20), axis)
        return values


def observed_shares(problem: Problem, feature: Feature) -> tuple[Floats, Floats]:
    """Each value of the feature, and the share of positives among the cases that have it."""
    values = feature.read(problem.table[feature.name])[problem.rows]
    known = values >= 0 if isinstance(feature, Category) else ~np.isnan(values)
    places, group = np.unique(values[known], return_inverse=True)
    return places.astype(float), np.bincount(group, problem.y[problem.rows][known]) / np.bincount(group)


def shown_rows(setup: Setup, most: int) -> Shown:
    designs = [setup.training, *filter(None, [setup.test])]
    total, picks = len(setup.problem.rows), []
    for design in designs:
        pick = np.arange(len(design.rows))
        if total > most:  # evenly from each class, with enough of a rare one to see
            classes = (np.flatnonzero(design.rows.y == label) for label in (0, 1))
            pick = np.concatenate(
                [rows[:: max(min(-(-total // most), len(rows) // (most // 30)), 1)] for rows in classes]
            )
        picks.append(
            (
                design.index[pick],
                design.rows.X[pick],
                design.rows.y[pick] == 1,
                np.full(len(pick), design is setup.test),
            )
        )
    index, X, positive, is_test = map(np.concatenate, zip(*picks, strict=True))
    return Shown(index, X, positive, is_test, total, bool(setup.problem.outcome.counting.column))
