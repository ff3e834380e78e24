"""The project file: the work, with its files. The format is in docs/project-format.md."""

from dataclasses import replace
from pathlib import PurePath

from core import InputError
from core.limits import MAX_BYTES, MAX_MODEL_BYTES, check_size
from core.types import Progress
from core.words import listing, quoted

from .answers import lost_answers, with_project_answers
from .archive import INDEX, archive_of, member_of
from .catalogue import catalogue
from .choices import suits
from .edit import Download
from .report_choices import ReportChoices
from .results import saved_model
from .undo import replacing
from .visitor import Visitor
from .work import SAVED, UPLOAD, File, Note, Work, from_json, to_json, version_of

SUFFIX, COPIES = ".logitlab", "project/"


class SaveProject(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        work = _lasting(me.work)
        contents = {file: me.content(file) for file in work.files}
        for key in work.studies.keys() - work.carried.keys():
            data = _class_file(key)
            if data is not None:  # another computer will not have it
                file = File(key, catalogue()[key].title, len(data))
                work, contents[file] = replace(work, carried=work.carried | {key: file}), data
        members = {file: f"files/{number}" for number, file in enumerate(contents, start=1)}
        index = to_json(work.with_files(lambda file: File("", file.name, 0, members[file]))).encode()
        data = archive_of({INDEX: index} | {members[file]: data for file, data in contents.items()}, progress)
        check_size(len(data), MAX_BYTES, "The project")
        title = me.source.files[0].name if me.source else me.titles.get(work.dataset, "project")
        title = work.saved.file.name if work.saved and work.uses_saved else title
        return PurePath(title).stem + SUFFIX, data


def _lasting(work: Work) -> Work:
    """Without what only concerns this moment."""
    kept = replace(work, refused=None, notes=(), past=(), undone=())
    return kept.showing(rejected={}, dialog="", stopped="", allowed=())


def _class_file(key: str) -> bytes | None:
    path = catalogue()[key].path if key in catalogue() else None
    return path.read_bytes() if path and path.is_file() else None


def opened_project(me: Visitor, file: File) -> Work:
    """Every part is tried first, so that a damaged project replaces nothing."""
    index = member_of(me.content(file), INDEX, MAX_MODEL_BYTES)
    stored = _lasting(from_json(index))
    if not all(part.member for part in stored.files):
        raise InputError("It is damaged: one of its files is missing.")
    work = stored.with_files(lambda part: replace(part, id=file.id, size=file.size))
    check_size(sum(len(me.content(part)) for part in set(work.files)), 2 * MAX_BYTES, "Unpacked, the project")
    for key, part in work.carried.items():
        work = _as_copy(work, key) if me.content(part) != _class_file(key) else _without_file(work, key)
    after = me.at(work)
    after.check()
    if work.saved:
        saved_model(after)
    work = _with_untouched(_with_models_file(after) if version_of(index) < 3 else work, me.work)
    work = replace(work, answers=with_project_answers(me.work.answers, work.answers))
    lost = [
        *["your answers to the lessons"] * lost_answers(me.work.answers, work.answers),
        *["your choices for the report"] * (me.work.report not in (ReportChoices(), work.report)),
    ]
    opened = Note("info", f"Opened {quoted(file.name)}.{f' Undo brings back {listing(lost)}.' * bool(lost)}")
    return replacing(me.work, work, "the work before the project").noting(opened)


def _with_untouched(work: Work, old: Work) -> Work:
    """The visitor keeps all that belongs to datasets which the project does not have."""

    def untouched[Value](by_subject: dict[str, Value]) -> dict[str, Value]:
        return {key: value for key, value in by_subject.items() if key not in (UPLOAD, SAVED, *work.studies)}

    return replace(
        work,
        studies=old.studies | work.studies,
        carried=old.carried | work.carried,
        seconds=untouched(old.seconds) | work.seconds,
        outputs=untouched(old.outputs) | work.outputs,
    )


def _with_models_file(me: Visitor) -> Work:
    """Before version 3 a saved model had no file of its own. It scored its dataset's second file, or the upload."""
    work = me.work
    if work.saved is None or not work.saved.used_on:
        return work
    key = work.dataset if work.uses_saved else work.saved.used_on[-1]
    source = work.seconds.get(key) or (work.upload.source if work.upload and key == UPLOAD else None)
    return (
        replace(work, seconds=work.seconds | {SAVED: source}) if source and suits(me, source, saved_model(me)) else work
    )


def _without_file(work: Work, key: str) -> Work:
    return replace(work, carried={other: part for other, part in work.carried.items() if other != key})


def _as_copy(work: Work, key: str) -> Work:
    """Under a key of its own, so that it never stands in for this server's file of that name."""
    copy, studies = COPIES + work.carried[key].name, dict(work.studies)
    if key not in studies:
        raise InputError("It is damaged: a dataset's choices are missing.")
    study = studies.pop(key)
    pins = tuple(pin.but(dataset=copy) for pin in study.pins)
    studies[copy] = replace(study, suggested=study.suggested.but(dataset=copy), pins=pins)
    saved = work.saved and replace(work.saved, used_on=tuple(copy if k == key else k for k in work.saved.used_on))
    carried = _without_file(work, key).carried | {copy: work.carried[key]}
    dataset = copy if work.dataset == key else work.dataset
    seconds = {copy if other == key else other: second for other, second in work.seconds.items()}
    work = replace(work, outputs={copy if other == key else other: output for other, output in work.outputs.items()})
    return replace(work, dataset=dataset, studies=studies, seconds=seconds, saved=saved, carried=carried)
