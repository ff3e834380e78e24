"""The Playground's pictures say what is so."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, random_frame, run_of
from hypothesis import given
from hypothesis import strategies as st
from tab import Tab

from core import read_table, train
from core.datasets.library import built_in
from core.explore.envelope import envelope
from core.explore.sweep import sweep
from core.figures.look import PLAIN, Look
from core.figures.parts import label_axis
from core.figures.player import ladder_stage, player
from core.fitting.descent import at_most
from ui.player.pins import pin_label
from ui.player.staging import stage_of
from ui.session.choices import OpenDataset
from ui.session.playing import Pin
from ui.session.results import my_run


def panel(run, name, look=PLAIN, **view):
    return next(one for one in player(run, run.settings.but(**view), look).panels if one.name == name)


def rows_trace(shown):
    return next(trace for trace in shown.data if "rows" in trace["meta"])


def trained_on(frame, **options):
    return train(read_table(frame), "y", **{"epochs": 200} | options)


def share_on_top(points, cells):
    """The share of orange among the points that are drawn last in each cell of a grid, and so can be seen."""
    spots = [np.digitize(points[axis], np.linspace(min(points[axis]), max(points[axis]), cells)) for axis in "xy"]
    return pd.Series(points["marker"]["color"]).groupby(spots).last().mean()


def test_every_voter_has_a_spot_near_their_own_values():
    points, voters = rows_trace(panel(run_of("election"), "surface")), pd.read_csv(ROOT / "data" / "election.csv")
    voters = voters.iloc[points["meta"]["rows"]]
    assert len(set(zip(points["x"], points["y"], strict=True))) == 944
    assert points["x"].round().tolist() == voters["own views (1 left to 7 right)"].tolist()
    assert points["y"].round().tolist() == voters["income band (1 to 24)"].tolist()
    assert points["marker"]["color"].tolist() == (voters.vote == "Dole").tolist()


@pytest.mark.parametrize("kind", ["whole numbers", "categories", "a crowd", "a pile at zero"])
def test_no_class_hides_another(kind):
    random = np.random.default_rng(0)
    values = {
        "whole numbers": random.integers(1, 4, (2, 5000)),
        "categories": random.choice(["p", "q", "r"], (2, 5000)),
        "a crowd": random.random((2, 5000)),
        "a pile at zero": random.random((2, 5000)) * (random.random(5000) < 0.3),
    }[kind]
    frame = pd.DataFrame({"a": values[0], "b": values[1], "y": np.arange(5000) >= 3500})  # sorted by class
    points = rows_trace(panel(trained_on(frame, features=["a", "b"]), "surface"))
    assert len(set(zip(points["x"], points["y"], strict=True))) == len(points["x"]) > 900
    assert share_on_top(points, 14) == pytest.approx(0.3, abs=0.12)


def test_a_lone_point_stands_exactly_at_its_values():
    points = rows_trace(panel(run_of("blobs"), "surface"))
    table = built_in()["blobs"].table(built_in()["blobs"].settings).frame
    assert points["x"].tolist() == table.x[points["meta"]["rows"]].tolist()


def test_many_features_open_with_each_row_at_its_own_log_odds_and_the_weights_as_bars():
    frame = random_frame(3)
    run = trained_on(frame)
    points = rows_trace(panel(run, "surface"))
    live = points["meta"]["live"]["x"]
    chance = run.model.predict(read_table(frame)).probability[points["meta"]["rows"]]
    np.testing.assert_allclose(live["weights"][-1] @ live["across"], np.log(chance / (1 - chance)), atol=1e-9)
    bars = panel(run, "weights")
    lengths = sum(trace["meta"]["live"]["x"]["row"] for trace in bars.data)
    assert bars.layout["xaxis"]["title"]["text"] == "standardised weight"
    assert np.abs(lengths[-1]).tolist() == sorted(np.abs(run.weights[1:]), reverse=True)
    assert np.abs(lengths[0]).max() < 0.05


def test_a_slice_starts_on_the_two_strongest_features():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(900, 3)) * [1000, 1, 0.001], columns=["weak", "none", "strong"])
    frame["sex"] = random.choice(["f", "m"], 900)
    frame["y"] = random.logistic(size=900) < frame.weak / 5000 + 1000 * frame.strong + 4 * (frame.sex == "f") - 2
    layout = panel(trained_on(frame), "surface", view="map").layout
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["sex", "strong"]


def test_hollow_means_a_test_row_and_nothing_else():
    run = run_of("breast_cancer")
    assert set(rows_trace(panel(run, "surface"))["marker"]["symbol"]) == {0, 5}
    detailed = panel(run, "surface", Look(detailed=True))
    points = rows_trace(detailed)
    assert set(points["meta"]["rows"][points["marker"]["symbol"] >= 100]) == set(run.setup.test.index)
    assert [
        trace["name"] for trace in detailed.data if str(trace.get("marker", {}).get("symbol")) == "circle-open"
    ] == ["test row"]


@pytest.mark.parametrize(("epochs", "size"), [(30_000, 200), (3000, 2000)])
def test_a_thinned_zigzag_is_drawn_as_its_envelope(epochs, size):
    run = run_of("blobs", size=size, noise=1, learning_rate=14, epochs=epochs, test_share=0)
    X, y, w, last = run.setup.training.rows.X, run.setup.training.rows.y, run.weights, []
    for _ in range(2):
        w = w - 14 * X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y)
        last.append(np.logaddexp(0, (1 - 2 * y) * (X @ w)).mean())
    assert max(last) - min(last) > 0.005
    line = panel(run, "loss").data[-1]
    drawn = pd.Series(line["y"]).groupby(line["x"]).agg(["min", "max"]).loc[epochs // 3 : epochs - 10]
    np.testing.assert_allclose(drawn, np.tile(sorted(last), (len(drawn), 1)), atol=1e-4)


@given(st.lists(st.floats(0, 1), min_size=40, max_size=400))
def test_an_envelope_stays_within_its_curve_and_a_falling_curve_has_none(values):
    epochs, kept, values = np.arange(len(values)), at_most(len(values), 30), np.array(values)
    low, high = envelope(epochs, values, kept)
    assert np.all([values.min() <= low, low <= values[kept], values[kept] <= high, high <= values.max()])
    falling = np.sort(values)[::-1]
    np.testing.assert_array_equal(envelope(epochs, falling, kept), [falling[kept]] * 2)


def test_every_level_has_a_label_of_its_own_and_room_for_it():
    levels = [f"Department of rather long names, number {n}" for n in range(40)]
    text = "job,age,y\n" + "".join(f'"{levels[n % 40]}",{n % 37},{n % 3 == 0}\n' for n in range(800))
    shown = panel(trained_on(pd.read_csv(io.StringIO(text)), features=["job", "age"]), "surface")
    assert len(set(shown.layout["yaxis"]["ticktext"])) == 40
    assert shown.height > 40 * 12


@pytest.mark.parametrize(
    ("changes", "label"),
    [
        ({}, "this run"),
        ({"learning_rate": 0.01, "view": "z"}, "learning rate 0.01"),
        ({"features": [*"abcde", "g"]}, "with g, without f"),
        ({"optimiser": "adam", "momentum": 0.1, "epochs": 9}, "Adam, epochs 9"),
        ({"penalty": "l2", "strength": 2}, "L2 penalty, strength 2"),
        ({"interactions": [("a", "b")]}, "with a × b"),
        ({"start": (1, -2.5)}, "start 1 and -2.5"),
        ({"threshold": 0.2}, "threshold 0.2"),
    ],
)
def test_a_pins_label_names_what_differs(changes, label):
    current = built_in()["blobs"].settings.but(features=list("abcdef"))
    assert pin_label(current.but(**changes), current) == label


def test_an_outlier_does_not_widen_the_spreading():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": random.integers(18, 79, 800), "b": random.integers(0, 4, 800), "y": random.random(800) < 0.5}
    )
    frame.loc[0, "a"] = 8765
    points = rows_trace(panel(trained_on(frame), "surface"))
    assert np.abs(points["x"] - frame.a[points["meta"]["rows"]]).max() <= 0.5


def test_the_map_holds_a_test_row_beyond_the_training_rows():
    frame = random_frame(4)[["tiny", "huge", "y"]]
    frame.loc[trained_on(frame).setup.test.index[0], "huge"] = 5e6
    assert panel(trained_on(frame), "surface").layout["yaxis"]["range"][1] > 5e6


def test_no_row_or_bar_leaves_its_chart_in_mid_run_and_the_ladder_counts_those_that_do():
    run = run_of("election", learning_rate=100, view="z")
    z = run.path.weights @ run.setup.training.rows.X.T
    assert panel(run, "surface").layout["xaxis"]["range"][1] > np.abs(z).max()
    assert panel(run, "weights").layout["xaxis"]["range"][1] > np.abs(run.path.weights[:, 1:]).max()
    calm = run_of("election", view="z")
    words, counts, _ = ladder_stage(calm, calm.settings, sweep(calm.setup, calm.settings)).panels[0].caption
    assert (words, counts["values"][0], counts["values"].max() > 100) == ("Rows beyond the axis: ", 0, True)


@given(st.lists(st.text("ab ", max_size=40), unique=True, max_size=8))
def test_shortened_labels_stay_distinct(middles):
    labels = [f"Department of the {middle} Arts and Science" for middle in middles]
    assert len(set(label_axis("", labels, longest=24)["ticktext"])) == len(labels)


@pytest.mark.parametrize("dataset", ["blobs", "cookies"])
def test_the_current_run_is_drawn_over_its_pins(dataset):
    tab = Tab().do(OpenDataset(dataset), Pin())
    for shown in stage_of(tab.me, my_run(tab.me)).panels:
        names = [trace.get("name") for trace in shown.data]
        assert (names[-1].startswith("Pin"), "Pin 1: this run" in names) == (False, True)
