"""Taking in files, and the form that overrides how they are read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core import InputError, Table, read_table
from core.datasets.library import Dataset, first_choices
from core.prepare.suggest import suggest_classes, suggest_target
from core.settings import DEFAULTS
from core.tables.options import DECIMALS, SEPARATORS
from core.words import count, listing

from ..session.results import watched
from ..session.visitor import UPLOAD, Attempt, Files, Visitor
from .controls import bind, choose

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}


def file_box(label: str, slot: str, several: bool = True, **more: Any) -> None:
    """Hands what is chosen to `arrived(slot)`, and empties itself, so that the server holds it only once."""
    key = f"{slot} box {st.session_state.get(f'{slot} boxes', 0)}"

    def take() -> None:
        chosen, context = st.session_state[key], get_script_run_ctx()
        files = chosen if several else [chosen] * bool(chosen)
        if files and context:
            send(slot, Files(listing((file.name for file in files), 2), [file.getvalue() for file in files]))
            st.session_state[f"{slot} boxes"] = st.session_state.get(f"{slot} boxes", 0) + 1
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(label, accept_multiple_files=several, key=key, on_change=take, **more)


def paste_box(slot: str) -> None:
    with st.popover("Paste instead"), st.form(f"{slot} paste", border=False):
        st.text_area("Cells copied from a spreadsheet, with their header", key=f"{slot} pasted", height=160, width=420)
        st.form_submit_button(
            "Use this text",
            on_click=lambda: send(slot, Files("Pasted text", [st.session_state[f"{slot} pasted"].encode()])),
        )


def send(slot: str, files: Files) -> None:
    st.session_state[f"{slot} arrived"] = files


def arrived(slot: str) -> Files | None:
    files: Files | None = st.session_state.get(f"{slot} arrived")
    return files


def done_with(slot: str) -> None:
    st.session_state.pop(f"{slot} arrived", None)


def read_arrived(slot: str) -> Attempt | None:
    """The files stay in their slot until read, so a click in the meantime does not lose them."""
    files = arrived(slot)
    if files is None:
        return None
    try:
        table = watched(
            "Reading",
            lambda p: read_table(files.contents, progress=p, **files.options),
            lambda: done_with(slot),
            slow=sum(map(len, files.contents)) > 3_000_000,
        )
    except InputError as error:
        return Attempt(files, problem=str(error))
    return Attempt(files, table)


def adopt(me: Visitor, attempt: Attempt, target: str | None = None) -> None:
    """Make this table the visitor's upload. If it cannot be trained on, all that they had stays."""
    table, files = attempt.table, attempt.files
    me.refused = attempt
    if table is None:
        return
    try:
        choice = suggest_classes(table[target]) if target else suggest_target(table)
        suggested = first_choices(
            table, DEFAULTS.but(dataset=UPLOAD, model="best", present=me.settings.present, **choice)
        )
    except InputError as error:
        attempt.problem = str(error)
        return
    same_files = me.upload_files is not None and files.contents is me.upload_files.contents
    had, old = me.settings, me.upload
    story = f"Your upload: {count(len(table), 'row')}, {count(len(table.columns), 'column')}."
    me.upload = Dataset(files.name, story, "your own upload.", suggested, table)
    me.upload_files, me.refused = files, None
    me.memory.clear()
    me.open(suggested)
    if (
        same_files and old and had.dataset == UPLOAD
    ):  # read again with other options: keep the choices that still make sense
        kept = had.differences(old.settings)
        if "features" in kept:
            kept["features"] = [name for name in kept["features"] if name in table.names]
        me.change(**kept)


def reading_options(slot: str, files: Files, table: Table | None) -> None:
    """Each shows the guess until it is overridden."""
    form = table.form if table else None

    def override(name: str) -> Callable[[Any], None]:
        def apply(value: Any) -> None:
            # Another layout has other columns, so what was said about the old ones goes.
            kept = {k: v for k, v in files.options.items() if name == "decimal" or k not in ("types", "missing")}
            send(slot, replace(files, options=kept | {name: None if value == "" else value}))

        return apply

    def option(label: str, name: str, choices: dict[str, str], guess: str) -> None:
        automatic = {
            "": f"Automatic ({choices.get(guess, guess)})" if guess and not files.options.get(name) else "Automatic"
        }
        choose(label, f"{slot} {name}", automatic | choices, files.options.get(name) or "", override(name), width=210)

    with st.container(horizontal=True):
        if form and len(form.sheets) > 1:
            option("Sheet", "sheet", {name: name for name in form.sheets}, form.sheet)
        if not form or form.kind == "text":
            option("Encoding", "encoding", ENCODINGS, form.encoding if form else "")
            option("Separator", "separator", SEPARATORS, form.separator if form else "")
        option("Decimal mark", "decimal", DECIMALS, table.decimal if table else "")
        if not form or form.kind in ("text", "workbook"):
            bound = bind(
                f"{slot} header", form.header_row if form else files.options.get("header_row"), override("header_row")
            )
            st.number_input("Header row (0 for none)", 0, 10_000, bound.origin, width=210, **bound.arguments)
