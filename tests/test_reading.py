import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlwt
from helpers import CASES, case, text_table

from core import InputError, fit, limits, read_table

CLEAN = (CASES / "clean.csv").read_text()
FRAME = pd.read_csv(CASES / "clean.csv")
LINES = CLEAN.splitlines()


def assert_clean_fit(table, dose_scale=1):
    model = fit(table, "cured")
    found = model.coefficients
    np.testing.assert_allclose(found.estimate * [1, dose_scale, 1], [-5.378880, 3.736603, 0.073539], atol=1e-6)
    np.testing.assert_allclose(found.std_error * [1, dose_scale, 1], [1.885906, 1.613677, 0.030017], atol=1e-6)
    assert model.deviance == pytest.approx(42.059507, abs=1e-6)


@pytest.mark.parametrize(
    "name",
    [
        "clean",
        "decimal_comma",
        "survey_utf16",
        "trailing_commas",
        "title_and_twin_headers",
        "typed_by_hand",
        "one_two_target",
    ],
)
def test_messy_files_give_the_clean_fit(name):
    assert_clean_fit(case(name))


def test_thousands_marks():
    assert_clean_fit(case("thousands"), 1e7)


SPELLINGS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "export rows": "Exported,2024-01-05\nRows,40\nBy,Clinic\n\n" + CLEAN,
    "title of the table's width": "Trial,,\n,,\n" + CLEAN,
    "title with commas, no gap": "Trial, spring, ward\n" + CLEAN,
    "units row": "\n".join([LINES[0], "mg,years,", *LINES[1:]]),
    "comment lines": "# made here, by us\n# version 2\n" + CLEAN,
    "end-of-file mark": CLEAN + "\x1a",
    "totals row": CLEAN + "Total,1900,\n",
    "footnote": CLEAN + "\nSource: the clinic\n",
    "header repeated": "\n".join([*LINES[:20], LINES[0], *LINES[20:]]),
    "padded quotes": "\n".join(", ".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "single quotes": CLEAN.replace("yes", "'yes'").replace("no", "'no'"),
    "row names from R": "\n".join([LINES[0], *(f"{n},{line}" for n, line in enumerate(LINES[1:], 1))]),
    "index from pandas": FRAME.to_csv(),
    "currency and units": FRAME.assign(dose=FRAME.dose.map("${}".format), age=FRAME.age.map("{} years".format)).to_csv(
        index=False
    ),
    "percent with a comma": FRAME.assign(dose=FRAME.dose.map(lambda v: f"{v} %".replace(".", ","))).to_csv(
        index=False, sep=";"
    ),
    "remarks left off": "\n".join([LINES[0] + ",remark", LINES[1] + ",late", *LINES[2:], ""]),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_other_spellings_give_the_clean_fit(name):
    assert_clean_fit(text_table(SPELLINGS[name]))


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def old_excel(stream):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, values in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(stream)


@pytest.mark.parametrize(
    "write",
    [
        lambda stream: FRAME.to_excel(stream, index=False, startrow=3, startcol=2),
        lambda stream: FRAME.to_excel(stream, index=False, engine="odf"),
        old_excel,
        FRAME.to_parquet,
    ],
    ids=["xlsx", "ods", "xls", "parquet"],
)
def test_other_formats_give_the_clean_fit_and_refuse_when_cut_off(write):
    data = saved(write)
    assert_clean_fit(read_table(data))
    with pytest.raises(InputError, match="cut off"):
        read_table(data[: len(data) // 3])


def test_a_cover_sheet_is_passed_over_and_a_sheet_can_be_chosen():
    def write(stream):
        with pd.ExcelWriter(stream) as book:
            for name, frame in {"About": pd.DataFrame({"Read me": ["hello"]}), "All": FRAME, "Few": FRAME[:9]}.items():
                frame.to_excel(book, sheet_name=name, index=False)

    assert_clean_fit(read_table(saved(write)))
    assert len(read_table(saved(write), sheet="Few")) == 9


def test_stacked_files_each_keep_their_own_decimal_mark_and_order():
    second = FRAME[20:][["cured", "age", "dose"]].rename(columns=str.upper).to_csv(index=False, sep=";", decimal=",")
    table = read_table([FRAME[:20].to_csv(index=False).encode(), second.encode()])
    assert_clean_fit(table)
    model = fit(table, "cured")
    np.testing.assert_allclose(model.predict(table).probability, model.predict(case("clean")).probability)
    with pytest.raises(InputError, match="age"):
        read_table([CLEAN.encode(), b"dose,cured\n1,yes\n"])


def test_windows_text():
    table = case("windows_german")
    assert set(table.frame.Stadt) == {"Köln", "München", "Zürich", "Genève"}
    assert table.frame["Größe"][0] == 0.784
    assert fit(table, "geheilt").outcome.positive == ("ja",)


def test_another_code_page_can_be_chosen():
    assert read_table("город,y\nМосква,1\n".encode("cp1251"), encoding="cp1251").frame["город"][0] == "Москва"


def test_notes_name_the_title_and_the_twin():
    notes = " ".join(case("title_and_twin_headers").notes)
    assert "Trial results, spring round" in notes
    assert "note (2)" in notes


def test_na_is_a_region_until_told_otherwise():
    table = case("na_is_a_place")
    model = fit(table, "cured")
    assert (model.row_count, round(model.coefficients.estimate["dose"], 4)) == (40, 3.2983)
    assert any("“NA” was kept" in note for note in table.notes)
    assert fit(case("na_is_a_place", missing={"region": ["NA"]}), "cured", features=["region"]).row_count == 26


def test_na_is_missing_among_other_labels_until_told_otherwise():
    text = "sex,x\nMALE,1\nNA,2\nFEMALE,3\n"
    assert text_table(text).frame.sex.isna().sum() == 1
    assert text_table(text, missing={"sex": []}).frame.sex.isna().sum() == 0


def test_a_number_can_be_a_missing_mark_in_training_and_in_scoring():
    model = fit(text_table(CLEAN + "0.5,-999,yes\n", missing={"age": ["-999"]}), "cured")
    assert model.row_count == 40
    assert "median" in model.predict(text_table("dose,age\n0.5,-999\n")).frame.note[0]


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        (";", ["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (";", ["1,234", "5,678", "0,5"], [1.234, 5.678, 0.5]),
        (";", ["950", "1.200", "12.500"], [950, 1200, 12500]),
        (";", ["1 234,5", "(3,5)", "4,5-"], [1234.5, -3.5, -4.5]),
        (",", ['"1,234"', '"$5,678.50"', "−3"], [1234, 5678.5, -3]),
        (",", ["1.234", "5.678", "1e3"], [1.234, 5.678, 1000]),
        ("\t", ["1'234.5", "１２", "+7"], [1234.5, 12, 7]),
    ],
)
def test_number_formats_are_decided_for_the_whole_column(separator, cells, expected):
    text = "\n".join(f"{cell}{separator}k" for cell in ["x", *cells])
    assert text_table(text).frame.x.tolist() == expected


def test_a_decimal_comma_far_down_a_column_is_still_found():
    cells = ["3"] * 5000
    cells[137] = "2,5"
    assert text_table("x;y\n" + "".join(f"{cell};a\n" for cell in cells)).frame.x[137] == 2.5


def test_an_ambiguous_mark_is_refused_by_name_until_settled():
    text = "x\ty\n1,234\t0\n5,678\t1\n2,345\t1\n4,567\t0\n"
    with pytest.raises(InputError, match=r"“x”.*decimal mark"):
        fit(text_table(text), "y")
    assert text_table(text, decimal=",").frame.x[0] == 1.234


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%SZ",
        "%d-%b-%y",
        "%Y%m%d",
    ],
)
def test_dates_in_any_spelling(form):
    days = pd.date_range("2021-01-03", periods=60, freq="5D")
    table = read_table(pd.DataFrame({"when": days.strftime(form), "x": 1}).to_csv(index=False).encode())
    assert table.frame.when.tolist() == days.tolist()


def test_ambiguous_dates_are_refused_as_a_feature_until_settled():
    text = "when,y\n01/02/2024,0\n03/04/2024,1\n05/06/2024,0\n"
    with pytest.raises(InputError, match="day or the month"):
        fit(text_table(text), "y", features=["when"])
    assert text_table(text, types={"when": "date, day first"}).frame.when[0] == pd.Timestamp("2024-02-01")


def test_labels_that_differ_only_in_form_are_one():
    assert text_table("a,b\nCafé,1\ncafe\u0301 ,2\n CAFÉ,3\ntea,4\n").frame.a.nunique() == 2


def test_stray_words_are_listed_but_ranges_make_a_category():
    table = text_table(CLEAN + "about 5,30,no\n")
    assert table.frame.dose.dtype == float
    assert any("“about 5” (row 41)" in note for note in table.notes)
    assert text_table("kids,y\n" + "0,a\n1,a\n2,b\n" * 9 + "3+,b\n" * 4)["kids"].kind == "category"


def test_a_word_repeated_among_measurements_is_a_gap():
    assert text_table("a,y\n" + "".join(f"{n}.5,x\nunknown,z\n" for n in range(20))).frame.a.isna().sum() == 20


@pytest.mark.parametrize("above", ["", "Survey\n", "Survey, spring\n", "Survey,spring\n\n", "Name,Survey\nBy,me\n\n"])
@pytest.mark.parametrize("body", ["teal,maybe\n" + "red,yes\nblue,no\n" * 10, "5k,maybe\n" + "1,yes\n2,no\n" * 10])
def test_the_header_is_found_with_few_numbers_to_go_by(above, body):
    table = text_table(f"{above}kind,y\n{body}")
    assert (table.names, len(table)) == (["kind", "y"], 21)


def test_rows_of_words_with_no_header_are_all_kept():
    assert len(text_table("red,big,yes\nblue,small,no\n" * 10)) == 20


def test_free_text_may_look_like_rows():
    assert text_table('a,note,y\n1,"x, y, z\nfoo, bar, baz\nq, w, e",yes\n2,b,no\n').frame.shape == (2, 3)


def test_a_single_column_is_not_split_inside_its_numbers():
    assert text_table("Body mass\n3 500\n4 200\n").frame["Body mass"].tolist() == [3500, 4200]
    assert text_table("dose\n0,5\n0,75\n").frame.dose.tolist() == [0.5, 0.75]


def test_no_header_and_a_header_of_numbers():
    assert text_table("\n".join(LINES[1:])).frame.shape == (40, 3)
    assert text_table("\n".join(["2019,2020,cured", *LINES[1:]])).names == ["2019", "2020", "cured"]
    assert len(text_table(CLEAN, header_row=0)) == 41


@pytest.mark.parametrize("bad", ["0,5,33,yes", "33,yes"])
def test_a_ragged_row_is_named_kept_and_never_trusted(bad):
    table = text_table("\n".join([*LINES[:5], bad, *LINES[5:]]))
    assert any("line 6" in note for note in table.notes)
    assert_clean_fit(table)
    row = fit(table, "cured").predict(table).frame.iloc[4]
    assert np.isnan(row.probability)
    assert "wrong number of cells" in row.note
    assert ",".join(filter(None, row[:3])) == bad


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (np.random.default_rng(0).bytes(3000), "binary"),
        (b'[{"a": 1}]', "JSON"),
        (CLEAN.encode() + b"0.5,3", "cut off"),
        (CLEAN.encode() + b'0.5,3,"ye', "cut off"),
        (CLEAN.replace("0.538,28,yes", '0.538,28,"yes').encode(), "quote"),
        (CLEAN.replace(".", ",").encode(), "do not fit"),
    ],
)
def test_unusable_files_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


