"""Spreading big array work over the cores. NumPy and Arrow release the interpreter lock as they work."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache

from threadpoolctl import ThreadpoolController

WORKERS = min(os.cpu_count() or 1, 4)
# In cells of arithmetic, all told and for one item. Below these, threads cost more than they save.
WORTH_THREADS, WORTH_A_TASK = 1_000_000, 100_000
TEXT_COST = 5  # a cell of text, in cells of arithmetic
_cores = threading.Lock()


class Foreman:
    """This one leaves the workers alone. A server's makes them give way to other visitors."""

    def allows_workers(self) -> bool:
        """Asked before each item. On a no, the caller's own thread does it."""
        return True

    def supervising(self, unwanted: threading.Event) -> AbstractContextManager[None]:
        """Entered by a worker for each item. The event is set once nobody will take the result."""
        return nullcontext()


FOREMAN = ContextVar("foreman", default=Foreman())  # noqa: B039 - it has no state


def each[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> Iterator[Result]:
    """`map`, in order. Only a few items are under way at once, so a caller that pauses or stops does so for all."""
    if cells < max(WORTH_THREADS, WORTH_A_TASK * len(items)) or len(items) < 2 or not _cores.acquire(blocking=False):
        yield from map(work, items)
        return
    pool, foreman, unwanted = ThreadPoolExecutor(WORKERS), FOREMAN.get(), threading.Event()
    pending: deque[Future[Result]] = deque()

    def supervised(item: Item) -> Result:
        with foreman.supervising(unwanted):
            return work(item)

    def all_but(newest: int) -> Iterator[Result]:
        while len(pending) > newest:
            if wait([pending[0]], 0.01).done:  # a loop, because a server cannot interrupt one long wait
                yield pending.popleft().result()

    try:
        # The matrix library's own threads would fight ours for the same cores.
        with _libraries().limit(limits=1, user_api="blas"):
            for item in items:
                if foreman.allows_workers():
                    pending.append(pool.submit(supervised, item))
                    yield from all_but(2 * WORKERS)
                else:
                    yield from all_but(0)
                    yield work(item)
            yield from all_but(0)
    finally:
        unwanted.set()
        pool.shutdown(cancel_futures=True)
        _cores.release()


@contextmanager
def on_one_core() -> Iterator[None]:
    """For products too narrow to share out, which the matrix library's threads only slow down."""
    if not _cores.acquire(blocking=False):  # whoever has them has set the same limit
        yield
        return
    try:
        with _libraries().limit(limits=1, user_api="blas"):
            yield
    finally:
        _cores.release()


def one_core_each() -> None:
    """For a server: visitors share the cores better when no one visitor's work spreads over them."""
    _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
