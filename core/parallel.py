"""Spreading big array work over the cores. NumPy and Arrow release the interpreter lock as they work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from threadpoolctl import ThreadpoolController

WORKERS = min(os.cpu_count() or 1, 4)
# In cells of arithmetic, all told and for one item. Below these, threads cost more than they save.
WORTH_THREADS, WORTH_A_TASK = 1_000_000, 100_000
TEXT_COST = 5  # a cell of text, in cells of arithmetic
_cores = threading.Lock()


def each[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> Iterator[Result]:
    """`map`, in order. Only a few items are under way at once, so a caller that pauses or stops does so for all."""
    if cells < max(WORTH_THREADS, WORTH_A_TASK * len(items)) or len(items) < 2 or not _cores.acquire(blocking=False):
        yield from map(work, items)
        return
    try:
        # The matrix library's own threads would fight ours for the same cores.
        with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(WORKERS) as pool:
            pending: deque[Future[Result]] = deque()
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 2 * WORKERS:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
    finally:
        _cores.release()


def one_core_each() -> None:
    """For a server: visitors share the cores better when no one visitor's work spreads over them."""
    _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
