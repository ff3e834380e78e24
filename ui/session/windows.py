"""The windows of rows that a table asks for as it scrolls. The page has left their listing in the cache."""

from typing import Annotated

import msgspec

from core.tables.browsing import Listing, Window

from .cache import cache_with

ROWS, COLUMNS = 80, 40
Place = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Wanted(msgspec.Struct):
    listing: str  # its job's name, so that an older page is never given another table's rows
    first: Place = 0
    column: Place = 0  # the first
    by: Place | None = None
    descending: bool = False


def window_of(listing: Listing, wanted: Wanted) -> Window:
    rows, columns = slice(wanted.first, wanted.first + ROWS), slice(wanted.column, wanted.column + COLUMNS)
    return listing.window(rows, columns, wanted.by, wanted.descending)


def window(ticket: str, body: bytes) -> bytes | None:
    """None if the server does not hold those rows, as after a restart. The browser asks again once the page is back."""
    try:
        wanted = msgspec.json.decode(body, type=Wanted)
    except msgspec.DecodeError:
        return None
    cache = cache_with(ticket)
    for job, held in list(cache.results.values()) if cache else ():
        if isinstance(held, Listing) and job.name == wanted.listing and held.sorts_by(wanted.by):
            return msgspec.json.encode(window_of(held, wanted))
    return None
