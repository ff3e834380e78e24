"""Putting batches of cells in their places on a sheet."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...limits import check_shape
from ...types import Ints, Progress
from ..values.cells import Cells, bytes_of
from ..values.missing import ERROR
from ..values.spelling import split_number
from ..values.units import unit_key
from .batches import Batch
from .sheet import Faults, Merge, Sheet


def collect(name: str, batches: Iterable[Batch], merges: Sequence[Merge], progress: Progress) -> Sheet:
    """`merges` may grow as batches are read. Of two cells in one place, the later holds."""
    held, rows, places = _filled(batches)
    if not held:
        return Sheet(name, rows, {})
    ends = np.cumsum([len(batch.texts) for batch in held])
    sources = np.full((len(places), len(rows)), -1, np.int32)  # of each place's cell, among all that are held
    faults, start = [], 0
    for batch, end in zip(held, ends.tolist(), strict=True):
        progress(start / ends[-1] / 2)
        slots = np.searchsorted(places, batch.columns), np.searchsorted(rows, batch.rows)
        sources[slots] = np.arange(start, end)
        start = end
        faults += _faults_in(batch)
    shown_by_batch = pa.array([batch.unit or None for batch in held], pa.string())
    with_units = {place for batch in held if batch.unit for place in np.unique(batch.columns).tolist()}
    texts = pa.concat_arrays([batch.texts for batch in held])
    del held
    columns: dict[int, Cells] = {}
    units: dict[int, str] = {}
    for place, source in zip(places.tolist(), sources, strict=True):
        progress((1 + len(columns) / len(places)) / 2)
        cells = texts.take(pa.array(source, mask=source < 0))
        if place in with_units:
            shown = shown_by_batch.take(pa.array(np.searchsorted(ends, source, "right"), mask=source < 0))
            if unit := _only_unit(cells, shown):
                units[place] = unit
            else:  # each cell keeps its own, as in a text file
                cells = pc.coalesce(pc.binary_join_element_wise(cells, shown, " "), cells)
        columns[place] = pa.chunked_array([cells])
    return Sheet(name, rows, columns, merges, Faults.joined(faults), units)


def _filled(batches: Iterable[Batch]) -> tuple[list[Batch], Ints, Ints]:
    """The cells that hold something, and their rows and columns. Refuses a sheet as soon as it is over the limits."""
    held, rows, columns = [], set[int](), set[int]()
    for batch in batches:
        filled = pc.binary_length(batch.texts).to_numpy() > 0
        if filled.any():
            held.append(batch if filled.all() else batch.only(filled))
            rows.update(pc.unique(held[-1].rows).to_numpy().tolist())
            columns.update(pc.unique(held[-1].columns).to_numpy().tolist())
            check_shape(len(rows), len(columns))
    return held, np.sort(np.fromiter(rows, int)), np.sort(np.fromiter(columns, int))


def _faults_in(batch: Batch) -> list[Faults]:
    """Also errors that were pasted as text, or that the writer did not know for errors."""
    if batch.errors is not None:
        return [Faults(batch.rows, batch.columns, batch.errors)]
    if b"#" not in (raw := bytes_of(batch.texts)) and b"Err:" not in raw:
        return []
    found = batch.only(np.asarray(pc.match_substring_regex(batch.texts, ERROR)))
    return [Faults(found.rows, found.columns, found.texts)]


def _only_unit(cells: Cells, shown: Cells) -> str:
    """The unit of a column's number formats; "" if they show two, or a cell's text has another."""
    others = cells.filter(shown.is_null())
    worded = pc.unique(others.filter(pc.match_substring_regex(others, r"[^-+0-9.,]"))).to_pylist()
    units: list[str] = pc.unique(shown).drop_null().to_pylist()
    units += [parts[3] for parts in map(split_number, worded) if parts and parts[3]]
    return units[0] if len(set(map(unit_key, units))) == 1 else ""
