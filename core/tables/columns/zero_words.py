"""A word such as “None” among whole numbers that have no 0, where it may be the 0 or a gap."""

import math
import re
from collections import Counter
from dataclasses import replace

from ...errors import Answer, Question
from ...words import quoted
from ..values.missing import is_no_answer
from ..values.numbers import filled_in
from ..values.spelling import label_key, tidy
from .column import Column
from .gaps import were
from .glance import Glance

NOTHING = re.compile(r"(no|none|never|keine?)( \D+)?|nil|nothing|nobody|zero|aucune?|ningun[oa]|nada")
FEWEST_ROWS = 3  # fewer are typing errors


def zero_words(column: Column, look: Glance, strays: Counter[str]) -> dict[str, bool]:
    """Each such word that is not marked as missing, and whether the user has said that it is real."""
    words = [mark for mark in column.marks_found if label_key(mark) == "none"]
    repeated = [tidy(text) for text, rows in strays.items() if rows >= FEWEST_ROWS and _means_none(text)]
    words = [word for word in words or repeated if label_key(word) not in (look.marks or look.declared)]
    if len(set(map(label_key, words))) != 1 or (column.values == 0).any() or (column.exact_values % 1 > 0).any():
        return {}
    return {word: bool(look.marks) or label_key(word) in look.real for word in words}


def _means_none(text: str) -> bool:
    return bool(NOTHING.fullmatch(label_key(text))) and not is_no_answer(label_key(text))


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
    column = replace(column, values=values, marks=column.marks - {key}, marks_found=tuple(others), zero_words={})
    return column.noted(f"In {quoted(column.name)}, {were(words)} read as 0.")
