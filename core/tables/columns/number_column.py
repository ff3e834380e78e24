"""Reading a column as numbers, unless its cells turn out to be labels."""

import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ...errors import Answer, Question
from ...notes import Note, harmless
from ...types import Floats
from ...words import count, figure, listing, quoted
from ..options import DECIMALS, FACTORS
from ..values.cells import holds_numbers, sample
from ..values.choices import Choices
from ..values.missing import AMONG_NUMBERS, NON_ANSWER
from ..values.numbers import Style, choose_decimal, filled_in, read_numbers, style_of
from ..values.outliers import outlying_rows
from ..values.spelling import CLOCK, label_key, parse_bound, parse_number, split_number, tidy, with_hours
from ..values.units import conversion
from ..values.yes_no import BLANK, SIDES, is_tick
from .bare_numbers import unit_of_the_column
from .column import Column, ListQuestion
from .gaps import gap_notes, were, with_gaps
from .glance import Glance, Habits
from .marks import nd_question, not_detected, unclear_nd, with_codes_judged
from .percentages import on_one_scale
from .zero_words import with_zero_settled, zero_words

SCALE_WORD = re.compile(r"agree|satisf|likely|important|extremely|very|at all|never|always|poor|excellent|neutral")
MOST_SCALE_POINTS = 12


def number_column(look: Glance, habits: Habits) -> Column | None:
    lists = _lists(look, habits)
    if (lists.are_possible and habits.decimal == ".") or (lists.are_answers and _suggests_points(habits)):
        return None  # in a file of decimal points, 1,2 is two answers
    style = _wider_style(look)
    style = replace(style, unit=unit_of_the_column(look, style.unit))
    decimal, guessed = _decimal(style, habits)
    bare = Column(look.name, look.cells, "number", _values(look, decimal, style.unit), decimal, style.unit)
    bare = replace(bare, marks=AMONG_NUMBERS, value_labels=look.value_labels)
    column, strays = with_gaps(bare, look)
    if wider := _style_among_strays(look, style, habits, strays):
        return number_column(replace(look, style=wider), habits)
    if not look.wanted and (_are_labels(bare, strays) or _is_ticked_or_blank(bare, look)):
        return None

    column = _with_stand_ins(column, look, strays)
    zeros, nds = zero_words(column, look, strays), unclear_nd(look, strays)
    gaps = gap_notes(column, "a number", [*nds, *(zeros if zeros and look.counts_from_one else ())])
    column = on_one_scale(column) if column.unit == "%" and not look.wanted else column
    column = replace(with_codes_judged(column, look), zero_words=zeros)
    column = _with_factor(with_zero_settled(column) if column.zero_words and look.counts_from_one else column, look)
    question = _decimal_question(look, style) if guessed else _list_question(look, habits)
    style_notes = [] if question else _style_notes(look, style, decimal, strays)
    return replace(
        column,
        unsure=bool(style.unsure) and not (habits.forced_decimal or habits.decimal),
        question=question or nd_question(column, nds) or column.question,
        notes=(*map(harmless, style_notes), *gaps, *column.notes, *_outlier_notes(column)),
    )


def _lists(look: Glance, habits: Habits) -> Choices:
    return Choices() if look.wanted or habits.forced_decimal == "," else look.lists


def _suggests_points(habits: Habits) -> bool:
    return habits.separator == "," and not habits.decimal


def _decimal(style: Style, habits: Habits) -> tuple[str, bool]:
    """The decimal mark, and whether it is a guess."""
    if habits.forced_decimal:
        return habits.forced_decimal, False
    return choose_decimal(style, habits.decimal, habits.separator)


def _values(look: Glance, decimal: str, unit: str) -> Floats:
    values = read_numbers(look.cells, decimal, unit)
    if unit == "min" and any(map(CLOCK.fullmatch, look.texts)):
        values = filled_in(values, look.cells, lambda text: parse_number(with_hours(text), decimal, "min"))
    if look.value_labels:
        values = filled_in(values, look.cells, lambda text: look.value_labels.get(text, math.nan))
    return values


def _style_among_strays(look: Glance, style: Style, habits: Habits, strays: Counter[str]) -> Style | None:
    """Where the sample held whole numbers only, the cells that failed may be decimals."""
    if not strays or style.proven or style.unsure or habits.forced_decimal:
        return None
    wider = style_of(look.texts + list(strays)[:200])
    return wider if wider.proven or wider.unsure else None


def _wider_style(look: Glance) -> Style:
    """A cell outside the sample may settle the decimal mark."""
    if not (look.style.unsure and len(look.cells) > len(look.texts)):
        return look.style
    telling = pc.match_substring_regex(look.cells, r"[.,]([0-9]{0,2}|[0-9]{4,})([^0-9]|$)|^-?0[.,]")
    return style_of(look.texts + sample(look.cells.filter(telling)))


