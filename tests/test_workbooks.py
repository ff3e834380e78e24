import io
import re
import tracemalloc
import zipfile
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from helpers import CASES

from core import InputError, fit, limits, read_table
from core.errors import Question

HEADER = ["age", "dose", "cured"]
ROWS = [[30 + n, 1.5 + n % 4, ["no", "yes"][n % 3 == 0]] for n in range(12)]
COLUMNS = dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))
SHEET = "xl/worksheets/sheet1.xml"


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def xlsx(rows, merges=(), formats=None, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for address, value in cells.items():
        book.active[address] = value
    for address, code in (formats or {}).items():
        book.active[address].number_format = code
    for merge in merges:
        book.active.merge_cells(merge)
    return saved(book)


def shown_as(code, values):
    """A workbook whose first column has this number format."""
    rows = [["x", "n"], *([value, n] for n, value in enumerate(values))]
    return xlsx(rows, formats={f"A{n + 2}": code for n in range(len(values))})


def edited(data, change, part=SHEET):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name, change(source.read(name).decode()) if name == part else source.read(name))
    return stream.getvalue()


def texts(table, name):
    return table[name].cells.to_pylist()


def values(table):
    return table.frame.to_dict("list")


def notes(table):
    return " ".join(table.notes)


def test_a_merged_cell_holds_for_all_its_rows():
    found = fit(read_table(CASES / "merged_group_cells.xlsx"), "y", features=["age", "area"]).coefficients
    assert sorted(found.estimate) == pytest.approx(sorted([-4.16083, 0.07695, 1.02117, 0.27294]), abs=1e-5)


def test_a_merged_name_holds_for_all_its_columns():
    table = read_table(CASES / "two_tier_header.xlsx")
    age, systolic, diastolic, relapse = values(table)
    assert (age, relapse, len(table)) == ("Age", "Relapse", 60)
    assert re.fullmatch("Pressure.*Systolic", systolic) and re.fullmatch("Pressure.*Diastolic", diastolic)


def test_merged_titles_headings_and_footnotes_are_neither_header_nor_data():
    rows = [["Trial"], HEADER, *ROWS[:6], ["Second ward"], *ROWS[6:], ["Provisional"]]
    table = read_table(xlsx(rows, ["A1:C1", "A9:C9", "A16:E17"]))
    assert values(table) == COLUMNS
    assert "“Trial”, “Second ward” and “Provisional”" in notes(table)


def test_cases_that_are_two_rows_high_count_once():
    rows = [line for row in [HEADER, *ROWS] for line in (row, [])]
    merges = [f"{letter}{top}:{letter}{top + 1}" for letter in "ABC" for top in range(1, len(rows), 2)]
    assert values(read_table(xlsx(rows, merges))) == COLUMNS


def test_a_value_merged_across_a_row_of_data_is_not_copied_to_another_measurement():
    assert texts(read_table(xlsx([HEADER, *ROWS], ["A3:B3"])), "dose")[:3] == ["1.5", None, "3.5"]


@pytest.mark.parametrize("code", ["0%", "0.00%", "0.0\\ %", "0%;[Red]-0%", "[$-409]#,##0.0%_)"])
def test_percentages_are_as_in_a_csv(code):
    table = read_table(shown_as(code, [0.07, 0.45, 0.12345, -0.29, 1, 0, 0.1 + 0.2]))
    assert texts(table, "x") == ["7%", "45%", "12.345%", "-29%", "100%", "0%", "30%"]


@pytest.mark.parametrize(("code", "expected"), [('0"%"', "45%"), ("0\\%", "45%"), ("0_%", "45"), ('0" hrs"', "45")])
def test_a_format_that_only_adds_a_sign_does_not_scale(code, expected):
    assert texts(read_table(shown_as(code, [45, 7])), "x")[0] == expected


def test_a_percentage_follows_the_chosen_decimal_mark():
    assert values(read_table(shown_as("0%", [0.125, 0.01234]), decimal=","))["x"] == [12.5, 1.234]


