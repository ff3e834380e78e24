"""Every use of chance, by name. Links and saved models depend on these numbers, so none may ever change."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from .types import Ints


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
    SAMPLES = 9

    def of(self, seed: int, *place: int) -> np.random.Generator:
        return np.random.default_rng([seed, self.value, *place])


@lru_cache(maxsize=16)  # every column of a table asks for the same rows
def scattered(length: int, size: int) -> Ints:
    """`size` places in range(length), in order, or all if there are no more. They are the same at every call.

    Each is drawn from its own stretch, since every k-th row of data that repeats can be all of one kind.
    """
    if length <= size:
        places = np.arange(length)
    else:
        edges = np.arange(size + 1) * length // size
        places = edges[:-1] + (Stream.SAMPLES.of(0).random(size) * np.diff(edges)).astype(int)
    places.flags.writeable = False
    return places


def for_starting_weights(seed: int) -> np.random.RandomState:
    """The older generator, which courses use, so that their weights can be reproduced."""
    return np.random.RandomState(seed)


def for_made_up_data() -> np.random.RandomState:
    """The same rows whatever the seed, and in every version of NumPy."""
    return np.random.RandomState(7)
