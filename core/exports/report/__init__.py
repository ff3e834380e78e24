"""`report`: a model's report, as one HTML file or for Word. parts.py lists what it can hold."""

from collections.abc import Collection
from dataclasses import dataclass

from ...display import Display, Displayed
from ...errors import InputError
from ...evaluate.comparison import Comparison
from ...evaluate.gains import COST, VALUE
from ...models.model import Model
from ...models.run import Run
from ...settings import AUTO, DEFAULTS, Settings
from ...tables.table import Table
from ...types import Progress, part, silent
from ...words import listing, quoted
from ..refit import refit_of
from .assembly import assemble
from .document import Document
from .findings import Findings
from .parts import PARTS
from .web_page import web_page


@dataclass(frozen=True, eq=False, repr=False)
class Report(Displayed):
    document: Document
    made: Model | Run

    def to_html(self) -> str:
        """One file that opens offline. Save it as UTF-8."""
        return web_page(self.document)

    def to_docx(self, progress: Progress = silent) -> bytes:
        """All but the charts."""
        from .word import word_file  # python-docx is slow to import, and little else needs it

        return word_file(self.document, progress)

    def rows_to_csv(self, progress: Progress = silent) -> bytes:
        """The file that the report's code reads."""
        return rows_for_the_code(self.made, progress)

    def _display(self) -> Display:
        titles = "; ".join(section.title for section in self.document.sections) or "none"
        remarks = [f"Parts: {titles}.", self.document.small_print, "Save it with .to_html() or .to_docx()."]
        return Display(f"Report: {self.document.title}", remarks=remarks)


def rows_for_the_code(made: Model | Run, progress: Progress = silent) -> bytes:
    return refit_of(made, part(progress, 0, 0.3)).to_csv(part(progress, 0.3, 1))


def report(
    made: Model | Run,
    *,
    title: str = "",
    name: str = "",
    remarks: str = "",
    parts: Collection[str] | None = None,
    comparison: Comparison | None = None,
    second: Table | None = None,
    value: float | None = None,
    cost: float | None = None,
    rows: bool = False,
    progress: Progress = silent,
) -> Report:
    """Of what `fit`, `train` or `load_model` gave. Without `parts`, it has all that suit the model.

    A `second` table judges the model. The `value` of a hit and the `cost` of a try add the profit to the gains.
    With `rows`, it shows individual rows: as points, as the worst mistakes, in notes, and in small groups.
    """
    _check(made, comparison, second, rows, (title, name, remarks))
    found = Findings(made, _settings_of(made), rows, second, comparison, _prices(value, cost))
    if comparison:
        comparison.check_is_about(found.model)
    usual = [key for key, one in PARTS.items() if one.is_usual(found)]
    return Report(assemble(found, usual if parts is None else _known(parts), title, name, remarks, progress), made)


def _check(made: object, comparison: object, second: object, rows: object, texts: tuple[object, ...]) -> None:
    if not isinstance(made, Model | Run):
        raise InputError("Pass what fit, train or load_model gave.")
    if not isinstance(comparison, Comparison | None):
        raise InputError("comparison must be what compare gave.")
    if not isinstance(second, Table | None):
        raise InputError("Pass the second file through read_table first.")
    if not isinstance(rows, bool):
        raise InputError("rows must be True or False.")
    if not all(isinstance(text, str) for text in texts):
        raise InputError("title, name and remarks must be text.")


def _settings_of(made: Model | Run) -> Settings:
    if isinstance(made, Run):
        return made.settings.but(strength=AUTO) if made.tuning else made.settings
    return (made.settings or DEFAULTS).but(threshold=made.threshold, seed=made.seed)


def _prices(value: float | None, cost: float | None) -> tuple[float, float] | None:
    if value is None and cost is not None:
        raise InputError("A cost needs a value too: what a hit is worth.")
    return None if value is None else (VALUE.checked(value), COST.checked(cost or 0))


def _known(parts: Collection[str]) -> list[str]:
    keys = list(parts) if isinstance(parts, Collection) and not isinstance(parts, str) else [parts]
    if unknown := [quoted(str(key)) for key in keys if str(key) not in PARTS]:
        raise InputError(f"There is no part {listing(unknown)}. The parts are {listing(PARTS, len(PARTS))}.")
    return keys
