"""Whether 45% is written as 45 or as 0.45: within a column, and between a model and a second file."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ...errors import Answer, Question
from ...words import count, figure, quoted
from .column import Column

FEWEST_BARE_ROWS = 3


def on_one_scale(column: Column) -> Column:
    """Among percentages, numbers up to 1 that have no sign are shares that lost their format."""
    bare = ~(column.missing | np.asarray(pc.match_substring(column.cells, "%").fill_null(False)))
    if not 0 < np.abs(column.values[bare]).max(initial=0) <= 1:
        return column
    example = column.values[bare][np.abs(column.values[bare]).argmax()]
    note = (
        f"{quoted(column.name)} mixes percentages and shares, so {figure(example)} was read as "
        f"{figure(100 * example)}% ({count(int(bare.sum()), 'cell')})."
    )
    values = np.where(bare, np.round(100 * column.values, 12), column.values)
    return replace(column, values=values, has_shares=True, notes=(*column.notes, note))


def percent_factor(column: Column, unit: str, low: float, high: float) -> float:
    """What brings the column to the scale of a training column with this unit and range."""
    if (column.unit == "%") == (unit == "%") and (unit or column.unit or low <= 2 or high > 100):
        return 1
    sizes = np.abs(column.values[~np.isnan(column.values)])
    if not sizes.any():
        return 1
    largest, reach = float(sizes.max()), max(abs(low), abs(high))
    if column.unit == "%":  # the model learned bare numbers
        if 1 < reach <= 2:
            raise _question(column, f"{figure(largest)}%", largest / 100, "number, over 100")
        return 0.01 if reach <= 1 else 1
    could_be_shares = largest <= max(1, 1.5 * reach / 100) and 100 * np.median(sizes) <= 1.5 * reach
    if not could_be_shares or (not unit and (len(sizes) < FEWEST_BARE_ROWS or largest >= 1)):
        return 1
    if unit and largest < low:
        return 100
    raise _question(column, figure(largest), 100 * largest, "number, times 100", unit)


def _question(column: Column, example: str, rescaled: float, rescaling: str, unit: str = "") -> Question:
    as_it_stands, other = example.removesuffix("%") + unit, figure(rescaled) + unit
    return Question(
        f"In {quoted(column.name)}, is {example} what the training data would call {other}, or {as_it_stands}?",
        Answer(other, "types", rescaling, column.name),
        Answer(as_it_stands, "types", "number", column.name),
    )
