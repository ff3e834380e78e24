"""Users' words as names and cells that Python, R, their formulas and a spreadsheet all read in the same way."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import count

from ...tables.values.spelling import tidy
from ...tables.writing.sheet import FORMULA, SIGNED_NUMBER

ROW, CASES = "row", "cases"  # the file's own columns
# R's other reserved words, and the names that its formulas and patsy's give a meaning, all have capitals.
RESERVED = {*keyword.kwlist, "function", "next", "repeat", "rows", ROW, CASES}
LONGEST_NAME, LONGEST_CELL = 40, 100


class Namer:
    """Gives names that need no quoting, each only once."""

    def __init__(self) -> None:
        self._taken = set(RESERVED)

    def name(self, text: str, otherwise: str = "x") -> str:
        letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
        name = "_".join(re.findall("[a-z0-9]+", letters))[:LONGEST_NAME].rstrip("_")
        name = _unused(name if name[:1].isalpha() else otherwise + name, "{}_{}", self._taken)
        self._taken.add(name)
        return name


def cells_for(levels: Iterable[str]) -> tuple[str, ...]:
    """As the file spells them: on one line, never as a formula, and no two alike."""
    cells: dict[str, None] = {}
    for level in levels:
        cell = tidy("".join(c if c.isprintable() else " " for c in level)[:LONGEST_CELL]) or "blank"
        cell = _unused(cell, "{} ({})", cells)
        if re.match(FORMULA, cell) and not re.match(SIGNED_NUMBER, cell, re.ASCII):
            cell = _unused(f"'{cell}", "{} ({})", cells)
        cells[cell] = None
    return tuple(cells)


def _unused(text: str, numbered: str, taken: Collection[str]) -> str:
    if text not in taken:
        return text
    return next(other for number in count(2) if (other := numbered.format(text, number)) not in taken)
