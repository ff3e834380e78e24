"""Headers of several rows: group names above their columns, and a survey's questions under its names."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from ..words import count, quoted
from .spelling import name_key

Row = list[str]
Sorts = Callable[[Row], list[str]]  # "value", "word" or "blank" for a row's cell in each column of numbers
MOST_ROWS = 4
IMPORT_ID = re.compile(r"""\{ ?["']ImportId["']""")  # Qualtrics' third row
NO_OPTION = {"Response", "Open-Ended Response"}  # what SurveyMonkey puts under a question with one column
YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Header:
    names: Row
    rows: range
    note: str


def stacked_header(rows: dict[int, Row], top: int, sorts: Sorts) -> Header | None:
    """The header that starts on this row, if it takes more than one."""
    run: list[Row] = []
    while len(run) < MOST_ROWS and top + len(run) in rows:
        run.append(rows[top + len(run)])
    width = max(map(len, run[:2]))
    run = [[*row, *[""] * width][:width] for row in run]
    body = [row for index, row in rows.items() if index > top + 2 and row != rows[top]]
    if len(run) < 2 or len(set(run[0]) - {""}) < 1 + bool(run[0][0]) or _recurs(run[0], body):
        return None  # a title, or data
    if described := _rows_that_describe(run, body, sorts):
        note = f"Named the columns from row {top + 1}, and skipped {count(described, 'more header row')} under it."
        return Header(rows[top], range(top, top + 1 + described), note)
    tiers = _questions_and_options(run[0], run[1], body) or _tiers(run, sorts)
    if len(tiers) == 1 or not _needs_upper_tier(tiers):
        return None
    names = _names(tiers)
    example = next((name for name in names if not any(name in tier for tier in tiers)), max(names))
    note = f"Joined {len(tiers)} header rows into names such as {quoted(example)}."
    return Header(names, range(top, top + len(tiers)), note)


def _recurs(row: Row, body: list[Row]) -> bool:
    """Whether the row's words come again in their own columns, as labels do and names do not."""
    return any(cell == other for below in body for cell, other in zip(row, below, strict=False) if cell[:1].isalpha())


def _rows_that_describe(run: list[Row], body: list[Row], sorts: Sorts) -> int:
    """How many rows under the names hold a survey's questions or its internal IDs."""
    for place, row in enumerate(run[1:3], start=1):
        if any(map(IMPORT_ID.match, row)):
            return place
    names, texts = run[:2]
    pairs = [(name, text) for name, text in zip(names, texts, strict=True) if name or text]
    each_named = len({name for name, _ in pairs if name}) == len(pairs)
    if not each_named or "value" in sorts(names) + sorts(texts) or _recurs(texts, body):
        return 0
    restated = any(name_key(name) == name_key(text) for name, text in pairs)
    spelled_out = sum(" " not in name and " " in text for name, text in pairs) > len(pairs) / 2
    asked = any("?" in text or re.search(r"[\d_]", name) for name, text in pairs)
    return int(restated or (spelled_out and asked and sorts(texts).count("word") > 0))


def _questions_and_options(questions: Row, options: Row, body: list[Row]) -> list[Row]:
    """SurveyMonkey's two rows, without the words that stand where a question has no options."""
    fillers = [
        option if question and option in NO_OPTION else "" for question, option in zip(questions, options, strict=True)
    ]
    telling = options[0] in ("", questions[0]) or sum(map(bool, fillers)) > 1
    if not (any(fillers) and telling) or _recurs(fillers, body):
        return []
    return [questions, ["" if filler else option for filler, option in zip(fillers, options, strict=True)]]


def _tiers(run: list[Row], sorts: Sorts) -> list[Row]:
    tiers = run[:1]
    for row in run[1:]:
        anything = ["…"] * len(row)  # so that each group reaches as far as the next
        groups = [_name(path[:-1]) for path in _paths([*tiers, anything])]
        if not _is_lower_tier(groups, row, sorts):
            break
        tiers.append(row)
    return tiers


def _is_lower_tier(upper: Row, lower: Row, sorts: Sorts) -> bool:
    """Whether a row names the columns within the groups of the row above it."""
    groups = [
        (name, [cell for _, cell in pairs])
        for name, pairs in groupby(zip(upper, lower, strict=True), key=lambda pair: pair[0])
        if name
    ]
    split = [cells for _, cells in groups if len(set(cells) - {""}) > 1]
    whole = [set(cells) <= {"", name} for name, cells in groups if cells not in split]
    if not split:
        return False
    if "value" in sorts(lower):  # years or waves, if the row is otherwise empty
        years = all(YEAR.fullmatch(cell) for cells in split for cell in cells if cell)
        waves = all(cells == [str(n + 1) for n in range(len(cells))] for cells in split) and len(whole) > 1
        return (years or waves) and bool(whole) and all(whole)
    return "word" in sorts(lower) or (bool(whole) and all(whole))


def _needs_upper_tier(tiers: list[Row]) -> bool:
    """Where the last row gives each column a name of its own, the rows above it are only headings."""
    return _has_gaps(tiers) or bool(_twins(tiers[-1]))


def _has_gaps(tiers: list[Row]) -> bool:
    return any(any(above) and last in ("", *above) for *above, last in zip(*tiers, strict=True))


def _twins(row: Row) -> set[str]:
    return {name for name, copies in Counter(row).items() if name and copies > 1}


def _names(tiers: list[Row]) -> Row:
    joined = [_name(path) for path in _paths(tiers)]
    if _has_gaps(tiers):
        return joined
    # Nothing shows where the last group ends, so only the names that need their group take it.
    twins = _twins(tiers[-1])
    return [full if own in twins else own for full, own in zip(joined, tiers[-1], strict=True)]


def _paths(tiers: list[Row]) -> list[Row]:
    """Each column's cells from the top tier down. A blank above a name continues the group to its left."""
    paths = [[""] * len(tiers)]
    for column in zip(*tiers, strict=True):
        path, left = list(column), paths[-1]
        for level, cell in enumerate(column):
            if not cell and any(column[level:]) and path[:level] == left[:level]:
                path[level] = left[level]
        paths.append(path)
    return paths[1:]


def _name(path: Row) -> str:
    return " ".join(dict.fromkeys(filter(None, path)))  # a cell merged downwards comes once for each tier
