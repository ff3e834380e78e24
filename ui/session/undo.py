"""Bringing back what an edit replaced. Whatever else has been done since stays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args

from core import InputError

from .edit import Edit
from .output import Output
from .visitor import Visitor
from .work import CLASSES, MOST_PINS, SAVED, Earlier, Kept, Note, Part, Study, Work

MOST_STEPS, MOST_SMALL_STEPS = 5, 10
DRAWING, SHAPES, CONDITIONS = SMALL = ("the drawing as it was", "the earlier shapes and levels", "the earlier rows")


def replacing(old: Work, new: Work, what: str) -> Work:
    """`new`, with a way back to the files and studies that it replaces. `what` ends “Undo brings back …”."""
    step = _whole_step(old, new, what)
    return _with_step(new, step) if step.parts else new


def restudying(before: Study, new: Work, what: str, output: Output | None = None) -> Work:
    """`new`, with a way back to whatever its open study has lost since it was `before`, and to that `output`."""
    step = _study_step(before, new, what, output)
    return _with_step(new, step) if before != new.study or step.parts else new


def _with_step(work: Work, step: Earlier) -> Work:
    """A refused file goes, since Undo would otherwise take it for the last thing done."""
    return replace(work, past=_latest((*work.past, step)), refused=None)


def _latest(steps: Sequence[Earlier]) -> tuple[Earlier, ...]:
    """Each kind of small step is counted apart, so that drawing or shaping never pushes out a replaced file."""
    small = [step for what in SMALL for step in [step for step in steps if step.what == what][-MOST_SMALL_STEPS:]]
    others = [step for step in steps if step.what not in SMALL][-MOST_STEPS:]
    return tuple(step for step in steps if any(step is kept for kept in (*small, *others)))


def _study_step(before: Study, new: Work, what: str, output: Output | None) -> Earlier:
    outputs = {new.dataset: output} if output and output != new.output else {}
    work = Work(new.dataset, outputs=outputs)
    return Earlier(what, work, ("outputs",) if outputs else (), (before, new.study), new.table_mark)


def _whole_step(old: Work, new: Work, what: str) -> Earlier:
    parts: dict[Any, Any] = {n: getattr(old, n) for n in get_args(Part) if getattr(old, n) != getattr(new, n)}
    parts["studies"] = {key: study for key, study in old.studies.items() if study != new.studies.get(key)}
    parts["seconds"] = {key: source for key, source in old.seconds.items() if source != new.seconds.get(key)}
    no_seconds = tuple(sorted(new.seconds.keys() - old.seconds.keys()))
    outputs = {key: old.outputs.get(key, Output()) for key in old.outputs | new.outputs}
    parts["outputs"] = {key: output for key, output in outputs.items() if output != new.outputs.get(key, Output())}
    for name in ("studies", "outputs"):
        if not parts[name]:
            del parts[name]
    if not (parts["seconds"] or no_seconds):
        del parts["seconds"]
    if parts.keys() & {"studies", "upload", "seconds", "carried", "saved"}:  # so that what comes back is on screen
        parts["dataset"] = old.dataset
    return Earlier(what, replace(Work(""), **parts), tuple(parts), no_seconds=no_seconds)


def _taken_back(me: Visitor, step: Earlier) -> tuple[Work, Earlier]:
    """The work without the step, and the step that would lead here again."""
    work = me.work.showing(rejected={})
    if step.study is None:
        parts: dict[str, Any] = {name: getattr(step.work, name) for name in step.parts}
        parts["studies"] = work.studies | step.work.studies
        parts["seconds"] = {key: s for key, s in work.seconds.items() if key not in step.no_seconds} | step.work.seconds
        parts["outputs"] = work.outputs | step.work.outputs
        back = replace(work, **parts)
        if "saved" not in step.parts:  # so that what comes back is on screen
            back = back.using_saved(_subjects(step) == {SAVED})
        return back, _whole_step(work, back, step.what)
    work = replace(work, dataset=step.work.dataset).using_saved(False)
    on_each_sheet = map(work.on_sheet, work.upload.studies) if work.upload else ()
    work = next((one for one in (work, *on_each_sheet) if one.table_mark == step.table), work)
    if work.table_mark != step.table or work.dataset not in me.titles:
        raise InputError("It belongs to another table.")
    back = replace(work.with_study(_merged(work.study, *step.study)), outputs=work.outputs | step.work.outputs)
    me.at(back).check()
    return back, _study_step(work.study, back, step.what, work.output)


def _subjects(step: Earlier) -> set[str]:
    """Those whose second file or download the step changed."""
    return {*step.work.seconds, *step.no_seconds, *step.work.outputs}


def _merged(now: Study, before: Study, after: Study) -> Study:
    """`now`, with only the change from `before` to `after` reversed."""
    reversed_parts: dict[str, Any] = {
        name: _merged_dict(*(getattr(study, name) for study in (now, before, after)))
        for name in ("chosen", "ticks", "case", "classes")
    }
    if before.settings.target != after.settings.target:  # classes chosen since then stay with their own target
        own = {name: value for name, value in now.chosen.items() if name in CLASSES and name != "target"}
        if own:  # the first key is the first target, for Reset
            reversed_parts["classes"].setdefault(before.settings.target or "", {})
            reversed_parts["classes"][now.settings.target or ""] = own
        others = {name: value for name, value in reversed_parts["chosen"].items() if name not in CLASSES}
        reversed_parts["chosen"] = others | {name: value for name, value in before.chosen.items() if name in CLASSES}
    if before.settings.points != after.settings.points:
        drawings = (_drawing(study) for study in (now, before, after))
        reversed_parts["chosen"]["points"] = tuple(value for point in _merged_list(*drawings) for value in point)
    study = replace(now, suggested=(now if before.suggested == after.suggested else before).suggested, **reversed_parts)
    study = study.keeping(_merged_kept(now.kept, before.kept, after.kept))
    pins = _merged_list(now.pins, before.pins, after.pins)
    return replace(study, pins=tuple(pin for pin in pins if pin.target == study.settings.target)[:MOST_PINS])


def _merged_kept(now: Sequence[Kept], before: Sequence[Kept], after: Sequence[Kept]) -> list[Kept]:
    """A model is the same one under a name that it has been given since."""
    names = {(kept.number, kept.settings): kept.name for kept in now}
    before, after = (
        [
            k if k in before and k not in after else replace(k, name=names.get((k.number, k.settings), k.name))
            for k in side
        ]
        for side in (before, after)
    )
    return _merged_list(now, before, after)


def _drawing(study: Study) -> list[tuple[float, ...]]:
    points = study.settings.points
    return [points[at : at + 3] for at in range(0, len(points), 3)]


def _merged_dict(now: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    changed = {key for key in before | after if (key in before, before.get(key)) != (key in after, after.get(key))}
    kept = {key: value for key, value in now.items() if key not in changed}
    return kept | {key: value for key, value in before.items() if key in changed}


def _merged_list(now: Sequence[Any], before: Sequence[Any], after: Sequence[Any]) -> list[Any]:
    kept = [item for item in before if item in now or item not in after]
    return kept + [item for item in now if item not in before and item not in after]


def last_step(work: Work, of_second: bool = False) -> Earlier | None:
    """The last replacement; with `of_second`, the last of a second file, if it was the open subject's alone."""
    step = next((step for step in reversed(work.past) if not of_second or "seconds" in step.parts), None)
    if step and of_second and (set(step.parts) != {"seconds", "dataset"} or _subjects(step) != {work.subject}):
        return None
    return step


