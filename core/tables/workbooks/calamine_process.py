"""Run as a program: a workbook in, and out, pickled, either its sheets' titles or the sheet that is named."""

import io
import pickle
import sys
from itertools import batched
from typing import Any

BATCH_CELLS = 20_000


def titles(book: Any) -> dict[str, bool]:
    """Whether each is hidden."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible != SheetVisibleEnum.Visible for sheet in sheets}


def cells(book: Any, most_cells: str, title: str) -> tuple[tuple[int, int], range, list[Any], list[bytes]]:
    """The shape, the columns, the merges, and batches of numbered rows in which an error is a tuple of its text."""
    from python_calamine import CellError

    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    shape = sheet.height, sheet.width
    if not sheet.start or sheet.height * sheet.width > int(most_cells):
        return shape, range(0), [], []
    # Calamine starts at the first row, but at the first filled column.
    rows = enumerate(
        [(value.value,) if isinstance(value, CellError) else value for value in row]
        for row in sheet.iter_rows(preserve_errors=True)
    )
    packed = [pickle.dumps(batch) for batch in batched(rows, BATCH_CELLS // sheet.width + 1, strict=False)]
    return shape, range(sheet.start[1], sheet.end[1] + 1), sheet.merged_cell_ranges, packed


if __name__ == "__main__":
    from python_calamine import CalamineWorkbook

    opened = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    pickle.dump(cells(opened, *sys.argv[1:]) if sys.argv[1:] else titles(opened), sys.stdout.buffer)
