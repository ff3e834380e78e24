"""The threads of `core.parallel.each`. They pause and stop with the turn that they work for."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass

from core.parallel import Foreman

from .queue import GLANCE, Turn

COMPANY = 1  # for so many seconds after it had to wait, heavy work keeps to one core


@dataclass(frozen=True)
class _Task:
    turn: Turn
    unwanted: threading.Event

    @property
    def must_halt(self) -> bool:
        return self.unwanted.is_set() or self.turn.waiting_since is not None


_running: dict[int, _Task] = {}  # by thread


@dataclass(frozen=True)
class TurnsForeman(Foreman):
    turn: Turn

    def allows_workers(self) -> bool:
        return time.monotonic() - self.turn.last_waited > COMPANY

    @contextmanager
    def supervising(self, unwanted: threading.Event) -> Iterator[None]:
        _running[threading.get_ident()] = _Task(self.turn, unwanted)
        try:
            yield
        finally:
            _running.pop(threading.get_ident(), None)


def any_must_halt() -> bool:
    return any(task.must_halt for task in _running.copy().values())


def halt_if_told() -> None:
    """In any thread. It does nothing in one that is no worker."""
    thread = threading.get_ident()
    task = _running.get(thread)
    if task and task.must_halt:
        del _running[thread]
        while task.must_halt:
            if task.unwanted.wait(GLANCE):
                raise CancelledError
        _running[thread] = task
