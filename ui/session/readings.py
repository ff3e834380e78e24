"""Which corrections still apply when a table's columns are renamed, or a new version of it comes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import InputError, Table
from core.tables.values.spelling import name_key

from .visitor import Visitor
from .work import Reading, Source, Upload

BY_COLUMN = ("types", "marked", "names")


def places_by_name(old_names: list[str], new_names: list[str]) -> dict[str, str]:
    """The new name of each old column that is still there."""
    loosely = {name_key(name): name for name in new_names}
    found = {name: name if name in new_names else loosely.get(name_key(name)) for name in old_names}
    return {old: new for old, new in found.items() if new is not None}


def places_when_reread(old_names: list[str], table: Table) -> dict[str, str]:
    """The same cells read another way keep their columns' order, if they keep their number."""
    if len(old_names) == len(table.names):
        return dict(zip(old_names, table.names, strict=True))
    return places_by_name(old_names, table.names)


def following_names(me: Visitor, source: Source, places: Callable[[Table], dict[str, str]]) -> tuple[Source, Table]:
    """Reads the source. Its columns' corrections follow them to the names that `places` gives."""
    if any(getattr(source.reading, option) for option in BY_COLUMN):
        with suppress(InputError):
            return source, me.read(source)
        bare = me.read(source.read_with(**_blank()))
        moved = {source.reading.name_in_file(old): new for old, new in places(bare).items()}
        source = source.read_with(**{option: _moved(getattr(source.reading, option), moved) for option in BY_COLUMN})
    return source, me.read(source)


def _blank() -> dict[str, Any]:
    return {option: {} for option in BY_COLUMN}


def _moved[Value](by_column: dict[str, Value], places: dict[str, str]) -> dict[str, Value]:
    return {places[name]: value for name, value in by_column.items() if name in places}


def column_corrections(old: Upload, table: Table) -> tuple[dict[str, Any], Reading]:
    """Those for the columns of this new version, and those that wait for a later one."""
    every = {option: getattr(old.waiting, option) | getattr(old.source.reading, option) for option in BY_COLUMN}
    places = new_places([name for by_column in every.values() for name in by_column], every["names"], table)
    used = {option: _moved(by_column, places) for option, by_column in every.items()}
    used["names"] = {own: name for own, name in used["names"].items() if not places_by_name([name], table.names)}
    waiting: dict[str, Any] = {
        option: {n: v for n, v in by_column.items() if n not in places} for option, by_column in every.items()
    }
    return used, Reading(**waiting)


def with_earlier(source: Source, kept: dict[str, Any]) -> Source:
    """The corrections kept from an earlier version give way to this one's own, such as an answer just given."""
    own = source.reading
    marked = kept["marked"] | {name: kept["marked"].get(name, {}) | marks for name, marks in own.marked.items()}
    merged = {"types": kept["types"] | own.types, "marked": marked, "names": kept["names"] | own.names}
    return source.read_with(**kept | merged)


def new_places(in_old_file: list[str], renamed: dict[str, str], table: Table) -> dict[str, str]:
    """A new version may call a column as the old file did, or as the user did."""
    as_renamed = places_by_name(list(renamed.values()), table.names)
    adopted = {old: as_renamed[name] for old, name in renamed.items() if name in as_renamed}
    return adopted | places_by_name(in_old_file, table.names)


def by_new_sheets[Value](by_sheet: dict[str, Value], old: Source, new: Source) -> dict[str, Value]:
    """The key "" is the sheet that the reader picks, which may be another one in the new workbook."""
    named = {key or old.usual_sheet: value for key, value in by_sheet.items() if key or old.usual_sheet}
    return {"" if name == new.usual_sheet else name: value for name, value in named.items()}


def ways_to_read(me: Visitor, old: Source, new: Source) -> list[Source]:
    """The old corrections are tried where the new file may need them, and never forced on it."""
    if new.readings or new.sheet:  # the user has corrected this one already
        return [new]
    layout = replace(old.reading, decimal=None, **_blank())
    with suppress(InputError):
        form = me.read(new).form
        new = replace(new, usual_sheet=form.sheet)
        if not form.encoding or form.encoding.startswith("utf"):  # it says what it is
            layout = replace(layout, encoding=None)
    readings, sheet = by_new_sheets(old.readings, old, new), "" if old.sheet == new.usual_sheet else old.sheet
    corrected = replace(new, sheet=sheet, readings=readings | {sheet: layout})
    plain = replace(new, readings={key: reading for key, reading in readings.items() if key})
    return [corrected, plain] if old.sheet or layout.encoding else [plain, corrected]
