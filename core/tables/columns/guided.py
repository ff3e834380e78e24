"""Reading a second file's column the way that a model's training column was read."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...types import Floats
from ..values.cells import holds_numbers, sample
from ..values.dates import order_question, read_dates
from ..values.labels import Labels, number_labels, text_labels
from ..values.missing import ALWAYS
from ..values.numbers import filled_in, read_numbers, style_of
from ..values.spelling import label_key, number_label, parse_bound
from ..values.units import unit_key
from ..values.yes_no import BLANK, SHORT_FORMS, SIDES, pair_among
from .column import Column
from .percentages import percent_factor

SPREADSHEET_EPOCH = 25569  # 1 January 1970, as a spreadsheet counts days
Span = tuple[float, float]  # the least and the greatest value in training


def numbers_like(column: Column, unit: str = "", span: Span | None = None) -> Floats:
    """The column as numbers. Where it can be read in two ways, the training range picks one, or it is a question."""
    if column.kind == "number":
        read = replace(column, values=with_real_codes(column, _real_codes(column, span)))
    else:
        style = style_of([] if holds_numbers(column.cells) else sample(column.cells))
        read = Column(column.name, column.cells, "number", decimal=style.proven or ".", unit=style.unit)
        read = replace(read, unsure=bool(style.unsure), value_labels=column.value_labels)
        read = replace(read, values=_read(read, read.decimal, read.unit or unit))
    if unit and read.unit and unit_key(unit) != unit_key(read.unit):
        raise InputError(
            f"“{column.name}” is in {read.unit} here, but the model was trained on {unit}. Convert the column."
        )
    if span is None:
        return read.values
    values = _with_fitting_decimal_mark(read, span)
    if span == (0, 1):
        values = filled_in(values, column.cells, lambda text: SIDES.get(label_key(text), math.nan))
    factor = 1 if column.factor else percent_factor(replace(read, values=values), unit, *span)
    return values if factor == 1 else values * factor


def _real_codes(column: Column, span: Span | None) -> list[float]:
    """A second file's own guess at a missing code holds only well outside the training range."""
    reach = (span[1] - span[0]) / 2 if span else 0
    return [code for code in column.guessed_codes if span and span[0] - reach <= code <= span[1] + reach]


def _with_fitting_decimal_mark(column: Column, span: Span) -> Floats:
    values = column.values
    if column.unsure:
        other = np.where(np.isnan(values), np.nan, _read(column, ",."[column.decimal == ","], column.unit))
        if _within(other, span) != _within(values, span):
            return max(values, other, key=lambda reading: _within(reading, span))
    column.check_is_readable()  # the model knows its own codes
    return values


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
    column: Column, coded: bool, known: Collection[str], codes: Mapping[str, float] | None = None
) -> Labels:
    """The column as labels. What was a label in training, such as NA or an empty box, is a label here."""
    if set(column.labels.names if column.kind == "category" else ()) == set(known) and not coded:
        return column.labels
    if coded:
        numbers = [float(label) for label in known if re.fullmatch(r"-?[0-9.]+(e[-+][0-9]+)?", label)]
        values = numbers_like(replace(column, factor=1), span=(min(numbers), max(numbers)) if numbers else None)
        return column.labels if values is column.values else number_labels(values)
    by_key = {label_key(label): label for label in known}
    marks = column.marks - by_key.keys() - set(map(label_key, map(_as_number, map(str, column.guessed_codes))))
    labels = text_labels(column.cells, marks | (ALWAYS - by_key.keys()), BLANK in known, merge_answers=False)
    # A spreadsheet turns the code 00420 into 420, and pandas turns 2 into 2.0.
    by_key = {_as_number(key): label for key, label in by_key.items()} | by_key
    if pair := pair_among(known):
        by_key = {key: pair[side] for key, side in SIDES.items()} | by_key
    by_key = {short: by_key[word] for short, word in SHORT_FORMS.items() if word in by_key} | by_key
    by_key = {word: by_key[short] for short, word in SHORT_FORMS.items() if short in by_key} | by_key
    by_key |= {number_label(code): label for label, code in (codes or {}).items()}
    keys = map(label_key, labels.names)
    found = (by_key.get(key) or by_key.get(_as_number(key), n) for key, n in zip(keys, labels.names, strict=True))
    return Labels(tuple(found), labels.codes)
