"""Scoring a table: every row comes back as it was typed, with a prediction and a note."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..display import Display, Displayed
from ..errors import InputError
from ..fitting.objective import logit, sigmoid
from ..prepare.features import MISSING, UNSEEN, Category, Feature, Input, Quantity
from ..settings import RULES
from ..streams import Stream, scattered
from ..tables.columns.column import Column
from ..tables.shape.grid import LeftOut
from ..tables.table import Table
from ..tables.values.cells import Cells, as_text, holds_numbers, to_floats, whole
from ..tables.values.numbers import PLAIN
from ..tables.values.spelling import name_key
from ..tables.writing.sheet import Sheet, csv_separator
from ..types import Floats, Ints, Mask, Progress, silent
from ..words import chance, count, percent, quoted
from .drift import Drift, drift_of
from .fitted import Fitted
from .intervals import UNSCORED, intervals, why_no_intervals
from .reasons import HOW_MANY, REASONS, Reasoner, Reasons
from .selection import selected

ADDED = ("probability", "predicted", "sampled", "note")
SHOWN_ROWS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Displayed):
    """The arrays have an entry for each case. The sheet, frame and files also have the rows that are no cases."""

    model: Fitted
    table: Table
    z: Floats  # NaN for a row that could not be scored
    probability: Floats
    predicted: Mask
    sampled: Mask
    notes: Cells
    threshold: float
    inputs: Sequence[Input]  # each feature's values, as the model read them
    reasons: Reasons | None = None

    @property
    def scored_count(self) -> int:
        """How many rows have a probability."""
        return int(np.count_nonzero(~np.isnan(self.z)))

    def with_reasons(self, how_many: int = 3, progress: Progress = silent) -> Scored:
        how_many = HOW_MANY.checked(how_many)
        if how_many == (len(self.reasons.columns) if self.reasons else 0):
            return self
        return replace(self, reasons=self._reasoner.reasons(how_many, None, progress) if how_many else None)

    def reasons_for(self, rows: Ints, how_many: int = 3) -> Reasons:
        """For these cases alone, in this order."""
        return self._reasoner.reasons(how_many, rows)

    @cached_property
    def reason_warning(self) -> str:
        """Empty unless overlapping features give large reasons that cancel. If none were made, a sample's tell."""
        return (self.reasons or self.reasons_for(scattered(len(self.z), 20_000))).warning

    @cached_property
    def _reasoner(self) -> Reasoner:
        return Reasoner(self.model, self.table, self.inputs, self.z)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each feature's share of each row's log-odds. They add up to those less the average training row's."""
        found = np.where(np.isnan(self.z), np.nan, self.model.shares.of(self.inputs, len(self.z)))
        return self._by_row(pd.DataFrame(found.T, columns=[f.name for f in self.model.recipe.features]))

    def intervals(self, progress: Progress = silent) -> pd.DataFrame:
        """The 95% interval of each row's probability: `low`, `high`, and `why_none` where it has none."""
        if why := why_no_intervals(self.model):
            raise InputError(why)
        ends, why_none = intervals(self.model, self.inputs, self.z, progress)
        found = self._by_row(pd.DataFrame({"low": ends[:, 0], "high": ends[:, 1], "why_none": why_none}))
        return found.fillna({"why_none": UNSCORED})

    def _by_row(self, by_case: pd.DataFrame) -> pd.DataFrame:
        """With the rows of `frame`."""
        left_out = self.table.left_out
        return by_case.set_axis(left_out.case_places(len(by_case))).reindex(range(len(by_case) + len(left_out.places)))

    @cached_property
    def drift(self) -> Drift:
        return drift_of(self.model, self.table, self.inputs, self.z)

    @cached_property
    def added(self) -> dict[str, str]:
        """The sheet's name for each column that scoring can add. They get a suffix if the file has such a name."""
        taken, added = set(map(name_key, self.table.names)), dict[str, str]()
        for plain in (ADDED, REASONS):
            suffixes = (f"_{n}" * (n > 1) for n in range(1, 9999))
            suffix = next(s for s in suffixes if not taken & {name_key(name + s) for name in plain})
            added |= {name: name + suffix for name in plain}
        return added

    @cached_property
    def rescalings(self) -> list[str]:
        """A sentence for each column whose numbers were rescaled to match the model."""
        numbers = (f for f in self.model.recipe.features if isinstance(f, Quantity) and not f.is_date)
        return [note for feature in numbers for note in feature.numbers(self.table[feature.name]).notes]

    @cached_property
    def sheet(self) -> Sheet:
        reasons = self.reasons.columns if self.reasons else ()
        table, unscored = self.table, np.isnan(self.z)
        labels = self.model.outcome.labels
        classes = [pa.array(flags.astype(np.int8), mask=unscored) for flags in (self.predicted, self.sampled)]
        sheet = Sheet(
            names=[*table.names, *(self.added[name] for name in ADDED + REASONS[: len(reasons)])],
            cells=[
                *(column.as_typed for column in table.columns),
                pa.array(self.probability, mask=unscored),
                *map(pa.array(labels).take, classes),
                self.notes,
                *reasons,
            ],
            numbers=[
                *map(_sure_numbers, table.columns),
                self.probability,
                *(_class_numbers(labels, sides) for sides in classes),
                *[None] * (1 + len(reasons)),
            ],
            separator=csv_separator(table.form.separator, table.decimal),
            decimal=table.decimal,
            days={at: c.values for at, c in enumerate(table.columns) if c.kind == "date" and not c.doubt},
        )
        return _with_every_row(sheet, table.left_out) if table.left_out.places.size else sheet

    @property
    def frame(self) -> pd.DataFrame:
        return self.sheet.frame

    def select(
        self,
        top: int | None = None,
        by_probability: bool = False,
        columns: Sequence[str] | None = None,
        names: Mapping[str, str] | None = None,
        progress: Progress = silent,
    ) -> Sheet:
        """All rows or the `top` likeliest, with these columns under these new names."""
        return selected(self.sheet, self.z, self.table.left_out, top, by_probability, columns, names, progress)

    def to_csv(self, progress: Progress = silent) -> bytes:
        return self.sheet.to_csv(progress)

    def to_xlsx(self, progress: Progress = silent) -> bytes:
        return self.sheet.to_xlsx(progress)

    def _display(self) -> Display:
        rows, outcome = len(self.z), self.model.outcome
        first = [
            [
                str(row + 1),
                percent(self.probability[row], 2),
                "" if np.isnan(self.z[row]) else outcome.labels[int(self.predicted[row])],
                *[column[row].as_py() or "" for column in (self.reasons.columns[:1] if self.reasons else ())],
            ]
            for row in range(min(rows, SHOWN_ROWS))
        ]
        noted = rows - self.notes.null_count
        remarks = [
            f"{count(noted, 'row has', 'rows have')} a note." * bool(noted),
            self.reasons.warning if self.reasons else "",
            f"{self.drift.headline} See .drift." if self.drift else "",
            "See .frame for every row and column.",
        ]
        return Display(
            f"{count(rows, 'row')} scored, with {int(self.predicted.sum()):,} classed {outcome.names[1]} "
            f"at a threshold of {chance(self.threshold)}",
            ["Row", "probability", "predicted", *["reason_1"] * bool(self.reasons)],
            first,
            list(filter(None, remarks)),
        )


