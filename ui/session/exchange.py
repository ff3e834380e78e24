"""What the browser and the server say to each other.

The browser sends the last work that it was given, and every edit since, numbered. The server applies them in order and
replies with the new work and the last number. It needs no memory to do so: a message that comes twice, or comes to a
new server, gives the same reply.
"""

import logging
from dataclasses import dataclass, field, replace
from typing import Any

from core import InputError

from .. import turns
from .address import address_of
from .cache import CACHES, TICKETS, Cache, Halted
from .choices import fresh_work
from .edit import Download, Edit, edit_from
from .looking import DismissNotes, StopJob
from .visitor import Browser, Screen, Visitor
from .work import UPLOAD, Note, Work, from_json, to_json

MOST_NOTES = 8


@dataclass(frozen=True)
class Numbered:
    number: int
    edit: dict[str, Any]
    hurried: bool = False  # made too soon for the user to have read a warning


@dataclass(frozen=True)
class Message:
    tab: str = ""  # the secret that finds the tab's cache
    line: str = ""  # changes whenever edits that were sent before may have been taken back
    serial: int = 0
    number: int = 0  # of the last edit in `work`
    work: str | None = None
    edits: tuple[Numbered, ...] = ()
    browser: Browser = field(default_factory=Browser)


@dataclass(frozen=True)
class Applied:
    """How far a line of edits has got."""

    line: str
    number: int
    work: Work
    addresses: tuple[tuple[int, str, str], ...] = ()  # and table marks, after each edit, for the browser's history
    stop: str = ""  # the job named by the last edit, if that was a Stop


@dataclass
class Connection:
    """What one Streamlit session remembers, to save time."""

    cache: Cache
    tab: str = ""
    applied: Applied | None = None


class Forget(Edit, frozen=True):
    """The browser has dropped its own copy already, and taken a new token."""

    tab: str

    def apply(self, me: Visitor) -> Work:
        if old := CACHES.pop(self.tab, None):
            old.clear()
        done = Note("info", "This tab's files and choices are gone from this browser and the server.")
        return fresh_work().showing(page=me.view.page).noting(done)


def answer(message: Message, connection: Connection, screen: Screen) -> tuple[Visitor, dict[str, Any]]:
    """The visitor after the message's edits, and the reply. Work that cannot be read raises InputError."""
    if message.tab != connection.tab:
        connection.cache = CACHES.setdefault(message.tab, Cache() if connection.tab else connection.cache)
        connection.tab = message.tab
    cache, applied = connection.cache, connection.applied
    if not (applied and applied.line == message.line and applied.number >= message.number):
        applied = Applied(message.line, message.number, from_json(message.work) if message.work else fresh_work())
    for numbered in message.edits:
        if numbered.number > applied.number:
            work = _after(numbered, Visitor(applied.work, cache, screen.during(numbered.number), message.browser))
            addresses = [step for step in applied.addresses if step[0] > message.number]
            addresses.append((numbered.number, address_of(work), _history_mark(work)))
            stop = str(numbered.edit.get("job", "")) if numbered.edit.get("do") == StopJob.__name__ else ""
            applied = Applied(message.line, numbered.number, work, tuple(addresses), stop)
            connection.applied = applied
    turns.wind_down(applied.stop)  # that job may have ended while the Stop was on its way
    cache.keep_only(applied.work)
    cache.latest, TICKETS[cache.ticket] = (applied.number, applied.work), cache
    return Visitor(applied.work, cache, screen, message.browser), _reply(message, applied, cache)


def _after(numbered: Numbered, me: Visitor) -> Work:
    """No edit may fail in any other way than with a note, or the browser would repeat it for ever."""
    kind, earlier = f"{numbered.edit.get('do')} {numbered.edit.get('name', '')}".strip(), me.work.notes
    may_be_unread = numbered.hurried and kind != DismissNotes.__name__
    unread = tuple(note for note in earlier if may_be_unread and note.kind != "info" and note.cause != kind)
    me = me.at(replace(me.work, notes=()))
    try:
        edit = edit_from(numbered.edit)
        unread = earlier if edit.quiet else unread
        if isinstance(edit, Download):
            with me.writing() as progress:
                name, content = edit.make(me, progress)
            me.cache.deliver(numbered.number, name, content.encode() if isinstance(content, str) else content)
        with me.screen.watch("Making the change", None):
            work = edit.apply(me)
    except (InputError, Halted) as error:
        reason = error.for_the_page if isinstance(error, InputError) else error
        work = me.work.noting(Note("error", f"{reason} Nothing was changed."))
    except Exception:
        logging.getLogger(__name__).exception("The edit %s failed", kind)
        work = me.work.noting(Note("error", "That could not be done, through a fault in Logit Lab. Nothing changed."))
    notes = (*unread, *(replace(note, cause=kind) for note in work.notes))
    return replace(work, notes=notes[-MOST_NOTES:])


def _reply(message: Message, applied: Applied, cache: Cache) -> dict[str, Any]:
    work = applied.work
    kept = (work, *(step.work for step in (*work.past, *work.undone)))
    return {
        "line": message.line,
        "serial": message.serial,
        "number": applied.number,
        "work": to_json(work),
        "address": address_of(work),
        "mark": _history_mark(work),
        "addresses": applied.addresses,
        "ticket": cache.ticket,
        "place": work.view.place,
        "scope": scope_of(work),
        "files": sorted({file.id for one in kept for file in one.files}),
        "downloads": [(number, name) for number, (name, _) in dict(cache.deliveries).items()],
    }


def _history_mark(work: Work) -> str:
    return work.table_mark if work.dataset == UPLOAD else ""


def scope_of(work: Work) -> str:
    """What a slider on the stage belongs to."""
    return f"{work.view.place} {work.dataset}"
