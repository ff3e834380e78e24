"""The last word on separation: a linear program that looks for a direction that helps some rows and harms none."""

import numpy as np
import scipy  # it loads scipy.optimize on first use, which spares most commands a fifth of a second

from ..errors import InputError
from ..types import Floats
from .objective import Rows

UNDECIDED = (
    "The check for whether the classes are separable failed on these terms. Use fewer features or a lower degree, "
    "and look for extreme values."
)


def escape_by_linear_program(rows: Rows, complaint: str = UNDECIDED) -> Floats | None:
    """None means that there is no such direction. A program that fails proves nothing, so it raises."""
    signed = rows.X * (2 * rows.y - 1)[:, None]
    # Stretching a row or a column changes no sign, and stops one large value from hiding the rest in the tolerance.
    scale = np.array([np.median(np.abs(column[column != 0])) if column.any() else 1.0 for column in signed.T])
    signed = signed / scale
    signed /= np.abs(signed).max(axis=1, keepdims=True).clip(1e-300)
    largest = np.abs(signed).max(axis=0)
    largest[largest == 0] = 1
    signed = np.unique(signed / largest, axis=0)
    for method in ("highs-ds", "highs-ipm"):
        found = scipy.optimize.linprog(
            -signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1), method=method
        )
        if found.success:
            return found.x / largest / scale if (signed @ found.x).max() > 1e-6 else None
    raise InputError(complaint)
