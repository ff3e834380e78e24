"""SPSS, Stata, ARFF, compressed files and text encodings."""

import bz2
import contextlib
import gzip
import io
import lzma
import tarfile
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from test_reading import CLEAN, FRAME, assert_clean_fit, saved

from core import InputError, fit, read_table
from core.datasets.library import from_folder
from core.errors import Question
from core.tables.formats import archives, labelled
from core.tables.formats.sources import grid_of
from core.tables.options import ReadOptions
from core.types import silent

CSV = CLEAN.encode()
NOTES = "These data come from the spring trial, and were typed in twice.\nPlease cite us if you use them.\n"
ARFF = "% The spring trial\n@RELATION trial\n@ATTRIBUTE dose REAL\n@ATTRIBUTE age INTEGER\n"
ARFF += "@ATTRIBUTE cured {yes, no}\n\n@DATA\n" + CLEAN.partition("\n")[2]


def grid(data, **options):
    return grid_of(data, ReadOptions(**options), silent)


def cells(found):
    return {name: column.to_pylist() for name, column in zip(found.header, found.columns, strict=True)}


def zipped(files):
    def write(stream):
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return saved(write)


def written(write, frame, folder, **more):
    write(frame, folder / "file", **more)
    return (folder / "file").read_bytes()


CODED = FRAME.assign(cured=(FRAME.cured == "yes").astype(int))
CURED = {"cured": {0: "no", 1: "yes"}}


