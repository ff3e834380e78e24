"""A column's distribution by class, small enough to draw in a line of text."""

import numpy as np

from ...streams import scattered
from ...types import Floats, Ints
from .column import Column

BARS, ROWS = 12, 20_000


def bars_by_class(column: Column, y: Floats, weights: Ints | None = None) -> Ints:
    """Rows of each class (negative, positive) in each bin or common level. Big tables are sampled."""
    rows = scattered(len(y), ROWS)
    if column.kind in ("text", "empty"):
        return np.zeros((0, 2), int)
    known = ~(np.isnan(y[rows]) | column.missing[rows])
    if column.is_quantity:
        values = column.values[rows][known]
        different, bins = np.unique(values, return_inverse=True)
        if len(different) > BARS:
            low, high = np.quantile(values, [0.005, 0.995])
            edges = np.linspace(low, high, BARS + 1)
            bins = np.searchsorted(edges[1:-1], values)
    else:
        rank = np.argsort(np.argsort(-column.labels.counts, kind="stable"))
        bins = np.minimum(rank, BARS - 1)[column.labels.codes[rows][known]]
    size = 2 * (int(bins.max(initial=-1)) + 1)
    cases = None if weights is None else weights[rows][known]
    return np.bincount(2 * bins + y[rows][known].astype(int), cases, size).astype(int).reshape(-1, 2)
