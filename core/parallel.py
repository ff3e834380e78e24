"""Spreading big array work over the cores. NumPy and Arrow release the interpreter lock as they work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from threadpoolctl import ThreadpoolController

WORKERS = min(os.cpu_count() or 1, 4)
# In cells of arithmetic, all told and for one item. Below these, threads cost more than they save.
WORTH_THREADS, WORTH_A_TASK = 1_000_000, 100_000
TEXT_COST = 5  # a cell of text, in cells of arithmetic
_cores = threading.Lock()
_may_spread: ContextVar[Callable[[], bool]] = ContextVar("may spread", default=lambda: True)


def each[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> Iterator[Result]:
    """`map`, in order. Only a few items are under way at once, so a caller that pauses or stops does so for all."""
    if cells < max(WORTH_THREADS, WORTH_A_TASK * len(items)) or len(items) < 2 or not _cores.acquire(blocking=False):
        yield from map(work, items)
        return
    pool, is_allowed = ThreadPoolExecutor(WORKERS), _may_spread.get()
    pending: deque[Future[Result]] = deque()
    try:
        # The matrix library's own threads would fight ours for the same cores.
        with _libraries().limit(limits=1, user_api="blas"):
            for item in items:
                if is_allowed():
                    pending.append(pool.submit(work, item))
                    if len(pending) > 2 * WORKERS:
                        yield pending.popleft().result()
                else:
                    while pending:
                        yield pending.popleft().result()
                    yield work(item)
            yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)
        _cores.release()


@contextmanager
def may_spread(is_allowed: Callable[[], bool]) -> Iterator[None]:
    """In the block, `each` asks before each item. On a no, it does that item in the caller's own thread."""
    with _may_spread.set(is_allowed):
        yield


def one_core_each() -> None:
    """For a server: visitors share the cores better when no one visitor's work spreads over them."""
    _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
