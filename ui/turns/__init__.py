"""The server's one queue, and this thread's place in it. Outside `taking_turns`, nothing here has any effect."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from core.parallel import may_spread

from . import interrupts
from .queue import Queue, Turn

# All in seconds.
OFTEN = 0.002  # the most often that work checks in
SILENCE, SILENCE_IN_THE_WAY = 0.1, 0.003  # after which it is interrupted; the second if light work is held up
ROUND = 0.04
LAST_WORDS = 0.3  # for the small jobs that follow a stopped one
COMPANY = 5  # for this long after it had to wait, work keeps to one core
# A thread that wants the interpreter lock waits this long each time, and a page wants it thousands of times.
BRISK_SWITCH = 0.0002

QUEUE = Queue()
_joined = threading.Event()
_overdue: set[Turn] = set()


class _Mine(threading.local):
    turn: Turn | None = None
    may_be_interrupted = False


_mine = _Mine()


@contextmanager
def taking_turns(report: Callable[[Turn], None]) -> Iterator[None]:
    _start_watching()
    turn = QUEUE.join(report)
    _mine.turn, _mine.may_be_interrupted = turn, True
    try:
        with may_spread(lambda: time.monotonic() - turn.last_waited > COMPANY):
            _joined.set()
            _check_in(turn)
            yield
    finally:
        _mine.turn = None
        QUEUE.leave(turn)


def check_in() -> None:
    """Waits for this thread's turn, if it needs one."""
    turn = _mine.turn
    if turn and time.monotonic() - turn.seen > OFTEN:
        _check_in(turn)


def expect(seconds: float) -> None:
    """Before work whose size is known, so that a crowd of heavy jobs never begins as light ones."""
    if turn := _mine.turn:
        turn.expected = seconds
        _check_in(turn)


def resting() -> AbstractContextManager[None]:
    """For a block that only waits, as for an upload. It holds no turn, and nobody gives way to it."""
    return QUEUE.resting(_mine.turn) if _mine.turn else nullcontext()


def wind_down() -> None:
    """Once a stopped job has been met, so that Stop does not merely start the page's next one."""
    if turn := _mine.turn:
        turn.deadline = min(turn.deadline, time.monotonic() + LAST_WORDS)


def _check_in(turn: Turn) -> None:
    if turn in _overdue:
        _overdue.discard(turn)
        interrupts.switch(bool(_overdue))
    _mine.may_be_interrupted = False
    QUEUE.check_in(turn)
    _mine.may_be_interrupted = True  # not if that raised: what is being abandoned must be left to tidy up


def _interrupted() -> None:
    if _mine.turn in _overdue and _mine.may_be_interrupted:
        _check_in(_mine.turn)


@cache
def _start_watching() -> None:
    interrupts.handle_with(_interrupted)
    threading.Thread(target=_watch, name="turns", daemon=True).start()


def _watch() -> None:
    global _overdue
    usual_switch = sys.getswitchinterval()
    while True:
        _joined.wait(ROUND if QUEUE.turns or _overdue or sys.getswitchinterval() != usual_switch else None)
        _joined.clear()
        now, working = time.monotonic(), [turn for turn in QUEUE.turns if turn.is_working]
        patience = SILENCE_IN_THE_WAY if QUEUE.has_light_work else SILENCE
        _overdue = {turn for turn in working if now - turn.seen > (patience if turn.is_heavy else SILENCE)}
        interrupts.switch(bool(_overdue))
        sys.setswitchinterval(BRISK_SWITCH if any(turn.is_heavy for turn in working) else usual_switch)
