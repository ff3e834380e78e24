"""The 95% interval of a case's probability: that of its log-odds, through the sigmoid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..fitting.objective import sigmoid
from ..fitting.profile import Z_95, information, profile_intervals
from ..prepare.features import Category, Input
from ..types import Floats, Ints, Progress, part, silent
from ..words import percent
from .fitted import Fitted
from .profile_budget import LITTLE_INFORMATION, is_quick

Texts = NDArray[np.object_]
MOST_SECONDS, MOST_PRODUCTS = 60, 1e11  # for profiling Firth's cases, and for finding those that need it
OF_A_RUN = "A run has no interval: that needs the exact optimum. Use Best fit, with no penalty."
OF_A_PENALTY = "A penalised fit has no interval: the penalty shrinks the weights on purpose, so one would mislead."
OF_SAVED_FIRTH = "Firth's fit needs its training rows for an interval, and a saved model has none. Fit it again."
TOO_SLOW = "No interval: Firth's fit must be made again for each such case, which would take too long here."
UNSETTLED = "No interval: the fit does not settle at its ends."
UNSCORED = "No interval: the case has no prediction."


@dataclass(frozen=True)
class Interval:
    low: float = np.nan
    high: float = np.nan
    why_none: str = ""

    def __bool__(self) -> bool:
        return not self.why_none

    @property
    def sentence(self) -> str:
        return self.why_none or f"95% interval: {percent(self.low, 2)} to {percent(self.high, 2)}."


def why_no_intervals(model: Fitted) -> str:
    """Empty for a model that has them, for complete cases at least."""
    if model.why_no_tests:
        return OF_A_RUN if model.method == "gradient descent" else OF_A_PENALTY
    return OF_SAVED_FIRTH if model.method == "Firth" and model.why_no_refits else ""


@np.errstate(over="ignore", invalid="ignore")
def intervals(model: Fitted, inputs: Sequence[Input], z: Floats, progress: Progress = silent) -> tuple[Floats, Texts]:
    """Each case's two ends, and the reason where it has none."""
    ends, why = np.full((len(z), 2), np.nan), np.full(len(z), why_no_intervals(model), object)
    if model.covariance is None or why_no_intervals(model):
        return ends, why
    for feature, values in zip(model.recipe.features, inputs, strict=True):
        unknown = values < 0 if isinstance(feature, Category) else np.isnan(values)
        why[unknown] = f"No interval: {feature.name} is missing or unseen, and one would leave that doubt out."
    why[~np.isfinite(z)] = UNSCORED
    whole, size = np.flatnonzero(why == ""), max(250_000 // len(model.weights), 1000)

    def terms(rows: Ints) -> Floats:
        return model.recipe.matrix([values[rows] for values in inputs], len(rows))

    for at in range(0, len(whole), size):
        X = terms(rows := whole[at : at + size])
        errors = np.sqrt(np.maximum(np.vecdot(X @ model.covariance, X), 0))
        ends[rows] = z[rows, None] + Z_95 * errors[:, None] * [-1, 1]
        progress(at / len(whole) * (model.method != "Firth"))
    if model.method == "Firth" and whole.size:
        ends[whole], why[whole] = _of_firth(model, terms(whole), ends[whole], progress)
    why[(why == "") & np.isnan(ends).any(axis=1)] = UNSETTLED
    ends[why != ""] = np.nan
    return sigmoid(ends), why


def _of_firth(model: Fitted, X: Floats, wald: Floats, progress: Progress) -> tuple[Floats, Texts]:
    """Wald's interval fails under separation, so a case is profiled, as a coefficient is.

    In a large fit, Wald's stands for a case that rests on enough rows.
    """
    X, first, back = np.unique(X, axis=0, return_index=True, return_inverse=True)
    refits, ends, why = model.refits(), wald[first], np.full(len(X), "", object)
    is_thin = np.ones(len(X), bool)
    if not is_quick(model.row_count, len(model.weights)) and X.size * model.row_count < MOST_PRODUCTS:
        for at in range(0, len(X), 256):
            is_thin[at : at + 256] = information(refits, X[at : at + 256]) < LITTLE_INFORMATION
            progress(0.1 * at / len(X))
    if is_thin.sum() * model.refit_seconds > MOST_SECONDS:
        why[is_thin] = TOO_SLOW
    elif is_thin.any():
        ends[is_thin] = profile_intervals(refits, X[is_thin], part(progress, 0.1, 1))
    return ends[back], why[back]
