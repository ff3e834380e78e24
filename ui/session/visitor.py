"""One visitor's work, with the means to compute from it. Nothing here is shared with another visitor."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from http import HTTPStatus
from typing import Protocol

from core import InputError, Settings, Table, read_table
from core.datasets.drawing import Unfinished, is_unfinished
from core.datasets.library import Dataset
from core.limits import TO_READ_A_BYTE, memory_to_work_on
from core.models.run import Setup, set_up
from core.rules import Stage
from core.types import Progress
from core.words import count, quoted

from .. import turns
from .allowance import check_upload
from .archive import member_of
from .cache import Arrival, Cache, Halted, Job, Kind, stopped_job
from .catalogue import catalogue
from .memory import server_memory
from .usable import usable
from .work import UPLOAD, File, Refused, Source, Study, TableKey, View, Work

ASK_ABOVE, ASK_AGAIN = 60, 2  # seconds
SLOW_BYTES = 3_000_000
SECONDS_A_BYTE, SECONDS_A_CELL = 2e-8, 3e-8  # to read, and to prepare
TOO_BIG_FOR_THE_PROXY = (
    "The file is too big for the web server in front of Logit Lab. Its host can raise nginx's client_max_body_size."
)
NOT_REACHED = "The file does not get through to the server. Reload the page. If it happens again, tell the host."


class Screen(Protocol):
    def watch(self, doing: str, job: Job | None, slow: bool = False) -> AbstractContextManager[Progress]:
        """Shows progress and a Stop button, after a moment or, if the work is known to be slow, at once."""

    def ask_for(self, file: File) -> None:
        """Tells the browser to send this file."""

    def during(self, edit: int) -> Screen:
        """The same screen, on which Stop takes this edit back."""


@dataclass(frozen=True)
class Browser:
    """What the tab says about itself."""

    root: str = ""  # the app's address
    unkept: tuple[str, ...] = ()  # files that would not outlast a reload
    absent: tuple[str, ...] = ()  # files that it cannot send
    turned_away: dict[str, int] = field(default_factory=dict)  # files that did not get through, and the HTTP status
    keeps_work: bool = True


@dataclass(frozen=True)
class Visitor:
    work: Work
    cache: Cache
    screen: Screen
    browser: Browser = Browser()

    def at(self, work: Work) -> Visitor:
        return replace(self, work=work)

    @property
    def view(self) -> View:
        return self.work.view

    @property
    def study(self) -> Study:
        return self.work.study

    @property
    def titles(self) -> dict[str, str]:
        """The datasets that this visitor can open."""
        titles = {key: dataset.title for key, dataset in catalogue().items()}
        titles |= {key: f"{file.name} (from a project)" for key, file in self.work.carried.items()}
        if not self.work.upload:
            return titles
        name = self.work.upload.source.name
        return {UPLOAD: f"{name} (your upload)" if name in titles.values() else name, **titles}

    @property
    def source(self) -> Source | None:
        """The open dataset's files, if they are the visitor's own."""
        if self.work.dataset == UPLOAD and self.work.upload:
            return self.work.upload.source
        carried = self.work.carried.get(self.work.dataset)
        return Source((carried,)) if carried else None

    @cached_property
    def dataset(self) -> Dataset:
        key = self.work.dataset
        if self.source:
            table = self.read(self.source)
            story = f"Your upload: {count(len(table), 'row')}, {count(len(table.columns), 'column')}."
            return Dataset(self.titles[key], story, "your own upload.", self.study.suggested, table)
        if key not in catalogue():
            raise InputError(f"The dataset {quoted(key)} is no longer on this server. Choose another.")
        return catalogue()[key]

    @cached_property
    def table(self) -> Table:
        return self.dataset.table(self.study.settings)

    @cached_property
    def _usable(self) -> tuple[Settings, list[str]]:
        return usable(self.study.settings, self.table)

    @property
    def settings(self) -> Settings:
        """The study's settings, less any choice that the table cannot meet as it is read now."""
        return self._usable[0]

    @property
    def set_aside(self) -> list[str]:
        return self._usable[1]

    @property
    def setup(self) -> Setup:
        return self.setup_for(self.settings)

    def setup_for(self, settings: Settings) -> Setup:
        job = self.job("setup", settings, "terms", "split").then("setup", settings.is_penalised)

        def make(progress: Progress) -> Setup:
            table = self.dataset.table(settings)
            turns.expect(len(table) * len(settings.features or table.columns) * SECONDS_A_CELL)
            setup = set_up(table, settings, progress)
            self.cache.design = len(setup.problem.rows), max(len(setup.training.recipe.names), len(table.columns))
            return setup

        if not self.cache.find(job):
            self.cache.design = 0, 0  # the old one is about to go
        return self.compute(job, "Preparing the rows", make)

    def check(self, settings: Settings | None = None) -> None:
        """Raises InputError if these settings, or the study's, cannot be trained on. A drawing may be unfinished."""
        with suppress(Unfinished):
            settings = settings or self.settings
            self.setup_for(settings).start(settings)

    @property
    def is_unfinished(self) -> bool:
        return is_unfinished(self.study.settings)

    @property
    def table_key(self) -> TableKey | str:
        return self.source.key if self.source else self.work.dataset

    def job(self, kind: Kind, settings: Settings, *stages: Stage) -> Job:
        """A result made from the open table and these stages of the settings."""
        return Job(kind, self.table_key, settings.key("data", *stages))

    def compute[Value](self, job: Job, doing: str, make: Callable[[Progress], Value], seconds: float = 0) -> Value:
        """The job's result, made with progress if it is not held. `seconds` is a guess at how long that takes."""

        def watched() -> Value:
            with self.working(doing, job) as progress:
                turns.expect(seconds)
                return make(progress)

        if not self.cache.find(job):
            self._check_wanted(job, doing, seconds)
        return self.cache.remember(job, watched)

    @contextmanager
    def working(self, doing: str, job: Job | None, slow: bool = False, memory: int = 0) -> Iterator[Progress]:
        """A long step. It takes so much `memory`, or else as much as work on the open rows."""
        waiting = partial(self.screen.watch, "Waiting for memory", job)
        claim = server_memory().claimed(self.cache, memory or self._memory_to_work, waiting)
        try:
            with claim, self.screen.watch(doing, job, slow) as progress:
                yield progress
        except Halted as halt:
            if halt.stop:
                self.cache.stopped_with[halt.job.name] = halt.stop
            raise

    @property
    def _memory_to_work(self) -> int:
        second = self.cache.tables.get(self.work.second.key) if self.work.second else None
        to_score = memory_to_work_on(len(second), len(second.columns)) if isinstance(second, Table) else 0
        return max(memory_to_work_on(*self.cache.design), to_score)

    def writing(self) -> AbstractContextManager[Progress]:
        """A download holds the cells' text again, which for a wordy file is more than work on its numbers takes."""
        text = TO_READ_A_BYTE * max((file.size for file in self.work.files), default=0)
        return self.working("Writing the file", None, memory=max(text, self._memory_to_work))

    def would_start(self, job: Job, seconds: float) -> bool:
        return not (self.cache.find(job) or self._stop_of(job) or self._must_ask(job, seconds))

    def _stop_of(self, job: Job) -> str:
        """The name of the job whose Stop holds this one back, if any."""
        stopped = self.view.stopped.split()
        if not stopped:
            return ""
        return next((name for name in (job.name, self.cache.stopped_with.get(job.name, "")) if name in stopped), "")

    def _must_ask(self, job: Job, seconds: float) -> bool:
        return seconds > ASK_ABOVE and job.name not in self.view.allowed

    def _check_wanted(self, job: Job, doing: str, seconds: float = 0) -> None:
        if stop := self._stop_of(job):
            turns.wind_down(stop)
            raise stopped_job(doing, job, stop)
        if self._must_ask(job, seconds):
            wait = count(round(seconds / 60), "minute")
            raise Halted(f"{doing} will take about {wait}. You can stop it at any time.", "Start", job)

    def read(self, source: Source) -> Table:
        found = self.cache.tables.get(source.key)
        if found is None:
            job = Job("table", source.key)
            check_upload(*(file.size for file in source.files if not file.member))
            self._check_wanted(job, "Reading")
            self.cache.keep_tables(self.work)
            contents = [self.content(file, job) for file in source.files]
            size = sum(map(len, contents))
            with self.working("Reading", job, size > SLOW_BYTES, TO_READ_A_BYTE * size) as progress:
                turns.expect(size * SECONDS_A_BYTE)
                try:
                    found = read_table(contents, progress=progress, **source.options)
                except InputError as error:
                    found = Refused(source, error.for_the_page, error.answers)
            self.cache.tables[source.key] = found
        if isinstance(found, Refused):
            raise found.error
        return found

    def content(self, file: File, job: Job | None = None) -> bytes:
        """Waits for the browser to send it, if the server does not have it."""
        data = self.cache.files.get(file.id)
        if data is None:
            check_upload(file.size)
            if file.id in self.browser.absent:
                raise InputError(f"This browser does not have {quoted(file.name)} any more. Upload it again.")
            if status := self.browser.turned_away.get(file.id):
                raise InputError(TOO_BIG_FOR_THE_PROXY if status == HTTPStatus.CONTENT_TOO_LARGE else NOT_REACHED)
            data = self.cache.files[file.id] = self._from_browser(file, job)
        if not file.member:
            return data
        with self.working("Unpacking", job, memory=len(data)) as progress:
            return member_of(data, file.member, progress=progress)

    def _from_browser(self, file: File, job: Job | None) -> bytes:
        server_memory().check_could_fit(self.cache, (1 + TO_READ_A_BYTE) * file.size)
        arrival, received = self.cache.awaited.get(file.id) or Arrival(file.size), None
        with self.working("Sending the file", job, file.size > SLOW_BYTES, file.size) as progress, turns.resting():
            while not arrival.done.is_set():
                if received in (None, arrival.received):  # at first, and again if the request or the file got lost
                    self.cache.awaited[file.id] = arrival
                    self.screen.ask_for(file)
                received, patience = arrival.received, time.monotonic() + ASK_AGAIN
                while not arrival.done.wait(0.05) and time.monotonic() < patience:
                    progress(arrival.received / max(file.size, 1))
        self.cache.awaited.pop(file.id, None)
        return arrival.data
