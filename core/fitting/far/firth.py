"""Firth's fit where some rows are far from the others.

The penalty rewards a large XᵀWX, so it has a minimum at which a far row is kept uncertain by a slope of almost zero,
whatever the other rows say. The fit therefore starts without the far rows, and takes in those that it leaves uncertain.
"""

import numpy as np

from ...errors import InputError
from ...types import Floats, Progress, silent
from ..bar import Bar
from ..firth import firth_fit
from ..matrices import inverse_of
from ..newton import Solution
from ..objective import Objective, cross_entropy
from ..redundancy import unseen_directions
from .anchors import AnchoredRows
from .rows import FarRows


def firth_far(rows: FarRows, escape: Floats, progress: Progress = silent) -> Solution:
    progress = Bar(progress)
    _, _, seen = unseen_directions(rows, progress)
    taken = np.count_nonzero(seen, axis=1) > 0  # without these, some weight would rest on no row at all
    while True:
        anchored = AnchoredRows(rows, taken, np.ones(len(taken)), progress)
        try:
            v = firth_fit(anchored.rows, progress)
        except InputError:
            raise InputError(rows.complaint) from None
        uncertain = ~taken & ~rows.is_certain(anchored.basis @ v)[rows.is_far]
        if not uncertain.any():
            break
        taken |= uncertain
    inverse = inverse_of(Objective(anchored.rows).hessian(v, progress) * len(anchored.rows))
    if inverse is None:
        raise InputError(rows.complaint)
    covariance = anchored.basis @ inverse @ anchored.basis.T
    loss = float(cross_entropy(anchored.rows.X @ v, anchored.rows.y).sum()) / len(rows)
    return Solution(anchored.basis @ v, escape, (covariance + covariance.T) / 2, loss)
