"""Whether 45% is written as 45 or as 0.45: within a column, and between a model and a second file."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ...errors import Answer, Question
from ...notes import Note, harmless
from ...types import Floats
from ...words import count, figure, quoted
from .column import Column

FEWEST_BARE_ROWS = 2  # one number, as in the form, is taken as it stands
NEAR = 10  # times the training median, or a part of it. So 45 and 0.45 are never both near.
HEADROOM = 1.5  # how far a second file may reach beyond the training data
MANY_ROWS = 10  # enough for their median to be compared with the training median
USUAL_PERCENTAGE = 15  # bare numbers that are mostly smaller are more often amounts


def on_one_scale(column: Column) -> Column:
    """Among percentages, numbers up to 1 that have no sign are shares that lost their format."""
    bare = ~(column.missing | np.asarray(pc.match_substring(column.cells, "%").fill_null(False)))
    if not 0 < np.abs(column.values[bare]).max(initial=0) <= 1:
        return column
    example = column.values[bare][np.abs(column.values[bare]).argmax()]
    mixes, cells = f"{quoted(column.name)} mixes percentages and shares, so", count(int(bare.sum()), "cell")
    note = Note(
        f"{mixes} {figure(example)} was read as {figure(100 * example)}% ({cells}).",
        f"{mixes} the shares were read as percentages ({cells}).",
    )
    values = np.where(bare, np.round(100 * column.values, 12), column.values)
    return replace(column, values=values, has_shares=True).noted(note)


def on_the_models_scale(column: Column, unit: str, low: float, median: float, high: float) -> Column:
    """The column on the scale of a training column with this unit and these values."""
    reach, where = max(abs(low), abs(high)), f"In {quoted(column.name)},"
    if column.unit == "%" and unit != "%" and _model_learned_shares(column, max(low, 0), abs(median), reach):
        note = f"{where} percentages were divided by 100 to match the training data: 45% is 0.45."
        return replace(column, values=column.values * 0.01).noted(harmless(note))
    if not unit and not column.unit:
        _check_bare_numbers(column, low, median, high)
    if unit == "%" and column.unit != "%" and _are_shares(column, low, median, reach):
        note = f"{where} the numbers were multiplied by 100 to match the training data: 0.45 is 45%."
        return replace(column, values=column.values * 100).noted(harmless(note))
    return column


def _sizes(column: Column) -> Floats:
    return np.abs(column.values[~np.isnan(column.values)])


def _model_learned_shares(percentages: Column, low: float, median: float, reach: float) -> bool:
    """The reading that fits wins. A model of numbers up to 1 learned shares, unless they may be a fee of 0.45%."""
    sizes = _sizes(percentages)
    if not sizes.any() or (reach <= 1 and sizes.max() > NEAR * reach):
        return bool(sizes.any())
    size = float(np.median(sizes[sizes > 0]))
    if median > 2 and size <= NEAR * reach:
        return False
    least, most = (
        (low, HEADROOM * reach) if reach <= 1 else (max(low, median / NEAR), min(reach, median * NEAR or reach))
    )
    fits_as_a_share, fits_as_it_stands = (least <= value <= most for value in (size / 100, size))
    if fits_as_a_share == fits_as_it_stands:
        raise _question(percentages, f"{figure(sizes.max())}%", sizes.max() / 100, "number, over 100")
    return fits_as_a_share


def _check_bare_numbers(column: Column, low: float, median: float, high: float) -> None:
    """With no sign on either side, the bulk of the values can only raise the question."""
    if not (2 < median <= 100 or (0 < median < 1 and high <= HEADROOM)):  # spares most columns their median
        return
    sizes = _sizes(column)
    if len(sizes) < FEWEST_BARE_ROWS or not sizes.any():
        return
    size = float(np.quantile(sizes[sizes > 0], 0.5, method="lower"))
    learned_percentages = median >= USUAL_PERCENTAGE and high <= 100 * HEADROOM
    fits_times_100 = len(sizes) >= MANY_ROWS and _matches(100 * size, median)
    is_too_small = size < low or (size < median / NEAR and (learned_percentages or fits_times_100))
    if 2 < median <= 100 and size < 1 and is_too_small:
        raise _question(column, figure(size), 100 * size, "number, times 100")
    learned_shares = high <= 1 or (high <= HEADROOM and _matches(size / 100, median))
    if 0 < median < 1 and 2 < size <= 100 and learned_shares:
        raise _question(column, figure(size), size / 100, "number, over 100")


def _matches(size: float, median: float) -> bool:
    return median / 2 <= size <= 2 * median


def _are_shares(column: Column, low: float, median: float, reach: float) -> bool:
    """They surely are if they fit the training percentages in that way alone. Both ways, or neither, is a question."""
    sizes = _sizes(column)
    if not sizes.any():
        return False
    middle, largest, most = float(np.median(sizes)), float(sizes.max()), HEADROOM * reach / 100
    is_too_small = middle <= 1 and middle < max(low, median / NEAR)
    if middle > most and not is_too_small:
        return False
    if middle <= most and largest < low and largest <= max(1, most):
        return True
    size = float(np.quantile(sizes[sizes > 0], 0.5, method="lower"))
    raise _question(column, figure(size), 100 * size, "number, times 100", "%")


def _question(column: Column, example: str, rescaled: float, rescaling: str, unit: str = "") -> Question:
    as_it_stands, other = example.removesuffix("%") + unit, figure(rescaled) + unit
    return Question(
        f"In {quoted(column.name)}, is {example} what the training data would call {other}, or {as_it_stands}?",
        Answer(other, "types", rescaling, column.name),
        Answer(as_it_stands, "types", "number", column.name),
    )
