"""A model file must open whole in every later release."""

import json

import pandas as pd
import pytest
from helpers import ROOT, case, hostile_frame, run_of

from core import InputError, fit, load_model, read_table
from core.datasets.library import built_in

STORED = ROOT / "tests" / "stored"


def test_a_version_1_model_still_opens():
    model = load_model(STORED / "model_v1.json")
    assert model.predict(case("new_rows")).probability[0] == pytest.approx(0.375340, abs=1e-6)
    assert round(model.coefficients.estimate["dose"], 4) == 3.2983


def test_a_version_2_model_still_opens():
    model = load_model(STORED / "model_v2.json")
    assert (model.row_count, model.outcome.counting.trials, model.former_names) == (300, "tested", {"mg": "dose"})
    assert model.predict(read_table(b"dose\n3\n")).probability[0] == pytest.approx(0.48145, abs=1e-5)


def test_a_version_3_model_still_opens():
    model = load_model(STORED / "model_v3.json")
    assert (model.method, model.penalty, model.strength) == ("penalised", "l2", 0.01)
    row = read_table(b"tiny,huge,tied,group\n0.0003,500000,2,c\n")
    assert model.predict(row).probability[0] == pytest.approx(0.372794, abs=1e-6)


@pytest.mark.parametrize(
    "make",
    [
        lambda: (fit(case("clean"), "cured", degree=2, threshold=0.3, seed=9), case("clean")),
        lambda: (fit(read_table(hostile_frame()), "*y*"), read_table(hostile_frame())),
        lambda: (fit(built_in()["sea_lions"].fixed, "sex"), built_in()["sea_lions"].fixed),
        lambda: (fit(case("clean"), "cured", shapes={"age": "spline", "dose": [0.5]}), case("clean")),
        lambda: (run_of("iris").model, built_in()["iris"].fixed),
    ],
)
def test_a_saved_model_comes_back_whole(make):
    model, table = make()
    loaded = load_model(model.to_json())
    assert loaded.predict(table).to_csv() == model.predict(table).to_csv()
    pd.testing.assert_frame_equal(loaded.coefficients, model.coefficients)
    assert loaded.to_json() == model.to_json()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "Update"),
        ({"format": "other"}, "not a Logit Lab"),
        ({"weights": [1]}, "one weight"),
        ({"threshold": float("nan")}, "threshold"),
    ],
)
def test_a_bad_model_file_names_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        load_model(json.dumps(json.loads((STORED / "model_v1.json").read_text()) | change))
