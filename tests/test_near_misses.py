"""Files that resemble a special kind, but are not of it; and files of that kind that hardly show it."""

import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from helpers import CASES, text_table
from openpyxl import load_workbook
from tab import Tab

from core import InputError, fit, likely_targets, read_table

CLEAN = (CASES / "clean.csv").read_text()
FRAME = pd.read_csv(CASES / "clean.csv")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.mark.parametrize(
    "text",
    [
        "name,age,smoker\nAnn,,smoker\nBob,40,smoker\nCy,50,non-smoker\nDi,33,non-smoker\n",
        "name,smoker,buy\nAnn,smoker,yes\nBob,non-smoker,no\nCy,non-smoker,no\n",
        "rating,age\nGood,31\nPoor,52\nGood,28\nPoor,47\nAverage,40\n",
        "name,age,phone\nAnn,30,a\nBob,52,b\nEve,20,c\nMax,52,\n",
        "age,s\n50,Yes\n41,1\n33,0\n28,1\n44,0\n39,1\n",
        "name,age\nAnn,3\nBob,5\nSum,40\n",
        f"{HEADER}\npending,unknown,withdrew\n{BODY}",
    ],
)
def test_every_row_under_the_header_is_a_case(text):
    header, *rows = text.splitlines()
    assert (text_table(text).names, len(text_table(text))) == (header.split(","), len(rows))


@pytest.mark.parametrize("title", ["Report: churn,,,Date: 2024-01-01\n", "Trial data,,Site B,\n"])
def test_a_title_of_two_cells_is_no_upper_tier(title):
    assert text_table(title + FRAME.to_csv()).names[1:] == ["dose", "age", "cured"]


