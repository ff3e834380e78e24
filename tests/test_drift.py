"""Drift speaks up when a file differs enough to matter, and only then."""

import numpy as np
import pandas as pd
import pytest
from helpers import random_frame

from core import fit, load_model, read_table


def frame_of(seed, rows):
    return random_frame(seed, rows).assign(noise=np.random.default_rng([seed, 1]).normal(size=rows))


TRAINING, NEW = frame_of(1, 20_000), frame_of(2, 4000)
FIRST_FIFTH = NEW.index < 800


@pytest.fixture(scope="module")
def model():
    return load_model(fit(read_table(TRAINING), "y").to_json())


def drift(model, frame):
    return model.predict(read_table(frame)).drift


@pytest.mark.parametrize("rows", [1, 2, 5, 12, 40, 300, 4000])
def test_more_of_the_same_is_quiet(model, rows):
    small = fit(read_table(TRAINING[:60]), "y")
    assert not any(drift(one, NEW.sample(rows, random_state=seed)) for one in (model, small) for seed in range(3))


def test_a_trivial_shift_or_an_idle_column_is_quiet(model):
    assert not drift(model, TRAINING.assign(huge=TRAINING.huge + 1e4))  # ten standard errors, a tenth of a deviation
    assert not drift(model, NEW.assign(noise=(NEW.noise + 2).mask(FIRST_FIFTH)))
    assert not drift(model, NEW.assign(tied=NEW.tied.replace(4, 4.1)))


def test_a_shift_is_named_with_how_far_it_moves_the_predictions(model):
    shifted = NEW.assign(huge=NEW.huge + 1e5)
    found = drift(model, shifted)
    before, after = (model.predict(read_table(frame)).probability.mean() for frame in (NEW, shifted))
    assert found.columns == ["huge"]
    assert found.changes[0].moves == pytest.approx(after - before, abs=0.01)
    assert f"is {after:.1%}, against {TRAINING.y.mean():.1%} in training" in found.headline
    assert "or more in" in found.sentences[0]
    assert found.changes[0].affects == pytest.approx(before - after, abs=0.01)
    assert "mostly down" in str(found)


@pytest.mark.parametrize("change", [{"group": NEW.group + "?"}, {"huge": np.nan}, {"huge": 3 * NEW.huge - 1e6}])
def test_a_change_that_leaves_the_mean_alone_is_ranked_by_what_it_does_to_rows(model, change):
    before, after = (model.predict(read_table(frame)).probability for frame in (NEW, NEW.assign(**change)))
    (alone,) = drift(model, NEW.assign(**change)).changes
    assert alone.affects == pytest.approx(np.abs(after - before).mean(), rel=0.15)
    assert "some up and some down" in alone.sentence
    nudged = NEW.assign(**change, tied=NEW.tied.mask(FIRST_FIFTH, 4))
    assert drift(model, nudged).columns == [*change, "tied"]


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        ({"group": "b"}, "shift", f"“b” in 100% of rows, against {(TRAINING.group == 'b').mean():.0%}"),
        ({"group": NEW.group.mask(FIRST_FIFTH, "d")}, "new levels", "never saw, “d”, in 20% of rows"),
        ({"tiny": NEW.tiny.mask(FIRST_FIFTH)}, "gaps", "missing in 20% of rows, against 0%"),
        ({"tied": NEW.tied.mask(FIRST_FIFTH, 7)}, "outside", "range, 0 to 4, in 20% of rows"),
        ({"huge": 2 * NEW.huge - 5e5}, "shift", "in training"),
    ],
)
def test_each_kind_of_change_is_found(model, change, kind, words):
    (found,) = drift(model, NEW.assign(**change)).changes
    assert (found.column,) == tuple(change)
    assert kind in found.kinds
    assert words in found.sentence


def test_gaps_that_training_had_too_are_no_drift():
    """Though its incomplete rows were left out, and are unlike the others."""
    frame = NEW.assign(tiny=NEW.tiny.mask((NEW.group == "b") & (NEW.tied > 0)))
    assert not drift(fit(read_table(frame), "y"), frame)


def test_the_rows_set_apart_by_a_column_are_not_training_data():
    model = fit(read_table(NEW), "y", learn_from=[("tied", "<", "3")], features=["tied", "huge"])
    assert not drift(model, NEW[NEW.tied < 3])
    assert drift(model, NEW[NEW.tied >= 3]).columns == ["tied"]


def test_counted_rows_count_as_cases():
    counted = pd.DataFrame({"dose": [1, 2, 3, 4], "ill": [90, 20, 20, 16], "of": [900, 60, 40, 20]})
    model = fit(read_table(counted), "ill", trials="of")
    assert not drift(model, counted[["dose", "of"]])
    assert "cases" in drift(model, counted.assign(of=500)).sentences[0]


def test_a_column_that_leaves_rows_with_no_prediction_comes_first():
    model = fit(read_table(NEW), "y", shapes={"huge": "log"})
    found = drift(model, NEW.assign(huge=NEW.huge.mask(FIRST_FIFTH, -NEW.huge), group="b"))
    assert found.columns == ["huge", "group"]
    assert "leaves 20.0% of rows with no prediction" in found.sentences[0]
