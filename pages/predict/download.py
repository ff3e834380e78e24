"""The predictions as a file."""

from typing import Literal

import streamlit as st

from core import Scored
from core.types import Progress
from core.words import count, names
from ui.session.edit import Download
from ui.session.results import scored
from ui.session.visitor import Visitor
from ui.widgets.controls import button
from ui.widgets.text import say

XLSX_SECONDS_A_CELL = 3e-6


class Predictions(Download, frozen=True):
    form: Literal["csv", "xlsx"]

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        found = scored(me)
        return f"predictions.{self.form}", found.to_csv(progress) if self.form == "csv" else found.to_xlsx(progress)


def show(me: Visitor, found: Scored) -> None:
    sheet, rows = found.sheet, len(found.table)
    slow = rows * len(sheet.names) * XLSX_SECONDS_A_CELL
    wait = f" (about {slow / 60:.0f} min)" if slow > 90 else f" (about {slow:.0f} s)" if slow > 5 else ""
    formats = [("Download CSV", Predictions("csv"))]
    formats += [] if sheet.xlsx_problem else [(f"Download Excel{wait}", Predictions("xlsx"))]
    with st.container(horizontal=True):
        for place, (label, download) in enumerate(formats[:: -1 if sheet.fragile_columns else 1]):
            button(label, download, primary=not place)
    if sheet.xlsx_problem:
        say(sheet.xlsx_problem, "small")
    elif sheet.fragile_columns:
        say(
            f"Excel comes first because a spreadsheet would drop zeros or digits from {names(sheet.fragile_columns)} "
            "in any CSV.",
            "small",
        )
    if sheet.formula_count:
        say(
            f"In the CSV, {count(sheet.formula_count, 'cell')} that a spreadsheet would run as a formula gets an "
            "apostrophe in front. Excel keeps every cell exact.",
            "small",
        )
