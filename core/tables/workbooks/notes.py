"""Reporting the error cells, and formulas with no result, under a sheet's header."""

from ...errors import InputError
from ...words import count, listing, quoted
from .sheet import Sheet, address
from .values import UNCOMPUTED

CALCULATE = "Open the workbook in a spreadsheet program, have it recalculate, and save it again."


def fault_notes(body: Sheet) -> list[str]:
    """Refuses a table that has nothing but formulas with no results."""
    rows = set(body.rows.tolist()) if body.faults else set()
    faults = {at: body.faults[at] for at in sorted(body.faults) if at[0] in rows and at[1] in body.columns}
    uncomputed = [address(*at) for at, fault in faults.items() if fault == UNCOMPUTED]
    errors = [f"{address(*at)} ({fault.error})" for at, fault in faults.items() if fault != UNCOMPUTED]
    if uncomputed and len(uncomputed) == body.row_sizes.sum():
        raise InputError(
            f"The sheet {quoted(body.name)} has only formulas with no stored value: {listing(uncomputed, 3)}. "
            + CALCULATE
        )
    notes = []
    if errors:
        notes.append(f"Read {count(len(errors), 'error cell')} as missing: {listing(errors, 10)}.")
    if uncomputed:
        formulas = count(len(uncomputed), "formula")
        notes.append(f"Read {formulas} with no stored value as missing: {listing(uncomputed, 10)}. {CALCULATE}")
    return notes