def test_a_percent_format_leaves_text_alone():
    assert texts(read_table(shown_as("0%", [0.5, "unknown", 0.25, True])), "x") == ["50%", "unknown", "25%", "TRUE"]


@pytest.mark.parametrize(("formatted", "expected"), [("234", [10, 20, 30, 7]), ("5", [10, 20, 30, 7])])
def test_a_partly_formatted_column_is_on_one_scale(formatted, expected):
    rows = [["x", "n"], [0.1, 1], [0.2, 2], [0.3, 3], [0.07, 4]]
    table = read_table(xlsx(rows, formats={f"A{row}": "0%" for row in formatted}))
    assert values(table)["x"] == expected
    assert "mixes percentages and shares" in notes(table)


@pytest.mark.parametrize("code", ["[h]:mm:ss", "h:mm", "mm:ss.0", "[mm]", "h:mm AM/PM", "[$-F400]h:mm:ss\\ AM/PM"])
def test_durations_are_minutes_however_they_are_shown(code):
    table = read_table(shown_as(code, [1.5 / 24, 30 / 86400, 0, 26 / 24, 100]))
    assert values(table)["x"] == [90, 0.5, 0, 1560, 144_000]
    assert "In “x”, durations and times were read as minutes" in notes(table)


def test_times_of_day_are_minutes_and_dates_stay_dates():
    rows = [["at", "day", "stamp"], *([time(8, 30 + n), date(2024, 1, 5), datetime(2024, 1, 5, 6)] for n in range(3))]
    table = read_table(xlsx(rows, formats={"C2": "h:mm"}))
    assert values(table)["at"] == [510, 511, 512]
    assert texts(table, "day")[0] == "2024-01-05" and set(texts(table, "stamp")) == {"2024-01-05 06:00:00"}


def test_errors_and_formulas_with_no_value_are_missing_and_named():
    data = xlsx([HEADER, *ROWS], B3="#DIV/0!", C4="#REF!", A5="=A4+1", C13="=C12")
    table = read_table(edited(data, lambda xml: xml.replace("#REF!", "#SPILL!")))
    assert [np.flatnonzero(table[name].missing).tolist() for name in HEADER] == [[3], [1], [2, 11]]
    assert "2 error cells as missing: B3 (#DIV/0!) and C4 (#SPILL!)" in notes(table)
    assert "2 formulas with no stored value as missing: A5 and C13" in notes(table)


def test_a_last_column_of_formulas_with_no_values_is_reported():
    table = read_table(xlsx([HEADER, *([*row, "=1+1"] for row in ROWS)]))
    assert "12 formulas with no stored value as missing: D2, D3" in notes(table)


def with_formulas(results):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "x"])
        for row, result in enumerate(results, 1):
            sheet.write(row, 0, row)
            sheet.write_formula(row, 1, "=A2", None, *result)
    return stream.getvalue()


def test_zeros_that_stand_in_for_results_are_not_results():
    table = read_table(with_formulas([()] * 3))
    assert table["x"].missing.all() and "no stored value as missing: B2, B3 and B4" in notes(table)


def test_stored_results_are_read_even_if_zero_or_empty():
    assert texts(read_table(with_formulas([[0], [2], [0]])), "x") == ["0", "2", "0"]
    calculated = edited(with_formulas([[0]] * 3), lambda xml: xml.replace('fullCalcOnLoad="1"', ""), "xl/workbook.xml")
    assert texts(read_table(calculated), "x") == ["0", "0", "0"]
    empty = edited(with_formulas([[1], [7]]), lambda xml: xml.replace("><f>A2</f><v>7<", ' t="str"><f>A2</f><v><'))
    assert texts(read_table(empty), "x") == ["1", None] and "formula" not in notes(read_table(empty))


