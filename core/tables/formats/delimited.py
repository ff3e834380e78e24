"""Delimited text to a grid."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import InputError
from ...limits import MEGABYTE, check_shape
from ...types import Progress
from ...words import count, listing
from ..options import SEPARATORS, ReadOptions
from ..shape.grid import Form, Grid, columns_from_rows
from ..shape.layout import HEAD_ROWS, Layout, Row, filled, find_layout
from ..values.cells import Cells, chunk_bytes
from .decoding import as_utf8
from .dialect import Dialect, csv, ends_a_row, find_dialect
from .prose import is_prose

HEAD_BYTES = 1_000_000
BLOCK_BYTES, MOST_BYTES_AT_ONCE = 4 * MEGABYTE, 100 * MEGABYTE
MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[{\[]|<!doctype|<html|<\?xml|<table|%PDF)', re.IGNORECASE)


def read_delimited(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    data, encoding = as_utf8(data, options.encoding)
    data = data.removesuffix(b"\x1a")  # the end mark of old Windows programs
    wanted = max(HEAD_ROWS, (options.header_row or 0) + 20)
    lines = _first_lines(data, 3 * wanted)
    if MARKUP.match("".join(lines)):
        raise InputError("This looks like JSON, a web page or a PDF, not a table. Save it as CSV or Excel.")
    if b"SPSS PORT FILE" in data[:500]:
        raise InputError("This is an SPSS portable file. Save it as .sav.")
    dialect = find_dialect(lines, options.separator)
    if dialect.stray:
        data = _without_trailing(dialect.stray, data)
        lines = _first_lines(data, 3 * wanted)
    if is_prose(lines, dialect):
        raise InputError(
            "This is running text, such as a letter or a README, not a table. "
            "Choose a file with a row for each case and a column for each thing measured."
        )
    head, ends = _head(lines, dialect, wanted)
    check_shape(1, max(map(len, head), default=0))
    layout = find_layout(head, options.header_row)
    width, header = _width(layout, head[layout.first_row :])
    check_shape(max(_count(b"\n", data), 0 if b"\n" in data[:HEAD_BYTES] else _count(b"\r", data)), width, len(data))

    skipped = ends[layout.first_row - 1] if layout.first_row else 0
    start = len("".join(lines[:skipped]).encode())
    columns, notes = _regular_body(data, start, dialect, width, progress), layout.notes
    ragged: list[int] = []
    if columns is None:
        columns, ragged, more = _irregular_body(data, start, skipped, dialect, width, header)
        notes += more
    if data.find(dialect.quote.encode(), start) >= 0:
        _check_quotes(data, columns, dialect)
    if dialect.stray:
        notes += (f"Left out the stray {SEPARATORS[dialect.stray]}s at the ends of rows.",)
    form = Form("text", encoding, dialect.separator, layout.header_row)
    return Grid(
        header, columns, form, notes, np.array(ragged, int), units=layout.units if header == layout.header else {}
    )


def _count(byte: bytes, data: bytes) -> int:
    """Ten times as fast as `data.count`, which also holds up every other thread."""
    codes = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + MEGABYTE] == ord(byte))) for at in range(0, len(data), MEGABYTE))


def _first_lines(data: bytes, most: int) -> list[str]:
    return list(islice(io.StringIO(data[:HEAD_BYTES].decode(errors="ignore"), newline=""), most))


def _without_trailing(mark: str, data: bytes) -> bytes:
    lines = list(io.StringIO(data.decode(), newline=""))
    pairs = zip(lines, ends_a_row(lines), strict=True)
    return "".join(line.rstrip(f"{mark} \r\n") + "\n" if ends else line for line, ends in pairs).encode()


def _head(lines: list[str], dialect: Dialect, wanted: int) -> tuple[list[Row], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = dialect.rows(iter(lines))
    rows = [(row, reader.line_num) for row in islice(reader, wanted)]
    return [row for row, _ in rows], [end for _, end in rows]


def _width(layout: Layout, body: list[Row]) -> tuple[int, Row | None]:
    body = [row for row in body if any(map(str.strip, row))]
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else 1
    header = layout.header
    if header is None:
        return usual, None
    one_more = all(len(row) == len(header) + 1 and row[-1].strip() for row in body)
    if one_more and len({row[0] for row in body}) == len(body) > 2:
        return usual, ["", *header]  # R leaves its column of row names unnamed
    if usual < len(header) and not any(header[usual:]):  # separators after the last name
        return usual, header
    spare = usual > len(header) and not any("".join(row[len(header) :]).strip() for row in body)
    return (usual if spare else len(header)), header


def _regular_body(data: bytes, start: int, dialect: Dialect, width: int, progress: Progress) -> list[Cells] | None:
    """The usual case, at Arrow's speed. None if any row has another number of cells."""
    if dialect.padded:
        return None
    names = [str(place) for place in range(width)]
    job = (
        pa.py_buffer(data).slice(start),
        pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            escape_char=dialect.escape or False,
            newlines_in_values=data.find(dialect.quote.encode(), start) >= 0 or bool(dialect.escape),
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    try:
        if len(data) <= MOST_BYTES_AT_ONCE:  # on all the cores, but with no way to stop
            return list(pyarrow.csv.read_csv(*job).columns)
        batches = []
        with pyarrow.csv.open_csv(*job) as reader:
            for batch in reader:
                batches.append(batch)
                progress(min(len(batches) * BLOCK_BYTES / len(data), 1))
        return list(pa.Table.from_batches(batches, reader.schema).columns)
    except pa.ArrowInvalid:
        return None


def _irregular_body(
    data: bytes, start: int, skipped: int, dialect: Dialect, width: int, header: Row | None
) -> tuple[list[Cells], list[int], tuple[str, ...]]:
    """Keeps every row, and marks those whose cells may have slipped into the wrong columns."""
    stream = io.BytesIO(data)
    stream.seek(start)
    reader = dialect.rows(io.TextIOWrapper(stream, "utf-8", newline=""))
    odd: dict[int, tuple[int, int]] = {}  # row -> its line and its number of cells
    # Separators after the last named column are optional.
    named = max((place + 1 for place, name in enumerate(header or []) if name), default=width)

    def squared() -> Iterator[Row]:
        for index, row in enumerate(reader):
            extra = "".join(row[width:]).strip()
            if extra or (len(row) < named and filled([cell.strip(" \t`") for cell in row])):
                odd[index] = skipped + reader.line_num, len(row)
            yield [*row[: width - 1], dialect.separator.join(row[width - 1 :])] if extra else row[:width]

    columns = columns_from_rows(squared(), width)
    total = len(columns[0])
    # Some programs leave off a row's last cells when they are empty, as a column of remarks often is.
    needed = width
    while len(odd) > 1 and needed > 1 and columns[needed - 1].null_count > 0.3 * total:
        needed -= 1
    ragged = {index: where for index, where in odd.items() if not needed <= where[1] <= width}
    expected = f"{'the header has' if header else 'the other rows have'} {width}"
    if total - 1 in ragged and ragged[total - 1][1] < width and not data.endswith((b"\n", b"\r")):
        line, cells = ragged[total - 1]
        if cells > 1 or columns[0][total - 2].is_valid:
            raise InputError(
                f"The file looks cut off: its last line, line {line:,}, has {count(cells, 'cell')} where "
                f"{expected}. Save or download it again, or complete that line."
            )
    if len(ragged) > max(0.25 * total, 2):
        line, cells = next(iter(ragged.values()))
        raise InputError(
            f"{count(len(ragged), 'row')} of {total:,} do not fit the table: line {line:,} has "
            f"{count(cells, 'cell')} where {expected}. Check the separator and the header row, and put "
            "quotes around cells that hold the separator."
        )
    notes = []
    if ragged:
        lines = listing((f"line {line:,} has {cells}" for line, cells in islice(ragged.values(), 11)), 10)
        notes.append(
            f"{count(len(ragged), 'row')} had the wrong number of cells ({lines}; {expected}). Their values "
            "may be in the wrong columns, so they are kept as typed but not trained on or scored."
        )
    if len(odd) > len(ragged):
        notes.append(f"{count(len(odd) - len(ragged), 'row')} ended early; the last cells were read as empty.")
    return columns, list(ragged), tuple(notes)


def _check_quotes(data: bytes, columns: list[Cells], dialect: Dialect) -> None:
    """A quote that is never closed swallows the rows after it into one cell."""
    mark, quote = re.escape(dialect.separator), dialect.quote
    whole_row = rf"[\r\n](?:[^\r\n{mark}]*{mark}){{{min(len(columns) - 1, 50)}}}"
    broken = (cells for cells in columns if any(b"\n" in raw or b"\r" in raw for raw in chunk_bytes(cells)))
    if any(pc.any(pc.match_substring_regex(cells, whole_row)).as_py() for cells in broken):
        # Free text can look like that too. Only a strict reading, which is slow, tells them apart.
        reader, line = dialect.rows(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), strict=True), 1
        try:
            for _ in reader:
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"A quote opens on line {line:,} and is not closed, so the rows after it run together. "
                "Close or remove that quote."
            ) from None
    last = columns[-1][-1].as_py() if len(columns[-1]) else None
    if last and data[-len(last.encode()) - 2 :].endswith(f"{dialect.separator}{quote}{last}".encode()):
        raise InputError("The file looks cut off: it ends inside a quoted cell. Save or download it again.")