@pytest.mark.parametrize(
    ("write", "more"),
    [
        (pyreadstat.write_sav, {}),
        (pyreadstat.write_sav, {"compress": True}),
        (pyreadstat.write_sav, {"row_compress": True}),
        (pyreadstat.write_dta, {"version": 8}),
        (pyreadstat.write_dta, {"version": 12}),
        (pyreadstat.write_dta, {"version": 15}),
    ],
)
def test_spss_and_stata_give_the_clean_fit_and_refuse_when_cut_off(write, more, tmp_path):
    data = written(write, CODED, tmp_path, variable_value_labels=CURED, **more)
    assert_clean_fit(read_table(data))
    assert set(read_table(data).frame.cured) == {"yes", "no"}
    for kept in (len(data) // 4, len(data) * 3 // 4):
        with pytest.raises(InputError, match="cut off"):
            read_table(data[:kept])


def test_spss_labels_codes_and_declared_missing_values(tmp_path):
    frame = pd.DataFrame(
        {
            "health": [3, 1, 2, 9, None],
            "age": [34, 98, 51, 997, 60],
            "agree": [1, 2, 3, 4, 5],
            "twins": [1, 2, 3, 1, 2],
            "sex": ["M", "F", "X", "M", ""],
            "seen": [date(2024, 1, day) for day in range(1, 6)],
        }
    )
    labels = {
        "health": {2: "Fair", 1: "Poor", 3: "Good", 9: "Refused"},
        "age": {98: "Don't know"},
        "agree": {1: "Not at all", 5: "Fully"},
        "twins": {1: "Bus", 2: "Other", 3: "Other"},
        "sex": {"M": "Male", "F": "Female"},
    }
    missing = {"health": [9], "age": [{"lo": 990, "hi": 999}], "sex": ["X"]}
    found = grid(written(pyreadstat.write_sav, frame, tmp_path, variable_value_labels=labels, missing_ranges=missing))
    assert cells(found) == {
        "health": ["Good", "Poor", "Fair", "Refused", None],
        "age": [34, 98, 51, 997, 60],
        "agree": [1, 2, 3, 4, 5],
        "twins": ["Bus", "Other (2)", "Other (3)", "Bus", "Other (2)"],
        "sex": ["Male", "Female", "X", "Male", None],
        "seen": [f"2024-01-0{day}" for day in range(1, 6)],
    }
    assert list(found.codes) == ["health", "twins"]
    assert list(found.codes["health"].items()) == [("Poor", 1), ("Fair", 2), ("Good", 3), ("Refused", 9)]
    assert found.missing == {"health": ("Refused",), "age": ("98", "997"), "sex": ("X",)}
    assert any("1 is “Not at all”" in note for note in found.notes)


def test_statas_lettered_missing_values(tmp_path):
    frame = pd.DataFrame({"income": [1.5, "a", 3.0, "z"], "vote": [0, 1, "b", 1], "grade": ["a", "b", "a", "c"]})
    labels, missing = {"vote": {0: "No", 1: "Yes", "b": "Refused"}}, {"income": ["a", "z"], "vote": ["b"]}
    data = written(pyreadstat.write_dta, frame, tmp_path, variable_value_labels=labels, missing_user_values=missing)
    found = grid(data)
    assert cells(found) == {
        "income": ["1.5", ".a", "3", ".z"],
        "vote": ["No", "Yes", "Refused", "Yes"],
        "grade": ["a", "b", "a", "c"],
    }
    assert (found.codes, found.missing) == (
        {"vote": {"No": 0, "Yes": 1}},
        {"income": (".a", ".z"), "vote": ("Refused",)},
    )


def test_statas_single_precision_gives_what_was_typed():
    frame = pd.DataFrame({"gpa": np.float32([3.61, 2.93, np.nan])})
    assert cells(grid(saved(lambda stream: frame.to_stata(stream, write_index=False)))) == {"gpa": [3.61, 2.93, None]}


def test_damage_to_an_spss_file_never_ends_the_program(tmp_path):
    data = written(pyreadstat.write_sav, CODED, tmp_path, variable_value_labels=CURED)
    for place in range(176, 220, 4):  # each field that describes the first variable
        with contextlib.suppress(InputError):
            read_table(data[:place] + b"\0\0\0\0" + data[place + 4 :])


def test_a_labelled_file_is_measured_unpacked(tmp_path, monkeypatch):
    data = written(pyreadstat.write_sav, pd.DataFrame({"text": ["x" * 200] * 1000}), tmp_path, compress=True)
    monkeypatch.setattr(labelled, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(data)


def test_published_fits(reference):
    admit = fit(
        read_table(reference / "binary.dta", types={"rank": "category"}), "admit", features=["gre", "gpa", "rank"]
    )
    np.testing.assert_allclose(admit.coefficients.estimate[:3], [-3.989979, 0.002264, 0.804038], atol=1e-6)
    features = ["employ", "address", "debtinc", "creddebt"]
    loans = fit(read_table(reference / "bankloan.sav"), "default", features=features)
    np.testing.assert_allclose(loans.coefficients.estimate, [-0.79107, -0.2426, -0.08125, 0.08827, 0.573], atol=1e-5)
    assert (loans.row_count, loans.outcome.positive) == (700, ("Yes",))
    assert fit(read_table(reference / "diabetes.arff"), "class").deviance == pytest.approx(723.45, abs=0.005)


def test_arff_gives_the_clean_fit_and_names_a_bad_line():
    assert_clean_fit(read_table(ARFF.encode()))
    assert_clean_fit(read_table(ARFF.replace(" ", "\t").replace("\n", "\r\n").encode("utf-8-sig")))
    with pytest.raises(InputError, match="line 48"):
        read_table(f"{ARFF}0.5,3".encode())


def test_arff_strings_dates_gaps_and_sparse_rows():
    text = """@relation every kind
        @attribute 'full name' string
        @attribute seen date "yyyy-MM-dd"
        @attribute dose integer [0, 9]
        @attribute ward {'Köln, east', west}
        @data
        'O\\'Neil, Pat', "2024-01-31", 1.5, west
        % a remark
        ?, ?, ?, 'Köln, east'
        {0 Lee, 1 2024-02-01}
        """
    assert cells(grid(text.encode())) == {
        "full name": ["O'Neil, Pat", None, "Lee"],
        "seen": ["2024-01-31", None, "2024-02-01"],
        "dose": ["1.5", None, "0"],
        "ward": ["west", "Köln, east", "Köln, east"],
    }


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped({"trial/data": data}),
}


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("inside", [CSV, ARFF.encode(), saved(FRAME.to_excel)], ids=["text", "arff", "workbook"])
def test_a_compressed_table_gives_the_clean_fit_and_refuses_when_cut_off(packer, inside):
    data = PACKERS[packer](inside)
    assert_clean_fit(read_table(data))
    with pytest.raises(InputError, match="cut off"):
        read_table(data[: len(data) // 2])


@pytest.mark.parametrize("packer", PACKERS)
def test_the_size_limit_applies_unpacked(packer, monkeypatch):
    monkeypatch.setattr(archives, "UNMEASURED_BYTES", 100)
    monkeypatch.setattr(archives, "MAX_BYTES", len(CSV))
    assert_clean_fit(read_table(PACKERS[packer](CSV)))
    with pytest.raises(InputError, match="Unpacked"):
        read_table(PACKERS[packer](CSV + b"\n"))


def test_what_lies_beside_a_zips_one_table_is_passed_over():
    beside = ["README.txt", "about.txt", "trial.names", "LICENSE", "__MACOSX/._trial.csv", ".DS_Store"]
    assert_clean_fit(read_table(zipped(dict.fromkeys(beside, NOTES) | {"trial.csv": CSV})))


def test_a_zip_of_several_tables_asks_which():
    def two_sheets(stream):
        with pd.ExcelWriter(stream) as book:
            FRAME[:7].to_excel(book, sheet_name="A", index=False)
            FRAME[:8].to_excel(book, sheet_name="B", index=False)

    data = zipped({"train.csv": CSV, "test.txt": FRAME[:6].to_csv(index=False), "more.xlsx": saved(two_sheets)})
    with pytest.raises(Question, match=r"sheet='test\.txt'") as asked:
        read_table(data)
    assert [answer.value for answer in asked.value.answers] == ["train.csv", "test.txt", "more.xlsx"]
    assert len(grid(data, sheet="test.txt").columns[0]) == 6
    assert "more.xlsx › B" in grid(data, sheet="more.xlsx").form.sheets
    assert len(grid(data, sheet="more.xlsx › B").columns[0]) == 8
    with pytest.raises(InputError, match="no table “other”"):
        read_table(data, sheet="other")


def test_archives_without_a_table_name_the_cause():
    def tar(stream):
        with tarfile.open(fileobj=stream, mode="w:gz") as archive:
            entry = tarfile.TarInfo("trial.csv")
            entry.size = len(CSV)
            archive.addfile(entry, io.BytesIO(CSV))

    locked = bytearray(zipped({"trial.csv": CSV}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    for data, cause in [
        (zipped({}), "no table"),
        (zipped({"a.png": "", "b.png": "", "README.md": NOTES}), "no table"),
        (saved(tar), "another archive"),
        (gzip.compress(gzip.compress(CSV)), "another archive"),
        (bytes(locked), "password"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_table(data)


def test_a_class_folder_offers_these_files(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV))
    (tmp_path / "b.arff").write_text(ARFF)
    pyreadstat.write_sav(CODED, tmp_path / "c.sav")
    pyreadstat.write_dta(CODED, tmp_path / "d.dta")
    assert [len(dataset.fixed) for _, dataset in from_folder(tmp_path)] == [40] * 4


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"])
@pytest.mark.parametrize("word", ["España", "€ and £", "Zürich", "België", "don’t", "5 µg", "plain"])
def test_recognised_encodings(encoding, word):
    assert read_table(f"place,y\n{word},1\nRome,0\nOslo,1\n".encode(encoding)).frame.place[0] == word


def test_a_letter_far_down_a_file_settles_its_encoding():
    assert read_table(("a,y\n" + "Rome,1\n" * 50_000 + "Köln,0\n").encode("cp1252")).frame.a.iloc[-1] == "Köln"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "город Москва Омск"),
        ("cp1253", "πόλη Αθήνα Πάτρα"),
        ("cp1254", "yaş kadın hayır"),
        ("cp1256", "مدينة القاهرة الرياض"),
        ("cp932", "性別 男性、成人 女性、成人"),
        ("gbk", "城市 北京 上海"),
        ("cp949", "도시 서울 부산"),
        ("koi8_r", "город Москва Омск"),
        ("cp1255", "עיר ירושלים חיפה"),
        ("utf_32_le", "Stadt Köln Zürich"),
        ("cp1252", "durée élevé marié"),
        ("cp1252", "año España Málaga"),
        ("cp1252", "città Forlì Cantù"),
    ],
)
def test_a_small_table_keeps_its_own_letters(encoding, words):
    name, first, second = words.split()
    table = read_table((f"{name},y\n" + f"{first},1\n{second},0\n" * 3).encode(encoding))
    assert table.frame[name].tolist() == [first, second] * 3


def test_text_in_another_encoding_is_called_that():
    data = "a,y\nSüd,1\nRome,0\n".encode("cp037")
    with pytest.raises(InputError, match="text in an encoding that was not recognised"):
        read_table(data)
    assert read_table(data, encoding="cp037").frame.a[0] == "Süd"
