"""A first look at each column, from a sample, and what the file as a whole shows."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..options import FACTORS
from ..values.cells import Cells, holds_numbers, sample
from ..values.choices import Choices, choices_in
from ..values.dates import is_date
from ..values.missing import AMONG_NUMBERS, GRADE, errors_in
from ..values.numbers import PLAIN, Style, are_plain, style_of
from ..values.spelling import (
    CLOCK,
    ND,
    STANDS_IN,
    is_below_a_limit,
    label_key,
    parse_number,
    split_bound,
    split_number,
    stands_for_zero,
    with_hours,
)

LONG_OR_PADDED = re.compile(r"\s*(?:0[0-9]{2,}|[0-9]{16,})\s*")
NUMBER_SHARE = 0.8  # of the filled cells; the rest are stray words


@dataclass(frozen=True)
class Glance:
    name: str
    cells: Cells
    wanted: str | None  # the type that the user asked for
    marks: frozenset[str] | None  # the missing marks that the user asked for
    texts: list[str]  # sampled cells, without missing marks
    marks_seen: frozenset[str]
    style: Style
    declared: frozenset[str] = frozenset()  # marks that the file or the user adds to the usual ones
    real: frozenset[str] = frozenset()  # those that the user takes off them
    value_labels: dict[str, float] = field(default_factory=dict)

    @property
    def has_own_marks(self) -> bool:
        return bool(self.marks or self.real)

    @property
    def coded(self) -> bool:
        return any(map(LONG_OR_PADDED.fullmatch, self.texts)) and not any("." in t or "," in t for t in self.texts)

    @cached_property
    def lists(self) -> Choices:
        return choices_in(self.texts)

    @cached_property
    def counts_from_one(self) -> bool:
        """Its numbers are whole, and begin with a 1 that is no rarity. So a word among them may stand for 0."""
        if self.style.proven or not any(re.match(r"1(?![0-9])", text) for text in self.texts):
            return False
        numbers = [parse_number(_unbounded(text), ".", self.style.unit) for text in self.texts]
        rows = Counter(number for number in numbers if number % 1 == 0)
        return min(rows, default=0) == 1 and 2 * rows[1] * len(rows) >= rows.total()

    @cached_property
    def numeric(self) -> bool:
        if self.wanted:
            return self.wanted in FACTORS
        if len(self.texts) >= 5 and all(len(text) == 8 and text.isdigit() and is_date(text) for text in self.texts):
            return False  # 20240131
        if holds_numbers(self.cells):
            return True
        if all(re.fullmatch("[0-9][A-Z]", text) for text in self.texts):  # 4G is no weight
            return False
        if self.lists.are_possible and self.style.numbers < len(self.texts):
            return False
        words = len(self.texts) - self.style.numbers
        mostly = self.style.numbers >= NUMBER_SHARE * len(self.texts) or words == 1 < self.style.numbers
        if not mostly and self.style.numbers >= len(self.texts) / 3:  # a word such as “unknown”, many times over
            different = {text: split_number(_unbounded(text)) for text in self.texts}
            numbers = sum(map(bool, different.values()))
            are_varied = len(different) > 12 or numbers >= max(5, NUMBER_SHARE * self.style.numbers)
            mostly = len(different) - numbers <= 2 and are_varied
        return mostly and self.style.numbers > 0 and not self.coded


@dataclass(frozen=True)
class Habits:
    """What the file as a whole shows."""

    separator: str
    decimal: str  # "" where its columns prove neither mark, or both
    forced_decimal: str | None
    missing_among_numbers: frozenset[str]


def _unbounded(text: str) -> str:
    bound = None if GRADE.fullmatch(text.strip()) else split_bound(text)
    return "0" if stands_for_zero(text) else bound[0] if bound else text


def _bare_numbers(odd: Mapping[str, str]) -> dict[str, str]:
    """A number for each cell, given with its key, that stands for one in this company."""
    numbers = {text: with_hours(text) for text in odd} if any(map(CLOCK.fullmatch, odd)) else {}
    if not ND.isdisjoint(odd.values()) and any(map(is_below_a_limit, odd)):
        numbers |= {text: "0" for text, key in odd.items() if key in ND}
    return numbers | {
        text: number for text, key in odd.items() if STANDS_IN.fullmatch(key) and (number := _unbounded(text)) != text
    }


def glance(
    name: str,
    cells: Cells,
    wanted: str | None,
    marks: Collection[str] | None,
    marked: Mapping[str, bool],
    value_labels: dict[str, float],
) -> Glance:
    own = None if marks is None else frozenset({"", *map(label_key, marks)})
    added, real = (frozenset(label_key(m) for m in marked if marked[m] == on and not own) for on in (True, False))
    added |= errors_in(cells) - real
    texts = sample(cells)
    odd = {} if are_plain(texts) else {text: label_key(text) for text in set(texts) if not PLAIN.fullmatch(text)}
    gaps = AMONG_NUMBERS | (own or added)
    absent = {text for text, key in odd.items() if key in gaps}
    texts = [text for text in texts if text not in absent] if absent else texts
    bounds = _bare_numbers(odd)
    unbounded = [bounds.get(text, text) for text in texts] if bounds else texts
    style = Style(numbers=len(texts)) if holds_numbers(cells) else style_of(unbounded)
    return Glance(
        name, cells, wanted, own, texts, frozenset(odd[text] for text in absent), style, added, real, value_labels
    )


def _sure_marks(look: Glance) -> frozenset[str]:
    return look.marks_seen - {"none"} if "none" in look.marks_seen and look.counts_from_one else look.marks_seen


def habits_of(glances: list[Glance], separator: str, decimal: str | None) -> Habits:
    numeric = [look for look in glances if look.numeric]
    proven = {look.style.proven for look in numeric if not look.lists.are_possible} - {""}
    marks = frozenset[str]().union(*map(_sure_marks, numeric))
    return Habits(separator, proven.pop() if len(proven) == 1 else "", decimal, marks)
