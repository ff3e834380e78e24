"""The predictions as rows to look through. They are the sheet's rows, so totals and empty rows are among them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..models.reasons import REASONS, Reasons
from ..models.scoring import Scored
from ..prepare.conditions import Condition
from ..prepare.features import Category, Input
from ..streams import scattered
from ..tables.browsing import Listed, Listing, OnDemand, listed_in
from ..tables.columns.column import Column, Kind
from ..types import Ints, Mask, Progress
from ..words import percent, quoted
from .row_filter import rows_containing, rows_meeting

# In characters. Notes are narrow until asked for, to leave the reasons in view. A word that ends no line needs slack.
USUAL_LINE, LONGEST_LINE, NOTE_LINE, SLACK = 32, 56, 16, 5
MEASURED = 100  # rows, whose reasons give their columns a width


def case_at(scored: Scored, number: int) -> int:
    """The place among the cases of the row with this number, if its values can be opened."""
    left_out, row = scored.table.left_out, number - 1
    if not 0 <= row < len(scored.table) + len(left_out.places):
        raise InputError(f"This table has no row {number:,}.")
    if (same := np.flatnonzero(left_out.places == row)).size:
        raise InputError(f"Row {number:,} is {left_out.reasons[same[0]] or 'empty'}, so it has no prediction.")
    case = row - int(np.count_nonzero(left_out.places < row))
    if case in scored.table.ragged:
        raise InputError(f"Row {number:,} has the wrong number of cells, so it has no prediction. Mend it in the file.")
    return case


@dataclass(frozen=True, eq=False)
class OpenCase:
    """One row, as it was scored."""

    number: int
    inputs: list[Input]
    labels: dict[str, str]  # each category's own, which a merged or an unseen level does not tell; "" if missing
    probability: float
    predicted: bool
    reasons: list[str]
    note: str

    @classmethod
    def of(cls, scored: Scored, number: int) -> OpenCase:
        case, labels = case_at(scored, number), {}
        for feature in scored.model.recipe.features:
            if isinstance(feature, Category):
                found = feature.labels(scored.table[feature.name])
                labels[feature.name] = found.names[found.codes[case]] if found.codes[case] >= 0 else ""
        return cls(
            number,
            [values[[case]] for values in scored.inputs],
            labels,
            float(scored.probability[case]),
            bool(scored.predicted[case]),
            scored.reasons_for(np.array([case]), len(REASONS)).of(0),
            scored.notes[case].as_py() or "",
        )


@dataclass(frozen=True, eq=False)
class ScoredRows:
    scored: Scored
    with_sampled: bool = False
    reasons: Reasons | None = None  # every case's. Without them, they are worked out for the rows that are looked at.

    @cached_property
    def reason_names(self) -> list[str]:
        return [self.scored.added[name] for name in REASONS[: len(self.scored.model.recipe.features)]]

    @cached_property
    def names(self) -> list[str]:
        """The results come first, to be seen without scrolling sideways. Only an ID that leads the file stays ahead."""
        scored, given = self.scored, self.scored.table.names
        features = {scored.table[feature.name].name for feature in scored.model.recipe.features}
        leading = int(given[0] not in features)
        results = ["probability", "predicted", *["sampled"] * self.with_sampled, *["note"] * bool(self.noted)]
        return [*given[:leading], *map(scored.added.__getitem__, results), *self.reason_names, *given[leading:]]

    @cached_property
    def noted(self) -> int:
        """How many rows have a note."""
        notes = self._listed[self.scored.added["note"]].cells
        return int(len(notes) - notes.null_count)

    def column(self, name: str) -> Column:
        """To filter by. One of the file's own has a cell for each case, and any other for each row."""
        if name in self.scored.table.names:
            return self.scored.table[name]
        if name not in self.names or name not in self._listed:
            raise InputError(f"The table has no column {quoted(name)} to filter by.")
        listed, added = self._listed[name], self.scored.added
        if name == added["probability"]:
            assert listed.values is not None
            return Column(name, listed.cells, "number", listed.values)
        kind: Kind = "category" if name in (added["predicted"], added["sampled"]) else "text"
        return Column(name, listed.cells, kind, marks=frozenset([""]))

    def meeting(self, conditions: Sequence[Condition]) -> Mask:
        met = np.ones(len(self.scored.sheet), bool)
        for name in dict.fromkeys(name for name, _, _ in conditions):
            own = [condition for condition in conditions if condition[0] == name]
            met &= self._by_row(rows_meeting(self.scored.table, self.column(name), own))
        return met

    def containing(self, text: str, progress: Progress) -> Mask:
        """The rows that have it in any cell but their probability. Reasons count once they are all known."""
        searched = [name for name in self.names if name in self._listed and name != self.scored.added["probability"]]
        return rows_containing([self._listed[name].cells for name in searched], text, progress)

    def listing(self, matching: Mask | None = None, whole_notes: bool = False) -> Listing:
        columns: dict[str, Listed | OnDemand] = {**self._on_demand, **self._listed}
        probability, note = self.scored.added["probability"], self.scored.added["note"]
        columns[probability] = replace(self._listed[probability], show=partial(percent, decimals=2))
        sample = scattered(len(self.scored.sheet), MEASURED).tolist()
        longest = {name: max(map(len, columns[name].texts(sample))) for name in self.reason_names}
        lines = 2 if max(longest.values(), default=0) <= 2 * USUAL_LINE else 3
        wrapped = {name: min(length // lines + SLACK, LONGEST_LINE) for name, length in longest.items()}
        if self.noted:
            wrapped[note] = LONGEST_LINE if whole_notes else NOTE_LINE
        shown = tuple(columns[name] for name in self.names)
        return Listing(shown, len(self.scored.sheet), matching=matching, wrapped=wrapped, lines=lines if wrapped else 1)

    @cached_property
    def _listed(self) -> dict[str, Listed]:
        columns = listed_in(self.scored.sheet)
        if self.reasons:
            cases = _cases_in(self._places, np.arange(len(self.scored.sheet)))
            for name, cells in zip(self.reason_names, self.reasons.columns, strict=False):
                by_row = cells if len(cells) == len(cases) else cells.take(pa.array(cases, mask=cases < 0))
                columns.append(Listed(name, by_row))
        return {column.name: column for column in columns}

    @cached_property
    def _on_demand(self) -> dict[str, OnDemand]:
        scored, places = self.scored, self._places  # not `self`, so that dropping it frees its memory at once

        @lru_cache(maxsize=1)  # a window asks for each column in turn
        def reasons(rows: tuple[int, ...]) -> list[list[str]]:
            cases = _cases_in(places, np.array(rows, int))
            found = scored.reasons_for(cases.clip(0), len(REASONS))
            return [found.of(at) if case >= 0 else [] for at, case in enumerate(cases)]

        def texts(rank: int, rows: list[int]) -> list[str]:
            return [own[rank] if rank < len(own) else "" for own in reasons(tuple(rows))]

        return {name: OnDemand(name, partial(texts, rank)) for rank, name in enumerate(self.reason_names)}

    @cached_property
    def _places(self) -> Ints:
        return self.scored.table.left_out.case_places(len(self.scored.table))

    def _by_row(self, met: Mask) -> Mask:
        if len(met) == len(self.scored.sheet):
            return met
        rows = np.zeros(len(self.scored.sheet), bool)
        rows[self._places] = met
        return rows


def _cases_in(places: Ints, rows: Ints) -> Ints:
    """Each row's place among the cases, which stand at `places`; -1 if it is none."""
    cases = np.searchsorted(places, rows).clip(max=len(places) - 1)
    return np.where(places[cases] == rows, cases, -1)
