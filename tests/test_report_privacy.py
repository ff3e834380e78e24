"""A report without rows tells nothing about one person, beyond the model itself."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tab import Tab
from test_report import payloads, tables, word_text, words

from core import Settings, compare, fit, gains, load_model, read_table, refit_of, report, train
from core.evaluate.traits import difference
from pages.report.findings import findings

TOP_SALARY = 187_654


def clinic():
    """Adams, Brown and Clark have 50, 40 and 29 patients, and Zed has one. One age is missing."""
    random = np.random.default_rng(2)
    return pd.DataFrame(
        {
            "patient": [f"SECRET{at}x" for at in range(120)],
            "doctor": ["Adams"] * 50 + ["Brown"] * 40 + ["Clark"] * 29 + ["Zed"],
            "age": [np.nan, *random.integers(20, 80, 119)],
            "salary": [TOP_SALARY, *random.integers(20_000, 120_000, 119)],
            "ill": ["no", "yes"] * 60,
        }
    )


TABLE = read_table(clinic())


def everything(made):
    html = made.to_html()
    labels, numbers = payloads(html)
    return f"{words(html)} {labels}", numbers


def odds_rows(model, **options):
    [table] = tables(report(model, parts=["odds"], **options)).values()
    return [row[:4] for row in table.rows]


def marks(model):
    """The events and rows of each observed rate in the effects' charts."""
    text, _ = everything(report(model, parts=["effects"]))
    return [(int(events), int(rows)) for events, rows in re.findall(r"(\d+) of (\d+) rows?:", text)]


def test_a_small_group_and_one_more_are_withheld():
    model = fit(TABLE, "ill", features=["doctor"])
    assert odds_rows(model)[1:] == [
        ["Adams", "50", "25 (50.0%)", "1 (reference)"],
        ["Brown", "40", "20 (50.0%)", "1.00 (0.44 to 2.30)"],
        ["Clark", *["withheld"] * 3],
        ["Zed", *["withheld"] * 3],
    ]
    assert marks(model) == [(25, 50), (20, 40)]
    assert odds_rows(model, rows=True)[-1][:3] == ["Zed", "1", "1 (100.0%)"]


def test_a_small_reference_takes_every_crude_ratio_with_it():
    rows = odds_rows(fit(TABLE, "ill", features=["doctor"], references={"doctor": "Zed"}))
    assert [row[3] for row in rows[2:]] == ["withheld"] * 3


def test_the_one_row_with_a_gap_cannot_be_found_by_subtraction():
    model = fit(TABLE, "ill", features=["age"], fill_missing=True)
    assert [row[1:3] for row in odds_rows(model)] == [["withheld"] * 2] * 2
    assert 60 < sum(rows for _, rows in marks(model)) <= 115


def test_a_warning_names_no_ones_outcome():
    model = fit(TABLE, "ill", features=["doctor"])
    for one in (model, load_model(model.to_json())):
        made = report(one, parts=[])
        text = words(made.to_html()) + word_text(made.to_docx())
        assert "without error" in text and "Zed" not in text
    text = words(report(model, parts=[], rows=True).to_html())
    assert "“doctor = Zed” (1 row, ill = yes)" in text and "Data page" not in text


def test_too_few_judging_rows_give_no_figures():
    made = report(fit(TABLE, "ill", features=["salary"]), parts=["evaluation"], second=read_table(clinic()[2:5]))
    assert not tables(made) and "So few rows" in words(made.to_html())


@pytest.mark.parametrize("maker", [fit, train, lambda *a, **k: load_model(fit(*a, **k).to_json())])
def test_no_filter_or_extreme_points_at_a_person(maker):
    options = {"keep": ("patient", "!=", "SECRET8x"), "learn_from": ("salary", ">", "40000")}
    made = maker(TABLE, "ill", features=["salary"], shapes={"salary": "spline"}, **options)
    rivals = compare(TABLE, {"a": {"features": ["salary"]}, "b": {"features": []}}, target="ill", **options)
    text, numbers = everything(report(made, comparison=rivals, second=TABLE))
    assert not re.search("SECRET|187,?654|could not be made", text) and "salary is above 40000" in text
    assert not (np.abs(numbers - TOP_SALARY) < 1).any()
    text = words(report(made, parts=["data"], rows=True).to_html())
    assert "SECRET8x" in text and re.search("187,?654", text)


def test_a_kept_model_is_not_named_after_a_person():
    assert difference(Settings(keep=(("patient", "!=", "SECRET8x"),)), Settings()) == "with a filter on patient"


def test_only_built_in_data_are_public():
    assert findings(Tab().me).in_full
    assert not findings(Tab().upload(clinic().to_csv(index=False)).me).in_full


def test_a_new_note_is_left_out_until_it_says_what_is_safe():
    model = replace(fit(TABLE, "ill", features=["salary"]), notes=("Mrs SECRET earns most.",))
    assert "SECRET" not in words(report(model, parts=["data", "methods"]).to_html())


def test_cleaning_is_counted_by_column():
    frame = clinic().astype({"salary": object})
    frame.loc[20:22, "salary"], frame.loc[30:31, "salary"], frame.loc[3:9, "doctor"] = "SECRET", "NA", "adams"
    model = fit(read_table(frame.to_csv(index=False).encode()), "ill", features=["salary", "doctor"])
    text = words(report(model, parts=["data"]).to_html())
    assert "In “salary”, 3 cells could not be read as a number" in text and "SECRET" not in text
    assert "In “salary”, 2 cells with a mark for “no value” were read as missing." in text
    assert "In “doctor”, 2 spellings were merged into 1 label." in text


def test_results_show_briefly_and_without_cells():
    model = fit(TABLE, "ill", features=["salary"])
    rivals = compare(TABLE, {"a": {"features": ["salary"]}, "b": {"features": []}}, target="ill")
    shown = {
        "120 rows and 5 columns": TABLE,
        "A sheet of 120 rows": model.predict(TABLE).sheet,
        "Log loss": rivals,
        "model_rows.csv": refit_of(model),
        "Parts: Methods": report(model, parts=["methods"]),
        "Trying them all": gains(model).profit(5, 1),
    }
    for said, result in shown.items():
        assert said in repr(result) and "SECRET" not in repr(result) and len(repr(result)) < 700
