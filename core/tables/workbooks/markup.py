"""A quick look through an .xlsx sheet's XML, for what calamine does not tell.

That is: where the filled cells are, their formats, and which formulas have no result. Patterns do it, because an
XML parser would take longer than all the rest of the reading.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import IO

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from ...limits import check_shape
from .sheet import Merge, address
from .values import UNCOMPUTED, Display, Value, displayed

PIECE_BYTES = 1 << 20
CELL = rb'<c r="([A-Z]{1,3})([0-9]+)"'
FORMULA = rb"<f\b[^>]*(?:/>|>[^<]*</f>)\s*"
FILLED_CELL = re.compile(CELL + rb"[^>]*+(?<!/)>(?!</c>)")
WHOLE_CELL = re.compile(CELL + rb"([^>]*+(?<!/)>(?!</c>)(?:[^<]++|<(?!/?c[ >]))*+</c>)")
FORMULA_CELL = re.compile(CELL + rb"([^>/]*)>\s*" + FORMULA + rb"(<v[^>]*>|<is>)?([^<]*)")
MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+[0-9]+):([A-Z]+[0-9]+)""")
UNUSUAL_CELL = re.compile(rb'<(?:c(?! r="[A-Z]{1,3}[0-9]+")|\w++:c)[\s>/]')


@dataclass
class Survey:
    rows: set[int] = field(default_factory=set)  # those with a filled cell
    columns: set[int] = field(default_factory=set)
    merges: list[Merge] = field(default_factory=list)
    # By row and column, the values that calamine gives wrongly or not at all.
    restated: dict[int, dict[int, Value]] = field(default_factory=lambda: defaultdict(dict))
    idle_bytes: int = 0  # of rows with nothing but formatting


def survey(part: IO[bytes], displays: Mapping[int, Display], never_calculated: bool) -> Survey:
    """`displays` is by style number. Refuses a sheet as soon as it is seen to be over the limits."""
    found = Survey()
    zeros: list[tuple[int, int]] = []
    only_zeros = never_calculated
    for xml in _usual_pieces(part):
        if b"mergeCell" in xml:
            found.merges += (Merge(*_position(first), *_position(last)) for first, last in MERGE.findall(xml))
        cells = FILLED_CELL.findall(xml) if b"</c>" in xml else []
        if not cells:
            found.idle_bytes += len(xml)
            continue
        found.columns.update(map(_column, {letters for letters, _ in cells}))
        found.rows.update(map(_row, {digits for _, digits in cells}))
        check_shape(len(found.rows), len(found.columns))
        for row, column, value in _displayed_numbers(xml, displays):
            found.restated[row][column] = value
        for row, column, result in _formula_results(xml):
            if result is None:
                found.restated[row][column] = UNCOMPUTED
            elif only_zeros := only_zeros and result == b"0":
                zeros.append((row, column))
    # Some programs store 0 for every formula, and ask the spreadsheet to calculate on opening.
    for row, column in zeros if only_zeros else ():
        found.restated[row][column] = UNCOMPUTED
    return found


def closed_up(part: IO[bytes], rows: list[int], columns: list[int]) -> Iterator[bytes]:
    """The XML of a sheet with the same cells, moved up and left so that these rows and columns are neighbours."""
    new_digits = {row: b"%d" % (at + 1) for at, row in enumerate(rows)}
    new_letters = {column: xl_col_to_name(at).encode() for at, column in enumerate(columns)}
    yield b"<worksheet><sheetData><row>"
    for xml in _usual_pieces(part):
        cells = WHOLE_CELL.findall(xml) if b"</c>" in xml else []
        yield b"".join(
            b'<c r="%s%s"%s' % (new_letters[_column(letters)], new_digits[_row(digits)], rest)
            for letters, digits, rest in cells
        )
        if cells and _row(cells[-1][1]) == rows[-1]:
            break
    yield b"</row></sheetData></worksheet>"


def pieces(part: IO[bytes], row_tag: bytes) -> Iterator[bytes]:
    """The XML a piece at a time, cut only where a row starts."""
    up_to_last_row = re.compile(rb".*(?=<(?:\w+:)?%s[\s>])" % row_tag, re.DOTALL)
    held: list[bytes] = []
    while block := part.read(PIECE_BYTES):
        if before := up_to_last_row.match(block):
            yield b"".join([*held, before[0]])
            held, block = [], block[before.end() :]
        held.append(block)
    yield b"".join(held)


def _displayed_numbers(xml: bytes, displays: Mapping[int, Display]) -> Iterator[tuple[int, int, Value]]:
    if not displays:
        return
    styles = b"|".join(b"%d" % style for style in displays)
    number = rb'(?=[^>]*? s="(%s)")(?![^>]* t="[^n])[^>/]*>\s*(?:%s)?<v>([^<]+)' % (styles, FORMULA)
    for letters, digits, style, stored in re.findall(CELL + number, xml):
        if (value := displayed(float(stored), displays[int(style)])) is not None:
            yield _row(digits), _column(letters), value


def _formula_results(xml: bytes) -> Iterator[tuple[int, int, bytes | None]]:
    """Each formula's stored result, or None. Empty text is a result, as in =IF(A2>0, A2, "")."""
    for letters, digits, attributes, tag, result in FORMULA_CELL.findall(xml) if b"<f" in xml else ():
        stored = result.strip() or tag == b"<is>" or (tag and b't="str"' in attributes)
        yield _row(digits), _column(letters), result if stored else None


def _usual_pieces(part: IO[bytes]) -> Iterator[bytes]:
    """Pieces in which each cell starts as Excel writes it. The format also allows prefixes, and no addresses."""
    row = column = -1

    def usual_tag(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = dict(re.findall(rb"""\s(\w+)\s*=\s*["']([^"']*)""", tag[2]))
        if tag[1] == b"row":
            row, column = _row(given[b"r"]) if b"r" in given else row + 1, -1
            return tag[0]
        row, column = _position(given[b"r"]) if b"r" in given else (row, column + 1)
        kept = b"".join(b' %s="%s"' % (name, given[name]) for name in (b"s", b"t") if name in given)
        return b'<c r="%s"%s%s>' % (address(row, column).encode(), kept, tag[3])

    for xml in pieces(part, b"row"):
        if b"c>" in xml and UNUSUAL_CELL.search(xml):
            xml = re.sub(rb"<(row|c)\b([^>]*?)(/?)>", usual_tag, re.sub(rb"<(/?)\w+:", rb"<\1", xml))
        yield xml


def _position(reference: bytes) -> tuple[int, int]:
    row, column = xl_cell_to_rowcol(reference.decode().upper())
    return row, column


def _row(digits: bytes) -> int:
    return int(digits) - 1


@cache
def _column(letters: bytes) -> int:
    return _position(letters + b"1")[1]
