"""Bending a Newton step round far rows that are in its way.

A certain row adds no curvature, so the step takes no notice of it. Cutting the step short at each such row would take
as many steps as there are rows.
"""

import numpy as np
import scipy

from ...types import Floats, Progress

ROUNDS, NEW_WALLS = 6, 150


def bent(step: Floats, root: Floats, X: Floats, room: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The step nearest to Newton's in which no row of X loses more than its `room`; and each row's gain.

    `root` times its transpose is the inverse Hessian. The caller must still cut the step short at any wall left over.
    """
    gain = X @ step
    moved, moved_gain, walls = step, gain, np.zeros(0, int)
    for _ in range(ROUNDS):
        crossing = np.setdiff1d(np.flatnonzero(moved_gain < -room), walls)
        if len(crossing) < 2:
            break
        earliest = crossing[np.argsort(moved_gain[crossing] / room[crossing])[:NEW_WALLS]]
        walls = np.append(walls, earliest)
        found = _shortest(X[walls] @ root, -(room + gain)[walls])
        if found is None:
            break
        moved, walls = step + root @ found[0], walls[found[1] > 0]
        moved_gain = X @ moved
        moved_gain[walls] = -room[walls]  # which rounding hides where huge terms cancel
        progress(0)
    return moved, moved_gain


def _shortest(G: Floats, h: Floats) -> tuple[Floats, Floats] | None:
    """The shortest t with G t ≥ h, and each row's multiplier: Lawson and Hanson's least distance programming."""
    lengths = np.linalg.norm(G, axis=1)
    unit = (h / lengths).max()
    system, target = np.vstack([G.T, h / unit]) / lengths, np.append(np.zeros(G.shape[1]), 1)
    try:
        multipliers, _ = scipy.optimize.nnls(system, target)
    except RuntimeError:  # out of iterations
        return None
    residual = target - system @ multipliers
    return (-unit * residual[:-1] / residual[-1], multipliers) if residual[-1] > 1e-9 else None
