"""Many fits of one number each, as crude odds ratios need."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice

import numpy as np

from ..types import Floats, Progress, silent
from .objective import logit, sigmoid

BLOCK_CELLS, MOST_STEPS = 40_000, 10
SETTLED = 1e-6  # the largest change in log-odds of the last step, after which the standard error is as good


def single_slopes(columns: Iterator[Floats], how_many: int, y: Floats, progress: Progress = silent) -> Floats:
    """For each column alone, with an intercept: its slope and standard error.

    They are NaN where plain Newton steps do not settle soon, as under separation or with a huge value.
    """
    found = np.empty((how_many, 2))
    together = max(BLOCK_CELLS // len(y), 1)
    for at in range(0, how_many, together):
        found[at : at + together] = _fitted(np.array(list(islice(columns, together))), y)
        progress(at / how_many)
    return found


@np.errstate(all="ignore")
def _fitted(x: Floats, y: Floats) -> Floats:
    """`x` has a row for each fit, and is overwritten."""
    x -= x.mean(axis=1, keepdims=True)
    reach = np.maximum(x.max(axis=1), -x.min(axis=1))
    x /= reach[:, None]
    share, of_events = float(y.mean()), x @ y
    bias, slope = np.full(len(x), logit(share)), of_events / (share * (1 - share) * np.vecdot(x, x))  # the first step
    for _ in range(MOST_STEPS):
        blocks = (_sums(x[:, at : at + BLOCK_CELLS], bias, slope) for at in range(0, len(y), BLOCK_CELLS))
        sum_p, sum_px, sum_v, sum_vx, sum_vxx = reduce(np.add, blocks)
        centre, short = sum_vx / sum_v, share * len(y) - sum_p
        precision = sum_vxx - centre * sum_vx
        slope_step = (of_events - sum_px - centre * short) / precision
        bias_step = short / sum_v - centre * slope_step
        bias, slope = bias + bias_step, slope + slope_step
        settled = np.abs(bias_step) + np.abs(slope_step) < SETTLED
        if settled.all():
            break
    return np.where(settled, [slope / reach, precision**-0.5 / reach], np.nan).T


def _sums(x: Floats, bias: Floats, slope: Floats) -> Floats:
    """Of p and p x, and with v = p (1 - p), of v, v x and v x²."""
    p = sigmoid(slope[:, None] * x + bias[:, None])
    v = p - p * p
    vx = v * x
    return np.array([p.sum(axis=1), np.vecdot(p, x), v.sum(axis=1), vx.sum(axis=1), np.vecdot(vx, x)])
