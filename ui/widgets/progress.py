"""Progress, with a Stop button. It has one place on every page, so that showing it moves nothing else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.types import Progress
from core.words import count

from .. import turns
from ..bridge import mount
from ..session.cache import Job, stopped_job
from ..session.looking import StopJob
from ..session.work import File
from ..turns.queue import Turn
from .controls import control, together
from .notices import offered_to_start

PATIENCE, REFRESH, NOTICEABLE_WAIT = 0.4, 0.2, 0.7  # seconds


@dataclass
class _Bar:
    """It appears once it is due."""

    place: DeltaGenerator
    doing: str
    job: Job | None
    edit: int | None
    due: float
    began: float = field(default_factory=time.monotonic)
    share: float = 0
    drawn: DeltaGenerator | None = None
    shown: tuple[int, str] | None = None

    def refresh(self, waiting: Turn | None = None) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + REFRESH
        text = f"{self.doing}: waiting for {_awaited(waiting)}…" if waiting else f"{self.doing}…"
        now = round(100 * min(max(self.share, 0), 1)), text
        if now != self.shown:
            self.drawn, self.shown = self.drawn or self._open(), now
            self.drawn.progress(*now)

    def _open(self) -> DeltaGenerator:
        nonce = time.monotonic_ns()
        with self.place.container(), st.container(key=f"progress-{nonce}", horizontal=True):
            bar = st.progress(0)
            if self.job or self.edit is not None:
                stop = StopJob(self.job.name) if self.job and self.edit is None else None
                with together(f"stop {nonce}", width="content"):  # or it would join a group that is being gathered
                    control("stop", "Stop", stop, "content", withdraws=self.edit)
        return bar


def _awaited(turn: Turn) -> str:
    ahead = turns.QUEUE.ahead_of(turn)
    return count(ahead, "other job") if ahead else "its turn, as the server is busy"


_bars: ContextVar[tuple[_Bar, ...]] = ContextVar("bars", default=())  # of jobs within jobs; the innermost shows


@contextmanager
def page_turn() -> Iterator[None]:
    """Around all that answers one message."""
    with turns.taking_turns(_report), offered_to_start.set(set()):
        yield


def _report(turn: Turn) -> None:
    "connection" in st.session_state  # noqa: B015 - any use of Streamlit raises if a newer change is waiting
    if bars := _bars.get():
        bar, now = bars[-1], time.monotonic()
        # Reading goes on, since every part of the page needs the table.
        if turn.stop and now - bar.began > turns.LAST_WORDS and bar.job and bar.job.kind != "table":
            raise stopped_job(bar.doing, bar.job, turn.stop)
        is_held_up = turn.waiting_since is not None and now - turn.waiting_since > NOTICEABLE_WAIT
        bar.refresh(turn if is_held_up else None)


@dataclass(frozen=True)
class ProgressBox:
    """The page's Screen."""

    place: DeltaGenerator
    requests: DeltaGenerator
    edit: int | None = None

    def during(self, edit: int) -> ProgressBox:
        return replace(self, edit=edit)

    def ask_for(self, file: File) -> None:
        nonce = str(time.time_ns())  # or the browser would take a second request for the first, and ignore it
        with self.requests:
            mount("request", nonce, {"id": file.id, "nonce": nonce})

    @contextmanager
    def watch(self, doing: str, job: Job | None, slow: bool = False) -> Iterator[Progress]:
        bar, outer = _Bar(self.place, doing, job, self.edit, 0 if slow else time.monotonic() + PATIENCE), _bars.get()

        def progress(share: float) -> None:
            bar.share = share
            turns.check_in()

        _bars.set((*outer, bar))
        try:
            bar.refresh()
            yield progress
        finally:
            _bars.set(outer)
            if bar.drawn:
                for hidden in outer:  # this one took their place
                    hidden.drawn, hidden.shown, hidden.due = None, None, time.monotonic() + PATIENCE
                self.place.empty()
