"""The server's one queue, and this thread's place in it. Outside `taking_turns`, nothing here has any effect."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from core.parallel import FOREMAN

from . import interrupts, workers
from .queue import Queue, Turn

# All in seconds.
OFTEN = 0.002  # the most often that work checks in
SILENCE, SILENCE_IN_THE_WAY = 0.1, 0.003  # after which it is interrupted; the second while it holds light work up
ROUND = 0.04  # between the watcher's looks
LAST_WORDS = 0.3  # for each job that follows a stopped one, so that the small ones finish
# Beside a Python loop, each use of the socket waits this long for the interpreter lock. Python's own figure is 5 ms.
BRISK_SWITCH, BRISK_FOR = 0.0002, 10

QUEUE = Queue()
_first_use = threading.Lock()
_news = threading.Event()  # wakes the watcher
_overdue: set[Turn] = set()


class _Mine(threading.local):
    turn: Turn | None = None
    may_be_interrupted = False


_mine = _Mine()


@contextmanager
def taking_turns(report: Callable[[Turn], None], is_optional: bool = False) -> Iterator[None]:
    if _first_use.acquire(blocking=False):
        interrupts.handle_with(_interrupted)
        threading.Thread(target=_watch, name="turns", daemon=True).start()
    turn = _mine.turn = QUEUE.join(report, is_optional)
    try:
        _news.set()
        _check_in(turn)
        with FOREMAN.set(workers.TurnsForeman(turn)):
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


def wind_down(stop: str) -> None:
    """So that Stop does not merely start the page's next job. `stop` names the job that it was pressed on."""
    if turn := _mine.turn:
        turn.stop = stop


def _check_in(turn: Turn) -> None:
    if turn in _overdue:
        _overdue.discard(turn)
        _news.set()
    _mine.may_be_interrupted = False
    QUEUE.check_in(turn)
    _mine.may_be_interrupted = True  # not if that raised: what is being abandoned must be left to tidy up


def _interrupted() -> None:
    if _mine.turn is None:
        workers.halt_if_told()
    elif _mine.turn in _overdue and _mine.may_be_interrupted:
        _check_in(_mine.turn)


def _watch() -> None:
    """Switches interrupts on for as long as some thread has to be reached."""
    global _overdue
    usual_switch = sys.getswitchinterval()
    while True:
        _news.clear()
        turns, now = QUEUE.turns, time.monotonic()
        working = [turn for turn in turns if turn.is_working]
        patience = SILENCE_IN_THE_WAY if QUEUE.has_light_work else SILENCE
        _overdue = {turn for turn in working if now - turn.seen > (patience if turn.is_heavy else SILENCE)}
        interrupts.switch(bool(_overdue) or workers.any_must_halt())
        is_contested = now - QUEUE.last_waited < BRISK_FOR and any(turn.is_heavy for turn in working)
        sys.setswitchinterval(BRISK_SWITCH if is_contested else usual_switch)
        _news.wait(ROUND if turns else None)
