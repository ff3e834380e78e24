"""Rows with their class folded in, which makes a step of training five array operations.

Multiply each row by +1 or -1, for its class. Its product with w is then its margin m: the log-odds for its true class.

    gradient = mean(signed row × -1 / (1 + e^m))
"""

import numpy as np
from numpy.typing import NDArray

from ..types import Floats

type Reals = NDArray[np.floating]  # in either precision


def signed(X: Floats, y: Floats, out: Reals) -> Reals:
    """Fills `out`, which is weights by rows."""
    out[...] = X.T
    out *= (2 * y - 1).astype(out.dtype)
    return out


class Margins:
    """The caller silences overflow: e^m = ∞ rightly gives a row no pull."""

    def __init__(self, columns: Reals, all_rows: int) -> None:
        self.columns, self.rows = columns, columns.T
        # NumPy takes these twice as quickly as it does Python's numbers.
        self.one, self.share = np.array(1, columns.dtype), np.array(-1 / all_rows, columns.dtype)

    def pulls(self, w: Reals) -> Reals:
        """What each signed row is multiplied by in the gradient."""
        m = w.dot(self.columns)
        np.exp(m, m)
        m += self.one
        return np.divide(self.share, m, m)

    def gradient(self, w: Floats) -> Floats:
        found: Floats = self.pulls(w).dot(self.rows)
        return found
