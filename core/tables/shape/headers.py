"""Headers of several rows: group names above their columns, and a survey's questions under its names."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from ...words import count, quoted
from ..values.spelling import name_key

Row = list[str]
Sorts = Callable[[Row], list[str]]  # "value", "word" or "blank" for a row's cell in each column of numbers
MOST_ROWS = 4
IMPORT_ID = re.compile(r"""["{ ']+ImportId["']""")  # Qualtrics' third row
NO_OPTION = {"Response", "Open-Ended Response"}  # what SurveyMonkey puts under a question with one column
DETAIL = re.compile(r"\w: \S|\d{4}-\d\d-\d\d")  # as in “Report: churn”, which heads a page, not a group
YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Header:
    names: Row
    rows: range
    note: str


def stacked_header(rows: dict[int, Row], top: int, sorts: Sorts) -> Header | None:
    """The header that starts on this row, if it takes more than one."""
    places = [index for index in rows if index >= top]
    width = max(len(rows[index]) for index in places[:2])
    run = [[*rows[index], *[""] * width][:width] for index in places[:MOST_ROWS]]
    body = [rows[index] for index in places[3:] if rows[index] != rows[top]]
    is_title = run[0][0] and len(set(run[0]) - {""}) == 1
    if len(run) < 2 or is_title or _recurs(run[0], body):
        return None
    # An empty row parts a header from what is above it, unless the whole file is double-spaced.
    adjacent = places[1] - top <= places[-1] - places[-2]
    if skipped := _rows_to_import_ids(run) or int(adjacent and _spells_out(run[0], run[1], body, sorts)):
        note = f"Named the columns from row {top + 1}, and skipped {count(skipped, 'more header row')} under it."
        return Header(rows[top], range(top, places[skipped] + 1), note)
    tiers = _questions_and_options(run[0], run[1], body) or _tiers(run, sorts)
    if len(tiers) == 1 or not adjacent or not _needs_upper_tier(tiers):
        return None
    first_case = rows[places[len(tiers)]] if len(places) > len(tiers) else [""]
    if first_case[0] == "0" and not _needs_upper_tier([tier[1:] for tier in tiers]) and not tiers[-1][0]:
        return None  # the only gap is over an index from pandas
    names = _names(tiers)
    example = next((name for name in names if not any(name in tier for tier in tiers)), max(names))
    note = f"Joined {len(tiers)} header rows into names such as {quoted(example)}."
    return Header(names, range(top, places[len(tiers) - 1] + 1), note)


def _recurs(row: Row, body: list[Row]) -> bool:
    """Whether the row's words come again in their own columns, as labels do and names do not."""
    return any(cell == other for below in body for cell, other in zip(row, below, strict=False) if cell[:1].isalpha())


def _rows_to_import_ids(run: list[Row]) -> int:
    """How far under the names Qualtrics' row of internal IDs is; 0 for none."""
    found = (place for place, row in enumerate(run[:3]) if any(map(IMPORT_ID.match, row)))
    return next(found, 0) if 2 * sum(map(bool, run[0])) > len(run[0]) else 0


def _spells_out(names: Row, texts: Row, body: list[Row], sorts: Sorts) -> bool:
    """Whether a row holds the questions that the short names above it stand for."""
    pairs = [(name, text) for name, text in zip(names, texts, strict=True) if name or text]
    each_named = len({name for name, _ in pairs if name}) == len(pairs)
    if not each_named or "value" in sorts(names) + sorts(texts) or _recurs(texts, body):
        return False
    restated = any(name_key(name) == name_key(text) for name, text in pairs)
    spelled_out = sum(" " not in name and " " in text for name, text in pairs) > len(pairs) / 2
    if "word" not in sorts(texts):  # no column of numbers speaks for it, so it must be plainly questions
        return spelled_out and sum(text.endswith("?") for _, text in pairs) > len(pairs) / 2
    return restated or (spelled_out and any("?" in text or re.search(r"[\d_]", name) for name, text in pairs))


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
    if any(DETAIL.search(cell) for cell in run[0]) and not _twins(run[1]):
        return tiers
    for row in run[1:]:
        if len(tiers) > 1 and _names_the_index(tiers[-1], row):
            return [*tiers, row]
        anything = ["…"] * len(row)  # so that each group reaches as far as the next
        groups = [_name(path[:-1]) for path in _paths([*tiers, anything])]
        if not _is_lower_tier(groups, row, sorts):
            break
        tiers.append(row)
    return tiers


def _names_the_index(above: Row, row: Row) -> bool:
    """Under a header of tiers, pandas names its index columns in a row of their own."""
    return all(bool(cell) != bool(name) for cell, name in zip(row, above, strict=True)) and bool(row[0])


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
