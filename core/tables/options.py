"""Overrides for the reader's guesses. None means “guess”."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..words import listing

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
TYPES = ("number", "category", "text", "date", "date, day first", "date, month first")


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    sheet: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decimal not in (None, *DECIMALS):
            raise InputError("The decimal mark must be a point or a comma.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in "\"'\\\r\n\0"):
            raise InputError("The separator must be one character, such as a comma or a semicolon.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is counted from 1. Use 0 for a file with no header.")
        if not set(self.types.values()) <= set(TYPES):
            raise InputError(f"A column's type must be {listing(map(repr, TYPES), last='or')}.")
