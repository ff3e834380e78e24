"""Every use of chance, by name. Links and saved models depend on these numbers, so none may ever change."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    """One seed serves them all, and drawing more from one never moves another."""

    SPLIT = 1
    BATCHES = 2
    TRAINING_DRAWS = 3
    TEST_DRAWS = 4
    PREDICTIONS = 5
    REPEATED_DRAWS = 6
    ONE_CASE = 7
    JITTER = 8

    def of(self, seed: int, *place: int) -> np.random.Generator:
        return np.random.default_rng([seed, self.value, *place])


def for_starting_weights(seed: int) -> np.random.RandomState:
    """The older generator, which courses use, so that their weights can be reproduced."""
    return np.random.RandomState(seed)


def for_made_up_data() -> np.random.RandomState:
    """The same rows whatever the seed, and in every version of NumPy."""
    return np.random.RandomState(7)
