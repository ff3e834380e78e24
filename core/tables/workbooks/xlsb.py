"""Sheets of an .xlsb workbook, the binary form of .xlsx. We know only what calamine tells of them.

Calamine reads a sheet in one call that cannot be interrupted, so it runs in a child process that can be ended.
"""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec

from ...limits import MAX_CELLS, check_shape
from ...types import Progress, part
from ..child import output_of
from .batches import NumberedRow, row_batches
from .collecting import collect
from .sheet import READING, Merge, Sheet
from .values import Fault, Value
from .xlsx import check_unpacked

PROGRAM = str(Path(__file__).with_name("calamine_process.py"))


class XlsbBook:
    def __init__(self, data: bytes, archive: ZipFile, progress: Progress) -> None:
        check_unpacked(archive.infolist())
        self.data = data
        self.hidden: dict[str, bool] = self._asked(progress)

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        (height, width), left, corners, packed = self._asked(progress, str(MAX_CELLS), title)
        check_shape(height, width)
        batches = row_batches(_rows(packed, part(progress, 0, READING)), range(left, left + width), decimal)
        return collect(title, batches, [Merge(*first, *last) for first, last in corners], part(progress, READING, 1))

    def _asked(self, progress: Progress, *arguments: str) -> Any:
        return msgspec.msgpack.decode(output_of(PROGRAM, arguments, self.data, lambda: progress(0)))


def _rows(packed: list[bytes], progress: Progress) -> Iterator[NumberedRow]:
    for at, rows in enumerate(packed):
        progress(at / len(packed))
        for number, values in msgspec.msgpack.decode(rows):
            yield number, [_unpacked(**value) if isinstance(value, dict) else value for value in values]


def _unpacked(error: str = "", seconds: float | None = None) -> Value:
    return Fault(error) if seconds is None else timedelta(seconds=seconds)
