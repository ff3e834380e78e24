"""Sheets of an .xlsb workbook, the binary form of .xlsx. We know only what calamine tells of them.

Calamine reads a sheet in one call that cannot be interrupted, so it runs in a child process that can be ended.
"""

import pickle
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from ...limits import MAX_CELLS, check_shape
from ...types import Progress, part
from ..child import output_of
from . import calamine_process
from .batches import NumberedRow, row_batches
from .collecting import collect
from .sheet import READING, Merge, Sheet
from .values import Fault
from .xlsx import check_unpacked


class XlsbBook:
    def __init__(self, data: bytes, archive: ZipFile, progress: Progress) -> None:
        check_unpacked(archive.infolist())
        self.data = data
        self.hidden: dict[str, bool] = self._asked(progress)

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        shape, columns, corners, packed = self._asked(progress, str(MAX_CELLS), title)
        check_shape(*shape)
        batches = row_batches(_rows(packed, part(progress, 0, READING)), columns, decimal)
        return collect(title, batches, [Merge(*first, *last) for first, last in corners], part(progress, READING, 1))

    def _asked(self, progress: Progress, *arguments: str) -> Any:
        return pickle.loads(output_of(calamine_process, arguments, self.data, lambda: progress(0)))


def _rows(packed: list[bytes], progress: Progress) -> Iterator[NumberedRow]:
    for at, rows in enumerate(packed):
        progress(at / len(packed))
        for number, values in pickle.loads(rows):
            yield number, [Fault(*value) if isinstance(value, tuple) else value for value in values]
