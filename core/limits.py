"""How much one visitor may ask for. Each limit is checked before the memory is taken."""

from collections.abc import Callable
from contextvars import ContextVar

from .errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 1024 * MEGABYTE
MAX_UNPACKED_BYTES = 1500 * MEGABYTE
MAX_MODEL_BYTES = 50 * MEGABYTE
MAX_CELLS = 50_000_000
MAX_CASES = 25_000_000
MAX_COLUMNS = 5_000
MAX_TERMS = 1_000
MAX_DESIGN_CELLS = 100_000_000
LESS = "Remove rows or columns that you do not need."

# Bytes of memory at a step's peak: a little over what was measured on long, wide, counted and wordy tables.
TO_READ_A_BYTE, TO_READ_A_BYTE_OF_XML, TO_READ_A_CELL = 5, 2, 40
TO_WORK_ON_A_CELL, TO_WORK_ON_A_ROW = 24, 120

# Each check tells this how many bytes are about to be taken. A server sets it, to make room or to refuse.
make_room: ContextVar[Callable[[int], None]] = ContextVar("make_room", default=lambda _: None)


def check_size(size: int, limit: int, what: str, advice: str = LESS) -> None:
    if size > limit:
        mine, most = (f"{number / MEGABYTE:,.0f} MB" for number in (size, limit))
        excess = f"just over the limit of {most}" if mine == most else f"{mine}, and the limit is {most}"
        raise InputError(f"{what} is {excess}. {advice}")


def check_bytes(size: int, limit: int = MAX_BYTES, what: str = "The file") -> None:
    """For bytes that are about to be read."""
    check_size(size, limit, what)
    make_room.get()(TO_READ_A_BYTE * size)


def check_shape(rows: int, columns: int, text_bytes: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove some.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has about {rows:,} rows of {columns:,} columns, and the limit is {MAX_CELLS:,} cells. {LESS}"
        )
    # With the first work on it, so that a table that could be read but not used is refused unread.
    make_room.get()(2 * text_bytes + rows * (TO_WORK_ON_A_ROW + TO_READ_A_CELL * columns))


def memory_to_work_on(rows: int, columns: int) -> int:
    return rows * (TO_WORK_ON_A_ROW + TO_WORK_ON_A_CELL * columns)


def most_terms(rows: int) -> int:
    return min(MAX_TERMS, MAX_DESIGN_CELLS // max(rows, 1))


def check_terms(terms: int, rows: int) -> None:
    limit = most_terms(rows)
    if terms > limit:
        raise InputError(
            f"These features make {terms:,} terms, and the limit for {rows:,} rows is {limit:,}. "
            "Lower the degree, or leave out some features, first those with many categories."
        )
    make_room.get()(memory_to_work_on(rows, terms))
