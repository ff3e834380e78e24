"""Telling running text, such as a letter or a README, from a table."""

import re
import tomllib
from collections import Counter
from itertools import groupby

from ..shape.layout import Row, filled, sort_of
from .dialect import Dialect

HEADING = re.compile(r"#{1,6} \S|={3,}$")
LIST_ITEM = re.compile(r"([-*•>]|\d+[.)]) +\D")
GREETING = re.compile(r"[^\d,]+[,:!]")
# In writing, a space follows each comma. Those inside numbers do not count.
TIGHT_SEPARATOR = re.compile(r"[\t|]|;\S|,[^\s\d\"”]|\D,\d")
# As in a codebook or a file of settings: “sex: 1 male”, “sex - of the patient”, “port = 80” or “[server]”.
ENTRY = re.compile(r"([-*•] |\d+[.)] )?[^\W\d][\w ()/.-]{0,40}(:(\s|$)|=| [-–] [^\W\d])|\[[^,]+\]$")
LONG_TABLE = 10  # rows that make a table, however much is written above them


def is_prose(lines: list[str], dialect: Dialect) -> bool:
    lines = [line.strip() for line in lines if line.strip()]
    body = [line for line in lines if not line.startswith("#")]  # above a table, these are comments
    if _is_toml(lines) or _is_a_list_of_entries(body, dialect):
        return True
    if 2 * len(set(body)) < len(body):  # labels repeat, and sentences do not
        return False
    outside_markdown_tables = [line for line in body if not line.startswith("|")]
    if any(map(HEADING.match, lines)) and any(map(_is_writing, outside_markdown_tables)):
        return not _holds_a_table(outside_markdown_tables, dialect)
    written = sum(len(line) for line in body if _is_writing(line))
    return written > 0.4 * sum(map(len, body)) and not _holds_a_table(body, dialect)


def _is_toml(lines: list[str]) -> bool:
    try:
        return any(tomllib.loads("\n".join(lines)).values())
    except tomllib.TOMLDecodeError, RecursionError:
        return False


def _is_a_list_of_entries(lines: list[str], dialect: Dialect) -> bool:
    """Unless they are the rows under a header, or the details of an export above its table."""
    rest = [line for line in lines if TIGHT_SEPARATOR.search(line) or not ENTRY.match(line)]
    if len(set(lines) - set(rest)) <= max(len(lines) / 2, 1):
        return False
    widths = {len(row) for row in dialect.rows(line + "\n" for line in lines)}
    is_under_a_header = lines[0] in rest and len(widths) == 1 and widths != {1}
    return not is_under_a_header and not (len(rest) > 2 and _holds_a_table(rest, dialect))


def _is_writing(line: str) -> bool:
    if TIGHT_SEPARATOR.search(line):
        return False
    words = sum(any(map(str.isalpha, word)) for word in line.split())
    sentence = words >= 5 or (words >= 3 and line[-1] in ".!?") or "。" in line
    return sentence or bool(LIST_ITEM.match(line) or GREETING.fullmatch(line))


def _holds_a_table(lines: list[str], dialect: Dialect) -> bool:
    """Most lines, or a long run of them, have the same number of cells, and one column is plainly data."""
    rows = list(dialect.rows(line + "\n" for line in lines))
    runs = [list(run) for _, run in groupby(rows, key=len)]
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    alike = [row for row in rows if len(row) == usual and filled(row) > 1]
    if 2 * len(alike) >= len(rows) and _has_data_column(alike):
        return True
    return any(len(run) >= LONG_TABLE and _has_data_column(run) for run in runs if len(run[0]) > 1)


def _has_data_column(rows: list[Row]) -> bool:
    """A column of numbers, single words or repeated labels."""
    for column in zip(*rows[1:], strict=True):
        cells = Counter(cell.strip() for cell in column)
        del cells[""]
        plain = sum(n for cell, n in cells.items() if n > 1 or _is_one_word(cell) or sort_of(cell) == "value")
        if plain >= 0.8 * len(column):
            return True
    return False


def _is_one_word(cell: str) -> bool:
    return " " not in cell and cell[-1] not in ".!?。"
