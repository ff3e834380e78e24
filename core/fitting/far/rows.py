"""Rows that hold a huge value, such as 999999999 among ages, and how to tell them from the ordinary rows.

A mean, a variance or a tolerance taken over all rows describes the huge value alone. So sizes here are measured
from the median, in typical distances.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...streams import scattered
from ...types import Floats, Mask, Progress, silent
from ..objective import Rows

FAR = 1e3  # typical distances. The ordinary rows' Hessian loses the square of this to rounding.
MOST_FAR_SHARE, MOST_FAR_COUNT = 1 / 3, 3  # more values than both set a column's scale, and are no outliers


def typical_distance(values: Floats, median: float) -> float:
    """From the median, leaving out the values that equal it and as many as could be outliers."""
    distances = np.abs(values - median)
    distances = distances[distances > 0]
    if not distances.size:
        return 1.0
    place = max(len(distances) - 1 - _most_far(len(distances)), 0)
    return float(np.partition(distances, place)[place])


def is_typically_within(values: Floats, median: float, distance: float) -> bool:
    """Whether typical_distance is at most this. Every fit asks, so two quick looks try to say no first."""
    few = values[scattered(len(values), 12)].tolist()
    if len(few) > 8 and all(abs(value - median) > distance for value in few):
        return False
    sample = np.abs(values[scattered(len(values), 400)] - median)
    if np.count_nonzero(sample > distance) > 0.75 * np.count_nonzero(sample > 0) + MOST_FAR_COUNT:
        return False
    distances = np.abs(values - median)
    beyond, differing = int(np.count_nonzero(distances > distance)), int(np.count_nonzero(distances > 0))
    return beyond < differing and beyond <= _most_far(differing)


def _most_far(values: int) -> int:
    return max(int(values * MOST_FAR_SHARE), MOST_FAR_COUNT)


def steady_centre(values: Floats, mean: float, median: float) -> float:
    """The mean, unless outliers have dragged it away. Subtracting it would then round off the other values."""
    return mean if abs(mean - median) <= 3 * typical_distance(values, median) else median


@dataclass(frozen=True, eq=False)
class FarRows(Rows):
    """Rows of which some may be far from the others. The solvers take more care with these."""

    complaint: str  # the error's message, should floating point not be enough
    _measures: list[Floats] = field(default_factory=list, init=False, repr=False)

    def measured(self, progress: Progress = silent) -> list[Floats]:
        """`medians`, `typical` and `sizes`. They are worked out once, and a caller who can be stopped asks first."""
        if not self._measures:
            medians, typical, sizes = np.zeros(self.X.shape[1]), np.ones(self.X.shape[1]), np.ones(len(self))
            for place, column in enumerate(self.X.T):
                medians[place] = np.median(column) if place else 0
                typical[place] = typical_distance(column, medians[place])
                np.maximum(sizes, np.abs(column - medians[place]) / typical[place], out=sizes)
                progress(0)
            self._measures[:] = medians, typical, sizes
        return self._measures

    @property
    def medians(self) -> Floats:
        """Of each column, but zero for the ones."""
        return self.measured()[0]

    @property
    def typical(self) -> Floats:
        return self.measured()[1]

    @property
    def sizes(self) -> Floats:
        """Each row's largest value, in typical distances from the median. At least 1."""
        return self.measured()[2]

    @cached_property
    def is_far(self) -> Mask:
        return self.sizes > max(FAR, self.sizes.min())

    @cached_property
    def ordinary(self) -> Rows:
        return self.only(~self.is_far)

    @cached_property
    def far(self) -> Rows:
        return self.only(self.is_far)

    def only(self, chosen: Mask) -> Rows:
        return Rows(self.X.T.compress(chosen, axis=1).T, self.y[chosen])  # still stored by column

    def is_certain(self, w: Floats) -> Mask:
        """Far rows so deep on their own side that they add nothing to the gradient or the Hessian."""
        far, certain = self.far, self.is_far.copy()
        margins = (far.X @ w) * (2 * far.y - 1)
        certain[self.is_far] = margins > 2 * np.log(self.sizes[self.is_far]) + 40 + rounding_in(far.X, w)
        return certain


@dataclass(frozen=True, eq=False)
class BlurredRows(Rows):
    """A run's rows, where standardising a huge value has rounded off the others. `sharp` has the same model."""

    sharp: FarRows
    from_sharp: Floats  # the matrix that turns its weights into these rows' weights


def rounding_in(X: Floats, w: Floats) -> Floats:
    """How far each row's X w can be from the truth. It matters where huge terms cancel."""
    return np.asarray(2e-15 * (np.abs(X) @ np.abs(w)))
