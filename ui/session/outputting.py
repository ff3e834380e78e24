"""The columns that the predictions' download offers, and the edits that shape it."""

from dataclasses import dataclass, replace
from typing import Literal

from core import InputError, Scored
from core.models.selection import LONGEST_NAME, TOP, checked_name
from core.prepare.row_names import id_column
from core.tables.values.spelling import tidy

from .edit import Edit
from .looking import Turn
from .output import Layout
from .results import scored_job
from .scored_file import own_file
from .typed import typed_number
from .undo import replacing
from .visitor import Visitor
from .work import Work

FILE, RESULT = "file:", "result:"
REFUSED_TOP = "refused top"  # a knob that no link holds


@dataclass(frozen=True)
class Offered:
    key: str  # in the Output
    name: str  # in the scored sheet
    ticked: bool
    new_name: str

    @property
    def is_reason(self) -> bool:
        return self.key.startswith(f"{RESULT}reason")


def offered_columns(me: Visitor, found: Scored) -> list[Offered]:
    """In the order of the download."""
    output, outcome = me.work.output, found.model.outcome
    own = {FILE + column.name_in_file: column.name for column in found.table.columns}
    own |= {RESULT + plain: name for plain, name in found.added.items()}
    suggested, new_names = set(own), {}
    if output.layout != "all":
        suggested = {RESULT + output.layout, id_key(me, found)}
    elif not wants_sampled(me):
        suggested.remove(f"{RESULT}sampled")
    if output.layout == "predicted" and not outcome.counting.counts_events:
        new_names[f"{RESULT}predicted"] = outcome.column
    new_names |= output.names
    return [
        Offered(key, name, output.ticks.get(key, key in suggested), new_names.get(key) or name)
        for key, name in own.items()
    ]


def wants_sampled(me: Visitor) -> bool:
    """Beside someone's own rows, a random draw could be taken for the answer."""
    return me.work.output.ticks.get(f"{RESULT}sampled", not own_file(me))


def id_key(me: Visitor, found: Scored) -> str:
    """Of the column that names the rows; "" if there is none."""

    def find() -> str:
        table, model = found.table, found.model
        modelled = [table[feature.name] for feature in model.recipe.features]
        column = id_column(table, modelled + [c for c in table.columns if c.name == model.outcome.column])
        return FILE + column.name_in_file if column else ""

    return me.cache.remember(scored_job(me).then("id column"), find)


def absent_columns(me: Visitor, offered: list[Offered]) -> list[str]:
    """Those that were ticked for an earlier file. They come back with a file that has them."""
    keys = {column.key for column in offered}
    return [key.removeprefix(FILE) for key, on in me.work.output.ticks.items() if on and key not in keys]


@dataclass(frozen=True)
class Refused:
    text: str
    problem: str


def refused_top(me: Visitor) -> Refused | None:
    """It stays in its box and holds up the download, which would otherwise have rows that were not asked for."""
    text = me.view.knobs.get("", {}).get(REFUSED_TOP)
    if text is not None and me.work.output.only_top:
        try:
            typed_number(text, TOP)
        except InputError as error:
            return Refused(text, error.for_the_page)
    return None


class ChooseRows(Edit, frozen=True):
    name: Literal["only_top", "by_probability"]
    value: bool = False

    def apply(self, me: Visitor) -> Work:
        return me.work.with_output(replace(me.work.output, **{self.name: self.value}))  # type: ignore[arg-type]


class SetTop(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        try:
            top, refused = int(typed_number(self.value, TOP)), None
        except InputError:
            top, refused = me.work.output.top, self.value[:LONGEST_NAME]
        return Turn("", REFUSED_TOP, refused).apply(me).with_output(replace(me.work.output, only_top=True, top=top))


class ChooseLayout(Edit, frozen=True):
    value: Layout = "all"

    def apply(self, me: Visitor) -> Work:
        old = me.work.output
        work = me.work.with_output(replace(old, layout=self.value, ticks={}))
        return replacing(me.work, work, "the columns that you ticked") if old.ticks else work


class TickOutput(Edit, frozen=True):
    key: str
    value: bool = True

    def apply(self, me: Visitor) -> Work:
        output = me.work.output
        return me.work.with_output(replace(output, ticks=output.ticks | {self.key: self.value}))


class NameOutput(Edit, frozen=True):
    """An empty name gives the column its own again. A clash may be half of a swap, so only the download refuses it."""

    key: str
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        output, name = me.work.output, tidy(self.value) and checked_name(self.value, self.key.partition(":")[2])
        return me.work.with_output(replace(output, names=output.names | {self.key: name}))
