"""Reading a second file's column the way that a model's training column was read."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...errors import Answer, Question
from ...types import Floats
from ...words import quoted
from ..options import DECIMALS
from ..values.cells import holds_numbers, sample, to_floats
from ..values.dates import order_question, read_dates
from ..values.labels import Labels, number_labels, text_labels
from ..values.missing import ALWAYS
from ..values.numbers import PLAIN, filled_in, read_numbers, style_of
from ..values.spelling import label_key, number_label, parse_bound
from ..values.yes_no import BLANK, SIDES, TICKS, full_forms, pair_among
from .column import Column

SPREADSHEET_EPOCH = 25569  # 1 January 1970, as a spreadsheet counts days
Span = tuple[float, float]  # the least and the greatest value in training


def numbers_like(column: Column, unit: str = "", span: Span | None = None) -> Column:
    """The column as numbers, with notes only on what was changed to suit the training range."""
    column.check_is_whole()
    read = _as_numbers(column, unit, span)
    if span is None:
        return read
    read = _with_fitting_decimal_mark(read, span)
    if span == (0, 1):
        read = replace(read, values=filled_in(read.values, read.cells, lambda t: SIDES.get(label_key(t), math.nan)))
    return read


def _as_numbers(column: Column, unit: str, span: Span | None) -> Column:
    if column.kind == "number":
        return replace(column, values=with_real_codes(column, _real_codes(column, span)), notes=())
    style = style_of([] if holds_numbers(column.cells) else sample(column.cells))
    read = Column(column.name, column.cells, "number", decimal=style.proven or ".", unit=style.unit)
    read = replace(read, unsure=bool(style.unsure), value_labels=column.value_labels, former_name=column.former_name)
    values = _read(read, read.decimal, read.unit or unit)
    marked = [float(mark) for mark in column.marks if PLAIN.fullmatch(mark)]
    return replace(read, values=np.where(np.isin(values, marked), np.nan, values))


def _real_codes(column: Column, span: Span | None) -> list[float]:
    """A second file's own guess at a missing code holds only well outside the training range."""
    reach = (span[1] - span[0]) / 2 if span else 0
    return [code for code in column.guessed_codes if span and span[0] - reach <= code <= span[1] + reach]


def _with_fitting_decimal_mark(column: Column, span: Span) -> Column:
    """Where 1,234 can be read in two ways, the training range picks one, or it is a question."""
    if column.unsure:
        other = _with_other_decimal_mark(column)
        lead = _within(other.values, span) - _within(column.values, span)
        if lead > 0 or (lead < 0 and column.question):
            chosen = other if lead > 0 else column
            return chosen.noted(
                f"In {quoted(column.name)}, a {DECIMALS[chosen.decimal]} was read as a decimal mark and a "
                f"{DECIMALS[_other(chosen.decimal)]} as a thousands mark, to match the training data."
            )
    column.check_is_readable()
    return column


def _other(mark: str) -> str:
    return "." if mark == "," else ","


def _with_other_decimal_mark(column: Column) -> Column:
    decimal = _other(column.decimal)
    values = _read(column, decimal, column.unit) * (column.factor or 1)
    return replace(column, decimal=decimal, values=np.where(np.isnan(column.values), np.nan, values))


def _read(column: Column, decimal: str, unit: str) -> Floats:
    values = read_numbers(column.cells, decimal, unit)
    values = filled_in(values, column.cells, lambda text: parse_bound(text, decimal, unit))
    return filled_in(values, column.cells, lambda text: column.value_labels.get(text, math.nan))


def with_real_codes(column: Column, codes: Collection[float]) -> Floats:
    """The column's values, with these of its guessed missing codes as the numbers that they are."""
    if not codes:
        return column.values
    every = _read(column, column.decimal, column.unit)
    return np.where(np.isin(every, list(codes)), every * (column.factor or 1), column.values)


def exact_counts(column: Column) -> Floats:
    """99 cases are 99 cases, and “<5” is no number of them."""
    return with_real_codes(replace(column, values=column.exact_values), column.guessed_codes)


def _within(values: Floats, span: Span) -> int:
    return int(np.count_nonzero((span[0] <= values) & (values <= span[1])))


