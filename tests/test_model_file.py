"""A model file must open whole in every later release."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, case, hostile_frame, random_frame, run_of

from core import InputError, fit, load_model, read_table, train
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


def test_a_version_4_model_still_opens():
    """It was fitted to random_frame(4), so its figures can be checked against those rows."""
    model, frame = load_model(STORED / "model_v4.json"), random_frame(4)
    scored = model.predict(read_table(frame), reasons=1)
    assert scored.probability.mean() == pytest.approx(frame.y.mean())
    assert model.shares.start == pytest.approx(scored.z.mean())
    assert not scored.drift
    drift = model.predict(read_table(frame.assign(huge=frame.huge.where(frame.index % 4 > 0)))).drift
    assert "“huge” is missing in 25% of rows, against 0% in training" in drift.sentences[0]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_model_gives_reasons_and_drift_and_can_be_saved_again(version):
    model = load_model(STORED / f"model_v{version}.json")
    highest = {f.name: [f.levels[-1] if hasattr(f, "levels") else f.high] * 200 for f in model.recipe.features}
    table = read_table(pd.DataFrame(highest))
    scored = model.predict(table, reasons=3)
    assert scored.frame.reason_1[0].endswith("the chance")
    assert "measured from" in scored.reasons.basis
    assert scored.drift
    assert "saved without a summary" in scored.drift.basis
    again = load_model(model.to_json())
    assert json.loads(model.to_json())["training"] is None
    assert again.predict(table, reasons=3).to_csv() == scored.to_csv()


def as_version_3(model):
    document = json.loads(model.to_json()) | {"version": 3}
    del document["training"]
    return load_model(json.dumps(document))


def test_an_older_file_measures_reasons_from_the_average_row_or_says_that_it_cannot():
    frame = random_frame(2)
    table, options = read_table(frame), {"interactions": [("tied", "group")], "shapes": {"huge": "spline"}}
    old = as_version_3(fit(table, "y", **options))
    np.testing.assert_allclose(old.predict(table).shares.mean(), 0, atol=1e-9)
    assert "average training row" in old.reason_basis
    old = as_version_3(train(table, "y", features=["tied"], standardise=False, test_share=0).model)
    assert "medians" in old.reason_basis
    np.testing.assert_allclose(old.predict(table).shares.tied, old.weights[1] * (frame.tied - frame.tied.median()))


def test_the_summary_gives_no_row_away():
    def summary(frame, **options):
        run = train(read_table(frame), "y", standardise=False, test_share=0, epochs=1, **options)
        return json.loads(run.model.to_json())["training"]

    frame = random_frame(3, 60)
    assert not any(feature["edges"] for feature in summary(frame[:19], features=["huge", "tiny"])["features"])
    edges = summary(frame, features=["huge"])["features"][0]["edges"]
    assert np.histogram(frame.huge, [-np.inf, *edges, np.inf])[0].min() >= 10
    assert all(edge % 100 == 0 for edge in edges)

    frame.loc[0, "group"] = "lone"
    means = summary(frame, features=["group", "huge"], interactions=[("group", "huge")])["term_means"]
    assert not np.isclose(np.array(means) * 60, frame.huge[0]).any()

    frame.loc[1, "huge"] = np.nan  # the shares of levels with and without this row would tell its level
    bins = summary(frame, features=["group", "huge"])["features"][0]["bins"]
    np.testing.assert_allclose(sorted(bins), sorted(frame.dropna().group.value_counts(normalize=True)), rtol=1e-3)


@pytest.mark.parametrize(
    "change",
    [
        {"edges": [2, 1]},
        {"bins": []},
        {"gaps": 2},
        {"offset_by": [9]},
        {"offset_by": [0]},
        {"spread": -1},
        {"push": ""},
    ],
)
def test_a_damaged_summary_is_refused(change):
    document = json.loads((STORED / "model_v4.json").read_text())
    document["training"]["features"][0] |= change
    with pytest.raises(InputError, match=r"damaged: training\.features\[0\]"):
        load_model(json.dumps(document))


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
    assert loaded.predict(table, reasons=3).to_csv() == model.predict(table, reasons=3).to_csv()
    pd.testing.assert_frame_equal(loaded.coefficients, model.coefficients)
    assert loaded.to_json() == model.to_json()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 5}, "Update"),
        ({"format": "other"}, "not a Logit Lab"),
        ({"weights": [1]}, "one weight"),
        ({"threshold": float("nan")}, "threshold"),
    ],
)
def test_a_bad_model_file_names_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        load_model(json.dumps(json.loads((STORED / "model_v1.json").read_text()) | change))
