"""How much better one model does than another on the same rows. Pairing the rows cancels the luck that both share."""

import numpy as np
from scipy.special import stdtrit

from ..fitting.objective import cross_entropy
from ..models.fitted import Z_95
from .metrics import Estimate, Judged

NO_DIFFERENCE = Estimate(0.0, 0.0, 0.0)


def say_the_same(first: Judged, second: Judged) -> bool:
    """Whether they differ only by rounding, which is no evidence however consistent it is."""
    return bool(np.allclose(first.z, second.z, rtol=1e-6, atol=1e-6))


def log_loss_difference(model: Judged, baseline: Judged) -> Estimate:
    """With the paired t interval."""
    if say_the_same(model, baseline):
        return NO_DIFFERENCE
    gaps = cross_entropy(model.z, model.y) - cross_entropy(baseline.z, baseline.y)
    if not np.ptp(gaps):  # one row, or all alike: they show no spread to go by
        return Estimate(float(gaps.mean()))
    return _within(float(gaps.mean()), stdtrit(len(gaps) - 1, 0.975) * gaps.std(ddof=1) / len(gaps) ** 0.5)


def auc_difference(model: Judged, baseline: Judged) -> Estimate:
    """With the paired interval of DeLong, DeLong and Clarke-Pearson (1988)."""
    if not model.has_both:
        return Estimate(np.nan)
    if say_the_same(model, baseline):
        return NO_DIFFERENCE
    gaps = [own - other for own, other in zip(model.placements, baseline.placements, strict=True)]
    if min(map(len, gaps)) < 2:
        return Estimate(float(gaps[0].mean()))
    return _within(float(gaps[0].mean()), Z_95 * sum(gap.var(ddof=1) / len(gap) for gap in gaps) ** 0.5)


def _within(value: float, margin: float) -> Estimate:
    return Estimate(value, float(value - margin), float(value + margin))
