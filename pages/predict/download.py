"""The predictions as a file, with the rows and columns that the user chose."""

from dataclasses import dataclass, replace
from typing import Literal

import pyarrow as pa
import streamlit as st

from core import InputError, Scored
from core.models.reasons import REASONS
from core.models.selection import chosen_columns, taken_names_note, tie_at_the_cut
from core.tables.writing.sheet import Sheet
from core.types import Progress, part
from core.words import count, names
from ui.session.edit import Download
from ui.session.output import Output
from ui.session.outputting import RESULT, Offered, absent_columns, id_key, offered_columns, refused_top
from ui.session.results import scored, scored_job
from ui.session.visitor import Visitor
from ui.widgets.controls import button, together
from ui.widgets.text import say

from . import download_choices

XLSX_SECONDS_A_CELL = 1e-6


class Predictions(Download, frozen=True):
    form: Literal["csv", "xlsx"]

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        found, output = scored(me), me.work.output
        ticked = [column for column in offered_columns(me, found) if column.ticked]
        _check(me, ticked)
        start = 0.0
        if any(column.is_reason for column in ticked):
            start = 0.5
            found = found.with_reasons(len(REASONS), part(progress, 0, start))
        columns, new_names = [column.name for column in ticked], _new_names(ticked)
        sheet = found.select(
            _top(output), output.by_probability, columns, new_names, part(progress, start, start + 0.1)
        )
        write = sheet.to_csv if self.form == "csv" else sheet.to_xlsx
        return f"predictions.{self.form}", write(part(progress, start + 0.1, 1))


@dataclass(frozen=True)
class Preview:
    """What can be said of the file before it is made."""

    rows: int
    tie: str
    xlsx_problem: str
    fragile_columns: list[str]
    formula_count: int


def show(me: Visitor, found: Scored) -> None:
    offered = offered_columns(me, found)
    ticked = [column for column in offered if column.ticked]
    preview = _preview(me, found, ticked)
    with together("download"):
        download_choices.layouts(me)
        _buttons(preview, len(ticked))
    with st.container(gap="small"):
        try:
            _check(me, ticked)
            say(" ".join(filter(None, _description(me, found, ticked, preview))), "small")
        except InputError as error:
            say(f"The download is not ready. {error}", "error")
        if absent := absent_columns(me, offered):
            say(f"This file has no {names(absent)}, which you ticked earlier, so the download lacks it.", "warning")
    with st.container():
        download_choices.show(me, offered)


def _top(output: Output) -> int | None:
    return output.top if output.only_top else None


def _new_names(ticked: list[Offered]) -> dict[str, str]:
    return {column.name: column.new_name for column in ticked if column.new_name != column.name}


def _check(me: Visitor, ticked: list[Offered]) -> None:
    if refused := refused_top(me):
        raise InputError(refused.problem)
    chosen_columns([column.name for column in ticked], None, _new_names(ticked))


def _preview(me: Visitor, found: Scored, ticked: list[Offered]) -> Preview:
    """Reasons take time, so they wait for the click, unless they could begin as a formula does."""
    top = _top(me.work.output)
    with_reasons = bool(_formulas_among([f"{feature.name} =" for feature in found.model.recipe.features]))
    columns = [column.name for column in ticked if with_reasons or not column.is_reason]
    columns = columns or [found.added["probability"]]

    def make(progress: Progress) -> Preview:
        has_reasons = with_reasons and any(column.is_reason for column in ticked)
        whole = found.with_reasons(len(REASONS) * has_reasons, part(progress, 0, 0.5))
        sheet = whole.select(top, columns=columns, progress=part(progress, 0.5, 1))
        tie, formulas = tie_at_the_cut(found.z, top) if top else "", sheet.formula_count - _formulas_among(sheet.names)
        return Preview(len(sheet), tie, sheet.xlsx_problem, sheet.fragile_columns, formulas)

    preview = me.compute(scored_job(me).then("download preview", top, tuple(columns)), "Choosing the rows", make)
    in_names = _formulas_among([column.new_name for column in ticked])  # apart, so that renaming starts no work
    return replace(preview, formula_count=preview.formula_count + in_names)


def _formulas_among(texts: list[str]) -> int:
    return Sheet(["text"], [pa.array(texts, pa.string())], [None]).formula_count


def _buttons(preview: Preview, columns: int) -> None:
    slow = preview.rows * columns * XLSX_SECONDS_A_CELL
    wait = f" (about {slow:.0f} s)" if slow > 5 else ""
    formats = [("Download CSV", Predictions("csv"))]
    formats += [] if preview.xlsx_problem else [(f"Download Excel{wait}", Predictions("xlsx"))]
    for place, (label, download) in enumerate(formats[:: -1 if preview.fragile_columns else 1]):
        button(label, download, primary=not place)


def _description(me: Visitor, found: Scored, ticked: list[Offered], preview: Preview) -> list[str]:
    output = me.work.output
    rows = count(preview.rows, "row")
    if output.only_top:
        rows = f"the {rows} of {found.scored_count:,} likeliest to be {found.model.outcome.names[1]},"
    order = "by probability" if output.by_probability else "in file order"
    columns = names(column.new_name for column in ticked) if len(ticked) <= 6 else count(len(ticked), "column")
    sentences = [f"The download has {rows} {order}, with {columns}.", preview.tie]
    if output.only_top and found.model.unit != "row":
        sentences.append("A row counts once here, however many cases it stands for.")
    unscored = preview.rows - found.scored_count
    if unscored > 0 and not any(column.key == f"{RESULT}note" for column in ticked):
        sentences.append(f"{count(unscored, 'row has', 'rows have')} no prediction.")
    if output.layout != "all" and not output.ticks and not id_key(me, found):
        sentences.append("No column looks like an ID. Tick one under “Shape the download”.")
    if output.layout == "all":
        sentences.append(taken_names_note(found.added))
    return sentences + _on_formats(preview)


def _on_formats(preview: Preview) -> list[str]:
    sentences = [preview.xlsx_problem]
    if preview.fragile_columns and not preview.xlsx_problem:
        sentences.append(
            f"Excel comes first because a spreadsheet would drop zeros or digits from {names(preview.fragile_columns)} "
            "in any CSV."
        )
    if preview.formula_count:
        sentences.append(
            f"In the CSV, an apostrophe goes in front of {count(preview.formula_count, 'cell')} that a spreadsheet "
            "would run as a formula. Excel keeps every cell exact."
        )
    return sentences
