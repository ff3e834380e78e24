"""The perceptron, for comparison. It moves only on a mistake, so it stops at the first line that separates."""

import numpy as np

from ..streams import for_starting_weights
from ..types import Floats
from .objective import Rows


def perceptron(rows: Rows, seed: int, most_epochs: int = 1000) -> Floats:
    random = for_starting_weights(seed)
    w = random.normal(0, 1, (rows.X.shape[1],))
    signs = 2 * rows.y - 1
    for _ in range(most_epochs * len(rows)):
        mistakes = np.flatnonzero(signs * (rows.X @ w) <= 0)
        if not mistakes.size:
            break
        row = random.choice(mistakes)
        w = w + 0.1 * signs[row] * rows.X[row]
    return w
