"""Deciding each column's type, and reporting what was converted on the way."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ..words import count, listing, names, quoted
from .cells import Cells, as_text, distinct, holds_numbers, sample
from .column import Column
from .dates import is_date, looks_like_dates, read_dates
from .missing import ALWAYS, AMONG_NUMBERS, SOMETIMES, is_a_label
from .numbers import PLAIN, Style, choose_decimal, read_numbers, style_of
from .options import DECIMALS
from .spelling import label_key, split_number, tidy

CODE = re.compile(r"\s*(?:0[0-9]{2,}|[0-9]{16,})\s*")
NUMBER_SHARE = 0.8  # of the filled cells; the rest are stray words


@dataclass(frozen=True)
class Glance:
    """A first look at a column, from a sample. The file's habits are worked out from all its glances."""

    name: str
    cells: Cells
    wanted: str | None  # the type that the user asked for
    marks: frozenset[str] | None  # the missing marks that the user asked for
    texts: list[str]  # sampled cells, without missing marks
    marks_seen: frozenset[str]
    style: Style

    @property
    def coded(self) -> bool:
        return any(map(CODE.fullmatch, self.texts)) and not any("." in t or "," in t for t in self.texts)

    @cached_property
    def numeric(self) -> bool:
        if self.wanted:
            return self.wanted == "number"
        if len(self.texts) >= 5 and all(len(text) == 8 and text.isdigit() and is_date(text) for text in self.texts):
            return False  # 20240131
        if holds_numbers(self.cells):
            return True
        words = len(self.texts) - self.style.numbers
        mostly = self.style.numbers >= NUMBER_SHARE * len(self.texts) or words == 1 < self.style.numbers
        if not mostly and self.style.numbers >= len(self.texts) / 3:  # a word such as “unknown”, many times over
            different = {text: split_number(text) for text in self.texts}
            mostly = sum(not parts for parts in different.values()) <= 2 and len(different) > 10
        return mostly and self.style.numbers > 0 and not self.coded


@dataclass(frozen=True)
class Habits:
    """What the file as a whole shows."""

    separator: str
    decimal: str  # "" where its columns prove neither mark, or both
    forced_decimal: str | None
    missing_among_numbers: frozenset[str]


def glance(name: str, cells: Cells, wanted: str | None, marks: Collection[str] | None) -> Glance:
    own = None if marks is None else frozenset({"", *map(label_key, marks)})
    texts = sample(cells)
    odd = {text: label_key(text) for text in set(texts) if not PLAIN.fullmatch(text)}
    absent = {text for text, key in odd.items() if key in AMONG_NUMBERS | (own or set())}
    texts = [text for text in texts if text not in absent]
    style = Style(numbers=len(texts)) if holds_numbers(cells) else style_of(texts)
    return Glance(name, cells, wanted, own, texts, frozenset(odd[text] for text in absent), style)


def habits_of(glances: list[Glance], separator: str, decimal: str | None) -> Habits:
    numeric = [look for look in glances if look.numeric]
    proven = {look.style.proven for look in numeric} - {""}
    marks = frozenset[str]().union(*(look.marks_seen for look in numeric))
    return Habits(separator, proven.pop() if len(proven) == 1 else "", decimal, marks)


def read_column(look: Glance, habits: Habits) -> Column:
    if look.numeric:
        column = _number_column(look, habits)
        if column:
            return column
    elif (look.wanted or "").startswith("date") or (not look.wanted and looks_like_dates(look.texts)):
        return _date_column(look)
    elif look.wanted == "category" and replace(look, wanted=None).numeric:
        look = replace(look, marks=look.marks or AMONG_NUMBERS)
    return _label_column(look, habits)


