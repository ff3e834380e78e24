"""Which columns the earlier ones already determine. As in R, the later column goes."""

import numpy as np

from ..streams import scattered
from ..types import Floats, Progress, silent
from .far.rows import FarRows
from .matrices import BLOCK_ROWS, root_of
from .objective import Rows

# A column is redundant when those before it explain all but this share of its variance.
REDUNDANT = 1e-12
# Relative to the terms of a sum, what is left when they cancel exactly.
CANCELLED = 1e-8


def redundant_columns(rows: Rows, progress: Progress = silent) -> list[int]:
    if not isinstance(rows, FarRows):
        return _redundant(rows.X, progress)
    # A relation must hold among the ordinary rows, on their own scale, and then in each far row too.
    suspects, _, seen = unseen_directions(rows, progress)
    redundant = []
    for at, place in enumerate(suspects):
        if not seen[:, at].any():
            redundant.append(place)
            continue
        progress(0)
        row = int(np.abs(seen[:, at]).argmax())
        explained = np.outer(seen[:, at], seen[row] / seen[row, at])
        seen = _without_rounding(seen - explained, np.abs(explained))
    return redundant


def unseen_directions(rows: FarRows, progress: Progress = silent) -> tuple[list[int], Floats, Floats]:
    """The columns that are redundant among the ordinary rows alone.

    For each, also a column of weights that changes no ordinary row's log-odds, and one of how it changes the far rows'.
    """
    rows.measured(progress)
    suspects = _redundant(rows.ordinary.X, progress)
    directions = np.zeros((len(rows.typical), len(suspects)))
    if suspects:
        X = _triangle(rows.ordinary.X, progress) / rows.typical
        kept = np.setdiff1d(np.arange(len(directions)), suspects)
        shares = np.asarray(np.linalg.lstsq(X[:, kept], X[:, suspects], np.finfo(float).eps * len(rows))[0], float)
        directions[kept] = -_without_rounding(shares, np.abs(shares).max(axis=0).clip(1))
        directions[suspects, range(len(suspects))] = 1
        directions /= rows.typical[:, None]
    return suspects, directions, _without_rounding(rows.far.X @ directions, np.abs(rows.far.X) @ np.abs(directions))


def _triangle(X: Floats, progress: Progress) -> Floats:
    """QR's R, a block of rows at a time. Its columns have the same relations as X's."""
    triangle = X[:0]
    for at in range(0, len(X), BLOCK_ROWS):
        triangle = np.linalg.qr(np.vstack([triangle, X[at : at + BLOCK_ROWS]]), mode="r")
        progress(0)
    return triangle


def _without_rounding(sums: Floats, terms: Floats) -> Floats:
    return np.where(np.abs(sums) > CANCELLED * terms, sums, 0.0)


def _redundant(X: Floats, progress: Progress) -> list[int]:
    size = 3 * X.shape[1] + 1000
    sample = X if len(X) < 2 * size else X[scattered(len(X), size)]
    if root_of(_correlations(sample, progress), 1e-3) is not None:  # full rank in some rows is full rank in all
        return []
    remaining = _correlations(X, progress)
    redundant: list[int] = []
    for place in range(len(remaining)):
        progress(0)
        unexplained = remaining[place, place]
        if unexplained <= REDUNDANT * (place + 10) or place - len(redundant) >= len(X) - 1:
            redundant.append(place + 1)
        else:
            shared = remaining[place + 1 :, place]
            remaining[place + 1 :, place + 1 :] -= np.outer(shared, shared / unexplained)
    return redundant


def _correlations(X: Floats, progress: Progress) -> Floats:
    mean = X[:, 1:].mean(axis=0)
    products = np.zeros((len(mean), len(mean)))
    for start in range(0, len(X), BLOCK_ROWS):
        centred = X[start : start + BLOCK_ROWS, 1:] - mean
        products += centred.T @ centred
        progress(0)
    spread = np.sqrt(products.diagonal())
    spread = np.where(spread > 1e-12 * np.abs(mean) * len(X) ** 0.5, spread, np.inf)
    return products / spread / spread[:, None]