def _are_labels(column: Column, strays: Counter[str]) -> bool:
    """Whether the words belong with a few numbers: as in 0, 1, 2, 3+, or “Never”, 2, 3, “Always”, or 1, 0, yes."""
    words = {label_key(text): rows for text, rows in strays.items() if not NON_ANSWER.fullmatch(label_key(text))}
    if not words or len(column.labels.names) > MOST_SCALE_POINTS:
        return False
    numbers = set(column.labels.names)
    if numbers <= {"0", "1"} and words.keys() & SIDES.keys():
        return True
    numbers_repeat = len(column.cells) - column.missing_count >= 2 * len(numbers)  # counts beside “<5” do not
    if numbers_repeat and any(rows >= 3 and re.search(r"\d", word) for word, rows in words.items()):
        return True
    is_scale = len(numbers) >= 3 and numbers <= set(map(str, range(-5, 11)))
    return is_scale and any(rows > 1 or SCALE_WORD.search(word) for word, rows in words.items())


def _is_ticked_or_blank(column: Column, look: Glance) -> bool:
    blank = 0 if BLANK in (look.marks or look.declared) else column.cells.null_count
    only_ones = blank and {*look.texts} <= {"1", "1.0"} and column.labels.names == ("1",) and not look.value_labels
    return bool(only_ones) and is_tick("1", column.name, len(column.cells) - blank, blank)


def _with_stand_ins(column: Column, look: Glance, strays: Counter[str]) -> Column:
    """Cells such as <0.5 get a number, and so are strays no longer."""
    bounds = {text: parse_bound(text, column.decimal, column.unit) for text in strays}
    stand_ins = {text: value for text, value in bounds.items() if not math.isnan(value)}
    stand_ins |= dict.fromkeys(not_detected(look, strays), 0.0)
    if not stand_ins:
        return column
    said = (
        f"{figure(value)} for {quoted(tidy(text))} ({count(strays[text], 'row')})" for text, value in stand_ins.items()
    )
    values = filled_in(column.values, column.cells, lambda text: stand_ins.get(text, math.nan))
    column, _ = with_gaps(replace(column, values=values), look)
    column = replace(column, has_stand_ins=True)
    return column.noted(f"If {quoted(column.name)} is used as a measurement, it is read as {listing(said)}.")


def _with_factor(column: Column, look: Glance) -> Column:
    factor = FACTORS.get(look.wanted or "")
    return replace(column, factor=factor, values=column.values if factor in (None, 1) else column.values * factor)


def _style_notes(look: Glance, style: Style, decimal: str, strays: Counter[str]) -> list[str]:
    notes, where = [], f"In {quoted(look.name)},"
    if decimal == "," and (style.proven or style.unsure):
        notes.append(f"{quoted(look.name)} was read with a decimal comma.")
    elif decimal == "." and any("," in text for text in look.texts if text not in strays):
        notes.append(f"{where} commas were read as thousands marks.")
    if style.unit == "min" and any(":" in text for text in look.texts):
        notes.append(f"{where} durations and times were read as minutes. A time of day counts from midnight.")
    elif style.unit and not holds_numbers(look.cells):
        units = {parts[3] for parts in map(split_number, set(look.texts)) if parts and parts[3]}
        converted = sorted(unit for unit in units if abs(conversion(unit, style.unit) - 1) > 0)
        notes.append(f"{where} {quoted(style.unit)} was taken off, and the numbers kept.")
        notes += [f"{where} {were(converted)} converted to {quoted(style.unit)}."] if converted else []
    return notes


def _outlier_notes(column: Column) -> list[str]:
    rows = outlying_rows(column.values)
    if not rows.size:
        return []
    farthest = rows[np.argsort(-np.abs(column.values[rows]), kind="stable")[:3]].tolist()
    said = listing(f"{figure(column.values[row], 6)} (row {row + 1:,})" for row in farthest)
    far = f"In {quoted(column.name)}, {count(len(rows), 'value is', 'values are')} far from all the others"
    advice = "Correct a typing error in the file, or mark a code as missing."
    return [Note(f"{far}: {said}{', among others' * (len(rows) > 3)}.", f"{far}.", advice)]


def _decimal_question(look: Glance, style: Style) -> Question:
    example, mark = next(text for text in look.texts if style.unsure in text), style.unsure
    return Question(
        f"In {quoted(look.name)}, is the {DECIMALS[mark]} in {quoted(example)} a decimal mark or a thousands mark?",
        Answer("A decimal mark", "decimal", mark),
        Answer("A thousands mark", "decimal", ",."[mark == ","]),
    )


def _list_question(look: Glance, habits: Habits) -> Question | None:
    """Where the cells point one way, and the file the other."""
    lists = _lists(look, habits)
    if not (lists.are_possible if _suggests_points(habits) else lists.are_likely):
        return None
    example = next(text for text in look.texts if "," in text)
    return ListQuestion(
        f"In {quoted(look.name)}, is {quoted(example)} one number or two answers?",
        Answer("One number", "types", "number", look.name),
        Answer("Two answers", "types", "category", look.name),
    )
