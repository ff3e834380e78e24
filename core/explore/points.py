"""The rows that stand for the data in a picture, and where they stand."""

from dataclasses import dataclass

import numpy as np

from ..fitting.objective import logit
from ..models.run import Setup
from ..prepare.features import Category, Feature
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
        return np.where(np.isnan(values), feature.median, values)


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
    return Shown(index, X, positive, is_test, total)
