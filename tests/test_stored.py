"""What users keep, model files and links, must open whole in every later release."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, case, hostile_frame, run_of

from core import InputError, fit, load_model, read_table
from core.datasets.library import built_in
from core.links import decode, encode, from_query, to_query
from core.settings import DEFAULTS

STORED = ROOT / "tests" / "stored"


def test_a_version_1_model_still_opens():
    model = load_model(STORED / "model_v1.json")
    assert model.predict(case("new_rows")).probability[0] == pytest.approx(0.375340, abs=1e-6)
    assert round(model.coefficients.estimate["dose"], 4) == 3.2983


@pytest.mark.parametrize(
    "make",
    [
        lambda: (fit(case("clean"), "cured", degree=2, threshold=0.3, seed=9), case("clean")),
        lambda: (fit(read_table(hostile_frame()), "*y*"), read_table(hostile_frame())),
        lambda: (fit(built_in()["sea_lions"].fixed, "sex"), built_in()["sea_lions"].fixed),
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
        ({"version": 2}, "Update"),
        ({"format": "other"}, "not a Logit Lab"),
        ({"weights": [1]}, "one weight"),
        ({"threshold": float("nan")}, "threshold"),
    ],
)
def test_a_bad_model_file_names_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        load_model(json.dumps(json.loads((STORED / "model_v1.json").read_text()) | change))


@pytest.mark.parametrize(("link", "weights"), json.loads((STORED / "links_v1.json").read_text()).items())
def test_version_1_links_still_train_the_same_run(link, weights):
    query = decode(link)
    dataset = query["dataset"][0]
    settings, problems = from_query(query, built_in()[dataset].settings)
    assert problems == []
    np.testing.assert_allclose(
        run_of(dataset, **settings.differences(built_in()[dataset].settings)).weights, weights, atol=1e-7
    )


def test_every_setting_survives_a_link():
    changed = DEFAULTS.but(
        size=50, noise=0.1, points=(1, 2.5, 0), target="a&b=c", positive=["x y", "é"], cut=-1.5, features=[],
        categorical=["a,b"], references={"a": "1"}, interactions=[("a", "b"), ("a", "c")], degree=2, fill_missing=True,
        test_share=0, seed=2**32 - 1, standardise=False, penalty="l1", strength=1e-7, learning_rate=0.1 + 0.2, epochs=0,
        optimiser="momentum", momentum=0.5, batch_size=3, summed=True, start=(-1e-9, 2), threshold=0.25, model="best",
        view="z", axes=["b"], landscape=True, landscape_axes=["c"], sweep=True, lesson=3, present=True,
    )  # fmt: skip
    assert set(vars(changed)) - set(changed.differences(DEFAULTS)) == {"dataset"}
    assert from_query(decode(encode(to_query(changed, DEFAULTS))), DEFAULTS) == (changed, [])
    assert "a" not in {text for texts in to_query(changed, DEFAULTS, private=True).values() for text in texts}


def test_bad_values_in_a_link_fall_back_one_by_one():
    settings, problems = from_query(
        decode("epochs=1e9&learning_rate=nan&summed=maybe&seed=5&interactions=a&utm=x"), DEFAULTS
    )
    assert (settings, len(problems)) == (DEFAULTS.but(seed=5), 4)
