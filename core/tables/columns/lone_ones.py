"""A pivot table's column of rare events, which holds only 1 or nothing, as a ticked box does."""

import numpy as np

from ..values.spelling import label_key, words_in
from ..values.yes_no import BLANK, SIDES
from .column import Column


def place_of_lone_ones(columns: list[Column], has_totals: bool) -> int | None:
    """It is one of the last two columns before the margin, if any, and the other holds larger numbers."""
    has_a_margin = columns[-1].kind == "number" and "total" in words_in(columns[-1].name)
    end = len(columns) - has_a_margin
    if end < 3:
        return None
    for place, other in ((end - 1, columns[end - 2]), (end - 2, columns[end - 1])):
        column = columns[place]
        if column.kind != "category" or other.kind != "number" or column.cells.null_count == 0:
            continue
        if {*column.labels.names} != {"1", BLANK} or not np.fmax.reduce(other.values) > 2:
            continue
        are_yes_and_no = {SIDES.get(label_key(c.name)) for c in (column, other)} == {0, 1}
        sums = np.nan_to_num(other.values) + np.asarray(column.cells.is_valid())
        if are_yes_and_no or (has_a_margin and has_totals and np.array_equal(sums, columns[-1].values)):
            return place
    return None