def dates_like(column: Column, day_first: bool | None) -> Floats:
    """`day_first` is the order in training, which settles it where these cells do not."""
    if column.kind == "number" and not (column.values > 1e7).any():  # 45322, and not 20240131
        return column.values - SPREADSHEET_EPOCH
    values, _, guessed = (
        (column.values, None, column.unsure) if column.kind == "date" else read_dates(column.cells, None)
    )
    if guessed and day_first is None:
        raise order_question(column.name)
    return read_dates(column.cells, day_first)[0] if guessed else values


def _as_number(label: str) -> str:
    return re.sub(r"^0+(?=[0-9])|\.0+$", "", label)


def labels_like(
    column: Column,
    coded: bool,
    known: Collection[str],
    codes: Mapping[str, float] | None = None,
    is_the_target: bool = False,
) -> Labels:
    """The column as labels. What was a label in training, such as NA or an empty box, is a label here."""
    column.check_is_whole()
    if not is_the_target:  # whose empty cells are the cases that have yet to turn out
        column = ticks_as_yes_and_no(column, known)
    if coded:
        return _coded_labels(column, known)
    if set(column.labels.names if column.kind == "category" else ()) == set(known):
        return column.labels
    labels = text_labels(column.cells, _marks_beside(column, known), BLANK in known, merge_answers=False)
    spellings = _spellings_of(known, labels.names) | {
        number_label(code): label for label, code in (codes or {}).items()
    }

    def known_as(name: str) -> str:
        key = label_key(name)
        return spellings.get(key) or spellings.get(_as_number(key), name)

    return Labels(tuple(map(known_as, labels.names)), labels.codes)


def ticks_as_yes_and_no(column: Column, known: Collection[str]) -> Column:
    """Where training wrote out both answers, a ticked box is 1 or 0. But beside “Yes”, an empty cell may be a gap."""
    if not column.ticked_or_blank or BLANK in known or not pair_among(known):
        return column
    tick = label_key(column.labels.names[-1])
    is_only_a_tick = tick in TICKS | {"x"} and tick not in map(label_key, known)
    if not is_only_a_tick and (SIDES.get(tick) != 1 or column.labels.counts[0] < 2):
        return column
    if not (is_only_a_tick or column.has_own_marks):
        raise Question(
            f"In {quoted(column.name)}, does an empty cell beside {quoted(column.labels.names[-1])} mean no, "
            "or is the answer missing?",
            Answer("It means no", "missing", list(column.marks_found), column.name),
            Answer("Missing", "missing", [*column.marks_found, BLANK], column.name),
        )
    cells = pa.array(column.labels.codes, mask=column.missing)
    return replace(column, kind="number", cells=cells, values=to_floats(cells), ticked_or_blank=False)


def _coded_labels(column: Column, known: Collection[str]) -> Labels:
    """Labels that were numbers in training."""
    numbers = [float(label) for label in known if PLAIN.fullmatch(label)]
    values = numbers_like(column, span=(min(numbers), max(numbers)) if numbers else None).values
    return column.labels if values is column.values else number_labels(values)


def _marks_beside(column: Column, known: Collection[str]) -> frozenset[str]:
    """No known label is missing, and nor is a number that this file alone took for a code."""
    guessed = set(map(number_label, column.guessed_codes))
    return (column.marks - guessed | ALWAYS) - set(map(label_key, known))


def _spellings_of(known: Collection[str], found: Collection[str]) -> dict[str, str]:
    """The known label that each key stands for. An earlier rule wins."""
    by_key = {label_key(label): label for label in known}
    # A spreadsheet turns the code 00420 into 420, and pandas turns 2 into 2.0.
    by_key = {_as_number(key): label for key, label in by_key.items()} | by_key
    if pair := pair_among(known):
        by_key = {key: pair[side] for key, side in SIDES.items()} | by_key
    full = full_forms(set(map(label_key, (*known, *found)))).items()
    by_key = {word: by_key[short] for short, word in full if short in by_key} | by_key
    return {short: by_key[word] for short, word in full if word in by_key} | by_key