@pytest.mark.parametrize("header", [[HEADER], []])
def test_a_sheet_of_formulas_with_no_values_is_refused_with_the_cause(header):
    with pytest.raises(InputError, match=r"only formulas with no stored value.*recalculate"):
        read_table(xlsx([*header, *[["=1", "=2", "=3"]] * 8]))


@pytest.mark.parametrize("address", ["XFD1048576", "AT1000000", "A1000000", "B200", "E900", "XFD1", "Z5"])
def test_a_stray_cell_is_left_out_and_named(address):
    table = read_table(xlsx([HEADER, *ROWS], **{address: "oops"}))
    assert values(table) == COLUMNS
    assert f"1 cell far from the table: {address} (“oops”)" in notes(table)


def test_cells_keep_their_meaning_and_addresses_beside_a_stray():
    rows = [[], [], *([None, None, *row] for row in [HEADER, *ROWS])]
    formats = {f"D{row}": "0%" for row in range(4, 16)}
    table = read_table(xlsx(rows, ["E4:E5"], formats, C6="#N/A", C7="=1", XFD900000=1))
    assert texts(table, "dose")[:2] == ["150%", "250%"] and texts(table, "cured")[:2] == ["yes", "yes"]
    assert "C6 (#N/A)" in notes(table) and "missing: C7" in notes(table) and table.form.header_row == 3


def test_far_rows_and_columns_of_real_data_are_no_strays():
    far_row = read_table(xlsx([HEADER, *ROWS], A1000000=77, B1000000=2.5, C1000000="no"))
    assert values(far_row)["age"] == [*COLUMNS["age"], 77]
    far_column = read_table(xlsx([HEADER, *ROWS[:4]], XFD1="n", XFD2=1, XFD3=2, XFD4=3, XFD5=4))
    assert values(far_column)["n"] == [1, 2, 3, 4]


