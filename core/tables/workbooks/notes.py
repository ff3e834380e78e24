"""Reporting the error cells, and formulas with no result, under a sheet's header."""

import numpy as np

from ...errors import InputError
from ...types import Ints
from ...words import count, listing, quoted
from .sheet import Faults, Sheet, address

CALCULATE = "Open the workbook in a spreadsheet program, have it recalculate, and save it again."


def fault_notes(body: Sheet) -> list[str]:
    """Refuses a table that has nothing but formulas with no results."""
    faults = body.faults
    if not faults.rows.size:
        return []
    inside = np.isin(faults.rows, body.rows) & np.isin(faults.columns, list(body.columns))
    uncomputed, errors = (np.flatnonzero(inside & kind) for kind in (faults.uncomputed, ~faults.uncomputed))
    if uncomputed.size and len(uncomputed) == body.row_sizes.sum():
        raise InputError(
            f"The sheet {quoted(body.name)} has only formulas with no stored value: {_named(faults, uncomputed, 3)}. "
            + CALCULATE
        )
    notes = []
    if errors.size:
        notes.append(f"Read {count(len(errors), 'error cell')} as missing: {_named(faults, errors)}.")
    if uncomputed.size:
        formulas = count(len(uncomputed), "formula")
        notes.append(f"Read {formulas} with no stored value as missing: {_named(faults, uncomputed)}. {CALCULATE}")
    return notes


def _named(faults: Faults, chosen: Ints, most: int = 10) -> str:
    """The first of them in reading order, and how many more there are."""
    first = chosen[np.lexsort((faults.columns[chosen], faults.rows[chosen]))[:most]]
    cells = zip(
        faults.rows[first].tolist(), faults.columns[first].tolist(), faults.errors.take(first).to_pylist(), strict=True
    )
    named = [address(row, column) + (f" ({error})" if error else "") for row, column, error in cells]
    return listing(named + [f"{len(chosen) - most:,} more"] * (len(chosen) > most), most + 1)
