"""Other coordinates for the weights, in which a far row cannot swamp the Hessian.

A row with 10⁹ in two columns makes them look identical, and its log-odds are a difference of huge terms. So one of
the two weights is replaced by the row's own log-odds: the row becomes that coordinate's anchor. This is Gauss-Jordan
elimination on the columns, with complete pivoting.
"""

from dataclasses import dataclass

import numpy as np

from ..types import Floats, Mask
from .far_rows import FarRows
from .objective import Rows

SWAMPS = 10  # a weighted value above this many typical distances needs an anchor


@dataclass(frozen=True, eq=False)
class Anchors:
    """Coordinates v, with w = basis v."""

    basis: Floats
    far_X: Floats  # the far rows times the basis, with exact zeros where that product would leave rounding error
    typical: Floats
    rows: list[int]  # the anchors, among the far rows
    columns: list[int]  # the coordinate that each has taken

    def coordinates(self, w: Floats, far_z: Floats) -> Floats:
        v = w * self.typical
        v[self.columns] = far_z[self.rows]
        return v


def anchor(far_X: Floats, root_variances: Floats, typical: Floats) -> Anchors:
    """Anchor the rows that weigh most in the Hessian, until none swamps it."""
    both = np.vstack([far_X / typical, np.diag(1 / typical)])  # the same column operations make the basis
    far_X, basis = both[: len(far_X)], both[len(far_X) :]
    rows: list[int] = []
    columns: list[int] = []
    while len(far_X):
        weighted = np.abs(far_X) * root_variances[:, None]
        weighted[:, columns] = 0
        row, column = divmod(int(weighted.argmax()), len(typical))
        if not weighted[row, column] > SWAMPS:
            break
        both[:, column] /= far_X[row, column]
        others = far_X[row].copy()
        others[column] = 0
        both -= np.outer(both[:, column], others)
        rows.append(row)
        columns.append(column)
    return Anchors(basis, far_X, typical, rows, columns)


def anchored_rows(rows: FarRows, taken: Mask, anchors: Anchors) -> Rows:
    """The ordinary rows, and the far rows that these anchors were made from, in the new coordinates."""
    X = np.vstack([rows.ordinary.X @ anchors.basis, anchors.far_X])
    return Rows(X, np.append(rows.ordinary.y, rows.far.y[taken]))
