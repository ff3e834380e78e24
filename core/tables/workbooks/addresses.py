"""Where the cells of an .xlsx sheet are. A cell need not say, if it follows its neighbour."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Ints
from ..values.cells import Cells, bytes_of
from .markup import Markup, owners

LETTERS, DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
ADDRESS = r"""^[^>]*?\sr\s*=\s*["'](?P<address>[^"']*)"""
AS_EXCEL_WRITES = b'<c r="'


class Addresses:
    """Follows a sheet from piece to piece. Rows and columns are counted from 0."""

    def __init__(self) -> None:
        self.last_row = -1

    def of(self, markup: Markup, cells: Ints) -> tuple[Ints, Ints, Cells]:
        """Each cell's row and column, and the rest of its tag."""
        starts = markup.starts[cells]
        if cells.size and all((markup.bytes[at:][starts] == AS_EXCEL_WRITES[at]).all() for at in (3, 4, 5)):
            rows, columns, rest = split_addresses(markup.after(cells, len(AS_EXCEL_WRITES)))
            self.last_row = int(rows[-1])
            return rows, columns, rest
        tags, row_tags = markup.after(cells, 2), markup.named(b"row")
        stated = pc.cast(_stated(markup.after(row_tags, 4)), pa.int32()).to_numpy() - 1
        numbers = _counted_on(np.concatenate([[self.last_row], stated]))
        self.last_row = int(numbers[-1])
        row_of = owners(row_tags, cells)
        rows, columns = np.full((2, len(cells)), -1)
        if b"r=" in (text := bytes_of(tags)) or b"r " in text:
            rows, columns, _ = split_addresses(_stated(tags))
            tags = pc.replace_substring_regex(tags, r"""\sr\s*=\s*["'][^"']*.""", "")
        begins_row = np.diff(row_of, prepend=-1) > 0
        columns = _counted_on(np.where(begins_row & (columns < 0), 0, columns))
        return np.where(rows < 0, numbers[1:][row_of], rows), columns, tags


def split_addresses(texts: Cells) -> tuple[Ints, Ints, Cells]:
    """The row and column with which each text begins, as in B12, and what follows. No letters give column -1."""
    from_digits = pc.ascii_ltrim(texts, LETTERS + LETTERS.lower())
    rest = pc.ascii_ltrim(from_digits, DIGITS)
    whole, unlettered, remaining = (pc.binary_length(part).to_numpy() for part in (texts, from_digits, rest))
    letters, digits = whole - unlettered, unlettered - remaining
    if letters.max(initial=0) > 3 or digits.max(initial=0) > 9 or not digits.all():
        raise ValueError("not the address of a cell")
    raw, starts = np.frombuffer(bytes_of(texts), np.uint8), np.cumsum(whole) - whole
    # The low five bits of A or a are 1, and the low four of a digit are its value.
    return _number(raw & 15, starts + letters, digits, 10) - 1, _number(raw & 31, starts, letters, 26) - 1, rest


def _number(figures: Ints, starts: Ints, lengths: Ints, base: int) -> Ints:
    numbers = np.zeros(len(starts), np.int32)
    for place in range(lengths.max(initial=0)):
        numbers = np.where(place < lengths, numbers * base + figures[place:].take(starts, mode="clip"), numbers)
    return numbers


def _stated(tags: Cells) -> Cells:
    """The address in each tag; "0" for none."""
    return pc.struct_field(pc.extract_regex(tags, ADDRESS), "address").fill_null("0")


def _counted_on(numbers: Ints) -> Ints:
    """Each -1 after the first number becomes one more than the number before it."""
    places = np.arange(len(numbers))
    last_stated = np.maximum.accumulate(np.where(numbers >= 0, places, 0))
    return numbers[last_stated] + places - last_stated
