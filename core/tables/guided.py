"""Reading a second file's column the way that a model's training column was read."""

import re
from collections.abc import Collection

import numpy as np

from ..errors import InputError
from ..types import Floats
from .cells import holds_numbers, sample
from .column import Column, Labels, number_labels, text_labels
from .dates import read_dates
from .numbers import read_numbers, style_of
from .spelling import label_key

SPREADSHEET_EPOCH = 25569  # 1 January 1970, as a spreadsheet counts days


def numbers_like(column: Column, unit: str = "", span: tuple[float, float] | None = None) -> Floats:
    """The column as numbers. Where it can be read in two ways, the training range picks one."""
    if column.kind == "number":
        decimal, own_unit, unsure, values = column.decimal, column.unit, column.unsure, column.values
    else:
        style = style_of([] if holds_numbers(column.cells) else sample(column.cells))
        decimal, own_unit, unsure = style.proven or ".", style.unit, bool(style.unsure)
        values = read_numbers(column.cells, decimal, own_unit)
    if unit and own_unit and unit != own_unit:
        raise InputError(
            f"“{column.name}” is in {own_unit} here, but the model was trained on {unit}. Convert the column."
        )
    readings = [values]
    if unsure:
        readings.append(read_numbers(column.cells, ",."[decimal == ","], own_unit))
    if (unit == "%") != (own_unit == "%"):  # a spreadsheet stores 45% as 0.45
        readings.append(values * 100 if unit == "%" else values / 100)
    if len(readings) == 1 or span is None or np.isnan(values).all():
        return values
    low, high = span
    within = [np.count_nonzero((low <= reading) & (reading <= high)) for reading in readings]
    return readings[int(np.argmax(within))]


def dates_like(column: Column, day_first: bool) -> Floats:
    if column.kind == "number" and not (column.values > 1e7).any():  # 45322, and not 20240131
        return column.values - SPREADSHEET_EPOCH
    return column.values if column.kind == "date" and not column.doubt else read_dates(column.cells, day_first)[0]


def _as_number(label: str) -> str:
    return re.sub(r"^0+(?=[0-9])|\.0+$", "", label)


def labels_like(column: Column, coded: bool, known: Collection[str]) -> Labels:
    """The column as labels. What was a label in training, such as NA, is a label here."""
    if coded:
        return column.labels if column.kind == "number" else number_labels(numbers_like(column))
    keys = set(map(label_key, known))
    if column.kind == "number":
        # A spreadsheet turns the code 00420 into 420, and pandas turns 2 into 2.0.
        by_value = {_as_number(key): key for key in keys}
        labels = text_labels(column.cells, column.marks - keys)
        return Labels(tuple(n if n in keys else by_value.get(_as_number(n), n) for n in labels.names), labels.codes)
    return text_labels(column.cells, column.marks - keys) if column.marks & keys else column.labels
