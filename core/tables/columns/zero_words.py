"""A word such as “None” among whole numbers that have no 0, where it may be the 0 or a gap."""

import math
from collections import Counter
from dataclasses import replace

from ...errors import Answer, Question
from ...words import names, quoted
from ..values.missing import is_no_answer
from ..values.numbers import filled_in
from ..values.spelling import ND, label_key, stands_for_zero, tidy
from .column import Column
from .glance import Glance

FEWEST_ROWS = 3  # fewer are typing errors


def zero_words(column: Column, look: Glance, strays: Counter[str]) -> dict[str, bool]:
    """Each such word that is not marked as missing, and whether the user has said that it is real."""
    words = [mark for mark in column.marks_found if label_key(mark) == "none"]
    repeated = [tidy(text) for text, rows in strays.items() if rows >= FEWEST_ROWS and _could_name_a_number(text)]
    words = [word for word in words or repeated if label_key(word) not in (look.marks or look.declared)]
    if len(set(map(label_key, words))) != 1 or (column.values == 0).any() or (column.exact_values % 1 > 0).any():
        return {}
    return {word: bool(look.marks) or label_key(word) in look.real for word in words}


def _could_name_a_number(text: str) -> bool:
    key = label_key(text)
    return key.replace(" ", "").isalpha() and key not in ND and not (is_no_answer(key) or stands_for_zero(text))


def with_zero_settled(column: Column) -> Column:
    """For a column whose scale is known to reach down to 0: those words as 0, or else the question."""
    words = list(column.zero_words)
    if not words:
        return column
    others = [mark for mark in column.marks_found if mark not in words]
    if not all(column.zero_words.values()):
        question = Question(
            f"In {quoted(column.name)}, does {quoted(words[0])} mean 0, or is the value missing?",
            Answer("It means 0", "missing", others, column.name),
            Answer("Missing", "missing", [*others, *words], column.name),
        )
        return replace(column, question=question)
    key = label_key(words[0])
    values = filled_in(column.values, column.cells, lambda text: 0 if label_key(text) == key else math.nan)
    notes = [note for note in column.notes if quoted(words[0]) not in note]
    notes += [f"In {quoted(column.name)}, {names(words)} was read as 0."]
    return replace(
        column, values=values, marks=column.marks - {key}, marks_found=tuple(others), zero_words={}, notes=tuple(notes)
    )
