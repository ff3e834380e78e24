"""The model as a file, a script or a workbook."""

from typing import Literal

import streamlit as st

from core import Scored
from core.exports.live_workbook import live_workbook, workbook_rows
from core.exports.script import standalone_script
from core.types import Progress
from core.words import count
from ui.session.edit import Download
from ui.session.results import predicting_model, scored
from ui.session.visitor import Visitor
from ui.widgets.controls import button


class TakeModel(Download, frozen=True):
    form: Literal["model", "script", "workbook"]

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes | str]:
        if self.form == "workbook":
            return "model.xlsx", live_workbook(scored(me))
        model = predicting_model(me)
        return ("model.json", model.to_json()) if self.form == "model" else ("score.py", standalone_script(model))


def show(found: Scored | None) -> None:
    st.subheader("Take the model away", anchor=False)
    with st.container(horizontal=True):
        button("Save the model", TakeModel("model"), help="A JSON file to load here later. It holds no rows.")
        button("Python script", TakeModel("script"), help="Scores a CSV with Python alone.")
        if found:
            hint = f"The first {count(workbook_rows(found), 'row')}, with formulas that recalculate."
            button("Workbook with formulas", TakeModel("workbook"), help=hint)
