"""Reading a column as dates, held as days since 1 January 1970."""

import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import Answer, Question
from ...streams import scattered
from ...types import Floats
from ...words import quoted
from .cells import Cells, as_text, parse_each, to_floats
from .date_spelling import DATE_AND_TIME, parse_date, parse_day, parse_time

ISO = r"^[12]\d{3}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?$"
COULD_BE_A_DATE = re.compile(r"\d.*[-/., 年a-zA-Z].*\d|[^\W\d].*\d{4}|\d{4}.*[^\W\d]|^\d{8}$|[a-zA-Z]-\d\d")


def looks_like_dates(texts: list[str]) -> bool:
    texts = [texts[at] for at in scattered(len(texts), 60)]
    return sum(rows for text, rows in Counter(texts).items() if is_date(text)) >= 0.8 * len(texts) > 0


def is_date(text: str) -> bool:
    return bool(len(text) < 60 and COULD_BE_A_DATE.search(text)) and not (
        math.isnan(parse_date(text, True)) and math.isnan(parse_date(text, False))
    )


def read_dates(cells: Cells, day_first: bool | None) -> tuple[Floats, bool | None, bool]:
    """The days; whether the day comes first, or None if the cells do not say; and whether the days are a guess."""
    cells = as_text(cells)
    known = _iso_dates(cells)
    rest = np.isnan(known)
    parts = pc.extract_regex(cells.filter(rest), DATE_AND_TIME)
    days, times = pc.struct_field(parts, "day"), parse_each(pc.struct_field(parts, "time"), parse_time)

    def read(order: bool) -> Floats:
        values = known.copy()
        values[rest] = parse_each(days, lambda text: parse_day(text, order)) + times
        return values

    if day_first is not None:
        return read(day_first), day_first, False
    by_day, by_month = read(True), read(False)
    lead = int(np.isnan(by_month).sum() - np.isnan(by_day).sum())
    if lead:
        return (by_day, True, False) if lead > 0 else (by_month, False, False)
    if np.array_equal(by_day, by_month, equal_nan=True):
        return by_day, None, False
    dotted = bool(pc.any(pc.match_substring(days, ".")).as_py())  # nobody writes month.day.year
    return (by_day, True, False) if dotted else (by_month, None, True)


def _iso_dates(cells: Cells) -> Floats:
    """Arrow reads those such as 2024-01-31 08:30:00, and far faster. The others are NaN."""
    try:
        moments = pc.if_else(pc.match_substring_regex(cells, ISO), cells, None).cast(pa.timestamp("s"))
    except pa.ArrowInvalid:  # such as 30 February
        return np.full(len(cells), np.nan)
    days, seconds = np.divmod(to_floats(moments.cast(pa.int64())), 86_400)
    return days + (seconds // 60 + seconds % 60 / 60) / 1440  # rounded just as `parse_time` does


def order_question(name: str) -> Question:
    return Question(
        f"Do the dates in {quoted(name)} have the day or the month first?",
        Answer("Day first", "types", "date, day first", name),
        Answer("Month first", "types", "date, month first", name),
    )


def to_timestamps(days: Floats) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.round(days * 86400).astype("datetime64[s]"))


def date_text(days: float) -> str:
    return str(np.datetime64(math.floor(days), "D"))
