"""Bringing back what an edit replaced. Whatever else has been done since stays."""

from dataclasses import replace
from typing import Any

from .edit import Edit
from .visitor import Visitor
from .work import Earlier, Note, Work

MOST_STEPS = 5
PARTS: Any = ("dataset", "studies", "upload", "second", "saved", "carried")


def replacing(old: Work, new: Work, what: str) -> Work:
    """`new`, with a way back. `what` ends the sentence “Undo brings back …”."""
    step = _step(old, new, what)
    return replace(new, past=(*old.past, step)[-MOST_STEPS:], undone=()) if step.parts else new


def _step(old: Work, new: Work, what: str) -> Earlier:
    parts = {name: getattr(old, name) for name in PARTS if getattr(old, name) != getattr(new, name)}
    parts["studies"] = {key: study for key, study in old.studies.items() if study != new.studies.get(key)}
    if not parts["studies"]:
        del parts["studies"]
    if parts.keys() & {"studies", "upload", "carried"}:  # so that what comes back is on screen
        parts["dataset"] = old.dataset
    return Earlier(what, tuple(parts), Work(**{"dataset": ""} | parts))  # type: ignore[arg-type]


def _restored(work: Work, step: Earlier) -> Work:
    parts: dict[str, Any] = {name: getattr(step.work, name) for name in step.parts}
    parts["studies"] = work.studies | step.work.studies
    return replace(work, **parts).showing(rejected={})


def last_step(work: Work, part: str = "") -> Earlier | None:
    """The last replacement; with `part`, the last of that part alone."""
    return next((step for step in reversed(work.past) if not part or step.parts == (part,)), None)


class Undo(Edit, frozen=True):
    part: str = ""

    def apply(self, me: Visitor) -> Work:
        work, step = me.work, last_step(me.work, self.part)
        if work.refused and not self.part:
            return replace(work, refused=None)
        if step is None:
            return work.noting(Note("info", "Nothing has been replaced. The browser's Back button undoes a setting."))
        back, past = _restored(work, step), tuple(other for other in work.past if other is not step)
        back = replace(back, past=past, undone=(*work.undone, _step(work, back, step.what)))
        return back.noting(Note("info", f"Brought back {step.what}."))


class Redo(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        work = me.work
        if not work.undone:
            return work
        step = work.undone[-1]
        again = _restored(work, step)
        return replace(again, past=(*work.past, _step(work, again, step.what)), undone=work.undone[:-1])
