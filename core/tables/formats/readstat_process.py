"""Run as a program: an SPSS or Stata file in, its columns and metadata out, as MessagePack.

A damaged file can crash the C library that reads these, which must not take the server with it.
"""

import io
import sys
from typing import Any

import msgspec


def read(data: bytes, kind: str, most_cells: int, most_bytes: int) -> tuple[dict[str, list[Any]], Any]:
    """The caller refuses a file that is too large, so of such a file only enough is read to show it."""
    import pyreadstat

    reader: Any = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    _, about = reader(io.BytesIO(data), metadataonly=True, output_format="dict")
    most_rows = min(most_cells // about.number_columns, most_bytes // sum(about.variable_storage_width.values()))
    if (about.number_rows or 0) > most_rows:
        return {}, about
    # Some files do not state their number of rows.
    return reader(io.BytesIO(data), user_missing=True, output_format="dict", row_limit=most_rows + 1)


if __name__ == "__main__":
    found = read(sys.stdin.buffer.read(), sys.argv[1], *map(int, sys.argv[2:]))
    sys.stdout.buffer.write(msgspec.msgpack.encode(found))
