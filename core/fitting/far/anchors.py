"""Other coordinates for the weights, in which a far row cannot swamp the Hessian.

A row with 10⁹ in two columns makes them look identical, and its log-odds are a difference of huge terms. So one of
the two weights is replaced by the row's own log-odds: the row becomes that coordinate's anchor. This is Gauss-Jordan
elimination on the columns, with complete pivoting.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...types import Floats, Mask
from ..objective import Rows
from ..redundancy import unseen_directions
from .rows import FarRows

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


def anchor(far_X: Floats, root_variances: Floats, typical: Floats, first: Sequence[int] = ()) -> Anchors:
    """Anchor the columns in `first`, and then the rows that weigh most in the Hessian, until none swamps it."""
    both = np.vstack([far_X / typical, np.diag(1 / typical)])  # the same column operations make the basis
    far_X, basis = both[: len(far_X)], both[len(far_X) :]
    rows: list[int] = []
    columns: list[int] = []
    while len(rows) < len(far_X):
        weighted = np.abs(far_X) * root_variances[:, None]
        weighted[:, columns] = 0
        due = [column for column in first if weighted[:, column].any()]
        column = due[0] if due else int(weighted.max(axis=0).argmax())
        row = int(weighted[:, column].argmax())
        if not due and not weighted[row, column] > SWAMPS:
            break
        both[:, column] /= far_X[row, column]
        others = far_X[row].copy()
        others[column] = 0
        both -= np.outer(both[:, column], others)
        rows.append(row)
        columns.append(column)
    return Anchors(basis, far_X, typical, rows, columns)


class AnchoredRows:
    """The ordinary rows and some of the far ones, as a well-scaled table that any solver can take. w = basis v."""

    def __init__(self, rows: FarRows, taken: Mask, root_variances: Floats) -> None:
        # A weight that only far rows can see gets a column of its own, which is exactly zero in the other rows.
        unseen, directions, seen = unseen_directions(rows)
        ordinary_X, far_X, change = rows.ordinary.X.copy(), rows.far.X[taken], np.eye(len(directions))
        ordinary_X[:, unseen], far_X[:, unseen], change[:, unseen] = 0, seen[taken], directions
        self._far_X, self._change = rows.far.X[taken], change
        self._anchors = anchor(far_X, root_variances[taken], rows.typical, unseen)
        self.basis: Floats = change @ self._anchors.basis
        X = np.vstack([ordinary_X @ self._anchors.basis, self._anchors.far_X])
        self.rows = Rows(X, np.append(rows.ordinary.y, rows.far.y[taken]))

    def coordinates(self, w: Floats) -> Floats:
        return self._anchors.coordinates(np.asarray(np.linalg.solve(self._change, w), float), self._far_X @ w)
