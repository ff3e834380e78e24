"""Firth's fit where some rows are far from the others.

The penalty rewards a large XᵀWX, so it has a minimum at which a far row is kept uncertain by a slope of almost zero,
whatever the other rows say. The fit therefore starts without the far rows, and takes in those that it leaves uncertain.
"""

import numpy as np

from ..errors import InputError
from ..types import Floats, Progress, silent
from .anchors import anchor, anchored_rows
from .far_rows import FarRows
from .firth import firth_fit
from .newton import Solution, inverse_of
from .objective import Objective, cross_entropy
from .redundancy import unseen_directions


def firth_far(rows: FarRows, escape: Floats, progress: Progress = silent) -> Solution:
    taken = unseen_directions(rows)[2].any(axis=1)  # without these, some weight would rest on no row at all
    while True:
        anchors = anchor(rows.far.X[taken], np.ones(taken.sum()), rows.typical)
        anchored = anchored_rows(rows, taken, anchors)
        try:
            v = firth_fit(anchored, progress)
        except InputError:
            raise InputError(rows.complaint) from None
        uncertain = ~taken & ~rows.is_certain(anchors.basis @ v)[rows.is_far]
        if not uncertain.any():
            break
        taken |= uncertain
    inverse = inverse_of(Objective(anchored).hessian(v) * len(anchored))
    if inverse is None:
        raise InputError(rows.complaint)
    covariance = anchors.basis @ inverse @ anchors.basis.T
    loss = float(cross_entropy(anchored.X @ v, anchored.y).sum()) / len(rows)
    return Solution(anchors.basis @ v, escape, (covariance + covariance.T) / 2, loss)