def _sure_numbers(column: Column) -> Floats | None:
    if column.kind != "number":
        return to_floats(column.as_typed) if holds_numbers(column.as_typed) else None
    differs_from_its_cells = column.doubt or column.has_shares or column.factor not in (None, 1)
    return np.full(len(column.values), np.nan) if differs_from_its_cells else column.values


def _class_numbers(labels: tuple[str, str], sides: Cells) -> Floats | None:
    """Classes such as 0 and 1 are numbers in a workbook, as they are in the target's own column."""
    if not all(map(PLAIN.fullmatch, labels)):
        return None
    return to_floats(pa.array(map(float, labels)).take(sides))


def _with_every_row(sheet: Sheet, left_out: LeftOut) -> Sheet:
    """Puts back the rows that are no cases, so that the results can be pasted beside the source."""
    order = np.argsort(np.concatenate([left_out.case_places(len(sheet)), left_out.places]), kind="stable")
    notes = pa.array([f"Not scored: {reason}." if reason else None for reason in left_out.reasons], pa.string())
    others = [*left_out.columns, *[pa.nulls(len(notes))] * (len(ADDED) - 1), notes]
    others += [pa.nulls(len(notes))] * (len(sheet.cells) - len(others))  # the reasons

    def cells_in_place(cases: Cells, rest: Cells) -> Cells:
        return pa.chunked_array([whole(cases), whole(rest).cast(cases.type)]).take(order)

    def values_in_place(values: Floats) -> Floats:
        return np.concatenate([values, np.full(len(notes), np.nan)])[order]

    return replace(
        sheet,
        cells=[cells_in_place(*pair) for pair in zip(sheet.cells, others, strict=True)],
        numbers=[None if values is None else values_in_place(values) for values in sheet.numbers],
        days={place: values_in_place(values) for place, values in sheet.days.items()},
    )