def test_one_class_names_the_cause():
    with pytest.raises(InputError, match="only one class"):
        fit(text_table(CLEAN.replace("no", "yes")), "cured")


def test_limits_refuse_before_the_memory_is_taken(tmp_path):
    huge = tmp_path / "huge.csv"
    with huge.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="MB"):
        read_table(huge)
    with pytest.raises(InputError, match="cells"):
        read_table(
            ",".join(f"c{n}" for n in range(4000)).encode() + b"\n" + (b"1," * 3999 + b"1\n") * 90 + b"1\n" * 20_000
        )
    with pytest.raises(InputError, match="terms"):
        fit(
            read_table(pd.DataFrame(np.random.default_rng(0).normal(size=(30, 25))).assign(y=[0, 1] * 15)),
            "y",
            degree=6,
        )

    def repeats(stream):
        cell = '<table:table-cell table:number-columns-repeated="900" office:value-type="float" office:value="1"/>'
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(
                "content.xml", f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
            )

    with pytest.raises(InputError, match="cells"):
        read_table(saved(repeats))

    repeated = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    with pytest.raises(InputError, match="Unpacked"):
        read_table(saved(lambda stream: pyarrow.parquet.write_table(pa.table({"text": repeated}), stream)))

    def claims_to_be_huge(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("xl/sharedStrings.xml", "x")
            archive.filelist[0].file_size = limits.MAX_UNPACKED_BYTES + 1

    with pytest.raises(InputError, match="Unpacked"):
        read_table(saved(claims_to_be_huge))
