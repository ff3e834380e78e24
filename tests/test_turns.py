"""Heavy work takes turns. The queue's clocks are the test's own, so nothing here depends on the machine's speed."""

import threading
from collections import Counter
from itertools import count

import pytest

from core import parallel
from core.words import listing
from ui import turns
from ui.turns.queue import ABSENT, HEAD_START, LIGHT, LINGER, MOST_COURTESY, SLICE, Queue

STEP = 0.01


class Room:
    def __init__(self, at_once=1):
        self.now = self.processor = 0.0
        self.queue = Queue(at_once, lambda: self.now, lambda: self.processor)

    def join(self, expected=0.0, is_optional=False):
        turn = self.queue.join(lambda _: None, is_optional)
        turn.expected = expected
        self.queue.pause_for(turn)
        return turn

    def goes(self, turn):
        return not self.queue.pause_for(turn)

    def shares(self, seconds, *asking):
        """The share of the time for which each may work."""
        steps, went = round(seconds / STEP), Counter()
        for _ in range(steps):
            self.now += STEP
            went.update(turn for turn in asking if self.goes(turn))
        return [went[turn] / steps for turn in asking]


def test_one_who_is_alone_never_waits():
    room = Room()
    assert room.shares(30, room.join(expected=30)) == [1]


def test_a_job_knows_how_many_come_before_it():
    room = Room()
    big, also_big, small, _light = room.join(expected=50), room.join(expected=50), room.join(expected=1), room.join()
    assert [room.queue.ahead_of(turn) for turn in (small, big, also_big)] == [0, 1, 2]
    room.queue.leave(big)
    assert room.queue.ahead_of(also_big) == 1


def test_heavy_work_pauses_for_light_work_and_never_the_reverse():
    room = Room()
    heavy, light = room.join(expected=5), room.join()
    assert room.shares(0.1, heavy, light) == [0, 1]
    room.queue.leave(light)
    assert not room.goes(heavy)  # the page has yet to be sent
    room.now += 2 * LINGER
    assert room.goes(heavy)


def test_light_work_begins_in_order_and_a_slow_page_is_soon_passed():
    room = Room()
    first, second, third = room.join(), room.join(), room.join()
    assert room.shares(HEAD_START / 2, first, second, third) == [1, 0, 0]
    room.queue.leave(first)
    assert second.called.is_set()
    assert room.shares(HEAD_START / 2, second, third) == [1, 0]
    room.now += HEAD_START
    assert room.shares(HEAD_START / 2, second, third) == [1, 1]


def test_work_of_unknown_size_needs_a_turn_once_it_has_used_the_processor():
    room = Room()
    unknown, _light = room.join(), room.join()
    assert room.goes(unknown)
    room.processor += 2 * LIGHT
    assert not room.goes(unknown)


@pytest.mark.parametrize("at_once", [1, 3])
def test_like_jobs_go_in_the_order_that_they_came(at_once):
    room = Room(at_once)
    jobs = [room.join(expected=20) for _ in range(20)]
    assert room.shares(2, *jobs) == [1] * at_once + [0] * (20 - at_once)
    room.queue.leave(jobs[0])
    assert jobs[at_once].called.is_set()
    assert room.shares(1, *jobs[1:]) == [1] * at_once + [0] * (19 - at_once)


def test_a_long_job_neither_blocks_a_shorter_one_nor_starves():
    room = Room()
    jobs = room.join(expected=600), room.join(expected=600), room.join(expected=10)
    assert room.shares(30 * SLICE, *jobs) == pytest.approx([1 / 3, 0, 2 / 3], abs=0.02)


def test_a_glimpse_comes_after_any_page():
    room = Room()
    assert room.shares(3 * SLICE, room.join(1, is_optional=True), room.join(60)) == [0, 1]


def test_a_job_that_runs_far_past_its_guess_lets_a_newcomer_by():
    room = Room()
    old = room.join(expected=1)
    room.shares(60, old)
    assert room.shares(3 * SLICE, old, room.join(expected=1))[1] > 0.6


def test_endless_light_work_does_not_starve_heavy_work():
    room = Room()
    heavy, went = room.join(expected=60), 0
    for _ in range(1300):
        light = room.join()
        went += room.shares(STEP, heavy)[0]
        room.queue.leave(light)
    assert went / 1300 == pytest.approx(SLICE / (SLICE + MOST_COURTESY), abs=0.02)


@pytest.mark.parametrize("expected", [0, 5], ids=["light", "heavy"])
def test_one_who_waits_for_an_upload_holds_nobody_up(expected):
    room = Room()
    uploading, heavy = room.join(expected), room.join(expected=5)
    with room.queue.resting(uploading):
        assert room.shares(2, uploading, heavy) == [1, 1]
    assert room.shares(0.1, uploading, heavy) == [1, 0]  # and has lost no place by it


def test_work_that_is_stuck_in_one_call_is_passed_but_not_by_everyone():
    room = Room()
    _stuck, second, third = (room.join(expected=20) for _ in range(3))
    assert room.shares(ABSENT / 2, second, third) == [0, 0]
    room.shares(ABSENT, second, third)
    assert room.shares(0.1, second, third) == [1, 0]
    assert room.shares(3 * ABSENT, third) == [0]  # now the second is stuck too


class Stop(BaseException):
    pass


def stop(_turn):
    raise Stop


def test_stop_reaches_one_who_is_waiting():
    room = Room()
    room.join(expected=20)
    waiting = room.join(expected=20)
    waiting.report = stop
    with pytest.raises(Stop):
        room.queue.check_in(waiting)


@pytest.mark.parametrize("cells", [0, 10**9], ids=["alone", "with workers"])
def test_stop_reaches_work_that_never_calls_progress_and_frees_its_place(cells):
    finished = []

    def work(item):
        turns.QUEUE.turns[-1].report = stop
        for _ in range(10**7):  # far longer than it takes
            listing(["a", "b"])
        finished.append(item)

    with pytest.raises(Stop), turns.taking_turns(lambda _: None):
        list(parallel.each(work, range(3), cells))
    assert (finished, turns.QUEUE.turns) == ([], ())


def test_each_keeps_its_order_when_it_is_told_midway_to_stay_on_one_core():
    asked = count()
    foreman = parallel.Foreman()
    foreman.allows_workers = lambda: next(asked) < 10
    with parallel.FOREMAN.set(foreman):
        done = list(parallel.each(lambda item: (item, threading.get_ident()), range(20), 10**9))
    assert [item for item, _ in done] == list(range(20))
    assert [thread == threading.get_ident() for _, thread in done] == [False] * 10 + [True] * 10