def _last_stroke(work: Work) -> Earlier | None:
    return next((step for step in reversed(work.past) if step.what == DRAWING), None)


def renaming_steps(work: Work, rename: Callable[[Study], Study]) -> Work:
    """After a correction has renamed the open table's columns or labels."""

    def renamed(step: Earlier) -> Earlier:
        if step.study is None or step.table != work.table_mark:
            return step
        return replace(step, study=(rename(step.study[0]), rename(step.study[1])))

    return replace(work, past=tuple(map(renamed, work.past)), undone=tuple(map(renamed, work.undone)))


class Undo(Edit, frozen=True):
    of_second: bool = False
    of_drawing: bool = False

    def apply(self, me: Visitor) -> Work:
        work, step = me.work, _last_stroke(me.work) if self.of_drawing else last_step(me.work, self.of_second)
        if work.refused and not (self.of_second or self.of_drawing):
            what = "correction" if work.refused_a_correction else "file"
            return replace(work, refused=None).noting(Note("info", f"That {what} had changed nothing. It is gone."))
        if step is None:
            return work.noting(Note("info", "Nothing has been replaced, so there is nothing to bring back."))
        work = replace(work, past=tuple(other for other in work.past if other is not step))
        try:
            back, again = _taken_back(me.at(work), step)
        except InputError as error:
            return work.noting(Note("warning", f"Could not bring back {step.what}. {error}"))
        if step.what == DRAWING and back.study.settings.points == work.studies[back.dataset].settings.points:
            return self.apply(me.at(work))  # Back or Reset has taken that stroke away already
        back = replace(back, undone=_latest((*work.undone, again)))
        return back.noting(Note("info", f"Brought back {step.what}. Redo reverses that."))


class Redo(Edit, frozen=True):
    """What Undo took away stays within reach even after other replacements."""

    def apply(self, me: Visitor) -> Work:
        if not me.work.undone:
            return me.work
        work = replace(me.work, undone=me.work.undone[:-1])
        try:
            return _with_step(*_taken_back(me.at(work), me.work.undone[-1]))
        except InputError as error:
            return work.noting(Note("warning", f"That can no longer be redone. {error}"))
