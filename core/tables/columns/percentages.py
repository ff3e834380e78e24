"""Whether a second file has 45% as 45 or as 0.45, where the model learned it the other way."""

import numpy as np

from ...errors import Answer, Question
from ...words import figure, quoted
from .column import Column

FEWEST_BARE_ROWS = 3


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
