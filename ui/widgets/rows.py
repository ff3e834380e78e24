"""A table that scrolls through any number of rows, and the filter that keeps some of them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from core.prepare.conditions import have_values, meeting
from core.tables.browsing import Listed, Listing, OnDemand, listing_of
from core.words import count

from ..session.cache import Job
from ..session.edit import Edit
from ..session.visitor import Visitor
from ..session.windows import COLUMNS, ROWS, Wanted, window_of
from .bound import page_of
from .conditions import condition_controls
from .controls import control
from .text import say


def rows_table(
    me: Visitor, label: str, made_from: Job, make: Callable[[], Listing], opens: Edit | None = None, **more: Any
) -> None:
    """The first rows come with the page, and the browser fetches the others. Sorting and scrolling are no edits.

    A click on a row sends `opens` with its number. Then `value` is the number of the open row, and `reveals` the key
    of the container that shows it. `completes` is the edit that makes a column on demand one that can be sorted by.
    """
    job = made_from.then(f"rows {label}")
    listing = me.cache.remember(job, make)
    if len(listing.columns) > COLUMNS:
        say(f"The {len(listing.columns):,} columns are shown {COLUMNS} at a time.", "small")
    part = page_of(me, f"columns of “{label}”", len(listing.columns), COLUMNS, linked=False)
    wanted = Wanted(job.name, column=part.start)
    control(
        "rows",
        label,
        opens,
        listing=job.name,
        subject=Job("", job.table, (len(listing.columns),)).name,  # the sorting and the place last as long as this does
        total=len(listing),
        unfiltered=listing.total,
        lines=listing.lines,
        size=ROWS,
        column=part.start,
        columns=[_heading(column, listing.wrapped.get(column.name, 0)) for column in listing.columns[part]],
        window=me.cache.remember(job.then(f"first rows {label}", part.start), lambda: window_of(listing, wanted)),
        **more,
    )


def _heading(column: Listed | OnDemand, line: int) -> dict[str, Any]:
    heading = {"name": column.name, "width": line, "wraps": bool(line), "sorts": False}
    if isinstance(column, Listed):
        heading |= {"width": line or column.width, "isNumber": column.values is not None, "sorts": True}
    return heading


def rows_tab(me: Visitor) -> None:
    keep, source = me.settings.keep, me.setup.problem.cases.source  # in which an empty count may have become 0
    with st.container():  # so that the table keeps its place
        condition_controls(me, "keep")
        if unknown := int(np.count_nonzero(~have_values(source, keep))):
            say(f"A missing value meets no condition. That leaves out {count(unknown, 'row')}.", "small")
    job = me.job("kept", me.settings).then("kept", keep, me.setup.problem.outcome.counting)
    rows_table(me, "As typed", job, lambda: listing_of(me.table, meeting(source, keep) if keep else None))
