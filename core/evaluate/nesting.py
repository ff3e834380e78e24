"""Whether one model is a special case of another, by the span of their design matrices and not by their names."""

import numpy as np

from ..prepare.recipe import Recipe
from ..streams import Stream, scattered
from ..tables.table import Table
from ..types import Floats, Ints, Progress, silent

BLOCK = 4096
ROUNDING = 1e-8  # the most that it leaves unexplained in a typical row, whose values are about 1


def nests_in(small: Recipe, large: Recipe, table: Table, rows: Ints, progress: Progress = silent) -> bool:
    """Whether, on these rows, each column of `small` is a combination of those of `large`, which has full rank."""
    if len(small.terms) > len(large.terms):
        return False
    rows, width = np.flatnonzero(np.bincount(rows)), len(large.terms) + 1
    inputs = [(recipe, recipe.read(table, rows)) for recipe in (large, small)]

    def both(places: Ints) -> Floats:
        return np.hstack([recipe.matrix([v[places] for v in values], len(places)) for recipe, values in inputs])

    centre, scale = _typical(both(scattered(len(rows), 1000)))
    centre[0], scale[0] = 0, 1  # the intercept
    # If any column lies outside the span, so does a blend of them all in arbitrary amounts.
    blend = Stream.SAMPLES.of(0).uniform(1, 2, len(small.terms) + 1)
    triangle = np.zeros((width + 1, width + 1))
    for start in range(0, len(rows), BLOCK):
        progress(start / len(rows))
        X = (both(np.arange(start, min(start + BLOCK, len(rows)))) - centre) / scale
        X /= np.abs(X).max(axis=1, keepdims=True)  # spans stay as they are, and a huge value drowns no other row
        block = np.column_stack([X[:, :width], X[:, width:] @ blend])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
        if not abs(triangle[-1, -1]) < ROUNDING * len(rows) ** 0.5:  # what is left of the blend, which only grows
            return False
    return True


def _typical(X: Floats) -> tuple[Floats, Floats]:
    """A centre and a scale for each column, which a few far values do not move."""
    centre = np.median(X, axis=0)
    distances = (column[column > 1e-12 * np.quantile(column, 0.9)] for column in np.abs(X - centre).T)
    return centre, np.array([np.median(some) if some.size else 1.0 for some in distances])
