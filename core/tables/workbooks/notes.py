"""Checking the cells under a sheet's header, and saying which were not taken as they stand."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...words import count, listing, quoted
from ..values.cells import Cells, to_floats
from .sheet import Sheet, address
from .values import UNCOMPUTED, rounded_text

CALCULATE = "Open the workbook in a spreadsheet program, have it recalculate, and save it again."
NUMBER = r"-?[0-9]+(?:[.,][0-9]+)?(?:e[-+][0-9]+)?"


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


def on_one_scale(cells: Cells, title: str, decimal: str) -> tuple[Cells, list[str]]:
    """0.45 among percentages has lost its format, and 45% among fractions has gained one. The majority decides."""
    if not pc.any(pc.ends_with(cells, "%")).as_py():
        return cells, []
    percent, bare = (
        np.asarray(pc.match_substring_regex(cells, f"^{NUMBER}{end}$").fill_null(False)) for end in ("%", "")
    )
    digits = pc.replace_substring(pc.ascii_rtrim(pc.if_else(percent | bare, cells, None), "%"), ",", ".")
    numbers = to_floats(digits)
    if not percent.any() or not 0 < np.abs(numbers[bare]).max(initial=0) <= 1:
        return cells, []
    odd, factor, sign = (bare, 100, "%") if percent.sum() >= bare.sum() else (percent, 0.01, "")
    texts = [rounded_text(number * factor, decimal) + sign for number in numbers[odd]]
    example = f"{quoted(cells[int(odd.argmax())].as_py())} is {texts[0]}"
    note = f"{quoted(title)} mixes percentages and fractions, so {count(len(texts), 'cell')} changed form: {example}."
    return pa.chunked_array([pc.replace_with_mask(cells.combine_chunks(), odd, pa.array(texts))]), [note]
