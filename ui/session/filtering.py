"""The filter over the table of predictions. It is kept as a knob that no link holds, and ends with its file."""

from dataclasses import dataclass, replace
from functools import partial

import msgspec

from core import InputError
from core.explore.row_filter import GAP_TESTS, TEXT_TESTS, rows_meeting, tests_for
from core.explore.scored_rows import ScoredRows
from core.models.reasons import REASONS
from core.prepare.conditions import Condition, level_in
from core.rules import Rule
from core.tables.values.spelling import number_label
from core.words import quoted

from .edit import Edit
from .looking import Turn
from .outputting import wants_sampled
from .results import scored, scored_job
from .scored_file import lasting_mark
from .typed import typed_number, typed_value
from .visitor import Visitor
from .work import Note, Work

KNOB = "row filter"
LONGEST_TEXT = 200
PROBABILITY = Rule("view", "A probability, as in 80% or 0.8,", "number", 0, 100)
ADDING_UP = ("=", "!=", *TEXT_TESTS)  # a column can have several of each


@dataclass(frozen=True)
class RowFilter:
    table: str
    search: str = ""
    conditions: tuple[Condition, ...] = ()
    all_reasons: bool = False  # every row's have been asked for, to sort, search or filter by
    # The condition that is being put together.
    column: str = ""
    test: str = ""
    value: str = ""


def row_filter(me: Visitor) -> RowFilter:
    fresh = RowFilter(lasting_mark(me))
    try:
        held = msgspec.json.decode(me.view.knobs.get("", {}).get(KNOB, ""), type=RowFilter)
    except msgspec.DecodeError:
        return fresh
    return held if held.table == fresh.table else fresh


def scored_rows(me: Visitor, with_reasons: bool = False) -> ScoredRows:
    found, job, reasons = scored(me), scored_job(me), None
    if with_reasons:
        finding = job.then("all reasons")
        reasons = me.compute(finding, "Finding the reasons", partial(found.with_reasons, len(REASONS))).reasons
    sampled = wants_sampled(me)
    return me.cache.remember(
        job.then("scored rows", with_reasons, sampled), lambda: ScoredRows(found, sampled, reasons)
    )


def _keeping(me: Visitor, changed: RowFilter) -> Work:
    return Turn("", KNOB, msgspec.json.encode(changed).decode()).apply(me)


def _with(held: RowFilter, condition: Condition) -> RowFilter:
    """A new limit takes the place of the same column's old one, so that it can be moved either way."""
    same = slice(None) if condition[1] in ADDING_UP else slice(2)
    return replace(
        held, conditions=(*(other for other in held.conditions if other[same] != condition[same]), condition)
    )


def _without(held: RowFilter, name: str, test: str) -> RowFilter:
    return replace(held, conditions=tuple(other for other in held.conditions if other[:2] != (name, test)))


def _share(text: str) -> str:
    """0.8 and 80 are both 80%."""
    number = typed_number(text.replace("%", ""), PROBABILITY)
    return number_label(float(f"{number / 100:.15g}") if "%" in text or number >= 1 else number)


def _as_understood(text: str) -> list[Note]:
    """Up to 1, a bare number could be meant either way."""
    if "%" in text or not 0 < (number := typed_number(text, PROBABILITY)) <= 1:
        return []
    read, other = (1, 100) if number == 1 else (100 * number, number)
    return [
        Note("info", f"{quoted(text)} was read as {read:.10g}%. If you meant {other:.10g}%, type it with the sign.")
    ]


class SearchRows(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        held, text = row_filter(me), self.value.strip()[:LONGEST_TEXT]
        return _keeping(me, replace(held, search=text, all_reasons=held.all_reasons or bool(text)))


class AtLeast(Edit, frozen=True):
    """The lowest probability to show."""

    value: str = ""

    def apply(self, me: Visitor) -> Work:
        name = scored(me).added["probability"]
        held = _without(row_filter(me), name, ">=")
        if not (text := self.value.strip()):
            return _keeping(me, held)
        return _keeping(me, _with(held, (name, ">=", _share(text)))).noting(*_as_understood(text))


class OnlyNoted(Edit, frozen=True):
    value: bool = True

    def apply(self, me: Visitor) -> Work:
        name = scored(me).added["note"]
        held = _without(row_filter(me), name, "filled")
        return _keeping(me, _with(held, (name, "filled", "")) if self.value else held)


class FindAllReasons(Edit, frozen=True):
    quiet = True

    def apply(self, me: Visitor) -> Work:
        return _keeping(me, replace(row_filter(me), all_reasons=True))


class FilterBy(Edit, frozen=True):
    value: str = ""  # a column

    def apply(self, me: Visitor) -> Work:
        held = row_filter(me)
        all_reasons = held.all_reasons or self.value in scored_rows(me).reason_names
        return _keeping(me, replace(held, column=self.value, test="", value="", all_reasons=all_reasons))


class FilterTest(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        work = _keeping(me, replace(row_filter(me), test=self.value))
        return AddFilter().apply(me.at(work)) if self.value in GAP_TESTS else work  # these need no value


class AddFilter(Edit, frozen=True):
    """It reads the column and the test in its turn, since their pickers may have moved on."""

    value: str = ""

    def apply(self, me: Visitor) -> Work:
        held, text = row_filter(me), self.value.strip()[:LONGEST_TEXT]
        rows = scored_rows(me, held.all_reasons)
        if held.column not in rows.names:
            raise InputError("Choose the column to filter by first.")
        tests = tests_for(rows.column(held.column))
        test = held.test if held.test in tests else tests[0]
        if not text and test not in GAP_TESTS:
            return _keeping(me, replace(held, value=""))
        try:
            condition = _condition(rows, held.column, test, text)
        except InputError as error:
            refusal = Note("error", f"{quoted(text)} was not used as a filter. {error.for_the_page}")
            return _keeping(me, replace(held, value=text)).noting(refusal)
        work = _keeping(me, replace(_with(held, condition), value=""))
        is_probability = held.column == rows.scored.added["probability"] and test not in GAP_TESTS
        return work.noting(*_as_understood(text)) if is_probability else work


def _condition(rows: ScoredRows, name: str, test: str, text: str) -> Condition:
    column = rows.column(name)
    if test in TEXT_TESTS or test in GAP_TESTS:
        return name, test, text * (test in TEXT_TESTS)
    if name == rows.scored.added["probability"]:
        value = _share(text)
    else:
        value = typed_value(text, column) if column.is_quantity else level_in(column, text)
    rows_meeting(rows.scored.table, column, [(name, test, value)])  # raises if it cannot be used
    return name, test, value


class RemoveFilter(Edit, frozen=True):
    condition: Condition | None = None  # None is all of them, and the search

    def apply(self, me: Visitor) -> Work:
        held = row_filter(me)
        if self.condition is None:
            return _keeping(me, RowFilter(held.table, all_reasons=held.all_reasons))
        return _keeping(me, replace(held, conditions=tuple(one for one in held.conditions if one != self.condition)))
