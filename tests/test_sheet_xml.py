"""Our own reading and writing of .xlsx, against calamine and openpyxl; and stopping each kind of workbook."""

import io
import struct
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from test_workbooks import COLUMNS, DIALECTS, HEADER, ROWS, edited, notes, saved, texts, values, xlsx

from core import InputError, read_table
from core.tables.workbooks import markup, sheet_xml
from core.tables.writing import package
from core.tables.writing import xlsx as writer
from core.tables.writing.sheet import Sheet

AWKWARD = ["_x000D_", "_x005F_", "&amp;", "<r>", "</c>", "]]>", "<!--", "=1+1", *" \t\r\n&<>\"'_xé😀\x01\uffff"]
TEXTS = st.lists(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join), min_size=1, max_size=8)


def by_calamine(data):
    """The second column, under its header."""
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False)
    return [row[1] for row in sheet.to_python()[1:]]


def ours(data):
    return texts(read_table(data, header_row=1), "x")


def by_xlsxwriter(cells, code=None, **options):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, options) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": code} if code else {})
        sheet.write_row(0, 0, ["n", "x"])
        for row, cell in enumerate(cells, 1):
            sheet.write(row, 0, 1)
            (sheet.write_string if isinstance(cell, str) else sheet.write_number)(row, 1, cell, style)
    return stream.getvalue()


@settings(max_examples=15, derandomize=True, deadline=None)
@given(TEXTS, st.booleans())
def test_text_is_read_as_calamine_reads_it(cells, inline):
    data = by_xlsxwriter([f"{cell}." for cell in cells], constant_memory=inline)
    assert ours(data) == by_calamine(data)


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ('<r><t>a </t></r><r><rPr><b/></rPr><t xml:space="preserve"> b</t></r>', "a b"),
        ('<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh><phoneticPr fontId="1"/>', "東京"),
        ("<t>a<!-- <t>not</t> --><![CDATA[<&amp;]]>&#x41;&#66;\r\n></t>", "a<&amp;AB\n>"),
        ("<t/> ", None),
    ],
)
def test_runs_guides_and_escapes_in_a_shared_string(inside, expected):
    data = edited(by_xlsxwriter(["old", "next"]), lambda xml: xml.replace("<t>old</t>", inside), "xl/sharedStrings.xml")
    assert ours(data) == [expected, "next"]


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("code", [14, 22, 31, "d mmm yyyy", "[$-411]ggge", '"day" 0', "0.00E+00", "General"])
def test_dates_and_numbers_are_those_of_calamine(code, from_1904):
    numbers = [1, 59, 60, 61, 45000.999999999, 2_958_466, *np.random.default_rng(0).uniform(1, 60_000, 20)]
    data = by_xlsxwriter(numbers, code, date_1904=from_1904)
    for text, expected in zip(ours(data), by_calamine(data), strict=True):
        assert {float: float, date: date.fromisoformat, datetime: datetime.fromisoformat}[type(expected)](
            text
        ) == expected


@pytest.mark.parametrize("dialect", [str, *DIALECTS.values()])
def test_where_the_pieces_are_cut_does_not_matter(monkeypatch, dialect):
    monkeypatch.setattr(markup, "PIECE_BYTES", 170)
    assert values(read_table(edited(xlsx([HEADER, *ROWS]), dialect))) == COLUMNS


@pytest.mark.parametrize(
    "damage", [lambda xml: xml[: xml.index('<row r="9"')], lambda xml: xml.replace('t="n"', 't="s"')]
)
def test_a_damaged_sheet_is_refused(damage):
    with pytest.raises(InputError, match="cut off, damaged"):
        read_table(edited(xlsx([HEADER, *ROWS]), damage))


def test_a_long_text_in_many_cells_counts_each_time(monkeypatch):
    monkeypatch.setattr(sheet_xml, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="the sheet's text is 3 MB"):
        read_table(by_xlsxwriter(["a" * 30_000] * 100))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(TEXTS, st.floats(-1e100, 1e100))
def test_text_and_numbers_are_written_exactly(cells, number):
    assert by_calamine(Sheet.of(pd.DataFrame({"n": 1, "x": cells})).to_xlsx()) == cells
    assert by_calamine(Sheet.of(pd.DataFrame({"n": [1], "x": [number]})).to_xlsx()) == [number]


def test_a_sheet_of_many_batches_that_needs_zip64_is_whole(monkeypatch):
    monkeypatch.setattr(writer, "BATCH_CELLS", 1)
    monkeypatch.setattr(package, "ZIP64_LIMIT", 20_000)
    rows = [(n, None if n % 7 else f"row {n}") for n in range(450)]
    data = Sheet.of(pd.DataFrame(rows, columns=["n", "x"])).to_xlsx()
    assert list(openpyxl.load_workbook(io.BytesIO(data)).active.values) == [("n", "x"), *rows]


def record(kind, body=b""):
    """Of the binary format, as in [MS-XLSB] 2.1.4."""
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(rows):
    """From column B on, with None for #DIV/0!."""
    sheet = [record(129), record(148, struct.pack("<4I", 0, len(rows) - 1, 1, 3)), record(145)]
    for number, row in enumerate(rows):
        sheet.append(record(0, struct.pack("<I21x", number)))
        for column, cell in enumerate(row, 1):
            kind, value = (
                (3, b"\x07") if cell is None else (6, wide(cell)) if type(cell) is str else (5, struct.pack("<d", cell))
            )
            sheet.append(record(kind, struct.pack("<I4x", column) + value))
    title = record(156, struct.pack("<2I", 0, 1) + wide("rId1") + wide("Data"))
    links = '<Relationships><Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/'
    links += 'relationships/{}" Target="{}"/></Relationships>'
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("_rels/.rels", links.format("officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/_rels/workbook.bin.rels", links.format("worksheet", "worksheets/sheet1.bin"))
        archive.writestr("xl/workbook.bin", record(131) + record(143) + title + record(144) + record(132))
        archive.writestr("xl/worksheets/sheet1.bin", b"".join([*sheet, record(146), record(130)]))
    return stream.getvalue()


def test_xlsb_means_the_same():
    table = read_table(xlsb([HEADER, *ROWS, [50, None, "no"]]))
    assert {name: column[:-1] for name, column in values(table).items()} == COLUMNS
    assert "C14 (#DIV/0!)" in notes(table)


class Stopped(Exception):
    pass


def test_stopping_ends_the_child_process(monkeypatch):
    monkeypatch.setattr("core.tables.child.PAUSE", 0)
    before, children = set(psutil.Process().children()), set()

    def stop(_):
        children.update(set(psutil.Process().children()) - before)
        if children:
            raise Stopped

    with pytest.raises(Stopped):
        read_table(xlsb([HEADER, *ROWS]), progress=stop)
    assert not any(child.is_running() for child in children)


def test_xls_can_be_stopped_while_its_sheet_loads(monkeypatch):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row in range(600):
        sheet.write(row, 0, row)
    monkeypatch.setattr("xlrd.sheet.Sheet.tidy_dimensions", lambda _: pytest.fail("It was loaded to the end."))

    def stop(share):
        if share > 0.05:
            raise Stopped

    with pytest.raises(Stopped):
        read_table(saved(book), progress=stop)
