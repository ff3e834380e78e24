"""A link holds what is on screen, and keeps its meaning."""

import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import CASES, ROOT
from hypothesis import given
from hypothesis import strategies as st
from tab import Tab

from core.datasets.library import built_in, from_folder, link_presets
from core.links import decode, encode, from_query, to_query
from core.settings import DEFAULTS
from pages.learn import OpenInPlayground, OpenLesson
from ui.session.address import Navigate, address_of
from ui.session.catalogue import catalogue
from ui.session.choices import ChooseReference, OpenDataset, Set, Tick
from ui.session.looking import Go, SetEpoch, Turn
from ui.session.playing import Pin
from ui.session.results import my_run
from ui.session.targeting import ChooseTarget
from ui.session.undo import Undo
from ui.widgets.case_form import FillIn

STORED = [
    pair for path in sorted(ROOT.glob("tests/stored/links_v*.json")) for pair in json.loads(path.read_text()).items()
]


@pytest.mark.parametrize(("link", "weights"), STORED)
def test_stored_links_train_the_same_run_whatever_the_presets_become(link, weights, monkeypatch):
    for key, dataset in catalogue().items():
        improved = dataset.settings.but(learning_rate=0.0123, epochs=9, seed=8, size=50, features=[])
        monkeypatch.setitem(catalogue(), key, replace(dataset, settings=improved))
    tab = Tab().do(Navigate(f"?{link}"))
    assert tab.notes == ""
    np.testing.assert_allclose(my_run(tab.me).weights, weights, atol=1e-7)
    assert Tab().do(Navigate(tab.address)).settings == tab.settings


def test_every_dataset_has_frozen_settings_for_links():
    assert link_presets().keys() == built_in().keys()


def test_a_link_from_a_later_release_says_so():
    assert "newer Logit Lab" in Tab().do(Navigate("?v=99&dataset=iris")).notes


@pytest.mark.parametrize(
    "edits",
    [
        [OpenDataset("penguins"), Tick("species"), ChooseReference("species", "Gentoo"), Pin(), Set("seed", 3)],
        [OpenDataset("iris"), Tick("petal length (cm)", False), Tick("petal length (cm)"), SetEpoch("iris", 40)],
        [OpenDataset("penguins"), ChooseTarget("body_mass_g"), Set("cut", "4000"), Go("data")],
        [Go("evaluate"), Turn("evaluate", "tab", "calibration"), Set("false_negative_cost", "5000")],
        [Go("predict"), FillIn("mean radius", "12.5"), Turn("predict", "draw", 3)],
        [Go("learn"), OpenLesson(3), Turn("lesson 3", "rate", 0.25), Turn("lesson 3", "summed", True)],
    ],
)
def test_a_link_opens_what_the_sender_sees(edits):
    def screen(tab):
        view, study = tab.me.view, tab.me.study
        return view.place, view.knobs.get(view.place, {}), tab.settings, study.pins, study.case, study.epoch

    sender = Tab().do(*edits)
    receiver = Tab().do(Navigate(sender.address))
    assert (screen(receiver), receiver.address, receiver.notes) == (screen(sender), sender.address, "")
    assert screen(sender) != screen(Tab())


def test_a_link_says_nothing_of_an_upload_or_of_a_saved_model():
    tab = Tab().upload(CASES / "na_is_a_place.csv").do(Tick("age", False), ChooseReference("region", "NA"), Pin())
    assert tab.do(Go("predict"), FillIn("dose", "0.777")).address.count("&") == 3  # the dataset, rate and epochs
    tab.upload(ROOT / "tests" / "stored" / "model_v1.json").do(OpenDataset("iris"))
    tab.upload(ROOT / "tests" / "stored" / "model_v1.json").do(FillIn("dose", "0.777"))
    assert "dose" not in tab.address


