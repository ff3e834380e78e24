"""Making a table the visitor's upload, with every earlier choice that still applies to it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from core import InputError, Table
from core.prepare.suggest import suggest_classes, suggest_target
from core.settings import DEFAULTS
from core.tables.spelling import name_key
from core.words import quoted

from .carrying import carried_over, kinds_of, renamed_reading
from .choices import opened, suggested_for
from .undo import replacing
from .usable import most_of
from .visitor import Visitor
from .work import UPLOAD, Note, Refused, Source, Study, Upload, Work

UNICODE = ("", "utf_8", "utf_16")


def adopt(me: Visitor, source: Source, target: str | None = None) -> Work:
    """If the table cannot be trained on, all that the visitor had stays."""
    try:
        return adopted(me, source, target)
    except InputError as error:
        return replace(me.work, refused=Refused(source, str(error)))


def adopted(me: Visitor, source: Source, target: str | None = None) -> Work:
    old = me.work.upload
    if old and old.source.files == source.files:
        return _corrected(me, old, source, target)
    work = (old and not target and _new_version(me, old, source)) or _fresh(me, source, {}, target)
    return replacing(me.work, work.using_saved(False), quoted(old.source.name) if old else "the earlier dataset")


def _with_upload(work: Work, source: Source, studies: dict[str, Study], study: Study) -> Work:
    upload = Upload(source, studies | {source.sheet: study})
    return opened(replace(work, upload=upload, refused=None), UPLOAD).showing(rejected={})


def _suggestion(table: Table, target: str | None) -> Study:
    classes = suggest_classes(table[target]) if target else suggest_target(table)
    suggested = suggested_for(table, DEFAULTS.but(dataset=UPLOAD, model="best", **classes))
    return Study(suggested, {"target": suggested.target} if target else {}, columns=kinds_of(table))


def _fresh(me: Visitor, source: Source, studies: dict[str, Study], target: str | None) -> Work:
    return _with_upload(me.work, source, studies, _suggestion(me.read(source), target))


def _corrected(me: Visitor, old: Upload, source: Source, target: str | None) -> Work:
    """The same files, read another way."""
    earlier = old.studies.get(source.sheet)
    if earlier is None:
        return _fresh(me, source, old.studies, target)

    def places(table: Table) -> dict[str, str]:
        same_columns = len(table.names) == len(earlier.columns)
        return dict(zip(earlier.columns, table.names, strict=True)) if same_columns else _by_name(earlier, table)

    relabelled = (source.reading.encoding, source.reading.decimal) != (
        old.source.reading.encoding,
        old.source.reading.decimal,
    )
    before = me.read(old.source) if relabelled and source.sheet == old.source.sheet else None
    source, table = following_names(me, source, places)
    study, notes = carried_over(earlier, table, places(table), target, before)
    work = _with_upload(me.work, source, old.studies, study)
    return _checked(me, work, notes)


def following_names(me: Visitor, source: Source, places: Callable[[Table], dict[str, str]]) -> tuple[Source, Table]:
    """Reads the source. Its types and missing marks follow their columns to the names that `places` gives."""
    if source.reading.types or source.reading.missing:
        with suppress(InputError):
            return source, me.read(source)
        bare = me.read(source.read_with(types={}, missing={}))
        source = source.read_with(**renamed_reading(source.reading, places(bare)))
    return source, me.read(source)


def _by_name(study: Study, table: Table) -> dict[str, str]:
    loosely = {name_key(name): name for name in table.names}
    found = {name: name if name in table.names else loosely.get(name_key(name)) for name in study.columns}
    return {old: new for old, new in found.items() if new is not None}


def _new_version(me: Visitor, old: Upload, source: Source) -> Work | None:
    """The work, if these files hold the old table again: with other rows, and perhaps other columns."""
    earlier = old.studies[old.source.sheet]
    for candidate in _ways_to_read(me, old.source, source):
        try:
            table = me.read(candidate)
        except InputError:
            continue
        places = _by_name(earlier, table)
        named = table.form.header_row or len(table.names) == len(earlier.columns)  # “Column 1” says little
        if not (named and earlier.settings.target in places and 2 * len(places) > len(earlier.columns)):
            continue
        kept = renamed_reading(old.source.reading, places)
        if any(column.unsure for column in table.columns) and not candidate.reading.decimal:
            kept["decimal"] = old.source.reading.decimal
        candidate = candidate.read_with(**kept)
        study, notes = carried_over(earlier, me.read(candidate), places)
        work = _with_upload(me.work, candidate, old.studies if table.form.sheets else {}, study)
        notes.insert(0, Note("info", f"This table has the columns of {quoted(old.source.name)}, so your choices stay."))
        return _checked(me, _without_untrainable(me.at(work)), notes)
    return None


def _ways_to_read(me: Visitor, old: Source, new: Source) -> list[Source]:
    """The old corrections are tried where the new file may need them, and never forced on it."""
    if new.readings or new.sheet:  # the user has corrected this one already
        return [new]
    layout = replace(old.reading, decimal=None, types={}, missing={})
    corrected = replace(old, files=new.files, readings=old.readings | {old.sheet: layout})
    with suppress(InputError):
        if me.read(new).form.encoding in UNICODE:  # it says what it is
            corrected = corrected.read_with(encoding=None)
    plain = replace(new, readings={sheet: reading for sheet, reading in old.readings.items() if sheet})
    return [corrected, plain] if corrected.sheet or corrected.reading.encoding else [plain, corrected]


def _without_untrainable(me: Visitor) -> Work:
    study, wanted = me.study, me.settings
    plain = study.suggested.but(features=wanted.features, **{n: getattr(wanted, n) for n in ("positive", "cut")})
    _, faults = most_of(wanted, plain, me.setup_for)
    chosen = {name: value for name, value in study.chosen.items() if name not in faults}
    notes = (Note("warning", f"Your choice of {name} was dropped. {fault}") for name, fault in faults.items())
    return me.work.with_study(replace(study, chosen=chosen)).noting(*notes)


def _checked(me: Visitor, work: Work, notes: list[Note]) -> Work:
    after = me.at(work)
    if after.settings.start and len(after.settings.start) != len(after.setup.training.recipe.names):
        work = work.with_study(after.study.choosing(start=()))
    after.setup_for(after.settings)
    return work.noting(*notes, *(Note("warning", f"{reason} That choice is set aside.") for reason in after.set_aside))
