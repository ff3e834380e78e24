"""The cells of a number or date column that gave no value."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...words import count, listing, names, quoted
from ..values.cells import distinct
from ..values.spelling import label_key, tidy
from .column import Column
from .glance import Glance


def with_gaps(column: Column, look: Glance, expected: str) -> tuple[Column, Counter[str]]:
    """Sort the cells that gave no value into missing marks and stray words, and report both."""
    marks = column.marks | (look.marks or look.declared)
    if column.missing_count == column.cells.null_count:
        return replace(column, marks=marks), Counter()
    rows = np.flatnonzero(column.missing)
    texts, places = distinct(column.cells.take(rows))
    is_mark = np.array([label_key(text) in marks for text in texts])
    found = tuple(dict.fromkeys(tidy(t) for t, mark in zip(texts, is_mark, strict=True) if mark and tidy(t)))
    notes = [f"In {quoted(column.name)}, {names(found)} was read as missing."] if found else []
    stray = ~is_mark[places]
    strays = Counter(texts[place] for place in places[stray].tolist())
    if strays:
        shown = zip(places[stray][:10], rows[stray][:10], strict=True)
        cells = listing((f"{quoted(texts[place])} (row {row + 1:,})" for place, row in shown), 10)
        notes.append(
            f"In {quoted(column.name)}, {count(strays.total(), 'cell')} could not be read as {expected}, "
            f"and so count as missing: {cells}{', among others' if strays.total() > 10 else ''}."
        )
    return replace(column, marks=marks, marks_found=found, notes=tuple(notes)), strays