@pytest.mark.parametrize("old", [False, True])
def test_a_lessons_link_works_when_the_sender_has_an_upload(old):
    link = Tab().upload(CASES / "clean.csv").do(Go("learn"), OpenLesson(4)).address
    receiver = Tab().do(Navigate("learn?dataset=upload&learning_rate=1&epochs=500&lesson=4" if old else link))
    assert (receiver.me.view.place, receiver.notes) == ("lesson 4", "")


def test_back_leaves_an_uploads_columns_and_pins():
    tab = Tab().upload(CASES / "clean.csv")
    earlier = tab.address
    tab.do(Tick("age", False), Pin(), Set("epochs", 9), Set("degree", 2), Navigate(earlier, by_history=True))
    assert (tab.settings.features, len(tab.me.study.pins)) == (("dose",), 1)
    assert (tab.settings.epochs, tab.settings.degree, tab.address) == (500, 1, earlier)


@pytest.mark.parametrize("edits", [[Navigate("?dataset=cookies")], [Go("learn"), OpenInPlayground()]])
def test_what_a_link_replaces_can_be_brought_back(edits):
    tab = Tab().do(OpenDataset("cookies"), Set("epochs", 9), *edits)
    assert (tab.settings.epochs, tab.do(Undo()).settings.epochs) == (300, 9)


def test_an_address_with_no_settings_changes_only_the_page():
    tab = Tab().do(OpenDataset("iris"), Set("epochs", 9), Navigate("evaluate?utm_source=mail"))
    assert (tab.me.view.page, tab.settings.dataset, tab.settings.epochs) == ("evaluate", "iris", 9)


def test_every_setting_survives_a_link():
    changed = DEFAULTS.but(
        size=50, noise=0.1, points=(1, 2.5, 0), target="a&b=c", positive=["x y", "é"], cut=-1.5, features=[],
        categorical=["a,b"], references={"a": "1"}, interactions=[("a", "b"), ("a", "c")], degree=2, fill_missing=True,
        test_share=0, seed=2**32 - 1, standardise=False, penalty="l1", strength=1e-7, learning_rate=0.1 + 0.2, epochs=0,
        optimiser="momentum", momentum=0.5, batch_size=3, summed=True, start=(-1e-9, 2), threshold=0.25, model="best",
        view="z", axes=["b"], landscape=True, landscape_axes=["c"], sweep=True,
        false_positive_cost=50, false_negative_cost=1e-9, negative=["z"], counts="n", trials="", failures="f",
        shapes={"a": [20, 30.5], "b": "log"}, merges={"a": [2, 3]}, keep=("a", ">=", 18), learn_from=[("b", "=", "a")],
        shuffled_last="a", judge="own",
    )  # fmt: skip
    assert set(vars(changed)) - set(changed.differences(DEFAULTS)) == {"dataset"}
    assert from_query(decode(encode(to_query(changed, DEFAULTS))), DEFAULTS) == (changed, [])
    assert "a" not in {text for texts in to_query(changed, DEFAULTS, private=True).values() for text in texts}


SQUARE = (0, 0, 0, 0.1, 10, 0, 10, 0.3, 1, 10, 10, 1)
SQUARE_DIGITS = "00000" + "00402" + "20207" + "20401"  # 2020 x + 20 y + class
SQUARE_NUMBERS = "0_0_0_0.1_10_0_10_0.3_1_10_10_1"
PRESET = link_presets()["drawn"]
TENTHS = st.integers(0, 100).map(lambda tenths: float(np.round(tenths * 0.1, 1)))


def through_a_link(points):
    link = encode(to_query(PRESET.but(points=points), PRESET, always=["points"]))
    settings, problems = from_query(decode(link), PRESET)
    assert (settings.points, problems) == (tuple(points), [])
    return link


def test_a_drawing_is_spelled_as_the_docs_say():
    assert through_a_link(SQUARE) == f"drawing={SQUARE_DIGITS}"
    assert through_a_link([2, 2, 0, 7, 7, 1]) == "drawing=0408014281"
    assert through_a_link([]) == "drawing="


