"""Writing in the report, choosing its parts, and asking for its files."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from core import InputError, Report
from core.exports.refit import ROWS_FILE
from core.exports.report import rows_for_the_code
from core.exports.report.assembly import assemble
from core.exports.report.findings import Findings
from core.exports.report.parts import PARTS
from core.types import Progress, part
from ui.session.edit import Download, Edit
from ui.session.visitor import Visitor
from ui.session.work import Work

from .findings import findings, made_by

LONGEST = {"title": 300, "name": 300, "remarks": 50_000}


def _choosing(me: Visitor, **changes: Any) -> Work:
    return replace(me.work, report=replace(me.work.report, **changes))


class WriteInReport(Edit, frozen=True):
    field: Literal["title", "name", "remarks"]
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        if len(self.value) > LONGEST[self.field]:
            raise InputError(f"The report's {self.field} can have up to {LONGEST[self.field]:,} characters.")
        return _choosing(me, **{self.field: self.value})


class TickPart(Edit, frozen=True):
    key: str
    value: bool = True

    def apply(self, me: Visitor) -> Work:
        if self.key not in PARTS:
            raise InputError("The report has no such part. Reload the page.")
        return _choosing(me, ticks=me.work.report.ticks | {self.key: self.value})


class AskForRows(Edit, frozen=True):
    mark: str  # of the files that were open on the page
    value: bool = True

    def apply(self, me: Visitor) -> Work:
        return _choosing(me, rows_of=self.mark * self.value)


def chosen_parts(me: Visitor, found: Findings) -> list[str]:
    """A tick that was made for another model waits until its part can be made again."""
    ticks = me.work.report.ticks
    return [key for key, one in PARTS.items() if ticks.get(key, one.is_usual(found)) and not one.why_not(found)]


class WriteReport(Download, frozen=True):
    form: Literal["html", "docx"]

    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes | str]:
        found, chosen = findings(me), me.work.report
        if me.work.second:  # now, because reading has a progress bar of its own
            with suppress(InputError):  # the parts that need it will say why not
                me.read(me.work.second)
        parts = chosen_parts(me, found)
        document = assemble(found, parts, chosen.title, chosen.name, chosen.remarks, part(progress, 0, 0.9))
        made = Report(document, found.made)
        return f"report.{self.form}", made.to_html() if self.form == "html" else made.to_docx(part(progress, 0.9, 1))


class RowsForTheCode(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        return ROWS_FILE, rows_for_the_code(made_by(me), progress)
