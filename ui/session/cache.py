"""What the server holds for one tab. All of it can be made again from the work and the browser's files."""

import hashlib
import math
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from core import Table
from core.errors import Interruption

from .work import Refused, TableKey, Work

Kind = str  # a visitor holds one result of each
MOST_DELIVERIES = 8
HELD_FOR_A_CELL = 8  # bytes, besides its text


@dataclass(frozen=True)
class Job:
    """The key of a result: all that it is made from. It means the same after a restart."""

    kind: Kind
    table: TableKey | str  # the key of a dataset, if the server has the table itself
    inputs: tuple[Any, ...] = ()
    slot: int = 0  # where a visitor may hold several of a kind

    def then(self, kind: Kind, *inputs: Any) -> Job:
        """A result made from this one."""
        return Job(kind, self.table, (self.kind, self.inputs, *inputs))

    @property
    def name(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


class Halted(Interruption):
    """A result is waiting for the user's word. `stop` names the job whose Stop halted it, which may be another."""

    def __init__(self, sentence: str, button: str, job: Job, stop: str = "") -> None:
        super().__init__(sentence)
        self.button, self.job, self.stop = button, job, stop


def stopped_job(doing: str, job: Job, stop: str) -> Halted:
    return Halted(f"{doing} was stopped. Change something, or start it again.", "Start again", job, stop)


@dataclass
class Arrival:
    """A file that the browser has been asked for."""

    size: int
    received: int = 0
    data: bytes = b""
    done: threading.Event = field(default_factory=threading.Event)


@dataclass(eq=False)
class Cache:
    files: dict[str, bytes] = field(default_factory=dict)
    awaited: dict[str, Arrival] = field(default_factory=dict)
    tables: dict[TableKey, Table | Refused] = field(default_factory=dict)  # or why it cannot be read
    results: dict[tuple[Kind, int], tuple[Job, Any]] = field(default_factory=dict)
    deliveries: dict[int, tuple[str, bytes]] = field(default_factory=dict)  # downloads, by their edit's number
    stopped_with: dict[str, str] = field(default_factory=dict)  # by name, jobs that another job's Stop halted
    # A first visit's page is drawn before the server knows the tab's token, so glimpses go by a secret of their own.
    ticket: str = field(default_factory=secrets.token_urlsafe)
    latest: tuple[int, Work] | None = None  # the last edit's number, and the work after it
    design: tuple[int, int] = (0, 0)  # the last set-up's rows, and its terms or columns
    used_at: float = field(default_factory=time.monotonic)
    refused_at: float = -math.inf  # for want of memory
    was_dropped: bool = False

    @property
    def size(self) -> int:
        """A low guess at its bytes."""
        files = sum(map(len, [*self.files.values(), *(data for _, data in list(self.deliveries.values()))]))
        files += sum(arrival.received for arrival in list(self.awaited.values()))
        tables = [table for table in list(self.tables.values()) if isinstance(table, Table)]
        # Not len(table): code in `core` may be paused, and this is read under the memory's lock.
        cells = sum(len(table.columns[0].cells) * len(table.columns) for table in tables)
        return files + HELD_FOR_A_CELL * (cells + math.prod(self.design))

    def touch(self) -> None:
        self.used_at = time.monotonic()

    def drop(self) -> None:
        """To free memory. The browser sends its files again when they are next needed."""
        self.files, self.awaited, self.tables, self.results, self.deliveries = {}, {}, {}, {}, {}
        self.design, self.was_dropped = (0, 0), True

    def borrowed(self) -> Cache:
        """A copy for another thread. What it makes replaces nothing here."""
        tables, results, stopped_with = dict(self.tables), dict(self.results), dict(self.stopped_with)
        return Cache(tables=tables, results=results, stopped_with=stopped_with, design=self.design)

    def find(self, job: Job) -> Any | None:
        """The job's result in a tuple of one, since a result may itself be None."""
        held, value = self.results.get((job.kind, job.slot), (None, None))
        return (value,) if held == job else None

    def remember[Value](self, job: Job, compute: Callable[[], Value]) -> Value:
        """One result of a kind, which bounds what a visitor can hold."""
        if found := self.find(job):
            return found[0]
        self.forget(job)  # first, so that the old and the new never take memory together
        value = compute()
        self.results[job.kind, job.slot] = job, value
        return value

    def forget(self, job: Job) -> None:
        self.results.pop((job.kind, job.slot), None)

    def deliver(self, number: int, name: str, data: bytes) -> None:
        self.deliveries[number] = name, data
        for old in sorted(self.deliveries)[:-MOST_DELIVERIES]:
            self.deliveries.pop(old, None)

    def keep_tables(self, work: Work) -> None:
        live = {source.key for source in work.sources}
        self.tables = {key: table for key, table in dict(self.tables).items() if key in live}
        self.results = {
            slot: held for slot, held in dict(self.results).items() if held[0].table in (*live, work.dataset, "")
        }

    def keep_only(self, work: Work) -> None:
        """The files that Undo would bring back stay too."""
        self.touch()
        self.was_dropped = False
        self.keep_tables(work)
        self.stopped_with = {job: stop for job, stop in dict(self.stopped_with).items() if stop in work.view.stopped}
        wanted = {file.id for one in (work, *(step.work for step in work.past[-1:])) for file in one.files}
        self.files = {name: data for name, data in dict(self.files).items() if name in wanted}
        self.awaited = {name: arrival for name, arrival in dict(self.awaited).items() if name in wanted}

    def clear(self) -> None:
        vars(self).update(vars(Cache()))


# By each tab's secret token. Only Streamlit's sessions hold a cache alive, so it goes when the last of them does.
CACHES: WeakValueDictionary[str, Cache] = WeakValueDictionary()
TICKETS: WeakValueDictionary[str, Cache] = WeakValueDictionary()


def cache_with(ticket: str) -> Cache | None:
    """For a question from the tab, which shows that it is not idle."""
    cache = TICKETS.get(ticket)
    if cache is None or cache.ticket != ticket:
        return None
    cache.touch()
    return cache
