"""The cells of a number or date column that gave no value."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...notes import Note
from ...words import count, listing, names, quoted
from ..values.cells import distinct
from ..values.spelling import label_key, tidy
from .column import Column
from .glance import Glance


def with_gaps(column: Column, look: Glance) -> tuple[Column, Counter[str]]:
    """Sort the cells that gave no value into missing marks and stray words."""
    marks = column.marks | (look.marks or look.declared)
    if column.missing_count == column.cells.null_count:
        return replace(column, marks=marks, marks_found=()), Counter()
    texts, places = distinct(column.cells.take(np.flatnonzero(column.missing)))
    is_mark = np.array([label_key(text) in marks for text in texts])
    found = tuple(dict.fromkeys(tidy(t) for t, mark in zip(texts, is_mark, strict=True) if mark and tidy(t)))
    strays = Counter(texts[place] for place in places[~is_mark[places]].tolist())
    return replace(column, marks=marks, marks_found=found), strays


def mark_notes(column: Column, asked: Collection[str] = ()) -> list[str]:
    """`asked` are the words that a question is about, of which the report says nothing."""
    marks = [mark for mark in column.marks_found if mark not in asked]
    if not marks:
        return []
    texts, places = distinct(column.cells.take(np.flatnonzero(column.missing)) if column.is_quantity else column.cells)
    keys, where = set(map(label_key, marks)), f"In {quoted(column.name)},"
    total = int(np.array([label_key(text) in keys for text in texts], bool)[places].sum())
    counted = count(total, "cell with a mark for “no value” was", "cells with a mark for “no value” were")
    return [Note(f"{where} {were(marks)} read as missing.", f"{where} {counted} read as missing.")]


def were(texts: Collection[str]) -> str:
    return f"{names(texts)} {'was' if len(texts) == 1 else 'were'}"


def gap_notes(column: Column, expected: str, asked: Collection[str] = ()) -> list[str]:
    notes = mark_notes(column, asked)
    if column.missing_count == column.cells.null_count:
        return notes
    rows = np.flatnonzero(column.missing)
    texts, places = distinct(column.cells.take(rows))
    stray = np.array([label_key(text) not in column.marks and tidy(text) not in asked for text in texts])[places]
    if total := int(stray.sum()):
        shown = zip(places[stray][:10], rows[stray][:10], strict=True)
        cells = listing((f"{quoted(texts[place])} (row {row + 1:,})" for place, row in shown), 10)
        said = (
            f"In {quoted(column.name)}, {count(total, 'cell')} could not be read as {expected}, "
            f"and so count{'s' * (total == 1)} as missing"
        )
        notes.append(Note(f"{said}: {cells}{', among others' * (total > 10)}.", f"{said}."))
    return notes
