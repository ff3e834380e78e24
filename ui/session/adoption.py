"""Making a table the visitor's upload, with every earlier choice that still applies to it."""

from contextlib import suppress
from dataclasses import replace

from core import InputError, Settings, Table
from core.settings import DEFAULTS, RULES
from core.words import quoted

from .carrying import carried_over, kinds_of, outcome_with
from .choices import opened, suggested_for, with_suitable_second
from .readings import (
    by_new_sheets,
    column_corrections,
    following_names,
    new_places,
    places_by_name,
    places_when_reread,
    ways_to_read,
    with_earlier,
)
from .renaming import Names
from .undo import renaming_steps, replacing
from .usable import ONE_BY_ONE, most_of
from .visitor import Visitor
from .work import CLASSES, UPLOAD, Note, Refused, Source, Study, Upload, Work


def adopt(me: Visitor, source: Source, **given: str) -> Work:
    """If the table cannot be trained on, all that the visitor had stays. `given` is as in `outcome_with`."""
    try:
        return adopted(me, source, **given)
    except InputError as error:
        return replace(me.work, refused=Refused(source, error.for_the_page, error.answers, given.get("target", "")))


def adopted(me: Visitor, source: Source, **given: str) -> Work:
    old, given = me.work.upload, {name: value for name, value in given.items() if value or name != "target"}
    if old and old.source.files == source.files:
        return _corrected(me, old, source, given)
    work = _new_version(me, old, source, given) if old else None
    if work is None:
        work = _opened_on(me.work, Upload(source, {source.sheet: _suggestion(me.read(source), given)}))
        work = with_suitable_second(me, work).with_output(None)
        with suppress(InputError):  # the page needs it next, and a table that the memory cannot take replaces nothing
            me.at(work).check()
    return replacing(me.work, work, quoted(old.source.name) if old else "the earlier dataset")


def _opened_on(work: Work, upload: Upload) -> Work:
    return opened(replace(work, upload=upload, refused=None), UPLOAD).showing(rejected={})


def _suggestion(table: Table, given: dict[str, str]) -> Study:
    suggested = suggested_for(table, DEFAULTS.but(dataset=UPLOAD, model="best", **outcome_with(table, given)))
    return Study(suggested, columns=kinds_of(table)).choosing(**given)


def _corrected(me: Visitor, old: Upload, source: Source, given: dict[str, str]) -> Work:
    """The same files, read another way."""

    def with_study(study: Study) -> Work:
        return _opened_on(me.work, replace(old, source=source, studies=old.studies | {source.sheet: study}))

    earlier = old.studies.get(source.sheet)
    if earlier is None:
        return with_study(_suggestion(me.read(source), given))

    def places(table: Table) -> dict[str, str]:
        if source.sheet == old.source.sheet:
            return places_when_reread(list(earlier.columns), table)
        return places_by_name(list(earlier.columns), table.names)

    relabelled = any(getattr(source.reading, n) != getattr(old.source.reading, n) for n in ("encoding", "decimal"))
    before = me.read(old.source) if relabelled and source.sheet == old.source.sheet else None
    source, table = following_names(me, source, places)
    names = Names(places(table), table, before)
    study, upsets = carried_over(earlier, table, names, given)
    work = _checked(me, with_study(study), upsets)
    if upsets or given:
        return replacing(me.work, work, "the work before that correction")
    return renaming_steps(work, names.study)


def _new_version(me: Visitor, old: Upload, source: Source, given: dict[str, str]) -> Work | None:
    """The work, if these files hold the old table again: with other rows, and perhaps other columns."""
    earlier = old.studies[old.source.sheet]
    for candidate in ways_to_read(me, old.source, source):
        try:
            table = me.read(candidate)
        except InputError:
            continue
        kept, waiting = column_corrections(old, table)
        in_file = {name: old.source.reading.name_in_file(name) for name in earlier.columns}
        found = new_places(list(in_file.values()), old.source.reading.names, table)
        places = {name: kept["names"].get(found[own], found[own]) for name, own in in_file.items() if own in found}
        named = table.form.header_row or len(table.names) == len(earlier.columns)  # “Column 1” says little
        has_target = "target" in given or earlier.settings.target in places
        if not (named and has_target and 2 * len(places) > len(earlier.columns)):
            continue
        if any(column.unsure for column in table.columns) and not candidate.reading.decimal:
            kept["decimal"] = old.source.reading.decimal
        candidate = with_earlier(candidate, kept)
        table = me.read(candidate)
        study, upsets = carried_over(earlier, table, Names(places, table), given)
        studies = by_new_sheets(old.studies, old.source, candidate) if table.form.sheets else {}
        work = _opened_on(me.work, Upload(candidate, studies | {candidate.sheet: study}, waiting))
        same = Note("info", f"This table has the columns of {quoted(old.source.name)}, so your choices stay.")
        return _checked(me, _without_untrainable(me.at(work)), [same, *upsets])
    return None


def _without_untrainable(me: Visitor) -> Work:
    study, wanted = me.study, me.settings
    plain = study.suggested.but(features=wanted.features, **{n: getattr(wanted, n) for n in CLASSES})
    possible, faults = most_of(wanted, plain, me.setup_for)
    chosen = {name: value for name, value in study.chosen.items() if name not in faults}
    chosen |= {name: getattr(possible, name) for name in faults if name in ONE_BY_ONE}
    notes = (Note("warning", f"{fault} {_dropped(name, possible)}") for name, fault in faults.items())
    return me.work.with_study(replace(study, chosen=chosen)).noting(*notes)


def _dropped(name: str, possible: Settings) -> str:
    part = name in ONE_BY_ONE and getattr(possible, name)
    return f"{'That part of your' if part else 'Your'} choice of {RULES[name].label.lower()} was dropped."


def _checked(me: Visitor, work: Work, notes: list[Note]) -> Work:
    after = me.at(work)
    if after.settings.start and len(after.settings.start) != len(after.setup.training.recipe.names):
        work = work.with_study(after.study.choosing(start=()))
    after.setup_for(after.settings)
    return work.noting(*notes, *(Note("warning", f"{reason} That choice is set aside.") for reason in after.set_aside))
