"""Progress, with a Stop button. It has one place on every page, so that showing it moves nothing else."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.types import Progress

from .. import turns
from ..bridge import mount
from ..session.cache import Job
from ..session.looking import StopJob
from ..session.work import File
from .controls import control

PATIENCE, REFRESH = 0.4, 0.2  # seconds


def page_turn() -> AbstractContextManager[None]:
    """Around all that answers one message."""
    return turns.taking_turns(lambda _turn: None)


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
        due, bar = (0 if slow else time.monotonic() + PATIENCE), None

        def progress(share: float) -> None:
            nonlocal due, bar
            "connection" in st.session_state  # noqa: B015 - any use of Streamlit raises if a newer change is waiting
            if time.monotonic() > due:
                bar = bar or self._open(job)
                bar.progress(min(max(share, 0.0), 1.0), f"{doing}…")
                due = time.monotonic() + REFRESH

        try:
            if slow:
                progress(0)
            yield progress
        finally:
            if bar is not None:
                self.place.empty()

    def _open(self, job: Job | None) -> DeltaGenerator:
        nonce = time.monotonic_ns()
        with self.place.container(), st.container(key=f"progress-{nonce}", horizontal=True):
            bar = st.progress(0.0)
            stop = StopJob(job.name) if job and self.edit is None else None
            control("stop", "Stop", stop, "content", withdraws=self.edit, copy=nonce)
        return bar
