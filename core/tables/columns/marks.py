"""The cells of a number column that may or may not be missing: codes such as 999, and ND."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...errors import Answer, Question
from ...words import count, listing, quoted
from ..values.codes import Verdict, missing_codes
from ..values.numbers import PLAIN
from ..values.spelling import ND, is_below_a_limit, label_key, number_label, tidy
from .column import CodeQuestion, Column
from .glance import Glance


def with_codes_judged(column: Column, look: Glance) -> Column:
    """Whatever the file or the user has said of a number stands, and the rest are guessed."""
    suspects = {} if look.marks else missing_codes(column.values)
    stated = look.declared | look.real

    def judged(verdict: Verdict) -> list[float]:
        return [code for code in suspects if suspects[code] is verdict and number_label(code) not in stated]

    column, unclear = _without_codes(column, look, judged(Verdict.CODE)), judged(Verdict.UNCLEAR)
    return replace(
        column,
        lone_codes=tuple(judged(Verdict.LONE)),
        question=code_question(column, unclear) if unclear else None,
        has_own_marks=look.has_own_marks,
    )


def _without_codes(column: Column, look: Glance, guessed: list[float]) -> Column:
    marked = [float(mark) for mark in look.marks or look.declared if PLAIN.fullmatch(mark)]
    marked += [number for label, number in look.value_labels.items() if label_key(label) in column.marks]
    rows = {code: int(np.count_nonzero(column.values == code)) for code in sorted({*marked, *guessed})}
    found = {number_label(code): number for code, number in rows.items() if number}
    if not found:
        return column
    said = listing(f"{code} ({count(number, 'row')})" for code, number in found.items())
    verb = "was" if len(found) == 1 else "were"
    why = ", being far outside the other values. If it is real, take it off the column's missing marks" * bool(guessed)
    return replace(
        column,
        values=np.where(np.isin(column.values, list(rows)), np.nan, column.values),
        marks=column.marks | found.keys(),
        marks_found=(*column.marks_found, *found),
        guessed_codes=tuple(code for code in guessed if code not in marked),
    ).noted(f"In {quoted(column.name)}, {said} {verb} read as missing{why}.")


def code_question(column: Column, codes: list[float]) -> Question:
    marks = list(map(number_label, codes))
    others = [mark for mark in column.marks_found if mark not in marks]
    return CodeQuestion(
        f"In {quoted(column.name)}, is {listing(marks, last='or')} a real value, or a code for a missing one?",
        Answer("A real value", "missing", others, column.name),
        Answer("Missing", "missing", [*others, *marks], column.name),
    )


def not_detected(look: Glance, strays: Collection[str]) -> list[str]:
    """The spellings of ND that the user has said are no missing marks."""
    if look.marks:
        return _nd_beside_a_limit(strays)
    return [text for text in strays if label_key(text) in ND & look.real]


def unclear_nd(look: Glance, strays: Collection[str]) -> list[str]:
    answered = not_detected(look, strays)
    return [tidy(text) for text in _nd_beside_a_limit(strays) if text not in answered]


def nd_question(column: Column, unclear: list[str]) -> Question | None:
    if not unclear:
        return None
    return Question(
        f"In {quoted(column.name)}, does {quoted(unclear[0])} mean not detected, or not done?",
        Answer("Not detected, so 0", "missing", list(column.marks_found), column.name),
        Answer("Not done, so missing", "missing", [*column.marks_found, *unclear], column.name),
    )


def _nd_beside_a_limit(strays: Collection[str]) -> list[str]:
    """With no sign of a detection limit, it is “no data”, and a stray word like any other."""
    return [text for text in strays if label_key(text) in ND] if any(map(is_below_a_limit, strays)) else []
