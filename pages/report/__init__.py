"""A report to hand in."""

import streamlit as st

from core.exports.refit import ROWS_FILE, why_no_refit
from core.exports.report.assembly import WITH_ROWS, usual_title
from core.exports.report.findings import Findings
from core.exports.report.parts import PARTS
from ui.session.visitor import Visitor
from ui.widgets.controls import button, control, switch, together
from ui.widgets.models import model_in_use
from ui.widgets.text import bullets, say

from .edits import LONGEST, AskForRows, RowsForTheCode, TickPart, WriteInReport, WriteReport, chosen_parts
from .findings import findings, rows_mark

WHERE_TO_GET = {"comparison": " Keep one under Compare, on Evaluate."}


def show(me: Visitor) -> None:
    with st.container():
        model_in_use(me)
    found = findings(me)
    _downloads(found)
    words, parts = st.columns(2, gap="medium")
    with words:
        _words(me, found)
        _rows(me, found)
    with parts:
        _parts(me, found)


def _downloads(found: Findings) -> None:
    with together("report files"):
        button("Download the report", WriteReport("html"), primary=True, help="One HTML file that opens offline.")
        button("Download for Word", WriteReport("docx"), help="The same words and tables, without the charts.")
        if not why_no_refit(found.made):
            hint = f"{ROWS_FILE}, which the report's Python and R code reads. It holds individual rows."
            button("Download the rows for its code", RowsForTheCode(), help=hint)
    say("The report shows what the other pages show now. For a PDF, open it and print it.", "small")


def _words(me: Visitor, found: Findings) -> None:
    chosen = me.work.report
    with together("report words", "column"):
        usual = usual_title(found)
        control("text", "Title", WriteInReport("title"), value=chosen.title, placeholder=usual, most=LONGEST["title"])
        control("text", "Your name", WriteInReport("name"), value=chosen.name, most=LONGEST["name"])
        control("lines", "Remarks", WriteInReport("remarks"), value=chosen.remarks, most=LONGEST["remarks"])


def _rows(me: Visitor, found: Findings) -> None:
    switch("Include individual rows", AskForRows(rows_mark(me.work)), found.with_rows, look="tick")
    if found.with_rows:
        say(WITH_ROWS, "warning")
    else:
        say("That adds the points on the surface, the worst mistakes, quoted cells and groups under five.", "small")


def _parts(me: Visitor, found: Findings) -> None:
    chosen = chosen_parts(me, found)
    absent: dict[str, list[str]] = {}  # by the reason
    say("Parts of the report")
    with together("report parts", "ticks"):
        for key, part in PARTS.items():
            if why := part.why_not(found):
                absent.setdefault(why + WHERE_TO_GET.get(key, "") * found.has_rows, []).append(part.title)
            else:
                whose = " of My run" * (key == "training" and not found.is_run)
                switch(part.title + whose, TickPart(key), key in chosen, look="tick")
    if absent:
        with st.container(key="report-absent", gap=None):
            say("Not available now:", "small")
            bullets(f"{'; '.join(titles)}. {why}" for why, titles in absent.items())