def test_formatted_empty_rows_take_no_memory():
    empty = "".join(f'<row r="{n}"><c r="A{n}" s="0"/><c r="XFD{n}" s="0"/></row>' for n in range(14, 400_000))
    data = edited(xlsx([HEADER, *ROWS]), lambda xml: xml.replace("</sheetData>", empty + "</sheetData>"))
    tracemalloc.start()
    table = read_table(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values(table) == COLUMNS and peak < len(empty) / 2


def two_sheets(first, second):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in (("First", first), ("Second", second)):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


TOO_WIDE = [[1] * (limits.MAX_COLUMNS + 1)]


def test_only_the_sheet_that_is_read_counts_toward_the_limits():
    data = two_sheets([HEADER, *ROWS], TOO_WIDE)
    assert values(read_table(data)) == COLUMNS
    with pytest.raises(InputError, match="5,001 columns"):
        read_table(data, sheet="Second")


def test_a_first_sheet_over_the_limits_offers_the_others():
    with pytest.raises(Question, match="“First” is too large") as asked:
        read_table(two_sheets(TOO_WIDE, [HEADER, *ROWS]))
    assert [answer.keyword for answer in asked.value.answers] == ["sheet='Second'"]


@pytest.mark.parametrize("cover", [[], [["Read me"], *[[]] * 500, [None, "v2"]], [["=1", "=2"]] * 9])
def test_a_sheet_with_no_table_is_passed_over(cover):
    assert values(read_table(two_sheets(cover, [HEADER, *ROWS]))) == COLUMNS


DIALECTS = {
    "no addresses": lambda xml: re.sub(r' r="\w+"', "", xml),
    "prefixes": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "address last": lambda xml: re.sub(r'<c( r="\w+")([^>/]*)', r"<c\2\1", xml),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "indented": lambda xml: re.sub(r"<(?=c |v>|f>|/c>|row)", "\n  <", xml),
}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("stray", [{}, {"XFD1048576": 1}])
def test_other_programs_xml_means_the_same(dialect, stray):
    stray = {} if dialect == "no addresses" else stray
    data = xlsx([HEADER, *ROWS], ["C2:C3"], {f"B{row}": "0%" for row in range(2, 14)}, A4="=1", **stray)
    table = read_table(edited(data, DIALECTS[dialect]))
    assert texts(table, "dose")[:2] == ["150%", "250%"] and texts(table, "cured")[:3] == ["yes", "yes", "no"]
    assert len(table) == 12 and "no stored value as missing: A4" in notes(table)


def test_stopping_the_work_is_not_taken_for_damage():
    class Stopped(Exception):
        pass

    def stop(share):
        if 0.05 < share < 0.4:
            raise Stopped

    with pytest.raises(Stopped):
        read_table(xlsx([HEADER, *ROWS * 200]), progress=stop)


def assert_the_rich_sheet(table):
    assert values(table)["area"] == ["north"] * 3 + ["south"] * 3
    assert texts(table, "share") == ["7%"] * 6 and values(table)["took"] == [1560] * 6
    assert texts(table, "day") == ["2024-01-05"] * 6 and texts(table, "n") == ["0", "1", "#DIV/0!", "3", "4", "5"]
    assert "E5 (#DIV/0!)" in notes(table) and "IV60000 (“oops”)" in notes(table) and "“Title”" in notes(table)


def test_xls_means_the_same():
    book = xlwt.Workbook()
    hidden = book.add_sheet("hidden")
    hidden.visibility = 1
    for n in range(12):
        hidden.write(n // 2, n % 2, n)
    sheet = book.add_sheet("data")
    sheet.write_merge(0, 0, 0, 4, "Title")
    for column, name in enumerate(["area", "share", "took", "day", "n"]):
        sheet.write(1, column, name)
    sheet.write_merge(2, 4, 0, 0, "north")
    sheet.write_merge(5, 7, 0, 0, "south")
    for n in range(6):
        cells = [(0.07, "0%"), (timedelta(hours=26) / timedelta(1), "[h]:mm"), (date(2024, 1, 5), "dd/mm/yyyy")]
        for column, (value, code) in enumerate(cells, 1):
            sheet.write(n + 2, column, value, xlwt.easyxf(num_format_str=code))
        if n != 2:
            sheet.write(n + 2, 4, n)
    sheet.row(4).set_cell_error(4, "#DIV/0!")
    sheet.write(59_999, 255, "oops")
    assert_the_rich_sheet(read_table(saved(book)))


def ods(**sheets):
    tables = "".join(f'<table:table table:name="{name}">{"".join(rows)}</table:table>' for name, rows in sheets.items())
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return stream.getvalue()


def ods_row(*cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


def ods_cell(text="", attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def test_ods_means_the_same():
    typed = [
        ods_cell("7%", 'office:value-type="percentage" office:value="0.07"'),
        ods_cell("26:00", 'office:value-type="time" office:time-value="PT26H00M00S"'),
        ods_cell("5 Jan", 'office:value-type="date" office:date-value="2024-01-05"'),
    ]
    areas = [ods_cell(name, 'table:number-rows-spanned="3"') for name in ("north", "south")]
    numbers = [ods_cell(n, f'office:value-type="float" office:value="{n}"') for n in range(6)]
    numbers[2] = ods_cell("#DIV/0!", 'table:formula="of:=1/0" office:value-type="float" office:value="0"')
    comment = "<office:annotation><text:p>Check</text:p></office:annotation><text:p>"
    rows = [
        ods_row(ods_cell("Title", 'table:number-columns-spanned="5"')),
        ods_row(*map(ods_cell, ["area", "share", "took", "day", "n"])).replace("<text:p>", comment, 1),
        *(ods_row("<table:covered-table-cell/>" if n % 3 else areas[n // 3], *typed, numbers[n]) for n in range(6)),
        ods_row(ods_cell(attributes='table:number-columns-repeated="16384"'), repeated=59_991),
        ods_row(ods_cell(attributes='table:number-columns-repeated="255"'), ods_cell("oops")),
    ]
    unused = [ods_row(ods_cell("x", 'table:number-columns-repeated="900"'), repeated=1_000_000)]
    data = ods(cover=[ods_row(ods_cell("Read me"))], data=rows, unused=unused)
    assert_the_rich_sheet(read_table(data))
    with pytest.raises(InputError, match="cells"):
        read_table(data, sheet="unused")


def test_an_ods_formula_with_no_value_is_named():
    rows = [ods_row(*map(ods_cell, row)) for row in [HEADER, *ROWS]]
    rows.append(ods_row(ods_cell(1), ods_cell(attributes='table:formula="of:=1"'), ods_cell("no")))
    assert "no stored value as missing: B14" in notes(read_table(ods(data=rows)))


@pytest.mark.parametrize("expected", [["0", "3", "-0.0001", "0.1", "9999999999.5"], ["12345678901", "1e-07"]])
def test_numbers_are_written_alike_all_down_a_long_sheet(expected):
    rows = [["x"], *([float(text)] for text in expected * 1100)]
    assert texts(read_table(xlsx(rows)), "x") == expected * 1100


def test_an_ods_number_shown_as_true_is_true():
    shown = [
        ods_cell(text, f'office:value-type="float" office:value="{n}"') for n, text in enumerate(["FALSE", "TRUE"])
    ]
    rows = [ods_row(ods_cell("n"), ods_cell("ok")), *(ods_row(ods_cell(n), shown[n % 2]) for n in range(6))]
    assert texts(read_table(ods(data=rows)), "ok") == ["FALSE", "TRUE"] * 3


@pytest.mark.parametrize("code", ['General" {}"', '0.0\\ "{}"_)'])
def test_a_unit_is_found_in_any_number_format(code):
    def weights(*units):
        formats = {f"B{row}": code.format(units[row % len(units)]) for row in range(2, 14)}
        return xlsx([HEADER, *([age, 100, cured] for age, _, cured in ROWS)], formats=formats)

    assert read_table(weights("kg", "kg", "kg", "lb"))["dose"].values.min() == pytest.approx(45.359237)
    with pytest.raises(InputError, match=r"mg/dl.*mmol/l"):
        read_table([weights("mg/dL"), weights("mmol/L")])


def test_an_ods_number_keeps_the_unit_that_it_shows():
    shown = [ods_cell(f"100 {unit}", 'office:value-type="float" office:value="100"') for unit in ["kg"] * 9 + ["lb"]]
    rows = [ods_row(ods_cell("n"), ods_cell("x")), *(ods_row(ods_cell(n), cell) for n, cell in enumerate(shown))]
    assert read_table(ods(data=rows))["x"].values[-1] == pytest.approx(45.359237)


def test_a_date_before_1900_is_a_date_and_day_zero_is_none():
    born = [date(1850, 3, 1), date(1899, 1, 2), date(1901, 5, 6), 0] * 3
    rows = [["born", "n"], *([day, n] for n, day in enumerate(born))]
    table = read_table(xlsx(rows, formats={f"A{row}": "yyyy-mm-dd" for row in range(2, 14)}))
    assert table["born"].cells.to_pylist()[:4] == ["1850-03-01", "1899-01-02", "1901-05-06", None]


def test_uncalculated_formulas_are_told_column_by_column():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "stored", "not stored"])
        for row in range(1, 9):
            sheet.write_row(row, 0, [row if row > 1 else float("nan"), None, "=A2*2"])
            sheet.write_formula(row, 1, "=A2", None, row % 2)
    table = read_table(stream.getvalue())
    assert [column.missing_count for column in table.columns] == [1, 0, 8]


def test_a_frames_durations_are_minutes_as_a_workbooks_are():
    frame = pd.DataFrame({"wait": pd.to_timedelta([1, 2.5, None, 30], "h"), "y": [0, 1, 0, 1]})
    np.testing.assert_array_equal(read_table(frame)["wait"].values, [60, 150, np.nan, 1800])
