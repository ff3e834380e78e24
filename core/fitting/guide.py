"""A few rows that stand for a long table in Firth's penalty, while the fit looks for a place to start."""

import numpy as np

from ..streams import Stream, scattered
from ..types import Floats, Progress
from .likelihood import Likelihood
from .matrices import lower_inverse, root_of, squared_lengths
from .objective import Rows

RARE = 0.2  # the leverage that such a row would have in the sample
SKETCH = 8  # random directions, which give that well enough
TAME = 10  # standard deviations


def guide_to(rows: Rows, progress: Progress) -> Likelihood | None:
    """A sample for the common rows, and every row that is unlike it, such as those of a rare level.

    None for a short table, and for one with long tails: its objective may have several minima, and a guide could
    lead to another than the one that is reached from zero.
    """
    size = max(30 * rows.X.shape[1], len(rows) // 40, 500)
    if len(rows) <= 5 * size:
        return None
    sample = scattered(len(rows), size)
    X = rows.take(sample).X
    products = X.T @ X
    factor = root_of(products + np.diag(1e-6 * products.diagonal() + 1e-12))
    if factor is None:
        return None
    sketch = lower_inverse(factor).T @ Stream.SAMPLES.of(0).normal(0, SKETCH**-0.5, (len(factor), SKETCH))
    is_rare = squared_lengths(rows.X, sketch, progress) > RARE
    rare, common = np.flatnonzero(is_rare), sample[~is_rare[sample]]
    if len(rare) > size:
        return None
    chosen = rows.take(np.append(rare, common))
    if _has_tails(chosen.X, X):
        return None
    cases = np.append(np.ones(len(rare)), np.full(len(common), (len(rows) - len(rare)) / len(common)))
    return Likelihood(chosen.X, chosen.y * cases, cases)


def _has_tails(X: Floats, sample: Floats) -> bool:
    is_level = ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)
    return bool((np.abs(X - sample.mean(axis=0)).max(axis=0) > TAME * sample.std(axis=0))[~is_level].any())
