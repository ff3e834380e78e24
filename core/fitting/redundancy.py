"""Which columns the earlier ones already determine. As in R, the later column goes."""

import numpy as np

from ..streams import scattered
from ..types import Floats
from .far.rows import FarRows
from .newton import root_of
from .objective import Rows

# A column is redundant when those before it explain all but this share of its variance.
REDUNDANT = 1e-12
# Relative to the terms of a sum, what is left when they cancel exactly.
CANCELLED = 1e-8


def redundant_columns(rows: Rows) -> list[int]:
    if not isinstance(rows, FarRows):
        return _redundant(rows.X)
    # A relation must hold among the ordinary rows, on their own scale, and then in each far row too.
    suspects, _, seen = unseen_directions(rows)
    redundant = []
    for at, place in enumerate(suspects):
        if not seen[:, at].any():
            redundant.append(place)
            continue
        row = int(np.abs(seen[:, at]).argmax())
        explained = np.outer(seen[:, at], seen[row] / seen[row, at])
        seen = _without_rounding(seen - explained, np.abs(explained))
    return redundant


def unseen_directions(rows: FarRows) -> tuple[list[int], Floats, Floats]:
    """The columns that are redundant among the ordinary rows alone.

    For each, also a column of weights that changes no ordinary row's log-odds, and one of how it changes the far rows'.
    """
    suspects = _redundant(rows.ordinary.X)
    directions = np.zeros((len(rows.typical), len(suspects)))
    if suspects:
        X = rows.ordinary.X / rows.typical
        kept = np.setdiff1d(np.arange(len(directions)), suspects)
        shares = np.asarray(np.linalg.lstsq(X[:, kept], X[:, suspects])[0], float)
        directions[kept] = -_without_rounding(shares, np.abs(shares).max(axis=0).clip(1))
        directions[suspects, range(len(suspects))] = 1
        directions /= rows.typical[:, None]
    return suspects, directions, _without_rounding(rows.far.X @ directions, np.abs(rows.far.X) @ np.abs(directions))


def _without_rounding(sums: Floats, terms: Floats) -> Floats:
    return np.where(np.abs(sums) > CANCELLED * terms, sums, 0.0)


def _redundant(X: Floats) -> list[int]:
    size = 3 * X.shape[1] + 1000
    sample = X if len(X) < 2 * size else X[scattered(len(X), size)]
    if root_of(_correlations(sample), 1e-3) is not None:  # full rank in some rows is full rank in all
        return []
    remaining = _correlations(X)
    redundant: list[int] = []
    for place in range(len(remaining)):
        unexplained = remaining[place, place]
        if unexplained <= REDUNDANT * (place + 10) or place - len(redundant) >= len(X) - 1:
            redundant.append(place + 1)
        else:
            shared = remaining[place + 1 :, place]
            remaining[place + 1 :, place + 1 :] -= np.outer(shared, shared / unexplained)
    return redundant


def _correlations(X: Floats) -> Floats:
    mean = X[:, 1:].mean(axis=0)
    products = np.zeros((len(mean), len(mean)))
    for start in range(0, len(X), 8192):
        centred = X[start : start + 8192, 1:] - mean
        products += centred.T @ centred
    spread = np.sqrt(products.diagonal())
    spread = np.where(spread > 1e-12 * np.abs(mean) * len(X) ** 0.5, spread, np.inf)
    return products / spread / spread[:, None]
