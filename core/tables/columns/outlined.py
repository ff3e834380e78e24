"""What becomes of a column whose empty cells may mean “as above”."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ...errors import Answer
from ...notes import harmless
from ...words import quoted
from ..values.cells import Cells
from ..values.yes_no import BLANK
from .column import Column, OutlineQuestion


def fills_down(is_sure: bool, marks: Collection[str] | None, marked: Mapping[str, bool]) -> bool | None:
    """The user answers by putting “(blank)” among the missing marks or leaving it off. None if nobody knows."""
    if marks is not None and (BLANK in marks or not marks):
        return not marks
    return not marked[BLANK] if BLANK in marked else is_sure or None


def with_outline(column: Column, is_filled: bool | None, as_typed: Cells) -> Column:
    where = f"In {quoted(column.name)},"
    if is_filled is None:
        question = OutlineQuestion(
            f"{where} does an empty cell mean the same as the cell above?",
            Answer("Yes, as above", "missing", [], column.name),
            Answer("No, it is missing", "missing", [BLANK], column.name),
        )
        return replace(column, question=question)
    advice = f"If it is a gap, add {BLANK} to the missing marks."
    note = harmless(f"{where} an empty cell was read as the label above it.", advice)
    return replace(column, with_ragged=as_typed).noted(note) if is_filled else column