@given(st.lists(st.tuples(TENTHS, TENTHS, st.sampled_from([0, 1])), max_size=200))
def test_any_drawing_takes_five_digits_a_point_and_keeps_its_order(rows):
    digits = through_a_link([value for row in rows for value in row]).removeprefix("drawing=")
    assert (len(digits), digits.strip("0123456789")) == (5 * len(rows), "")


@pytest.mark.parametrize("odd", [(1.25, 3, 0), (1, 0.1 + 0.2, 1), (1, 3, 2), (1, 3, 0.5), (1, 3)])
def test_points_off_the_grid_survive_a_link(odd):
    assert through_a_link((*SQUARE, *odd)).startswith(f"points={SQUARE_NUMBERS}_")


@pytest.mark.parametrize("digits", [SQUARE_DIGITS[:-1], SQUARE_DIGITS + "20402", "1_1_0", "-0001", "²" * 5])
def test_a_damaged_drawing_is_ignored_with_a_message(digits):
    tab = Tab().do(Navigate(f"?v=3&dataset=drawn&epochs=9&drawing={digits}"))
    assert (tab.settings.points, tab.settings.epochs) == (PRESET.points, 9)
    assert "The link's drawing=" in tab.notes


@pytest.mark.parametrize("first", [SQUARE, (*SQUARE, 1.25, 3, 0)], ids=["on the grid", "off it"])
def test_pins_repeat_no_drawing_that_they_share_and_keep_one_of_their_own(first):
    def with_points(points):
        return replace(tab.settings, points=points)

    tab = Tab().do(Navigate(f"?dataset=drawn&points={'_'.join(map(str, first))}"))
    pins = (with_points(first), with_points(PRESET.points), with_points((*SQUARE, 5, 5, 1)))
    address = address_of(tab.me.work.with_study(replace(tab.me.study, pins=pins)))
    assert ["drawing" in pin or "points" in pin for pin in decode(address)["pin"]] == [False, True, True]
    receiver = Tab().do(Navigate(address))
    assert (receiver.settings.points, receiver.me.study.pins, receiver.notes) == (first, pins, "")


@pytest.mark.parametrize(("version", "pinned"), [("", PRESET.points), ("v=2&", PRESET.points), ("v=3&", SQUARE)])
def test_a_pin_with_no_drawing_keeps_the_meaning_that_its_version_gave_it(version, pinned):
    tab = Tab().do(Navigate(f"?{version}dataset=drawn&points={SQUARE_NUMBERS}&pin=learning_rate%3D0.01"))
    for opened in (tab, Tab().do(Navigate(tab.address))):
        assert (opened.settings.points, opened.me.study.pins[0].points, opened.notes) == (SQUARE, pinned, "")


@pytest.mark.parametrize("version", ["", "v=2&"])
def test_older_versions_have_no_short_drawing(version):
    tab = Tab().do(Navigate(f"?{version}dataset=drawn&drawing={SQUARE_DIGITS}"))
    assert (tab.settings.points, tab.notes) == (PRESET.points, "")


def test_bad_values_in_a_link_fall_back_one_by_one():
    settings, problems = from_query(
        decode("epochs=1e9&learning_rate=nan&summed=maybe&seed=5&interactions=a&utm=x"), DEFAULTS
    )
    assert (settings, len(problems)) == (DEFAULTS.but(seed=5), 4)


def test_a_version_1_link_to_another_target_of_a_class_file(tmp_path, monkeypatch):
    (tmp_path / "week1.csv").write_text("x,side,cured\n" + "1,left,yes\n2,right,no\n3,left,no\n4,right,yes\n" * 5)
    monkeypatch.setitem(catalogue(), *next(from_folder(tmp_path)))
    tab = Tab().do(Navigate("?dataset=class/week1.csv&target=side&features=x&features=cured"))
    assert (tab.notes, tab.me.setup.problem.outcome.positive) == ("", ("right",))
