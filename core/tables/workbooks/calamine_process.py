"""Run as a program: a workbook in, and out, as MessagePack, its sheets' titles or the named sheet."""

import io
import sys
from datetime import date, datetime, time, timedelta
from itertools import batched
from typing import Any

import msgspec
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

BATCH_CELLS = 20_000


def titles(book: Any) -> dict[str, bool]:
    """Whether each is hidden."""
    sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible != SheetVisibleEnum.Visible for sheet in sheets}


def cells(book: Any, most_cells: str, title: str) -> tuple[tuple[int, int], int, list[Any], list[bytes]]:
    """The shape, the first column, the merges, and batches of numbered rows."""
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    shape = sheet.height, sheet.width
    if not sheet.start or sheet.height * sheet.width > int(most_cells):
        return shape, 0, [], []
    # Calamine starts at the first row, but at the first filled column.
    rows = enumerate(list(map(_packable, row)) for row in sheet.iter_rows(preserve_errors=True))
    packed = [msgspec.msgpack.encode(batch) for batch in batched(rows, BATCH_CELLS // sheet.width + 1, strict=False)]
    return shape, sheet.start[1], sheet.merged_cell_ranges, packed


def _packable(value: Any) -> Any:
    match value:
        case CellError():
            return {"error": value.value}
        case time():
            return _packable(datetime.combine(date.min, value) - datetime.min)
        case timedelta():
            return {"seconds": value.total_seconds()}
    return str(value) if isinstance(value, date) else value


if __name__ == "__main__":
    opened = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(msgspec.msgpack.encode(cells(opened, *sys.argv[1:]) if sys.argv[1:] else titles(opened)))