def score(model: Fitted, table: Table, threshold: float | None, seed: int | None, progress: Progress) -> Scored:
    if not isinstance(table, Table):
        raise InputError("Pass the data through read_table first.")
    threshold = model.threshold if threshold is None else RULES["threshold"].checked(threshold)
    seed = model.seed if seed is None else RULES["seed"].checked(seed)
    inputs = model.recipe.read(table)
    z = model.log_odds(inputs, len(table), progress)
    remarks = [
        remark
        for feature, values in zip(model.recipe.features, inputs, strict=True)
        for remark in _remarks(feature, table[feature.name], values)
    ]
    too_large = np.isnan(z)
    for feature, values in zip(model.recipe.features, inputs, strict=True):
        if isinstance(feature, Quantity) and feature.shape.needs:
            too_large &= feature.shape.takes(values)
    remarks.append((np.flatnonzero(too_large), "Not scored: a value is too large for the model."))
    z[table.ragged] = np.nan
    p = sigmoid(z)
    draws = Stream.PREDICTIONS.of(seed).random(len(p))
    return Scored(model, table, z, p, z >= logit(threshold), draws < p, _joined(remarks, table), threshold, inputs)


def one_draw(seed: int, number: int) -> float:
    """The u of a single case, which is sampled positive when u < p."""
    return Stream.ONE_CASE.of(seed, number).random()


Remark = tuple[Ints, Cells]  # rows, and one sentence for them all or one for each


def _remarks(feature: Feature, column: Column, values: Input) -> Iterator[Remark]:
    def naming_the_cell(rows: Ints, before: str, after: str) -> Remark:
        cells = as_text(column.cells.take(rows)) if rows.size else pa.array([], pa.string())
        return rows, pc.binary_join_element_wise(before, pc.utf8_slice_codeunits(cells, 0, 60), after, "")

    name = feature.name
    if isinstance(feature, Category):
        yield np.flatnonzero(values == MISSING), f"Missing {name}: used its average effect."
        yield naming_the_cell(np.flatnonzero(values == UNSEEN), f"Unseen {name} '", "': used its average effect.")
        return
    feature.check_for_codes(column, values)
    gaps = np.flatnonzero(np.isnan(values))
    if len(gaps) == len(values) and column.kind in ("category", "text") and len(gaps) > 1:
        raise InputError(
            f"The model needs {'dates' if feature.is_date else 'numbers'} in {quoted(name)}, but this file has "
            f"words there, such as {quoted(column.labels.names[0])}. Check that it is the right column."
        )
    empty = np.asarray(column.cells.is_null())[gaps] if gaps.size else np.empty(0, bool)
    filled = f"filled with the training median, {feature.text(feature.median)}."
    yield gaps[empty], f"Missing {name}: {filled}"
    yield naming_the_cell(gaps[~empty], f"No value for {name} in '", f"': {filled}")
    taken = feature.shape.takes(values)
    yield np.flatnonzero(feature.is_far(values) & taken), feature.far_note
    yield np.flatnonzero(~taken), f"Not scored: {feature.refusal}"


def _joined(remarks: list[Remark], table: Table) -> Cells:
    remarks = [remark for remark in remarks if remark[0].size]
    noted = np.unique(np.concatenate([table.ragged, *(rows for rows, _ in remarks)]))
    notes = np.full(len(noted), "", object)
    for rows, text in remarks:
        notes[np.searchsorted(noted, rows)] += f" {text}" if isinstance(text, str) else " " + np.asarray(text, object)
    notes[np.searchsorted(noted, table.ragged)] = "Not scored: the row has the wrong number of cells."
    place = np.full(len(table), -1)
    place[noted] = np.arange(len(noted))
    return pc.utf8_ltrim(pa.array(notes, pa.string()), " ").take(pa.array(place, mask=place < 0))