def _number_column(look: Glance, habits: Habits) -> Column | None:
    style = look.style
    if style.unsure and len(look.cells) > len(look.texts):  # a cell outside the sample may settle it
        telling = pc.match_substring_regex(look.cells, r"[.,]([0-9]{0,2}|[0-9]{4,})([^0-9]|$)|^-?0[.,]")
        style = style_of(look.texts + sample(look.cells.filter(telling)))
    decimal, guessed = choose_decimal(style, habits.decimal, habits.separator)
    if habits.forced_decimal:
        decimal, guessed = habits.forced_decimal, False
    values = read_numbers(look.cells, decimal, style.unit)
    for mark in look.marks or ():  # a code such as -999
        if PLAIN.fullmatch(mark):
            values = np.where(values == float(mark), np.nan, values)
    column = Column(look.name, look.cells, "number", values, decimal, style.unit, marks=AMONG_NUMBERS)
    column, strays = _with_gaps(column, look, "a number")
    if strays and not (style.proven or style.unsure or habits.forced_decimal):
        wider = style_of(look.texts + list(strays)[:200])  # the sample held whole numbers only
        if wider.proven or wider.unsure:
            return _number_column(replace(look, style=wider), habits)
    if not look.wanted and _are_labels(column, strays):
        return None
    notes = []
    if decimal == "," and (style.proven or style.unsure):
        notes.append(f"{quoted(look.name)} was read with a decimal comma.")
    elif decimal == "." and any("," in text for text in look.texts if text not in strays):
        notes.append(f"In {quoted(look.name)}, commas were read as thousands marks.")
    if style.unit:
        notes.append(f"In {quoted(look.name)}, {quoted(style.unit)} was taken off, and the numbers kept.")
    doubt = ""
    if guessed:
        example = next(text for text in look.texts if style.unsure in text)
        doubt = (
            f"In {quoted(look.name)}, the {DECIMALS[style.unsure]} in {quoted(example)} could be a decimal "
            "mark or a thousands mark. Choose the file's decimal mark."
        )
        notes = [doubt]
    unsure = bool(style.unsure) and not habits.forced_decimal
    return replace(column, unsure=unsure, doubt=doubt, notes=(*notes, *column.notes))


def _are_labels(column: Column, strays: Counter[str]) -> bool:
    """Whether the words belong with the numbers, as in 0, 1, 2, 3+."""
    ranged = sum(rows for text, rows in strays.items() if rows >= 3 and re.search(r"\d", text))
    return bool(ranged) and len(column.labels.names) <= 12


def _date_column(look: Glance) -> Column:
    order = {"date, day first": True, "date, month first": False}.get(look.wanted or "")
    values, day_first, guessed = read_dates(look.cells, order)
    doubt = (
        f"The dates in {quoted(look.name)} could have the day or the month first. Choose one as its type."
        if guessed
        else ""
    )
    column = Column(look.name, look.cells, "date", values, day_first=day_first, marks=AMONG_NUMBERS)
    column, _ = _with_gaps(column, look, "a date")
    note = doubt or f"{quoted(look.name)} holds dates. As a feature, it counts days."
    return replace(column, unsure=guessed, doubt=doubt, notes=(note, *column.notes))


def _with_gaps(column: Column, look: Glance, expected: str) -> tuple[Column, Counter[str]]:
    """Sort the cells that gave no value into missing marks and stray words, and report both."""
    marks = column.marks | (look.marks or set())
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


def _label_column(look: Glance, habits: Habits) -> Column:
    cells, others = as_text(look.cells), {tidy(text) for text in look.texts}
    kept = {mark for mark in SOMETIMES if is_a_label(mark, others, habits.missing_among_numbers)}
    marks = look.marks or (ALWAYS | SOMETIMES) - kept
    column = Column(look.name, cells, "text", marks=marks, coded=look.coded)
    variety = len({label_key(text) for text in others})
    if look.wanted == "text" or (not look.wanted and variety > max(12, 0.5 * len(look.texts))):
        return column  # its labels are worked out only if someone asks for them

    spellings: dict[str, list[str]] = {}
    for text in pc.unique(cells).drop_null().to_pylist():
        spellings.setdefault(label_key(text), []).append(text)
    found = tuple(tidy(texts[0]) for key, texts in spellings.items() if key and key in marks)
    where = f"In {quoted(look.name)},"
    notes = [f"{where} {names(found)} was read as missing."] if found else []
    notes += [
        f"{where} {quoted(tidy(spellings[key][0]))} was kept as a label, not read as missing. "
        "If it means “no value”, add it to the column's missing marks."
        for key in sorted((SOMETIMES - marks) & spellings.keys())
    ]
    merged = [names(texts, 4) for key, texts in spellings.items() if len(texts) > 1 and key not in marks]
    if merged:
        notes.append(f"{where} these spellings were read as one label each: {'; '.join(merged[:5])}.")
    if look.coded:
        notes.append(f"{quoted(look.name)} holds codes such as leading zeros, so it was not read as numbers.")
    empty = spellings.keys() <= marks
    return replace(column, kind="empty" if empty else "category", marks_found=found, notes=tuple(notes))
