"""Profile intervals: the values of a coefficient at which the refitted deviance has risen by χ²'s 95% point."""

import numpy as np
from scipy.special import chdtrc, ndtri

from ..types import Floats, Progress, part, silent
from .firth import FirthLikelihood
from .objective import root_variance
from .refits import Refits

Z_95 = float(ndtri(0.975))
MOST_TRIES = 40
# In standard errors. Only a huge value puts an end outside these, and rounding then decides where the end is found.
NEAREST, FARTHEST = 2e-6, 5e7


def profile_intervals(refits: Refits, contrasts: Floats, progress: Progress = silent) -> Floats:
    """For each coefficient c·w, the ends of its 95% interval. Both are NaN where it cannot be trusted."""
    estimates, directions = refits.restated(contrasts)
    errors = np.linalg.norm(directions, axis=1)
    outwards = (directions[:, None] / errors[:, None, None] * [[-1], [1]]).reshape(-1, directions.shape[1])
    distances, rough = np.empty(len(outwards)), refits.rough(progress)
    for at in range(0, len(outwards), refits.together):
        some, watch = outwards[at : at + refits.together], part(progress, *[at / len(outwards)] * 2)
        starts = Z_95 * some
        if rough:
            reached, rough_ends = _ends(rough, some, starts, watch)
            starts = np.where(np.isnan(reached)[:, None], starts, rough_ends)
        distances[at : at + len(some)] = _ends(refits, some, starts, watch)[0]
    ends = estimates[:, None] + errors[:, None] * distances.reshape(-1, 2) * [-1, 1]
    is_sound = ((distances > NEAREST) & (distances < FARTHEST)).reshape(-1, 2)
    return np.where(is_sound.all(axis=1, keepdims=True), ends, np.nan)


def profile_tests(refits: Refits, contrasts: Floats, progress: Progress = silent) -> Floats:
    """For each coefficient, the p-value of the likelihood ratio against its being 0."""
    return np.asarray(chdtrc(1, refits.rises(list(contrasts[:, None]), progress)))


@np.errstate(divide="ignore", invalid="ignore")
def _ends(refits: Refits, outwards: Floats, U: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """How many standard errors t along each direction the interval ends, and the refits there.

    It is Newton's method on the root of the rise, which is nearly straight in t, kept inside a bracket.
    """
    U, found, going = U.copy(), np.full(len(U), np.nan), np.arange(len(U))
    inside, outside = np.zeros(len(U)), np.full(len(U), np.inf)
    near = 0.02 if refits.is_rough else 3e-3 if refits.is_costly else 1e-4  # the last step leaves about its square
    for _ in range(MOST_TRIES):
        t = np.vecdot(U[going], outwards[going])
        U[going], rises, gradients = refits.minima(U[going], list(outwards[going, None]), progress)
        short, slopes = Z_95 - np.sqrt(rises), np.vecdot(gradients, outwards[going])
        # Firth's objective can have several minima. A bracket that closes on no answer has an end from another one.
        stale = going[outside[going] - inside[going] < np.abs(short) * t / 100]
        inside[stale], outside[stale] = 0, np.inf
        inside[going], outside[going] = np.where(short > 0, (t, outside[going]), (inside[going], t))
        following = t + short * 2 * np.sqrt(rises) / slopes
        arrived = np.abs(short) < near
        found[going[arrived]] = following[arrived]

        low, high = inside[going], outside[going]
        is_safe = (low < following) & (following < np.minimum(high, 3 * t))
        following = np.where(is_safe | arrived, following, np.where(high < np.inf, (low + high) / 2, 2 * t))
        U[going] *= (following / t)[:, None]
        going = going[~arrived & ~np.isnan(rises)]
        if not going.size:
            break
    return found, U


def information(refits: Refits, contrasts: Floats) -> Floats:
    """How much evidence each coefficient of Firth's fit rests on.

    It is 1 / Σ p (1 - p) d⁴, where d is how far one standard error moves a row's log-odds. For a rare level that is
    n p (1 - p), which is about the count of its rarer class.
    """
    assert isinstance(refits.objective, FirthLikelihood)
    directions = refits.restated(contrasts)[1]
    moves = directions / np.linalg.norm(directions, axis=1, keepdims=True) @ refits.root.T
    total = np.zeros(len(contrasts))
    for X, _ in refits.objective.rows.blocks:
        squares = np.square(moves @ X.T) * root_variance(X @ refits.best)
        total += np.vecdot(squares, squares)
    return 1 / total
