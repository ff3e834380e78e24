"""The second file's box, faults and corrections, for the pages that use it."""

import streamlit as st

from ..session.corrections import source_in
from ..session.files import RemoveSecond
from ..session.undo import Undo, last_step
from ..session.visitor import Visitor
from .bound import fold
from .columns import second_file_column
from .controls import button
from .text import bullets
from .uploads import file_box, paste_box, reading_options, table_if_readable


def second_file_box(label: str, help: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_box(label, "second", help)
        paste_box("second")


def second_file_controls(me: Visitor, failed: bool) -> None:
    with st.container():
        table = table_if_readable(me, source_in(me.work, "second"))
        if failed or fold(me, "How this file was read"):
            if table:
                bullets(table.notes[:60] or ["Nothing was skipped, converted or renamed."])
            reading_options(me, "second")
            if table:
                second_file_column(me, table)
    with st.container(horizontal=True):
        button("Remove this file", RemoveSecond())
        step = last_step(me.work, of_second=True)
        if failed and step and step.work.second:
            button(f"Go back to {step.what}", Undo(of_second=True))
