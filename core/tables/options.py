"""Overrides for the reader's guesses. None means “guess”."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..words import listing

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
FACTORS = {"number": 1.0, "number, times 100": 100.0, "number, over 100": 0.01}
TYPES = ("number", "category", "text", "date", "date, day first", "date, month first", *list(FACTORS)[1:])
# The kinds of file that an override means something for, where that is not all of them.
KINDS = {"encoding": ["text", "ARFF"], "separator": ["text"], "header_row": ["text", "workbook"]}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    sheet: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, Sequence[str]] = field(default_factory=dict)
    marked: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)  # marks put on or taken off the usual ones
    names: Mapping[str, str] = field(default_factory=dict)  # new names, by those in the file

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
        if any(isinstance(marks, str) for marks in self.missing.values()):
            raise InputError('A column\'s missing marks must be a list, such as ["-999"].')
        if not all(isinstance(name, str) and name.strip() for pair in self.names.items() for name in pair):
            raise InputError("A column's name must be some text.")

    def check_used(self, kinds: Collection[str], has_sheets: bool) -> None:
        if self.sheet is not None and not has_sheets:
            raise InputError(f"A {listing(kinds, last='or')} source has no sheet to choose.")
        for name, needed in KINDS.items():
            if getattr(self, name) is not None and not set(needed) & set(kinds):
                raise InputError(f"A {listing(kinds, last='or')} source has no {name.replace('_', ' ')} to choose.")
