"""The linear algebra that the solvers share. Work over rows goes a block at a time, so that it can be abandoned.

It is NumPy's throughout. SciPy has a thread pool of its own, and alternating between the two made these solvers
several times slower.
"""

import numpy as np

from ..types import Floats, Progress

BLOCK_ROWS = 4096


def gram(X: Floats, roots: Floats, progress: Progress) -> Floats:
    """Xᵀ diag(roots²) X."""
    total = np.zeros((X.shape[1], X.shape[1]))
    for at in range(0, len(X), BLOCK_ROWS):
        weighted = X[at : at + BLOCK_ROWS] * roots[at : at + BLOCK_ROWS, None]
        total += weighted.T @ weighted
        progress(0)
    return total


def squared_lengths(X: Floats, change: Floats, progress: Progress) -> Floats:
    """Of each row of X times `change`."""
    lengths = np.empty(len(X))
    for at in range(0, len(X), BLOCK_ROWS):
        changed = change.T @ X[at : at + BLOCK_ROWS].T
        np.einsum("ij,ij->j", changed, changed, out=lengths[at : at + BLOCK_ROWS])
        progress(0)
    return lengths


def root_of(matrix: Floats, smallest_pivot: float = 0.0) -> Floats | None:
    """Cholesky's L, with L Lᵀ = matrix. None if a column is within `smallest_pivot` of those before it."""
    try:
        factor = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return None
    return np.asarray(factor) if (factor.diagonal() > smallest_pivot * np.sqrt(matrix.diagonal())).all() else None


def inverse_of(matrix: Floats, smallest_pivot: float = 0.0) -> Floats | None:
    """The inverse of a symmetric positive definite matrix; None if it is too near singular."""
    factor = root_of(matrix, smallest_pivot)
    if factor is None:
        return None
    root = lower_inverse(factor)
    return root.T @ root


def lower_inverse(factor: Floats) -> Floats:
    """Of a lower triangle. NumPy's own takes no notice of the zeros."""
    half = len(factor) // 2
    if half < 24:
        return np.asarray(np.linalg.inv(factor.T).T)
    inverse = np.zeros_like(factor)
    inverse[:half, :half] = first = lower_inverse(factor[:half, :half])
    inverse[half:, half:] = second = lower_inverse(factor[half:, half:])
    inverse[half:, :half] = -second @ factor[half:, :half] @ first
    return inverse
