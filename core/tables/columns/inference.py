"""Deciding each column's type, and reporting what was converted on the way."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ...notes import Note, harmless
from ...words import count, names, quoted
from ..values.cells import as_text, distinct
from ..values.codes import codes_among_words
from ..values.dates import looks_like_dates, order_question, read_dates
from ..values.missing import ALWAYS, AMONG_NUMBERS, SOMETIMES, marks_among_labels
from ..values.spelling import label_key, tidy
from ..values.yes_no import BLANK, SIDES, full_forms, is_tick, spelled_as
from .column import Column
from .gaps import gap_notes, mark_notes, with_gaps
from .glance import Glance, Habits
from .marks import code_question
from .number_column import number_column

COMMON_CODE = 0.15  # of the filled cells


def read_column(look: Glance, habits: Habits) -> Column:
    if look.numeric:
        column = number_column(look, habits)
        if column:
            return column
    elif (look.wanted or "").startswith("date") or (not look.wanted and looks_like_dates(look.texts)):
        return _date_column(look)
    elif look.wanted == "category" and replace(look, wanted=None).numeric:
        look = replace(look, marks=look.marks or AMONG_NUMBERS | look.declared)
    return _label_column(look, habits)


def _date_column(look: Glance) -> Column:
    order = {"date, day first": True, "date, month first": False}.get(look.wanted or "")
    values, day_first, guessed = read_dates(look.cells, order)
    column = Column(look.name, look.cells, "date", values, day_first=day_first, marks=AMONG_NUMBERS)
    column, _ = with_gaps(column, look)
    note = harmless(f"{quoted(look.name)} holds dates. As a feature, it counts days.")
    question = order_question(look.name) if guessed else None
    return replace(column, unsure=guessed, question=question, notes=(note, *gap_notes(column, "a date")))


def _label_column(look: Glance, habits: Habits) -> Column:
    cells, others = as_text(look.cells), set(map(tidy, set(look.texts)))
    # One mark changes no other.
    usual = marks_among_labels(others | look.declared, look.marks_seen, habits.missing_among_numbers)
    marks = look.marks or (usual | look.declared) - look.real
    column = Column(look.name, cells, "text", marks=marks, coded=look.coded, value_labels=look.value_labels)
    column = replace(column, has_own_marks=look.has_own_marks)
    variety = len({label_key(text) for text in others})
    if look.wanted == "text" or (not look.wanted and variety > max(12, 0.5 * len(look.texts))):
        return column.noted(*_list_notes(look))  # its labels are worked out only if someone asks for them

    spellings: dict[str, list[str]] = {}
    for text in pc.unique(cells).drop_null().to_pylist():
        spellings.setdefault(label_key(text), []).append(text)
    codes = set() if look.marks else codes_among_words(spellings.keys() - marks) - look.real
    marks |= codes
    found = tuple(tidy(texts[0]) for key, texts in spellings.items() if key and key in marks)
    kind = "empty" if spellings.keys() <= marks else "category"
    column = replace(column, kind=kind, marks=marks, marks_found=found)  # type: ignore[arg-type]
    has_blanks = cells.null_count or "" in spellings
    if has_blanks and len(spellings.keys() - marks) <= 3 and not look.value_labels and _is_ticked_or_blank(column):
        column = replace(column, ticked_or_blank=True)
    asked = sorted(codes) if _could_be_labels(codes, look) else []
    return replace(
        column,
        question=code_question(column, list(map(float, asked))) if asked else None,
        notes=(*mark_notes(column, asked), *_label_notes(column, spellings), *_list_notes(look)),
    )


def _could_be_labels(codes: set[str], look: Glance) -> bool:
    """A 99 that is as common as the words may be a bus line, but no line is called -99."""
    if not codes or any(code.startswith("-") for code in codes):
        return False
    return sum(label_key(text) in codes for text in look.texts) > COMMON_CODE * len(look.texts)


def _list_notes(look: Glance) -> list[str]:
    pairs = (text for text in look.texts if re.fullmatch("[0-9]+,[0-9]+", text))
    if look.wanted or not look.lists.are_possible or not (example := next(pairs, "")):
        return []
    where, read = f"In {quoted(look.name)},", "were read as lists of answers."
    advice = "If they are decimals, change the column's type to number."
    return [Note(f"{where} cells such as {quoted(example)} {read}", f"{where} cells with commas {read}", advice)]


def _is_ticked_or_blank(column: Column) -> bool:
    if len(column.labels.names) != 1 or BLANK in column.marks:
        return False
    texts, places = distinct(column.cells)
    blank = int(np.array([not tidy(text) for text in texts])[places].sum())
    return is_tick(column.labels.names[0], column.name, int(column.labels.counts[0]), blank)


def _label_notes(column: Column, spellings: dict[str, list[str]]) -> list[str]:
    where = f"In {quoted(column.name)},"
    notes: list[str] = [
        harmless(  # it is one of our own words for “missing”
            f"{where} {quoted(tidy(spellings[key][0]))} was kept as a label, not read as missing.",
            "If it means “no value”, add it to the column's missing marks.",
        )
        for key in sorted(((ALWAYS | SOMETIMES) - column.marks) & spellings.keys())
    ]
    groups = {key: texts for key, texts in spellings.items() if key not in column.marks}
    has_synonyms = len(groups) > 2 and (groups.keys() & SIDES.keys() or full_forms(groups))
    if has_synonyms and len(column.labels.names) < len(groups):
        labels, apart, groups = column.labels.names, groups, {}
        for key, texts in apart.items():
            groups.setdefault(spelled_as(key, labels), []).extend(texts)
    merged = [names(texts, 4) for texts in groups.values() if len(texts) > 1]
    if merged:
        spelled = sum(len(texts) for texts in groups.values() if len(texts) > 1)
        counted = f"{where} {spelled:,} spellings were merged into {count(len(merged), 'label')}."
        notes.append(Note(f"{where} these spellings were read as one label each: {'; '.join(merged[:5])}.", counted))
    if column.ticked_or_blank:
        advice = f"If it is a gap, add {BLANK} to the missing marks."
        notes.append(harmless(f"{where} an empty cell means “not ticked”.", advice))
    if column.coded:
        said = f"{quoted(column.name)} holds codes such as leading zeros, so it was not read as numbers."
        notes.append(harmless(said))
    return notes
