"""The project file: the work, with its files. The format is in docs/project-format.md."""

from dataclasses import replace
from pathlib import PurePath

from core import InputError
from core.limits import MAX_BYTES, MAX_MODEL_BYTES, check_bytes
from core.types import Progress
from core.words import quoted

from .archive import INDEX, archive_of, member_of
from .catalogue import catalogue
from .edit import Download
from .results import saved_model
from .undo import replacing
from .visitor import Visitor
from .work import File, Note, Work, from_json, to_json

SUFFIX = ".logitlab"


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
        check_bytes(len(data), MAX_BYTES, "The project")
        title = me.source.files[0].name if me.source else me.titles.get(work.dataset, "project")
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
    stored = _lasting(from_json(member_of(me.content(file), INDEX, MAX_MODEL_BYTES)))
    if not all(part.member for part in stored.files):
        raise InputError("It is damaged: one of its files is missing.")
    work = stored.with_files(lambda part: replace(part, id=file.id, size=file.size))
    check_bytes(sum(len(me.content(part)) for part in set(work.files)), 2 * MAX_BYTES, "Unpacked, the project")
    own = {key: part for key, part in work.carried.items() if me.content(part) != _class_file(key)}
    after = me.at(replace(work, carried=own))
    after.setup.start(after.settings)
    if work.saved:
        saved_model(after)
    mine = {key: part for key, part in me.work.carried.items() if key not in work.studies}
    work = replace(after.work, studies=me.work.studies | work.studies, carried=mine | own)
    return replacing(me.work, work, "the work before the project").noting(Note("info", f"Opened {quoted(file.name)}."))
