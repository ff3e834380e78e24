"""Which strengths of a penalty are worth trying on these rows."""

import numpy as np

from ..types import Floats
from .far.rows import FarRows
from .objective import Rows

DIGITS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
ROUND = np.array([float(f"{digit}e{power}") for power in range(-15, 3) for digit in DIGITS] + [1000.0])[::-1]
WEAKEST_L1, WEAKEST_L2 = 1e-2, 1e-3  # on the summed loss and standardised terms
FAINT_SPREAD = 0.02  # of the log-odds, under the strongest L2


def strengths_for(rows: Rows, lasso: bool) -> Floats:
    """Round values, from one that leaves the model next to nothing down to one that it hardly feels."""
    usual = rows.ordinary if isinstance(rows, FarRows) else rows
    X = usual.X[:, 1:]
    mean = X.mean(axis=0)
    spread = np.sqrt(np.maximum(np.einsum("ij,ij->j", X, X) / len(X) - mean**2, 0))
    smallest = min(spread[spread > 1e-7 * np.abs(mean)].min(initial=1), 1)
    slope = (usual.y - usual.y.mean()) @ X / len(X)  # of the loss, with every weight at zero
    if lasso:  # no weight leaves zero until the strength is under its slope
        strongest, weakest = np.abs(slope).max(initial=0), WEAKEST_L1 * smallest / len(rows)
    else:  # a strong penalty gives weights of slope / strength
        strongest, weakest = (X @ slope).std() / FAINT_SPREAD, WEAKEST_L2 * smallest**2 / len(rows)
    first = max(np.count_nonzero(max(strongest, 100 * weakest, 1e-12) <= ROUND) - 1, 0)
    return ROUND[first : np.count_nonzero(weakest <= ROUND)].copy()
