"""A table of typed columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from ..display import MOST_ROWS, Display, Displayed
from ..errors import InputError
from ..types import Ints
from ..words import count, names, quoted
from .columns.column import Column
from .shape.grid import Form, LeftOut
from .values.spelling import label_key, name_key


@dataclass(frozen=True, eq=False, repr=False)
class Table(Displayed):
    """Compared by identity, so a table is its own cache key and an edited file is never mistaken for it."""

    columns: tuple[Column, ...]
    form: Form
    decimal: str
    notes: tuple[str, ...]
    ragged: Ints  # rows kept as typed, whose cells may be in the wrong columns
    left_out: LeftOut = field(default_factory=LeftOut)

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def _display(self) -> Display:
        rows = [[column.name, column.kind, f"{column.missing_count:,}"] for column in self.columns[:MOST_ROWS]]
        title = f"A table of {count(len(self), 'row')} and {count(len(self.columns), 'column')}"
        return Display(title, ["Column", "Type", "Missing"], rows, ["See .frame for its cells, and .notes."])

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({column.name: column.typed() for column in self.columns})

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def find(self, name: str) -> Column | None:
        """The column of this name, whatever its case or spacing."""
        if name in self._by_name:
            return self._by_name[name]
        for key in (label_key, name_key):
            matches = [other for other in self._by_name if key(other) == key(name)]
            if len(matches) > 1:
                raise InputError(f"{quoted(name)} could mean {names(matches)}. Rename one of them.")
            if matches:
                return self._by_name[matches[0]]
        return next((c for c in self.columns if c.former_name and name_key(c.former_name) == name_key(name)), None)

    def answering_to(self, former_names: Mapping[str, str]) -> Table:
        """This table, in which each of these names also finds the column that has its former name."""
        found = {self.find(former): name for name, former in former_names.items() if not self.find(name)}
        if not any(found):
            return self
        return replace(self, columns=tuple(replace(c, former_name=found[c]) if c in found else c for c in self.columns))

    def __getitem__(self, name: str) -> Column:
        column = self.find(str(name))
        if column is None:
            raise InputError(f"There is no column {quoted(str(name))}. The table has {names(self.names, 12)}.")
        return column
