"""Other coordinates for the weights, in which a far row cannot swamp the Hessian.

A row with 10⁹ in two columns makes them look identical, and its log-odds are a difference of huge terms. So one of
the two weights is replaced by the row's own log-odds: the row becomes that coordinate's anchor. This is Gauss-Jordan
elimination on the columns, with complete pivoting.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...types import Floats, Mask, Progress, silent
from ..matrices import BLOCK_ROWS
from ..objective import Rows
from ..redundancy import unseen_directions
from .rows import FarRows

SWAMPS = 10  # a weighted value above this many typical distances needs an anchor
PANEL, LEEWAY = 48, 30  # rows; and how many times lighter than a row outside them a pivot may be
ROUNDS_BADLY = 1e8  # such a row is always in the panel, where equal values cancel exactly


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


def anchor(
    far_X: Floats, root_variances: Floats, typical: Floats, first: Sequence[int] = (), progress: Progress = silent
) -> Anchors:
    """Anchor the columns in `first`, and then the rows that weigh most in the Hessian, until none swamps it.

    Pivots are sought in a panel of the heaviest rows. The other rows follow by one matrix product for each panel.
    """
    both = np.vstack([far_X / typical, np.diag(1 / typical)])  # the same column operations make the basis
    far_X, basis = both[: len(far_X)], both[len(far_X) :]
    rows: list[int] = []
    columns: list[int] = []
    while len(rows) < len(far_X):
        progress(0)
        sizes = np.abs(far_X)
        sizes[:, columns] = 0
        due = [column for column in first if (sizes[:, column] * root_variances).any()]
        largest = sizes.max(axis=1)
        heaviness = largest * root_variances
        if not due and not heaviness.max() > SWAMPS:
            break
        in_panel = (largest > ROUNDS_BADLY) & (root_variances > 0)
        in_panel[np.argsort(heaviness)[-PANEL:]] = True
        in_panel[(sizes[:, due] * root_variances[:, None]).argmax(axis=0)] = True
        panel = np.flatnonzero(in_panel)
        least = max(SWAMPS, heaviness[~in_panel].max(initial=0) / LEEWAY)
        eliminated, change, pivots = _eliminate(far_X[panel], root_variances[panel], columns, due, least, progress)
        taken = [column for _, column in pivots]
        replaced = both[:, taken]
        both[:, taken] = 0
        both += replaced @ change
        far_X[panel] = eliminated
        rows += [int(panel[row]) for row, _ in pivots]
        columns += taken
    return Anchors(basis, far_X, typical, rows, columns)


def _eliminate(
    X: Floats, root_variances: Floats, anchored: list[int], due: list[int], least: float, progress: Progress
) -> tuple[Floats, Floats, list[tuple[int, int]]]:
    """Pivot while a weighted value exceeds `least`. Gives the new X, the pivots' new unit rows, and the pivots."""
    both = np.vstack([X, np.zeros((PANEL, X.shape[1]))])
    X, is_free = both[: len(X)], np.ones(X.shape[1], bool)
    is_free[anchored] = False
    pivots: list[tuple[int, int]] = []
    while len(pivots) < PANEL:
        weighted = np.abs(X) * root_variances[:, None] * is_free
        due = [column for column in due if weighted[:, column].any()]
        column = due[0] if due else int(weighted.max(axis=0).argmax())
        row = int(weighted[:, column].argmax())
        if not due and not weighted[row, column] > least:
            break
        pivots.append((row, column))
        is_free[column] = False
        so_far = both[: len(X) + len(pivots)]
        so_far[-1, column] = 1
        so_far[:, column] /= X[row, column]
        others = X[row].copy()
        others[column] = 0
        so_far -= np.outer(so_far[:, column], others)
        progress(0)
    return X, both[len(X) : len(X) + len(pivots)], pivots


class AnchoredRows:
    """The ordinary rows and some of the far ones, as a well-scaled table that any solver can take. w = basis v."""

    def __init__(self, rows: FarRows, taken: Mask, root_variances: Floats, progress: Progress = silent) -> None:
        # A weight that only far rows can see gets a column of its own, which is exactly zero in the other rows.
        unseen, directions, seen = unseen_directions(rows, progress)
        far_X, change = rows.far.X[taken], np.eye(len(directions))
        far_X[:, unseen], change[:, unseen] = seen[taken], directions
        self._far_X, self._change = rows.far.X[taken], change
        self._anchors = anchor(far_X, root_variances[taken], rows.typical, unseen, progress)
        self.basis: Floats = change @ self._anchors.basis
        of_ordinary = self._anchors.basis.copy()
        of_ordinary[unseen] = 0
        X = np.empty((len(rows.ordinary) + len(far_X), len(change)), order="F")
        ordinary_X, X[len(rows.ordinary) :] = X[: len(rows.ordinary)], self._anchors.far_X
        for at in range(0, len(ordinary_X), BLOCK_ROWS):
            ordinary_X[at : at + BLOCK_ROWS] = rows.ordinary.X[at : at + BLOCK_ROWS] @ of_ordinary
            progress(0)
        self.rows = Rows(X, np.append(rows.ordinary.y, rows.far.y[taken]))

    def coordinates(self, w: Floats) -> Floats:
        return self._anchors.coordinates(np.asarray(np.linalg.solve(self._change, w), float), self._far_X @ w)