@pytest.mark.parametrize("way", ["to_csv", "to_excel"])
def test_the_tiers_that_pandas_writes(way):
    summary = (
        FRAME.assign(site=np.arange(40) // 4).groupby(["site", "cured"]).agg({"age": ["min", "max"], "dose": "max"})
    )
    saved = io.BytesIO()
    getattr(summary, way)(saved)
    table = read_table(saved.getvalue())
    assert (table.names, len(table)) == (["site", "cured", "age min", "age max", "dose max"], len(summary))


@pytest.mark.parametrize("questions", ["Where do you live?,Would you buy?", "Region,Buyer"])
def test_a_survey_of_words_alone_may_have_its_questions_under_the_names(questions):
    table = text_table(f"Q1,Q2\n{questions}\n" + "north,yes\nsouth,no\n" * 9)
    assert (table.names, len(table)) == (["Q1", "Q2"], 18)


@pytest.mark.parametrize("header", ["Height weight\n", ""])
def test_numbers_parted_by_a_space_are_asked_about(header):
    with pytest.raises(InputError, match="one number, or do spaces"):
        text_table(header + "150 100\n151 102\n163 121\n")


def test_stray_separators_on_a_few_rows_lose_no_case():
    lines = CLEAN.replace("yes", "1").replace("no", "0").splitlines()
    assert fit(text_table("\n".join(line + ";;" * (at == 7) for at, line in enumerate(lines))), "cured").row_count == 40


def workbook(formats, rows, first_sheet=None):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        if first_sheet:
            about = book.add_worksheet(first_sheet)
            for row in range(6):
                about.write_row(row, 0, [f"name {row}", f"meaning {row}"])
        sheet, styles = book.add_worksheet("Data"), [book.add_format({"num_format": f}) for f in formats.values()]
        sheet.write_row(0, 0, list(formats))
        for row, values in enumerate(rows, start=1):
            for place, value in enumerate(values):
                sheet.write(row, place, value, styles[place])
    return saved.getvalue()


def weights(unit, as_format):
    rows = [(60 + n, n % 3 // 2) for n in range(20)]
    if as_format:
        return workbook({"w": f'0" {unit}"', "y": "0"}, rows)
    return (f"w,y\n{unit},-\n" + "".join(f"{w},{y}\n" for w, y in rows)).encode()


@pytest.mark.parametrize("as_format", [False, True], ids=["a row of units", "a number format"])
def test_a_unit_that_stands_apart_from_its_numbers_still_counts(as_format):
    kilograms, pounds = weights("kg", as_format), weights("lb", as_format)
    assert len(read_table([kilograms, kilograms])) == 40
    with pytest.raises(InputError, match="“w” is in kg in file 1 and in lb"):
        read_table([kilograms, pounds])
    with pytest.raises(InputError, match="“w” is in lb here"):
        fit(read_table(kilograms), "y").predict(read_table(pounds))


def test_bare_shares_and_bare_percentages_stack_only_on_request():
    files = [FRAME.to_csv(index=False).encode(), FRAME.assign(age=FRAME.age / 100).to_csv(index=False).encode()]
    with pytest.raises(InputError, match="on one scale"):
        read_table(files)
    assert len(read_table(files, types={"age": "number"})) == 80


def test_durations_and_padded_codes_come_back_as_they_were_shown():
    data = workbook({"took": "h:mm", "zip": "00000", "y": "0"}, [((150 + n) / 1440, 14, n % 3 // 2) for n in range(20)])
    table = read_table(data)
    scored = fit(table, "y").predict(table)
    assert (table["took"].values[0], scored.frame.took[0], scored.frame.zip[0]) == (150, "2:30:00", "00014")
    assert load_workbook(io.BytesIO(scored.to_xlsx())).active["A2"].value.total_seconds() == 9000


def test_a_codebook_before_the_data_is_passed_over():
    assert read_table(workbook({"x": "0", "y": "0"}, [(n, n % 2) for n in range(9)], "Codebook")).form.sheet == "Data"


def test_comments_and_trailing_commas_in_arff():
    text = "@relation r\n@attribute x numeric % in cm\n@attribute y {a,b} % the class\n@data\n1,a,\n2,b,\n"
    assert text_table(text).frame.y.tolist() == ["a", "b"]


TURBINES = [(4, 39, 0), (10, 53, 4), (14, 33, 2), (18, 73, 7), (22, 30, 5), (26, 39, 9), (30, 42, 9), (34, 13, 6)]


@pytest.mark.parametrize("index", [False, True])
def test_failures_among_those_inspected(index):
    tab = Tab().upload(pd.DataFrame(TURBINES, columns=["hours", "inspected", "failed"]).to_csv(index=index))
    assert (tab.settings.target, tab.settings.trials, tab.settings.features) == ("failed", "inspected", ("hours",))
    assert "Column 1" not in likely_targets(tab.me.table)


@pytest.mark.parametrize(
    ("columns", "order"), [(["load", "beams", "cracked"], 1), (["density", "kc.tot", "kc.y", "pm.y"], -1)]
)
def test_events_along_a_series_or_beside_their_own_total_are_asked_about(columns, order):
    frame = pd.DataFrame([(*row, 90 - n)[: len(columns)] for n, row in enumerate(TURBINES[::order])], columns=columns)
    with pytest.raises(InputError, match=f"trials='{columns[1]}'"):
        fit(read_table(frame), columns[2])


def test_a_designed_experiment_is_no_counted_table():
    grid = pd.DataFrame([(a, b) for a in (14.7, 27.5, 42, 75.7) for b in (20, 50, 100)], columns=["Viscosity", "Wt"])
    runs = pd.DataFrame({"Speed": 700 + np.arange(40) * 37 % 300, "Run": [*range(10)] * 4, "Expt": np.arange(40) // 10})
    for frame in (grid.assign(Time=(50 * grid.Viscosity / grid.Wt + grid.index).round(1)), runs):
        assert Tab().upload(frame.to_csv(index=False)).me.work.refused is None


def test_a_short_run_with_no_header_is_the_feature_if_there_is_no_other():
    tab = Tab().upload("".join(f"{n},{y}\n" for n, y in enumerate("0010101101", start=1)))
    assert tab.settings.features == ("Column 1",)
