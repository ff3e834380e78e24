"""How long profiling takes, and so how much of Firth's fit is profiled without being asked for."""

import numpy as np

from ..types import Floats, Ints

QUICK_PROFILE = 3e6  # rows × weights³ for which profiling every term of Firth's fit takes well under a second
REFINING_SECONDS, FOR_ONE_TERM = 4, 20  # that a larger one may take unasked; and if only one term is then refined
LITTLE_INFORMATION = 5  # as in the rule that a table's expected counts should reach 5


def plain_seconds(rows: int, weights: int) -> float:
    """Roughly how long one coefficient's profile takes on a laptop."""
    return rows * (weights + 100) * 1e-9


def firth_seconds(rows: int, information: Floats) -> float:
    """The same for Firth's fit, given the evidence that each coefficient rests on."""
    size = len(information)
    if (information < LITTLE_INFORMATION).all():  # as under complete separation, where the ends lie far out
        return 0.05 + rows * (size**2 + 800) * 3e-8
    return 0.05 + rows * size**2 * 2e-9


def is_quick(rows: int, weights: int) -> bool:
    return rows * weights**3 <= QUICK_PROFILE


def thinnest_affordable(rows: int, information: Floats) -> Ints:
    """The places of the coefficients that most need a profile, as many as there is time for."""
    seconds = firth_seconds(rows, information)
    affordable = max(int(REFINING_SECONDS / seconds), seconds < FOR_ONE_TERM)
    thin = int(np.count_nonzero(information < LITTLE_INFORMATION))
    return np.argsort(information, kind="stable")[: min(affordable, thin)]
