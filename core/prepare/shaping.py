"""The shapes and merged levels that the settings ask for, checked against their columns."""

import numpy as np

from ..errors import InputError
from ..rules import BETWEEN
from ..settings import Triple
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.dates import date_text
from ..tables.values.spelling import number_label
from ..types import Ints
from ..words import count, figure, listing, quoted
from .conditions import level_in, quantity_in
from .shapes import MOST_BANDS, SHAPES, Bands, Shape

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
    """Every row that the model learns from or is judged on must be one that the shape can take."""
    values = column.values[rows]
    if (refused := rows[~shape.takes(values)]).size:
        raise InputError(
            f"A {shape.name} needs values {shape.needs}, and {quoted(column.name)} has "
            f"{count(len(refused), 'other')}, such as {figure(column.values[refused[0]])}. "
            f"Choose another shape, or keep only the rows {shape.needs}."
        )
    if isinstance(shape, Bands) and not shape.learned(values[~np.isnan(values)]).knots:
        ends = " to ".join(value_text(column, end) for end in (np.nanmin(values), np.nanmax(values)))
        raise InputError(f"These edges put every row in one band: {quoted(column.name)} runs from {ends}.")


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
