"""A large text file is decoded and parsed in pieces, with the same result."""

import pytest

from core import read_table
from core.tables.formats import decoding, delimited


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "utf_16_le", "cp1252"])
def test_pieces_may_end_anywhere(monkeypatch, encoding):
    monkeypatch.setattr(decoding, "MEGABYTE", 7)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 100)
    monkeypatch.setattr(delimited, "MOST_BYTES_AT_ONCE", 0)
    remarks = [f"€{n}\nthen é" for n in range(200)]
    text = "n,remark\r\n" + "".join(f'{n},"{remark}"\r\n' for n, remark in enumerate(remarks))
    table = read_table(text.encode(encoding), encoding=encoding)
    assert table["n"].values.tolist() == list(range(200)) and table["remark"].cells.to_pylist() == remarks
