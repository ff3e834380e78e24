"""The downloads, as a library and a real spreadsheet program read them."""

import io
import shutil
import subprocess
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import CASES, text_table

from core import InputError, fit, read_table
from core.exports.live_workbook import live_workbook

TRAINING = pd.read_csv(CASES / "clean.csv").assign(cured=lambda frame: (frame.cured == "yes").astype(int))
CALC = shutil.which("soffice") or shutil.which("libreoffice")


@pytest.fixture(scope="module")
def model():
    return fit(read_table(TRAINING), "cured")


def downloaded(model, cells, **options):
    """The workbook's cells for one more column beside the features."""
    frame = pd.DataFrame({"dose": 0.5, "age": range(40, 40 + len(cells)), "extra": cells})
    table = read_table(frame.to_csv(index=False).encode(), header_row=1, **options)
    return openpyxl.load_workbook(io.BytesIO(model.predict(table).to_xlsx())).active["C"][1:]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-01-31", "", "1899-05-06"], [datetime(2024, 1, 31), None, "1899-05-06"]),
        (["31.01.2024 14:30", "01.02.2024 08:00"], [datetime(2024, 1, 31, 14, 30), datetime(2024, 2, 1, 8)]),
        (["TRUE", "false", "True", "n/a"], [True, False, True, "n/a"]),
        (["1.5", "-2", "NA", "1,234.5"], [1.5, -2, "NA", 1234.5]),
    ],
)
def test_cells_keep_their_types(model, cells, expected):
    values = [cell.value for cell in downloaded(model, cells)]
    assert [(type(value), value) for value in values] == [(type(value), value) for value in expected]


@pytest.mark.parametrize(
    "cells",
    [
        ["01/02/2024", "03/04/2024"],  # nothing says which is the day
        ["2024-01-31 14:30+02:00", "2024-02-01 08:00-05:00"],
        ["70 kg", "81 kg"],
        ["00420", "00017"],
        ["true", "blue", "=1+1", "{=A1}", "<r>a & b</r>"],
    ],
)
def test_what_a_type_would_change_stays_as_typed(model, cells):
    assert [(cell.data_type, cell.value) for cell in downloaded(model, cells)] == [("s", text) for text in cells]


def test_a_percentage_is_a_number_shown_as_one(model):
    cells = downloaded(model, ["45%", "1.1%", "-2.50 %"])
    assert [(cell.value, cell.number_format) for cell in cells] == [(0.45, "0%"), (0.011, "0.0%"), (-0.025, "0.00%")]


def test_a_missing_code_is_still_the_number_that_was_typed(model):
    assert [cell.value for cell in downloaded(model, [3, -999, 4], missing={"extra": ["-999"]})] == [3, -999, 4]


@pytest.mark.parametrize("classes", [(0, 1), (1, 2), (False, True), ("no", "yes"), ("001", "002")])
def test_a_predicted_class_has_the_type_of_the_target(classes):
    table = read_table(TRAINING.assign(cured=[classes[flag] for flag in TRAINING.cured]))
    page = openpyxl.load_workbook(io.BytesIO(fit(table, "cured").predict(table).to_xlsx())).active
    for letter in "CEF":  # the target, predicted and sampled
        assert {(type(cell.value), cell.value) for cell in page[letter][1:]} == {(type(c), c) for c in classes}


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("dose\tage\n0.5\t40\n", "0.5,40,0."),
        ("dose\tage\n0,5\t40\n", "0,5;40;0,"),
        ("dose|age\n0.5|40\n", "0.5,40,0."),
        ("dose;age\n0.5;40\n", "0.5;40;0."),
    ],
)
def test_the_csv_has_a_separator_that_a_spreadsheet_cuts_at(model, text, start):
    assert model.predict(text_table(text)).to_csv().decode().splitlines()[1].startswith(start)


def test_a_cells_limit_counts_characters(model):
    assert downloaded(model, ["語" * 32_767, "b"])[0].value == "語" * 32_767
    assert downloaded(model, ["😀" * 16_383, "b"])[0].value == "😀" * 16_383
    for text in ("a" * 32_768, "😀" * 16_384):
        with pytest.raises(InputError, match="32,767 characters"):
            downloaded(model, [text, "b"])


PASTED = (
    "dose\tage\tseen\tshare\tmember\tpostcode\tremark\n"
    "0.9\t62\t2024-01-31\t45%\tTRUE\t00420\t=1+1\n"
    "\n"
    "0.1\t31\t2024-02-01\t7.5%\tFALSE\t00017\tKöln, Süd\n"
)


@pytest.fixture(scope="module")
def in_calc(model, tmp_path_factory):
    """Each file's rows of cells, as Calc holds them after opening it."""
    if not CALC:
        pytest.skip("LibreOffice Calc is not installed")
    folder, scored = tmp_path_factory.mktemp("calc"), model.predict(text_table(PASTED))
    (folder / "text.csv").write_bytes(scored.to_csv())
    (folder / "book.xlsx").write_bytes(scored.to_xlsx())
    formulas = openpyxl.load_workbook(io.BytesIO(live_workbook(scored)))
    formulas["Predictions"]["B4"] = 50
    formulas.save(folder / "formulas.xlsx")  # this drops the stored results, so Calc has to work them out
    files = [folder / name for name in ("book.xlsx", "formulas.xlsx", "text.csv")]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [CALC, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "seen"]
    # With no window, Calc does not look for the byte-order mark, so it is told: commas, double quotes, UTF-8.
    for batch in (files[:2], ["--infilter=CSV:44,34,76", files[2]]):
        subprocess.run([*command, *batch], check=True, capture_output=True, timeout=300)
    books = {file.stem: openpyxl.load_workbook(folder / "seen" / f"{file.stem}.xlsx", data_only=True) for file in files}
    return {name: list(book.worksheets[0].iter_rows(min_row=2)) for name, book in books.items()}


def chance(dose, age):
    theirs = smf.logit("cured ~ dose + age", TRAINING).fit(disp=False)
    return pytest.approx(theirs.predict(pd.DataFrame({"dose": [dose], "age": [age]}))[0], rel=1e-6)


def values(row):
    return [cell.value for cell in row]


def test_calc_opens_the_csv_in_columns_and_runs_no_formula(in_calc):
    first, empty, last = map(values, in_calc["text"])
    assert (first[:2], first[6:9]) == ([0.9, 62], ["'=1+1", chance(0.9, 62), 1])
    assert not any(empty)
    assert last[6:9] == ["Köln, Süd", chance(0.1, 31), 0]


def test_calc_sees_the_workbooks_types(in_calc):
    first, empty, last = in_calc["book"]
    assert values(first[:9]) == [0.9, 62, datetime(2024, 1, 31), 0.45, True, "00420", "=1+1", chance(0.9, 62), 1]
    assert "".join(cell.data_type for cell in first[:9]) == "nndnbssnn"
    assert not any(values(empty))
    assert (last[3].value, last[3].number_format, last[4].value) == (0.075, "0.0%", False)


def test_calc_recalculates_the_formula_workbook(in_calc):
    first, empty, last = map(values, in_calc["formulas"])
    assert (first[:4], last[:3]) == ([0.9, 62, chance(0.9, 62), "1"], [0.1, 50, chance(0.1, 50)])
    assert not any(empty)
