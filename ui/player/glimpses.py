"""Questions that the stage asks while the hand is moving. They change nothing, and do not redraw the page.

Each is answered from the tab's latest work, in a borrowed cache. One that would be slow is declined.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from core import InputError, Run
from core.figures.blank import blank_stage
from core.types import Progress

from ..session.cache import Cache, Halted, Job, cache_with
from ..session.choices import Set
from ..session.drawing import Stroke
from ..session.edit import edit_from
from ..session.looking import SetEpoch, Turn
from ..session.results import my_run, run_job
from ..session.visitor import Visitor
from ..session.work import File
from .staging import ladder_job, ladder_name, ladder_of, shares_ladders, stage_of
from .wiring import wired
from .working import frame_at, place_card, row_card

PATIENCE, TRIAL_SECONDS = 8, 0.25
MOST_SHARED = 24
DIALS = ("learning_rate", "epochs")
_shared_ladders: dict[str, bytes] = {}  # so that a class trains each once


class Declined(Exception):
    """The stage does without, and the change is shown on release."""


@dataclass(frozen=True)
class _NoScreen:
    deadline: float = field(default_factory=lambda: time.monotonic() + PATIENCE)

    @contextmanager
    def watch(self, doing: str, job: Job | None, slow: bool = False) -> Iterator[Progress]:
        def progress(_share: float) -> None:
            if time.monotonic() > self.deadline:
                raise Declined

        yield progress

    def ask_for(self, file: File) -> None:
        raise Declined

    def during(self, edit: int) -> _NoScreen:
        return self


class Ladder(msgspec.Struct, tag=True):
    """The stage at every stop of the learning rate's slider."""

    def answer(self, me: Visitor, lender: Cache) -> bytes:
        run, name = _held_run(me), ladder_name(me)
        if not name:
            raise Declined
        packed = _shared_ladders.get(name) or ladder_of(me, run).packed(me.view.present)
        if shares_ladders(me):
            _shared_ladders[name] = packed
            for old in list(_shared_ladders)[:-MOST_SHARED]:
                _shared_ladders.pop(old, None)
        elif runs := me.cache.find(job := ladder_job(me)):  # the next rate may need other axes, but not other runs
            lender.remember(job, lambda: runs[0])
        return packed


class Trial(msgspec.Struct, tag=True):
    """The stage as it would be after the edits that are on their way, and then the one being made."""

    pending: list[tuple[int, dict[str, Any]]]
    edit: dict[str, Any]

    def answer(self, me: Visitor, applied: int) -> bytes:
        if me.work.dataset != "drawn":
            _held_run(me)
        for fields in (*(fields for number, fields in self.pending if number > applied), self.edit):
            edit = edit_from(fields)
            if not (isinstance(edit, Stroke | Turn | SetEpoch) or (isinstance(edit, Set) and edit.name in DIALS)):
                raise Declined
            me = me.at(edit.apply(me))
        if me.is_unfinished:
            return wired(blank_stage(me.study.settings)).packed(me.view.present)
        if me.setup.seconds(me.settings) > TRIAL_SECONDS:
            raise Declined
        return stage_of(me, my_run(me)).packed(me.view.present)


class WorkOut(msgspec.Struct, tag=True):
    epoch: int
    row: int | None = None
    place: tuple[float, ...] = ()

    def answer(self, me: Visitor) -> bytes:
        run = _held_run(me)
        weights = run.path.weights[frame_at(run, self.epoch)]
        if self.row is None:
            return msgspec.json.encode(place_card(run, weights, me.settings, self.place))
        if self.row not in run.setup.problem.usable:
            raise Declined
        return msgspec.json.encode(row_card(run, weights, me.settings, self.row))


def _held_run(me: Visitor) -> Run:
    """While the page is still reading or training, a second copy must not be started."""
    if me.source and me.source.key not in me.cache.tables:
        raise Declined
    found = me.cache.find(run_job(me, me.settings))
    if not found:
        raise Declined
    run: Run = found[0]
    return run


def glimpse(ticket: str, body: bytes) -> bytes:
    cache = cache_with(ticket)
    if cache is None or cache.latest is None:
        raise Declined
    applied, work = cache.latest
    me = Visitor(work, cache.borrowed(), _NoScreen())
    try:
        question: Ladder | Trial | WorkOut = msgspec.json.decode(body, type=Ladder | Trial | WorkOut)
        if isinstance(question, Ladder):
            return question.answer(me, cache)
        return question.answer(me, applied) if isinstance(question, Trial) else question.answer(me)
    except msgspec.DecodeError, InputError, Halted:
        raise Declined from None
