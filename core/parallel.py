"""Spreading big array work over the cores. NumPy and Arrow release the interpreter lock as they work."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 4)
WORTH_THREADS = 300_000  # cells; below this, starting threads costs more than it saves


def each(work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> Iterator[Result]:
    """`map`, in order. Closing the iterator early abandons the items not yet started."""
    if cells < WORTH_THREADS or len(items) < 2:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(WORKERS) as pool:
            yield from pool.map(work, items)
