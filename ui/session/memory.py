"""Keeps the server within its memory budget.

A step claims what it may take before it starts. What is in use is measured, so wrong guesses do not add up.
When room is short, idle tabs are dropped, and their browsers restore them. Failing that, the step waits for a while,
and is then refused.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cache

import psutil
import pyarrow as pa

from core.limits import MEGABYTE, make_room
from core.types import Progress

from .. import turns
from .allowance import memory_budget
from .cache import TICKETS, Cache, Halted, Job

TINY = 2 * MEGABYTE  # such as any step on a built-in dataset. It is never refused.
SMALL = 20 * MEGABYTE
RESERVE = 0.1  # of the budget, kept for small steps
LEAST_ROOM = 100 * MEGABYTE
IDLE_SECONDS, PATIENCE, GLANCE_SECONDS = 10, 30, 0.1

Waiting = Callable[[], AbstractContextManager[Progress]]


class NoRoom(Halted):
    """Not an InputError: nothing is wrong with the file or the settings, so none may be set aside for it."""

    def __init__(self, sentence: str) -> None:
        super().__init__(sentence, "Try again", Job("memory", ""))


def resident() -> int:
    return psutil.Process().memory_info().rss


def release() -> None:
    """Hands back to the system what Arrow, NumPy and Python have freed."""
    pa.default_memory_pool().release_unused()


@dataclass(eq=False)
class Claim:
    tab: Cache
    size: int = 0


@dataclass(eq=False)
class Memory:
    budget: int
    floor: int  # what the server takes with no visitors
    in_use: Callable[[], int] = resident
    tabs: Callable[[], list[Cache]] = lambda: list(TICKETS.values())
    _claims: set[Claim] = field(default_factory=set)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def claimed(self, tab: Cache, size: int, waiting: Waiting) -> Iterator[None]:
        """For one step. The checks in core/limits.py raise the claim as they learn how big the step is."""
        claim = Claim(tab)
        self._claims.add(claim)
        token = make_room.set(lambda more: self._raise(claim, more, waiting))
        try:
            self._raise(claim, size, waiting)
            yield
        finally:
            make_room.reset(token)
            self._claims.discard(claim)
            tab.touch()

    def check_could_fit(self, tab: Cache, size: int) -> None:
        """Even on an empty server. What could not is refused at once, and nobody is dropped for it."""
        if size > TINY and self.floor + tab.size + size > self._ceiling(size):
            raise self._too_much(tab.size + size, size)

    def tidy(self) -> None:
        """Results that are too small to claim for add up too."""
        release()
        with self._lock:
            self._drop_idle_tabs(0, self._ceiling(self.budget))

    def _raise(self, claim: Claim, size: int, waiting: Waiting) -> None:
        if size <= max(TINY, self._claimed_by_tab().get(claim.tab, 0)):
            return
        self.check_could_fit(claim.tab, size)
        if self._granted(claim, size):
            return
        if not self._has_company(claim.tab):
            raise self._too_much(self.in_use() - self.floor + size, size)
        has_just_waited = time.monotonic() - claim.tab.refused_at < 1  # several parts of a page ask in turn
        if has_just_waited or not self._granted_in_time(claim, size, waiting):
            claim.tab.refused_at = time.monotonic()
            raise NoRoom(f"{_needs(size)}, and other visitors are using it. Try again in a minute.")

    def _granted_in_time(self, claim: Claim, size: int, waiting: Waiting) -> bool:
        started = time.monotonic()
        with waiting() as progress, turns.resting():
            while (waited := time.monotonic() - started) < PATIENCE:
                progress(waited / PATIENCE)
                time.sleep(GLANCE_SECONDS)
                if self._granted(claim, size):
                    return True
        return False

    def _granted(self, claim: Claim, size: int) -> bool:
        with self._lock:
            fits = self._drop_idle_tabs(size + self._claimed_by_others(claim.tab), self._ceiling(size))
            claim.size = size if fits else claim.size
        return fits

    def _drop_idle_tabs(self, size: int, ceiling: int) -> bool:
        """The longest idle first, until so much more fits. Whether it does."""
        while self.in_use() + size > ceiling:
            busy, since = self._claimed_by_tab(), time.monotonic() - IDLE_SECONDS
            idle = [tab for tab in self.tabs() if tab not in busy and tab.used_at < since and tab.size > TINY]
            if not idle:
                return False
            min(idle, key=lambda tab: tab.used_at).drop()
            release()
        return True

    def _ceiling(self, size: int) -> int:
        return self.budget if size <= SMALL else int(self.budget - RESERVE * (self.budget - self.floor))

    def _claimed_by_tab(self) -> dict[Cache, int]:
        """A step inside another takes no more than the larger of the two."""
        sizes: dict[Cache, int] = {}
        for claim in self._claims.copy():
            sizes[claim.tab] = max(claim.size, sizes.get(claim.tab, 0))
        return sizes

    def _claimed_by_others(self, tab: Cache) -> int:
        return sum(size for other, size in self._claimed_by_tab().items() if other is not tab)

    def _has_company(self, tab: Cache) -> bool:
        return bool(self._claimed_by_others(tab)) or any(one is not tab and one.size > TINY for one in self.tabs())

    def _too_much(self, in_all: int, size: int) -> NoRoom:
        """`in_all` is the step's `size` with what the tab holds already."""
        most = (self._ceiling(size) - self.floor) // MEGABYTE
        return NoRoom(
            f"{_needs(in_all)}, and it has {most:,} MB for all visitors. "
            "Use fewer rows, columns or terms. The server's host can allow more with --memory."
        )


def _needs(size: int) -> str:
    return f"This needs about {math.ceil(size / MEGABYTE):,} MB of the server's memory"


@cache
def server_memory() -> Memory:
    """The server first asks for it at its start, once the class's datasets are read."""
    floor = resident()
    return Memory(max(memory_budget(), floor + LEAST_ROOM), floor)
