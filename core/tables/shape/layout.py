"""Finding the table on a sheet: what stands above it, its header, and its first row."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import median_high

from ...errors import InputError
from ...words import count, listing, quoted
from ..values.dates import is_date
from ..values.missing import AMONG_NUMBERS, NON_ANSWER
from ..values.numbers import PLAIN
from ..values.spelling import label_key, split_number, tidy
from ..values.units import known_unit
from .headers import MOST_ROWS, Header, Row, stacked_header

HEAD_ROWS = 80  # how far down a header is looked for, with enough rows under it to compare it to
FEWEST_CASES = 6  # that can show a row above them to be unlike a case
UNIT_WORD = re.compile(
    r"[(\[].*[)\]]|[%$€£#-]|°[cf]|[kmμ]?g|[kcm]?m|m?l|m?s|min|h|in|ft|\w+/\w+|(unit|year|yr|day|hour|lb)s?|mmhg|usd|eur"
)


@dataclass(frozen=True)
class Layout:
    header: Row | None
    header_row: int  # counted from 1; 0 for none
    first_row: int  # index of the first row after the header
    notes: tuple[str, ...]
    units: dict[int, str] = field(default_factory=dict)  # from a row of units, by column


def find_layout(head: list[Row], header_row: int | None) -> Layout:
    rows = {index: [tidy(cell) for cell in row] for index, row in enumerate(head)}
    rows = {index: row for index, row in rows.items() if any(row) and not row[0].startswith("```")}
    if not rows:
        raise InputError("The file is empty. Choose a file with a header and rows of data.")
    if header_row and header_row - 1 not in rows:
        raise InputError(f"Row {header_row} cannot be the header, because it is empty or past the end.")
    # “Trial results, spring round” has a space after its comma, which a row of a table seldom has.
    prose = {index for index in rows if all(cell[:1] == " " for cell in head[index][1:]) or head[index][0][:1] == "#"}
    reader = _Reader(_with_titles_said_once(rows), prose)
    header, first = reader.locate()
    if header is None and reader.rows != rows:  # what looked like a title was a header of twins, or data
        reader = _Reader(rows, prose)
        header, first = reader.locate()
    stack = reader.stack_around(first if header is None else header)
    header = stack.rows[0] if stack else header
    if header_row is not None:
        header, first = (header_row - 1 if header_row else None), (first if header is None else header)
    top = first if header is None else header
    notes = []
    above = [", ".join(filter(None, row)) for index, row in reader.rows.items() if index < top]
    if above:
        notes.append(f"Skipped {count(len(above), 'row')} above the table: {listing(map(quoted, above), 3)}.")
    if header is None:
        notes.append("The first row looks like data, so the columns were named Column 1, Column 2 and so on.")
        return Layout(None, 0, first, tuple(notes))
    names, below = rows[header], header + 1
    if stack and header in stack.rows:
        below = stack.rows.stop
        if header == stack.rows[0]:
            names = stack.names
            notes.append(stack.note)
    units = {}
    if reader.is_units(rows.get(below, [])):
        units = {place: unit for place, cell in enumerate(rows[below]) if (unit := known_unit(cell))}
        notes.append(f"Skipped a row of units under the header: {quoted(' '.join(rows[below]))}.")
        below += 1
    elif not stack and (second := reader.second_header(header)):
        notes.append(f"Skipped a second header row: {quoted(', '.join(filter(None, rows[second])))}.")
        below = second + 1
    return Layout(names, header + 1, below, tuple(notes), units)


def _with_titles_said_once(rows: dict[int, Row]) -> dict[int, Row]:
    """A title merged across the table comes repeated in every cell, which makes it look like a full row."""
    shortened = dict(rows)
    for index, row in rows.items():
        if len(set(row) - {""}) > 1:
            break
        title = max(row)
        shortened[index] = [cell if place == row.index(title) else "" for place, cell in enumerate(row)]
    return shortened


def filled(row: Row) -> int:
    return sum(map(bool, row))


def sort_of(cell: str) -> str:
    if PLAIN.fullmatch(cell):
        return "value"
    if label_key(cell) in AMONG_NUMBERS:
        return "blank"
    return "value" if re.search(r"\d", cell) and (split_number(cell) or is_date(cell)) else "word"


class _Reader:
    """A header is told from data by having words where the rows below have numbers or dates."""

    def __init__(self, rows: dict[int, Row], prose: set[int]) -> None:
        self.rows, self.prose = rows, prose
        self.sort_of = lru_cache(maxsize=None)(sort_of)
        lower = list(rows.values())[-max(len(rows) * 2 // 3, 1) :]
        self.usual = median_high(map(filled, lower))
        self.lower = [row for row in lower if 2 * filled(row) >= self.usual][-15:]
        self.width = max(map(len, self.lower))
        self.numeric = []
        for place in range(self.width):
            sorts = [self.sort_of(row[place]) for row in self.lower if place < len(row)]
            if sorts.count("value") >= max(sorts.count("word"), 1):
                self.numeric.append(place)

    def sorts(self, row: Row) -> list[str]:
        return [self.sort_of(row[place]) if place < len(row) else "blank" for place in self.numeric]

    def is_wide(self, row: Row) -> bool:
        return filled(row) >= max(self.usual / 2, min(self.usual, 2))

    def is_data(self, row: Row) -> bool:
        sorts = self.sorts(row)
        return "value" in sorts and "word" not in sorts and self.is_wide(row)

    def is_units(self, row: Row) -> bool:
        units = [bool(UNIT_WORD.fullmatch(label_key(cell))) for cell in row if cell]
        sorts = self.sorts(row)
        return "word" in sorts and "value" not in sorts and 2 * sum(units) >= len(units) > self.echoes(row) * 2

    def second_header(self, header: int) -> int | None:
        """The next row, if it says in other words what the columns hold, as a survey's questions do."""
        under = [index for index in self.rows if index > header]
        if len(under) <= FEWEST_CASES:
            return None
        row, cases = self.rows[under[0]], [self.rows[index] for index in under[1:]]
        words = [cell for cell in row if cell]
        are_names = all(self.sort_of(word) == "word" and not NON_ANSWER.fullmatch(label_key(word)) for word in words)
        if not are_names or len(set(words)) < len(words) or not self.is_wide(row) or self.echoes(row):
            return None
        strangers = sum(self.takes_no_new_word(place, cases) for place, cell in enumerate(row) if cell)
        # Two rare labels can meet in one case, but seldom as phrases or under names such as Q1.
        is_survey = all(re.search(r"\d", name) for name in self.rows[header]) or all(" " in word for word in words)
        return under[0] if strangers >= (2 if is_survey else 3) else None

    def takes_no_new_word(self, place: int, cases: list[Row]) -> bool:
        """The column holds numbers, or a few labels over and over."""
        cells = [row[place].casefold() for row in cases if place < len(row) and row[place]]
        return place in self.numeric or 0 < 3 * len(set(cells)) <= len(cells)

    def echoes(self, row: Row) -> int:
        """How many of the row's words come again in their own column, as labels do."""
        others = [other for other in self.rows.values() if other != row]
        copies = len(self.rows) - len(others)
        if copies > max(len(self.rows) / 8, 2):  # too many to be a header that is printed again on each page
            others.append(row)
        return sum(
            any(place < len(other) and other[place].casefold() == cell.casefold() for other in others)
            for place, cell in enumerate(row)
            if self.sort_of(cell) == "word"
        )

    def locate(self) -> tuple[int | None, int]:
        """The header's index, if there is one, and the index of the first row that is plainly data."""
        wide = [index for index, row in self.rows.items() if self.is_wide(row)]
        first = next((index for index in wide if self.starts_data(index)), None)
        if first is None:  # nothing but words, so data is where they begin to repeat
            repeats = (index for index in wide if 2 * self.echoes(self.rows[index]) > filled(self.rows[index]))
            first = next(repeats, wide[-1] + 1)
        candidates = [index for index in wide if index < first and not self.is_data(self.rows[index])]
        header = max(candidates, key=self.header_merit, default=None)
        if header is None and self.has_numbers_for_names(self.rows[first]):
            header = first
        return header, first if header is not None else min(first, wide[0])

    def stack_around(self, header: int) -> Header | None:
        """The header of several rows that this row is part of, if any."""
        tops = [top for top in self.rows if top <= header][-MOST_ROWS:]
        # Where the data has no spaces after its commas, a row that has them is a title.
        tops = [top for top in tops if top not in self.prose or max(self.rows) in self.prose]
        stacks = (stacked_header(self.rows, top, self.sorts) for top in tops)
        return next((stack for stack in stacks if stack and header in stack.rows), None)

    def starts_data(self, index: int) -> bool:
        """Export details such as “Rows, 40” look like data, but a fuller row of names follows them."""
        row = self.rows[index]
        return self.is_data(row) and not any(
            set(self.sorts(later)) == {"word"}
            and (filled(later) > filled(row) or place - 1 not in self.rows)
            and not self.echoes(later)
            and later not in [self.rows[above] for above in self.rows if above < index]
            for place, later in self.rows.items()
            if index < place <= index + 8
        )

    def header_merit(self, index: int) -> tuple[int, ...]:
        row = self.rows[index]
        if len(self.numeric) > 1:  # words in several number columns at once are no data, so the lowest such row
            words = {cell for cell in row[: self.width] if self.sort_of(cell) == "word" and not cell[0].isdigit()}
            answers = self.echoes(row) + sum(bool(NON_ANSWER.fullmatch(label_key(word))) for word in words)
            return index == min(self.rows) or not self.is_units(row), len(words) - 2 * answers, index
        # Otherwise a row of data can look just like a header, so the first full row that is not a title.
        full = len(set(row) - {""}) >= self.usual - (row[0] == "")
        above = sum(place < index for place in self.rows)
        after_gap = index - 1 not in self.rows and 0 < above < len(self.rows) / 3
        return full, not self.echoes(row), index not in self.prose, after_gap, -index

    def has_numbers_for_names(self, row: Row) -> bool:
        """Headers such as 0,1,2 or “outcome,2019,2020”, and the classes over a cross-table's counts."""
        if len(row) > 2 and row == [str(place) for place in range(len(row))]:
            return True
        if self.has_classes_for_names(row):
            return True
        label_columns = [
            place
            for place, cell in enumerate(row)
            if self.sort_of(cell) == "word"
            and len({other[place].casefold() for other in self.lower if place < len(other)}) <= 3
        ]
        whole = all(row[place].isdigit() for place in self.numeric if place < len(row))
        return len(self.rows) >= 12 and bool(label_columns) and whole and not self.echoes(row)

    def has_classes_for_names(self, row: Row) -> bool:
        """As in “region,0,1”: new words, then 0 and 1 over numbers that are mostly larger."""
        names = [row[place].removesuffix(".0") for place in self.numeric if place < len(row)]
        below = [other[at] for other in self.lower if other != row for at in self.numeric if at < len(other)]
        are_counts = 2 * sum(cell.removesuffix(".0").isdigit() and float(cell) > 2 for cell in below) > len(below)
        is_numbered = names in (["0", "1"], ["1", "0"], ["1", "2"], ["0", "1", "2"])
        return is_numbered and are_counts and self.sort_of(row[0]) != "value" and not self.echoes(row)
