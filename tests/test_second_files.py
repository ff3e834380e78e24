"""A second file's units, codes and spellings, and the form that must agree with it."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import text_table
from tab import Tab

from core import InputError, fit, load_model, read_table
from core.evaluate.metrics import Judged
from core.exports.script import standalone_script
from core.figures import evaluation
from ui.session.results import predicting_model, scored
from ui.widgets.case_form import FillIn, readings_of
from ui.widgets.uploads import edit_for


def file_of(name, cells):
    return pd.DataFrame({name: cells, "y": np.arange(len(cells)) % 3 // 2}).to_csv(index=False)


def used(model, name, cells, **options):
    return model.recipe.read(model.predict(text_table(file_of(name, cells), **options)).table)[0].tolist()


BARE, POUNDS = list(range(50, 150)), [f"{n} lb" for n in range(50, 150)]


@pytest.mark.parametrize("name", ["weight (kg)", "weight_kg", "Weight in kilograms", "WeightKg", "weight [kg]"])
def test_a_unit_in_the_name_counts(name, tmp_path):
    in_kilograms, in_pounds = (load_model(fit(text_table(file_of(name, c)), "y").to_json()) for c in (BARE, POUNDS))
    assert used(in_kilograms, name, ["60 kg", "70 kg"]) == [60, 70]
    for model, cells, unit in ((in_kilograms, POUNDS, "lb"), (in_pounds, BARE, "k")):
        with pytest.raises(InputError, match=f"is in {unit}.* here"):
            used(model, name, cells)
    for pair in ((BARE, POUNDS), (POUNDS, BARE)):
        with pytest.raises(InputError, match="cannot be stacked"):
            read_table([file_of(name, cells).encode() for cells in pair])
    assert text_table(file_of(name, ["100 lb", *BARE]))[name].values[:2] == pytest.approx([45.359237, 50])

    script = {"__name__": "score"}
    exec(standalone_script(in_pounds), script)
    (tmp_path / "in.csv").write_text(file_of(name, BARE))
    with pytest.raises(SystemExit, match="trained on lb"):
        script["main"](tmp_path / "in.csv", tmp_path / "out.csv")


def test_renaming_a_column_does_not_change_its_unit():
    model = fit(text_table(file_of("weight (kg)", BARE)), "y")
    with pytest.raises(InputError, match="is in lb here"):
        used(model, "weight (lb)", BARE, names={"weight (lb)": "weight (kg)"})


@pytest.mark.parametrize(("name", "unit"), [("temp_min", "°C"), ("hours per week", "h"), ("sleep, last 7 days", "h")])
def test_a_name_that_only_ends_like_a_unit(name, unit):
    model = fit(text_table(file_of(name, [f"{n} {unit}" for n in BARE])), "y")
    assert used(model, name, [60, 70]) == [60, 70]


def test_a_unit_that_training_lacked_is_asked_about_if_its_numbers_do_not_fit():
    model = fit(text_table(file_of("weight", range(50, 100))), "y")
    assert used(model, "weight", ["60 kg", "110 kg"]) == [60, 110]
    with pytest.raises(InputError, match="was it lb too"):
        used(model, "weight", ["130 lb", "140 lb"])
    assert used(model, "weight", ["130 lb", "140 lb"], types={"weight": "number"}) == [130, 140]


def test_a_percentage_that_fits_in_neither_way_is_a_question():
    with pytest.raises(InputError, match=r"would call 0\.045, or 4\.5"):
        used(fit(text_table(file_of("rate", np.arange(27) / 10)), "y"), "rate", ["4.5%"])


@pytest.mark.parametrize("others", [[1500, 20], ["ask", "later", "soon", 20]])
@pytest.mark.parametrize(("place", "value"), [(0, 999), (1, np.nan)])
def test_a_lone_999_is_a_question(others, place, value):
    tab = Tab().upload(file_of("balance", range(5, 399, 3))).upload(file_of("balance", [999, *others]), box="second")
    with pytest.raises(InputError, match="is 999 a real value") as asked:
        scored(tab.me)
    found = scored(tab.do(edit_for(asked.value.answers[place], asked.value.answers, "second")).me)
    np.testing.assert_equal(found.model.recipe.read(found.table)[0][0], value)


def test_initials_are_their_words_between_files():
    model = fit(text_table(file_of("exam", ["Pass", "Fail"] * 20)), "y")
    assert used(model, "exam", ["P", "F", "Passed"]) == [1, 0, 1]


@pytest.mark.parametrize(
    ("trained", "cell", "value"),
    [
        (range(5, 95), "45%", 45),
        (np.arange(5, 95) / 100, "45%", 0.45),
        ([f"{n}%" for n in range(5, 95)], "45", 45),
        (range(5, 95), "$1,200", 1200),
        (range(5, 95), "(5)", -5),
        (range(5, 95), "65 or older", 65),
        (range(5, 95), "60 kg", 60),
        (range(5, 95), "12,5", 12.5),
        (range(5, 95), "unknown", np.nan),
        (range(1000, 7000, 100), "1.234", 1234),
        ([0, 1] * 20, "yes", 1),
    ],
)
def test_the_form_reads_a_cell_as_a_file_does(trained, cell, value):
    tab = Tab().upload(file_of("v", trained)).do(FillIn("v", cell))
    model = predicting_model(tab.me)
    np.testing.assert_equal((readings_of(tab.me, model), used(model, "v", [cell])), ([(value, "")], [value]))


@pytest.mark.parametrize(("cell", "problem"), [("130 lb", "is in lb"), ("abc", "number"), ("999", "")])
def test_the_form_refuses_another_unit_and_keeps_a_number(cell, problem):
    tab = Tab().upload(file_of("weight (kg)", BARE)).do(FillIn("weight (kg)", cell))
    ((value, said),) = readings_of(tab.me, predicting_model(tab.me))
    assert problem in said if problem else (value, said) == (999, "")


def test_the_charts_say_cases_where_rows_are_counted():
    judged, names = Judged(np.array([0.0, 1.0] * 9), np.linspace(-1, 1, 18)), ("no", "yes")
    charts = [
        evaluation.threshold_stage(judged, names, 0.5, "case"),
        evaluation.calibration_panel(judged, names, "case"),
        evaluation.shares_panel(names, 0.1, 0.2, 0.3, "case"),
    ]
    assert all(" cases" in repr(chart) and not re.search("(of|such|:) rows", repr(chart)) for chart in charts)


@pytest.mark.parametrize("cells", [[88, 92, 99, 99, 105, 97, 97], [999, 999, 1200, 850], [99, 105], [500, 999, 2000]])
def test_a_code_among_a_second_files_own_values_is_real(cells):
    assert used(fit(text_table(file_of("price", range(5, 45))), "y"), "price", cells) == cells


def test_a_far_typing_error_makes_no_code_real():
    model = fit(text_table(file_of("price", range(5, 45))), "y")
    np.testing.assert_equal(used(model, "price", [20, 99, 99, 4100]), [20, np.nan, np.nan, 4100])


@pytest.mark.parametrize("least", [0, 5])
def test_shares_above_the_training_percentages_are_a_question(least):
    model = fit(text_table(file_of("off", [f"{n}%" for n in range(least, 60)])), "y")
    with pytest.raises(InputError, match=r"would call 95%, or 0\.95%"):
        used(model, "off", [0.9, 0.95, 1])
