"""Progress, with a Stop button. It has one place on every page, so that showing it moves nothing else."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.types import Progress

from .. import turns
from ..bridge import mount
from ..session.cache import Halted, Job
from ..session.looking import StopJob
from ..session.work import File
from ..turns.queue import Turn
from .controls import control, together

PATIENCE, REFRESH, NOTICEABLE_WAIT = 0.4, 0.2, 0.7  # seconds
WAITING = "waiting for its turn, as the server is busy"


@dataclass
class _Bar:
    """It appears once it is due."""

    place: DeltaGenerator
    doing: str
    job: Job | None
    edit: int | None
    due: float
    share: float = 0
    drawn: DeltaGenerator | None = None
    shown: tuple[int, str] | None = None

    def refresh(self, is_waiting: bool) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + REFRESH
        now = round(100 * min(max(self.share, 0), 1)), f"{self.doing}: {WAITING}…" if is_waiting else f"{self.doing}…"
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


_bars: ContextVar[tuple[_Bar, ...]] = ContextVar("bars", default=())  # of jobs within jobs; the innermost shows


def page_turn() -> AbstractContextManager[None]:
    """Around all that answers one message."""
    return turns.taking_turns(_report)


def _report(turn: Turn) -> None:
    "connection" in st.session_state  # noqa: B015 - any use of Streamlit raises if a newer change is waiting
    if bars := _bars.get():
        bar, now = bars[-1], time.monotonic()
        # A reader would take the exception for a sign of a damaged file.
        if now > turn.deadline and bar.job and bar.job.kind != "table":
            raise Halted(f"{bar.doing} was stopped too.", "Start again", bar.job)
        bar.refresh(turn.waiting_since is not None and now - turn.waiting_since > NOTICEABLE_WAIT)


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
            bar.refresh(is_waiting=False)
            yield progress
        finally:
            _bars.set(outer)
            if bar.drawn:
                for hidden in outer:  # this one took their place
                    hidden.drawn, hidden.shown, hidden.due = None, None, time.monotonic() + PATIENCE
                self.place.empty()
