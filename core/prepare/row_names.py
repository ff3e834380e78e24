"""The column that tells which row is which, for a file of answers."""

from collections.abc import Collection

from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.cells import as_text
from ..tables.values.spelling import words_in
from .identifiers import GLANCE, WHO, identifier


def id_column(table: Table, modelled: Collection[Column]) -> Column | None:
    """The likeliest, and of equals the leftmost. `modelled` are the model's own columns."""
    fitness = {column: _fitness(column, column in modelled) for column in table.columns}
    best = max(fitness, key=fitness.__getitem__)
    return best if fitness[best] else None


def _fitness(column: Column, is_modelled: bool) -> int:
    words = words_in(column.name) or [""]
    says_id = "id" in words or (not is_modelled and bool(WHO.fullmatch("".join(words))))
    cells = as_text(column.cells.slice(0, GLANCE)).drop_null()
    if len(cells.unique()) < len(cells) or not len(cells):  # someone may have several rows
        return 2 * (says_id and not is_modelled)
    if says_id:
        return 4
    return 0 if is_modelled else 3 if identifier(column) else int(column.kind in ("text", "category", "date"))
