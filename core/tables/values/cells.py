"""Whole-column operations on cells, which are Arrow arrays with null for an empty cell."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Floats, Ints

Cells = Any  # a pyarrow Array or ChunkedArray: of text, or of numbers where the file stores numbers
SAMPLE = 400


def column_letters(column: int) -> str:
    """As a spreadsheet names the column, counted from 0."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def holds_numbers(cells: Cells) -> bool:
    return bool(pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type))


def as_text(cells: Cells) -> Cells:
    return cells if pa.types.is_string(cells.type) else pc.cast(cells, pa.string())


def whole(cells: Cells) -> Cells:
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def rising_rows(cells: Cells, rows: Ints) -> Cells:
    """The cells in these rows, which rise. Taking them would join and copy the whole column."""
    if not rows.size:
        return cells.slice(0, 0)
    stretch = cells.slice(int(rows[0]), int(rows[-1] - rows[0]) + 1)
    return stretch if len(stretch) == len(rows) else stretch.take(rows - rows[0])


def to_floats(cells: Cells) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def sample(cells: Cells) -> list[str]:
    """Filled cells from all down the column, because files are often sorted."""
    filled = cells.drop_null() if cells.null_count else cells
    if len(filled) <= SAMPLE:
        return list(as_text(filled).to_pylist())
    # Slices, since taking single rows would first join the column's chunks.
    starts = np.linspace(0, len(filled) - SAMPLE // 20, 20).astype(int)
    return [text for start in starts for text in as_text(filled.slice(start, SAMPLE // 20)).to_pylist()]


def distinct(cells: Cells) -> tuple[list[str], Ints]:
    """The different texts, and each row's place among them. An empty cell is the last text, ""."""
    encoded = whole(pc.dictionary_encode(as_text(cells)))
    texts = [*encoded.dictionary.to_pylist(), ""]
    return texts, encoded.indices.fill_null(len(texts) - 1).to_numpy()


def parse_each(cells: Cells, parse: Callable[[str], float]) -> Floats:
    """Apply a one-cell parser to a column, once for each different text."""
    texts, places = distinct(cells)
    return np.array([parse(text) for text in texts])[places]


def chunk_bytes(texts: Cells) -> Iterator[bytes]:
    return map(bytes_of, texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts])


def bytes_of(texts: Cells) -> bytes:
    """All of an array's text, end to end, as Arrow already stores it."""
    _, offsets, data = texts.buffers()
    if data is None or not len(texts):
        return b""
    start, end = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return bytes(data.slice(start, end - start))
