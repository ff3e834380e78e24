"""How much one visitor may ask for. Each limit is checked before the memory is taken."""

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


def check_bytes(size: int, limit: int = MAX_BYTES, what: str = "The file") -> None:
    if size > limit:
        raise InputError(
            f"{what} is {size / MEGABYTE:,.0f} MB, and the limit is {limit // MEGABYTE:,} MB. "
            "Remove rows or columns that you do not need."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove some.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has about {rows:,} rows of {columns:,} columns, and the limit is {MAX_CELLS:,} "
            "cells. Remove rows or columns that you do not need."
        )


def most_terms(rows: int) -> int:
    return min(MAX_TERMS, MAX_DESIGN_CELLS // max(rows, 1))


def check_terms(terms: int, rows: int) -> None:
    limit = most_terms(rows)
    if terms > limit:
        raise InputError(
            f"These features make {terms:,} terms, and the limit for {rows:,} rows is {limit:,}. "
            "Lower the degree, or leave out a feature with many categories."
        )
