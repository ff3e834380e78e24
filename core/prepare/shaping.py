"""The shapes and merged levels that the settings ask for, checked against their columns."""

import numpy as np

from ..errors import InputError
from ..fitting.far.rows import is_typically_within
from ..rules import BETWEEN
from ..settings import Triple
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.dates import date_text
from ..tables.values.spelling import number_label
from ..types import Floats, Ints
from ..words import figure, listing, quoted
from .conditions import level_in, quantity_in
from .shapes import MOST_BANDS, SHAPES, Bands, Shape, Spline

FAR_END = 1e4  # typical distances from the median
Groups = tuple[tuple[str, ...], ...]  # the labels that make each merged level


def shape_for(column: Column, text: str, reference: str | None = None) -> Shape:
    """`text` is a shape's name, or the edges of bands. Their reference is the one that holds that value."""
    name, is_date = text.strip().lower(), column.kind == "date"
    if name == Bands.name or not name:
        raise InputError(f"Give the edges of the bands of {quoted(column.name)}, such as [20, 30].")
    if name in SHAPES:
        if is_date and SHAPES[name].needs:
            raise InputError(f"{quoted(column.name)} holds dates, which have no {name}.")
        return SHAPES[name]()
    if name[0].isalpha():
        known = listing((name for name in SHAPES if name != Bands.name), last="or")
        raise InputError(f"The shape of {quoted(column.name)} must be {known}, or a list of band edges.")
    edges = sorted({quantity_in(edge, column.name, is_date) for edge in text.split(BETWEEN)})
    if len(edges) >= MOST_BANDS:
        raise InputError(f"{quoted(column.name)} can have at most {MOST_BANDS} bands.")
    held = quantity_in(reference, column.name, is_date) if reference else -np.inf
    return Bands(tuple(edges), int(np.searchsorted(edges, held, "right")))


def check_shape(column: Column, shape: Shape, rows: Ints) -> None:
    """Against the rows that the model learns from."""
    values = column.values[rows]
    if (refused := values[~shape.takes(values)]).size:
        others = f" and {len(refused) - 1:,} more that are not" * (len(refused) > 1)
        raise InputError(
            f"A {shape.name} needs values {shape.needs}, but {quoted(column.name)} has {figure(refused[0])}{others}. "
            f"Choose another shape, or keep only the rows {shape.needs}."
        )
    if isinstance(shape, Spline):
        _check_for_far_ends(column, values[~np.isnan(values)])
    if isinstance(shape, Bands) and not shape.learned(values[~np.isnan(values)]).knots:
        ends = " to ".join(value_text(column, end) for end in (np.nanmin(values), np.nanmax(values)))
        raise InputError(
            f"These edges put every row to learn from in one band: {quoted(column.name)} runs from {ends}."
        )


def _check_for_far_ends(column: Column, values: Floats) -> None:
    """A spline's columns are laid out from end to end, so a far end leaves them no digits for the other values."""
    median = float(np.median(values)) if values.size else 0.0
    end = max(values.min(initial=median), values.max(initial=median), key=lambda end: abs(end - median))
    if values.size and is_typically_within(values, median, abs(end - median) / FAR_END):
        raise InputError(
            f"A spline in {quoted(column.name)} cannot be worked out accurately with {value_text(column, end)}, so "
            "far from the other values. Correct it, mark it as missing, filter it out, or choose a log or bands."
        )


def usual_edges(column: Column, rows: Ints) -> list[str]:
    """The quartiles, as round as they can be and still differ."""
    values = column.values[rows]
    values = values[~np.isnan(values)]
    above = values[values > values.min(initial=np.inf)]
    if not above.size:
        raise InputError(f"{quoted(column.name)} is constant in the rows used, so it has no bands.")
    low, *_, high = quartiles = np.quantile(values, [0.25, 0.5, 0.75], method="lower")
    if high == values.min():
        low, *_, high = quartiles = np.quantile(above, [0, 0.5], method="lower")
    digits = 0 if column.kind == "date" else 1 - int(np.floor(np.log10(2 * (high - low) or abs(high) or 1)))
    edges = [edge for edge in np.unique(quartiles.round(digits)) if values.min() < edge <= values.max()]
    return [value_text(column, edge) for edge in edges or [above.min()]]


def value_text(column: Column, value: float) -> str:
    return date_text(value) if column.kind == "date" else number_label(float(value))


def groups_in(table: Table, merges: tuple[Triple, ...]) -> dict[str, Groups]:
    """By column. Groups that share a label are one, and labels keep their column's order."""
    found: dict[str, list[set[str]]] = {}
    for name, *labels in merges:
        column = table[name]
        group, others = {level_in(column, label) for label in labels}, found.get(column.name, [])
        group = group.union(*(other for other in others if other & group))
        found[column.name] = [*(other for other in others if not other & group), group]
    return {
        name: tuple(tuple(label for label in table[name].labels.names if label in g) for g in groups if len(g) > 1)
        for name, groups in found.items()
    }
