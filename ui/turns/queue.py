"""Heavy work takes turns, so that one visitor cannot slow the rest.

Whatever answers a request has a `Turn`. It starts light, and waits only to begin, behind other light work. Once it has
taken a while, or is expected to, it is heavy: it goes on only at the front of the queue, and pauses while light work is
being done. Small jobs are at the front for two slices of time in three, and the oldest for the third, so none starves.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

AT_ONCE = min(max((os.process_cpu_count() or 1) - 1, 1), 4)  # a core is left for the pages
# The rest are in seconds.
LIGHT = 0.1  # of its own thread's time on a processor
LIGHT_ON_THE_CLOCK = 1  # this catches work that other threads or processes do for it
LIGHT_STEP = 0.04  # for a guess, which covers only one of its steps
HEAD_START = 0.1  # the longest that light work holds up the next
SLICE = 0.3
LINGER = 0.01  # for the server to send a page that has been drawn
MOST_COURTESY = 1  # after giving way for this long, heavy work has a slice whatever else is going on
ABSENT = 1  # work that is stuck in one call for this long does not hold up the queue
GLANCE, DOZE = 0.005, 0.1  # between looks at the queue, from its front and from further back


@dataclass(eq=False)
class Turn:
    """`report` is called whenever it checks in or waits. It may raise, which abandons the work."""

    report: Callable[[Turn], None]
    arrived: float
    seen: float  # when it last checked in
    processor_at_first: float
    is_optional: bool  # then its heavy work comes after everyone else's
    began: float | None = None
    worked: float = 0
    expected: float = 0
    is_heavy: bool = False
    is_resting: bool = False
    waiting_since: float | None = None
    last_waited: float = -math.inf
    stop: str = ""  # the Stop that it is winding down for, which `report` enforces
    called: threading.Event = field(default_factory=threading.Event)

    @property
    def size(self) -> int:
        """Coarse, so that like jobs go one after another, and do not all hold their memory at once."""
        return int(math.log(max(self.worked, self.expected, LIGHT) / LIGHT, 4))

    @property
    def is_working(self) -> bool:
        return not self.is_resting and self.waiting_since is None


class Queue:
    def __init__(
        self,
        at_once: int = AT_ONCE,
        clock: Callable[[], float] = time.monotonic,
        processor: Callable[[], float] = time.thread_time,
    ) -> None:
        self.at_once, self.clock, self.processor = at_once, clock, processor
        self.turns: tuple[Turn, ...] = ()  # replaced whole, so that it can be read without the lock
        self.last_waited = -math.inf  # when any heavy work did
        self._lock = threading.Lock()
        self._light_until = -math.inf
        self._giving_way_since: float | None = None

    def join(self, report: Callable[[Turn], None], is_optional: bool = False) -> Turn:
        turn = Turn(report, self.clock(), self.clock(), self.processor(), is_optional)
        with self._lock:
            self.turns += (turn,)
        return turn

    def leave(self, turn: Turn) -> None:
        with self._lock:
            self.turns = tuple(other for other in self.turns if other is not turn)
        if not turn.is_heavy:
            self._light_until = self.clock() + LINGER
        self._call_the_front()

    def check_in(self, turn: Turn) -> None:
        """From the turn's own thread. Returns when it may go on."""
        try:
            while pause := self.pause_for(turn):
                turn.report(turn)
                turn.called.wait(pause)
                turn.called.clear()
        finally:
            turn.waiting_since = None
        turn.report(turn)

    def pause_for(self, turn: Turn) -> float:
        """How long to wait before asking again, or 0 to go on."""
        now = self.clock()
        if turn.is_working:
            turn.worked += now - turn.seen
        turn.seen = now
        used = self.processor() - turn.processor_at_first
        turn.is_heavy |= used > LIGHT or turn.worked > LIGHT_ON_THE_CLOCK or turn.expected > LIGHT_STEP
        pause = self._pause(turn)
        if not pause:
            turn.waiting_since, turn.began = None, now if turn.began is None else turn.began
            return 0
        if turn.waiting_since is None:
            turn.waiting_since = now
            self._call_the_front()
        if turn.is_heavy:
            turn.last_waited = self.last_waited = now
        return pause

    @contextmanager
    def resting(self, turn: Turn) -> Iterator[None]:
        self.pause_for(turn)  # to count the work so far
        was_resting, turn.is_resting, turn.waiting_since = turn.is_resting, True, None
        self._call_the_front()
        try:
            yield
        finally:
            turn.is_resting, turn.seen = was_resting, self.clock()

    @property
    def has_light_work(self) -> bool:
        now = self.clock()
        light = (turn for turn in self.turns if not turn.is_heavy and not turn.is_resting)
        return now < self._light_until or any(now - turn.seen < ABSENT for turn in light)

    def ahead_of(self, turn: Turn) -> int:
        """How many heavy jobs come before it, in the order that holds for most of the time."""
        heavy = self._heavy(by_size=True)
        return heavy.index(turn) if turn in heavy else 0

    def _heavy(self, by_size: bool) -> list[Turn]:
        heavy = (turn for turn in self.turns if turn.is_heavy and not turn.is_resting)  # the oldest first
        return sorted(heavy, key=lambda turn: (turn.is_optional, by_size and turn.size))

    def _pause(self, turn: Turn) -> float:
        if turn.is_resting:
            return 0
        if not turn.is_heavy:
            return DOZE if turn.began is None and turn not in self._light_front() else 0
        if turn not in self._front():
            return DOZE
        return GLANCE if self._gives_way() else 0

    def _light_front(self) -> list[Turn]:
        """One at most: pages that are drawn together fight over the interpreter lock, and all take longer."""
        now = self.clock()
        light = (turn for turn in self.turns if not turn.is_heavy and not turn.is_resting)
        return next(([turn] for turn in light if turn.began is None or now - turn.began < HEAD_START), [])

    def _front(self) -> list[Turn]:
        now = self.clock()
        heavy = self._heavy(by_size=bool(int(now / SLICE) % 3))
        stuck = [turn for turn in heavy if now - turn.seen > ABSENT]
        # The excuse is limited, or a run of long calls would put everyone to work at once.
        room = max(min(self.at_once, 2 * self.at_once - len(stuck)), 0)
        return [turn for turn in heavy if turn not in stuck][:room]

    def _gives_way(self) -> bool:
        if not self.has_light_work:
            self._giving_way_since = None
            return False
        now, since = self.clock(), self._giving_way_since
        if since is None:
            since = self._giving_way_since = now
        return (now - since) % (MOST_COURTESY + SLICE) < MOST_COURTESY

    def _call_the_front(self) -> None:
        for turn in self._light_front() + self._front():
            turn.called.set()
