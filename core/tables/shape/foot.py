"""Rows at the foot or the head of a table that are no cases: totals and remarks."""

import re

import numpy as np

from ...types import Ints
from ..values.cells import Cells, distinct, rising_rows, sample
from ..values.spelling import label_key, tidy
from ..values.total_words import SUM
from .bare_totals import BareTotals
from .figures import Statistic, figures_in, row_at
from .layout import Row, filled, sort_of

FOOT_ROWS, HEAD_ROWS = 12, 3  # how far from each end they are looked for
TOTALS, REMARK = "a totals row", "a remark under the table"
CAPTION = re.compile(r"(sources?|notes?|quelle|fuente) ?: ", re.IGNORECASE)
FOOTNOTE_MARKS, FENCE = "*†#©", "```"
MEAN = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
# The words that can begin a totals row, and what its numbers then are. A total often has a mean among its sums.
STATISTICS: dict[str, tuple[Statistic, ...]] = {
    SUM: (np.sum, np.mean, len),
    MEAN: (np.mean,),
    r"median": (np.median,),
    r"min(imum)?": (np.min,),
    r"max(imum)?": (np.max,),
    r"sd|std|st(d|andard)?\.? ?dev(iation)?": (np.std, lambda values: values.std(ddof=len(values) > 1)),
    r"count": (len,),
}


def foot_of(columns: list[Cells], rows: Ints, totals: BareTotals) -> dict[int, str]:
    """Which of the last of these rows are no cases, and what each one is."""
    suspects: dict[int, Row] = {}
    for index in rows[:0:-1][:FOOT_ROWS].tolist():
        row = row_at(columns, index)
        if not (
            _statistics(row) or _could_be_a_remark(row) or totals.stands_out(row, rows[: np.searchsorted(rows, index)])
        ):
            break
        suspects[index] = row
    if not suspects:
        return {}
    cases, foot = rows[: -len(suspects)], dict[int, str]()
    for index, row in reversed(suspects.items()):
        set_apart = index > cases[-1] + 1
        if _is_worded_total(row, columns, cases) or totals.adds_up(row, cases):
            foot[index] = TOTALS
        elif _could_be_a_remark(row) and (foot or _is_remark(row, set_apart, columns, cases)):
            foot[index] = REMARK
        else:  # a case, so the foot can only begin under it
            cases, foot = rows[rows <= index], {}
    return foot


def head_of(columns: list[Cells], rows: Ints, totals: BareTotals) -> list[int]:
    """The totals among the first of these rows. One must show it by its numbers alone; its word may do for another."""
    first = {index: row_at(columns, index) for index in rows[:HEAD_ROWS].tolist()}
    for size in range(len(first), 0, -1):
        head, cases = list(first)[:size], rows[size:]
        unproven = [first[index] for index in head if not totals.adds_up(first[index], cases)]
        if len(unproven) < size and all(_is_worded_total(row, columns, cases) for row in unproven):
            return head
    return []


def _is_worded_total(row: Row, columns: list[Cells], cases: Ints) -> bool:
    return bool(_statistics(row)) and _is_totals(row, [rising_rows(cells, cases) for cells in columns])


def _could_be_a_remark(row: Row) -> bool:
    """One text from the first column on: alone, repeated by a merged cell, or a caption cut at its own commas."""
    if len(row) == 1 or not row[0]:
        return row[0] == FENCE
    is_merged = " " in row[0] and set(row) <= {row[0], ""}
    return filled(row) == 1 or is_merged or bool(CAPTION.match(row[0]))


def _is_remark(row: Row, set_apart: bool, columns: list[Cells], cases: Ints) -> bool:
    """As against a case of which only the name is known."""
    text = row[0]
    if " " not in text or sort_of(text) != "word":
        return text == FENCE
    if _occurs(text, rising_rows(columns[0], cases)):
        return False
    is_marked = text[0] in FOOTNOTE_MARKS or bool(CAPTION.match(text))
    above = (rising_rows(cells, cases) for cell, cells in zip(row, columns, strict=True) if cell)
    return set_apart or is_marked or any(map(_holds_values, above))


def _statistics(row: Row) -> tuple[Statistic, ...]:
    """What the row's first word says that its numbers are; nothing for any other word."""
    return statistics_named(next(filter(None, row), ""), STATISTICS)


def statistics_named(label: str, among: dict[str, tuple[Statistic, ...]]) -> tuple[Statistic, ...]:
    word = re.sub(r" ?(\(.*\))?:?$", "", label_key(label[:60]))
    return next((found for words, found in among.items() if re.fullmatch(words, word)), ())


def _is_totals(row: Row, above: list[Cells]) -> bool:
    """“Average” is also a rating and “Sum” a surname, so the rest of the row decides."""
    (word, own_column), *rest = [(cell, cells) for cell, cells in zip(row, above, strict=True) if cell]
    others = [(cell, cells) for cell, cells in rest if sort_of(cell) != "blank"]
    if not others or _holds_values(own_column):
        return len(row) > 1 and not _occurs(word, own_column)
    figures = [figure for cell, cells in others for figure in figures_in(cell, cells, _statistics(row))]
    if any(figure.is_the_sum for figure in figures):
        return True
    if _occurs(word, own_column) or any(_is_a_class(cell, cells) for cell, cells in others):
        return False
    if any(figure.dwarfs_the_cases and len(figure.above) >= 5 for figure in figures):
        return True  # a sum from before some rows were deleted
    agreeing = [figure for figure in figures if figure.agrees]
    if len(agreeing) < 2 and not any(figure.is_finer_than_the_cases for figure in agreeing):
        return False  # one number can agree by chance
    if any(figure.is_unlike_any_case for figure in agreeing):
        return 2 * len(agreeing) >= len(figures)
    has_gaps = any(not cell and not cells.null_count for cell, cells in zip(row, above, strict=True))
    return has_gaps and len(agreeing) == len(figures)  # in a full row, this could be an ordinary case


def _is_a_class(cell: str, above: Cells) -> bool:
    """Whether the cell repeats a label of its column, or one of just two values such as 0 and 1."""
    return (sort_of(cell) == "word" or len(set(sample(above))) == 2) and _occurs(cell, above)


def _occurs(cell: str, cells: Cells) -> bool:
    return cell.casefold() in {text.strip().casefold() for text in distinct(cells)[0]}


def _holds_values(cells: Cells) -> bool:
    """Numbers or dates, among which a word cannot be a case's own value."""
    sorts = [sort_of(tidy(text)) for text in sample(cells)]
    return "value" in sorts and "word" not in sorts
