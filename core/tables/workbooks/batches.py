"""Cells as the reader of each format gives them: many at a time, in any order, each as the text that stands for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Floats, Ints, Mask
from ..values.cells import Cells
from ..values.spelling import number_label
from .values import CLASSIC_ERRORS, MISSING, Fault, Measured, NumberFormat, Unit, Value, displayed, text_of

BATCH_CELLS = 20_000
MILLISECONDS_A_DAY = 86_400_000
type NumberedRow = tuple[int, list[Value]]  # rows and columns are counted from 0 throughout


@dataclass(frozen=True, eq=False)
class Batch:
    rows: Ints  # of each cell
    columns: Ints
    texts: Cells
    unit: str = ""  # that their number format shows
    errors: Cells | None = None  # if they are faults: each one's `Fault.error`

    def only(self, keep: Mask) -> Batch:
        errors = None if self.errors is None else self.errors.filter(keep)
        return Batch(self.rows[keep], self.columns[keep], self.texts.filter(keep), self.unit, errors)


def fault_batch(rows: Ints, columns: Ints, errors: Cells) -> Batch:
    is_classic = pc.is_in(errors, pa.array(CLASSIC_ERRORS))
    return Batch(rows, columns, pc.if_else(is_classic, errors, MISSING), errors=errors)


def row_batches(rows: Iterable[NumberedRow], places: Sequence[int], decimal: str) -> Iterator[Batch]:
    """From rows whose n-th value is in column places[n]. `places` may grow as rows are read."""
    cells: list[tuple[int, int, Value]] = []
    for row, values in rows:
        cells += [(row, place, value) for place, value in zip(places, values, strict=False) if value != ""]
        if len(cells) >= BATCH_CELLS:
            yield from _value_batches(cells, decimal)
            cells = []
    yield from _value_batches(cells, decimal)


def _value_batches(cells: list[tuple[int, int, Value]], decimal: str) -> Iterator[Batch]:
    alike = defaultdict(list)
    for cell in cells:
        alike[type(cell[2]), getattr(cell[2], "unit", "")].append(cell)
    for (kind, unit), group in alike.items():
        rows, columns, values = zip(*group, strict=True)
        places = np.array(rows, np.int32), np.array(columns, np.int32)
        if kind is Fault:
            yield fault_batch(*places, pa.array([fault.error for fault in values]))
        elif kind in (float, Measured):
            yield Batch(*places, _number_texts(np.array(values), decimal), unit)
        else:
            yield Batch(*places, pa.array([text_of(value, decimal) for value in values]))


def number_batches(rows: Ints, columns: Ints, numbers: Floats, shown: NumberFormat, decimal: str) -> Iterator[Batch]:
    """What stored numbers mean under one number format."""
    if isinstance(shown.display, Unit):
        yield Batch(rows, columns, _number_texts(numbers, decimal), shown.display.name)
        return
    if shown.display:
        different, places = np.unique(numbers, return_inverse=True)
        values = (displayed(number, shown.display) for number in different.tolist())
        texts = pa.array([None if value is None else text_of(value, decimal) for value in values], pa.string())
        rest = np.asarray(texts.is_null())[places]
        yield Batch(rows, columns, texts.take(places)).only(~rest)
        rows, columns, numbers = rows[rest], columns[rest], numbers[rest]
    if shown.day_zero:
        moments = _date_texts(numbers, shown.day_zero)
        rest = np.asarray(moments.is_null())
        yield Batch(rows, columns, moments).only(~rest)
        rows, columns, numbers = rows[rest], columns[rest], numbers[rest]
    yield Batch(rows, columns, _number_texts(numbers, decimal))


def _number_texts(numbers: Floats, decimal: str) -> Cells:
    """As `number_label` writes them. In the usual range Arrow writes the same, far faster."""
    sizes = abs(numbers)
    texts = pa.array(numbers + 0.0).cast(pa.string())  # no minus zero
    unusual = ~((sizes == 0) | ((sizes >= 1e-4) & (sizes < 1e10)))
    if unusual.any():
        texts = pc.replace_with_mask(texts, unusual, pa.array(map(number_label, numbers[unusual].tolist())))
    return texts if decimal == "." else pc.replace_substring(texts, ".", decimal)


def _date_texts(days: Floats, day_zero: date) -> Cells:
    """To the millisecond. Less than a day is a time of day, and a number past the year 9999 is no date."""
    is_time = (days > 0) & (days < 1)
    is_time |= (days == 0) & is_time.any()  # midnight
    is_date = (
        ~is_time
        & (days > (date.min - day_zero).days)
        & (days < (date.max - day_zero).days + 1 - 0.5 / MILLISECONDS_A_DAY)
    )
    counted = np.where(is_date, days, 1)
    if day_zero.year < 1900:
        counted += (counted > 0) & (counted < 60)  # Excel gives 1900 a 29 February
    milliseconds = np.floor(counted * MILLISECONDS_A_DAY + 0.5).astype(np.int64)
    moments = np.datetime64(day_zero, "ms") + milliseconds.astype("timedelta64[ms]")
    texts = pa.array(moments.astype("datetime64[D]"), mask=~is_date).cast(pa.string())
    for unit, needs_it in (("s", counted % 1 > 0), ("us", milliseconds % 1000 > 0)):
        if needs_it.any():
            exact = pa.array(moments[needs_it].astype(f"datetime64[{unit}]")).cast(pa.string())
            texts = pc.replace_with_mask(texts, needs_it, exact)
    if is_time.any():
        clock = [
            timedelta(milliseconds=round(day % 1 * MILLISECONDS_A_DAY) % MILLISECONDS_A_DAY)
            for day in days[is_time].tolist()
        ]
        texts = pc.replace_with_mask(texts, is_time, pa.array([text_of(time, ".") for time in clock]))
    return pc.if_else((days == 0) & ~is_time, "", texts)  # what a formula makes of an empty date
