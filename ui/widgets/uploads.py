"""The boxes that take in files, and the controls that correct how they are read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core import InputError, Table
from core.errors import Answer
from core.tables.options import DECIMALS, KINDS, SEPARATORS
from core.tables.shape.grid import Form

from ..session.allowance import upload_limit
from ..session.corrections import AdoptWithCounts, Correct, Option, Reply, Slot, source_in
from ..session.edit import Edit
from ..session.files import Box, Receive
from ..session.visitor import Visitor
from ..session.work import Source
from .controls import button, choose, control, together
from .text import say

HEADER_ROWS = {"0": "No header"} | {str(row): f"Row {row}" for row in range(1, 21)}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8_r": "Cyrillic (KOI8)",
    "cp866": "Cyrillic (DOS)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}


def file_box(label: str, box: Box, help: str = "") -> None:
    control("files", label, Receive(box), several=True, limit=upload_limit(), help=help)


def paste_box(box: Box) -> None:
    prompt = "Cells copied from a spreadsheet, with their header"
    control(
        "paste", "Paste instead", Receive(box), "content", prompt=prompt, submit="Use this text", limit=upload_limit()
    )


def table_if_readable(me: Visitor, source: Source) -> Table | None:
    try:
        return me.read(source)
    except InputError:
        return None


def reading_options(me: Visitor, slot: Slot) -> None:
    """Each shows the reader's guess until it is overridden."""
    source = source_in(me.work, slot)
    table = table_if_readable(me, source)
    form = table.form if table else None

    def option(label: str, name: Option, choices: dict[str, str], guess: str, free: bool = False) -> None:
        given = "" if source.options[name] is None else str(source.options[name])
        automatic = f"Automatic ({choices.get(guess, guess)})" if guess and not given else "Automatic"
        choices = {"": automatic} | choices | ({given: choices.get(given, given)} if given else {})
        choose(label, Correct(slot, name), choices, given, width=210, free=free)

    known = form or _form_of_another_reading(me, source)
    kind = known.kind if known else "workbook" if _is_a_workbook(source) else ""
    with together(f"reading {slot}"):
        if source.sheet or (known and len(known.sheets) > 1):
            sheets = {name: name for name in known.sheets} if known else {}
            option("Sheet", "sheet", sheets, form.sheet if form else "")
        if kind in ("", *KINDS["encoding"]):
            option("Encoding", "encoding", ENCODINGS, form.encoding if form else "")
        if kind in ("", *KINDS["separator"]):
            option("Separator", "separator", SEPARATORS, form.separator if form else "")
        option("Decimal mark", "decimal", DECIMALS, table.decimal if table else "")
        if kind in ("", *KINDS["header_row"]):
            option("Header row", "header_row", HEADER_ROWS, str(form.header_row) if form else "", free=True)


def _is_a_workbook(source: Source) -> bool:
    """By its name, for one that cannot be read. A text file that is called .xls is common, so that says nothing."""
    return all(file.name.lower().endswith((".xlsx", ".xlsm", ".xlsb", ".ods")) for file in source.files)


def _form_of_another_reading(me: Visitor, source: Source) -> Form | None:
    """Where one sheet cannot be read, the usual one still tells what kind of file it is, and its other sheets."""
    others = (replace(source, sheet=""), Source(source.files)) if source.sheet or _is_a_workbook(source) else ()
    return next((table.form for other in others if (table := table_if_readable(me, other))), None)


def ask(question: str, answers: Sequence[Answer], slot: Slot) -> None:
    say(question, "warning")
    with together(f"question {slot} {question}"):
        for answer in answers:
            button(answer.label, edit_for(answer, answers, slot), primary=True)


def edit_for(answer: Answer, among: Sequence[Answer], slot: Slot) -> Edit:
    option: Any = answer.option
    if option == "missing":
        return Reply(slot, answer.column, {mark: mark in answer.value for other in among for mark in other.value})
    if answer.column:
        return Reply(slot, answer.column, answer.value)
    if option in ("counts", "trials", "failures"):
        return AdoptWithCounts(answer.value, option)
    return Correct(slot, option, str(answer.value))
