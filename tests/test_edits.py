"""Every edit lands once and in order, and what it replaces can be brought back."""

import gc
from dataclasses import replace

import pytest
from helpers import CASES, ROOT
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st
from tab import Tab

from core import InputError
from pages.evaluate.threshold import ThresholdFromCosts
from pages.predict.take_away import TakeModel
from ui.session.address import Navigate
from ui.session.cache import CACHES, Cache
from ui.session.choices import Include, OpenDataset, Reset, Set, Step, Tick
from ui.session.drawing import Draw
from ui.session.exchange import Connection, Forget, Numbered, answer
from ui.session.files import Receive, RemoveSecond
from ui.session.looking import Go, SetEpoch
from ui.session.playing import ClearPins, Pin
from ui.session.results import scored, uses_saved
from ui.session.targeting import ChooseTarget
from ui.session.undo import Redo, Undo
from ui.session.work import File

EDITS = st.sampled_from(
    [
        *map(OpenDataset, ("iris", "drawn", "xor", "upload")),
        *(Step("epochs", by) for by in (100, -100)),
        *(Set("learning_rate", text) for text in ("0.03", "fast")),
        *(Tick(name, on) for name in ("x", "dose") for on in (True, False)),
        *(Draw(value=point) for point in ((1, 1), (9, 2))),
        *(ChooseTarget("age"), Set("degree", 2), Go("data"), Pin(), ClearPins(), Reset(), Undo(), Redo()),
        *(Receive(box, (File("file 0", "clean.csv", 512),)) for box in ("upload", "second")),
        RemoveSecond(),
    ]
)


@trials(max_examples=40)
@given(st.lists(EDITS, min_size=4, max_size=14))
def test_edits_give_the_same_work_together_repeated_or_across_restarts(edits):
    together, apart = Tab(), Tab(forgetful=True)
    for tab in (together, apart):
        tab.hold(CASES / "clean.csv")
    for count in (2, 2, 1):  # the start of the same edits, heard again before any acknowledgement
        answer(together.message(*edits[:count]), together.connection, together)
    together.do(*edits)
    for edit in edits:
        apart.do(edit)
    assert (together.work, together.address, together.number) == (apart.work, apart.address, len(edits))
    assert apart.me.setup.training.rows.X.size > 0


def test_steps_add_up_from_wherever_the_setting_stands():
    tab = Tab().do(*[Step("epochs", 100)] * 10, OpenDataset("iris"), Step("epochs", 100))
    assert tab.settings.epochs == 1100
    assert tab.do(OpenDataset("breast_cancer")).settings.epochs == 1500


@pytest.mark.parametrize(
    ("typed", "number"), [("5,000", 5000), ("0,5", 0.5), ("0,125", 0.125), (" 1 200.5", 1200.5), ("2e-3", 0.002)]
)
def test_numbers_are_read_as_people_type_them(typed, number):
    assert Tab().do(Set("false_negative_cost", typed)).settings.false_negative_cost == number


@pytest.mark.parametrize("typed", ["", "0", "-3", "lots", "nan", "inf"])
def test_a_rejected_cost_stays_in_its_box_and_sets_no_threshold(typed):
    tab = Tab().do(Set("false_positive_cost", "50"), Set("false_negative_cost", typed), ThresholdFromCosts())
    assert (tab.settings.threshold, tab.me.view.rejected["false_negative_cost"].text) == (0.5, typed)
    assert "above 0. Nothing was changed" in tab.notes
    tab.do(Set("false_negative_cost", "5,000"), ThresholdFromCosts())
    assert (round(tab.settings.threshold, 4), tab.me.view.rejected) == (0.0099, {})


def test_a_warning_outlasts_edits_made_too_soon_to_have_read_it():
    tab = Tab().do(Draw(value=(1, 1)))
    message = tab.message(Step("epochs", 100))
    hurried = replace(message, edits=(replace(message.edits[0], hurried=True),))
    assert "only in Draw your own" in answer(hurried, Connection(Cache()), tab)[0].work.notes[0].text
    assert tab.do(Step("epochs", 100)).notes == ""


@pytest.mark.parametrize("edit", [{"do": "Nothing"}, {"do": "Set"}, {"do": "Go", "value": "away"}, {}])
def test_an_edit_that_makes_no_sense_is_acknowledged_with_a_note(edit):
    tab = Tab()
    me, reply = answer(replace(tab.message(), edits=(Numbered(1, edit),)), tab.connection, tab)
    assert (reply["number"], me.work.notes[0].kind) == (1, "error")


def test_each_dataset_keeps_its_own_work():
    tab = Tab().upload(CASES / "clean.csv").do(Tick("age", False), Pin(), Set("seed", 4), SetEpoch("upload", 9))
    tab.do(OpenDataset("drawn"), Draw(value=(1, 9)), OpenDataset("iris"), Pin(), OpenDataset("upload"))
    assert (tab.settings.features, tab.settings.seed, tab.me.study.epoch) == (("dose",), 4, 9)
    assert [pin.seed for pin in tab.me.study.pins] == [1]
    assert tab.do(OpenDataset("drawn")).settings.points[-3:] == (1, 9, 0)


def test_an_interaction_comes_back_with_its_feature():
    tab = Tab().do(OpenDataset("xor"), Tick("x", False))
    assert tab.settings.interactions == ()
    assert tab.do(Tick("x")).settings.interactions == (("x", "y"),)
    assert tab.do(Include("interactions", ["x", "y"], False)).settings.interactions == ()


@pytest.mark.parametrize("forgetful", [False, True])
def test_undo_goes_back_through_wrong_uploads_and_leaves_later_work(forgetful):
    tab = Tab(forgetful).upload(CASES / "clean.csv").do(Tick("age", False), Pin())
    tab.upload(CASES / "windows_german.csv").upload(CASES / "weekend_dummies.csv")
    tab.do(OpenDataset("iris"), Set("epochs", 7), Undo(), Undo())
    assert (tab.me.dataset.title, tab.settings.features, len(tab.me.study.pins)) == ("clean.csv", ("dose",), 1)
    assert tab.me.work.studies["iris"].settings.epochs == 7
    assert tab.do(Redo()).me.dataset.title == "windows_german.csv"


@pytest.mark.parametrize("replacing", [ClearPins(), Reset(), ChooseTarget("petal width (cm)")])
def test_undo_brings_back_pins(replacing):
    tab = Tab().do(OpenDataset("iris"), Set("epochs", 7), Pin(), replacing)
    assert tab.me.study.pins == ()
    assert [pin.epochs for pin in tab.do(Undo()).me.study.pins] == [7]


def test_a_second_file_is_scored_as_soon_as_it_can_be():
    model = Tab().upload(CASES / "na_is_a_place.csv").download(TakeModel("model"))
    tab = Tab().upload(CASES / "new_rows.csv", box="second")
    with pytest.raises(InputError, match="mean radius"):
        scored(tab.me)
    tab.upload(model, "model.json")
    assert scored(tab.me).probability[0] == pytest.approx(0.375340, abs=1e-6)
    assert len(scored(tab.do(OpenDataset("breast_cancer")).me).table) == 569  # the file went with the model


def test_a_download_holds_the_edits_before_it_and_none_after():
    tab = Tab().do(Set("threshold", "0.25"), TakeModel("model"), Set("threshold", "0.75"))
    assert b'"threshold": 0.25' in tab.connection.cache.deliveries[2][1]


def test_a_file_that_the_browser_lost_is_named_and_its_choices_wait_for_it():
    tab = Tab(forgetful=True).upload(CASES / "clean.csv").do(Tick("age", False))
    tab.files["file 0"] = None
    with pytest.raises(InputError, match=r"“clean\.csv” any more"):
        len(tab.do().me.table)
    assert tab.upload(CASES / "clean.csv").settings.features == ("dose",)


def test_a_file_past_the_limit_is_refused_unseen():
    tab = Tab().do(Receive("upload", (File("huge", "huge.csv", 2**31),)))
    assert ("the limit is 1,024 MB" in tab.notes, tab.asked) == (True, [])


def test_the_server_holds_only_files_in_use_and_drops_them_with_the_visitor():
    tab = Tab()
    answer(replace(tab.message(), tab="secret"), tab.connection, tab)
    cache = CACHES["secret"]
    tab.connection.tab = ""
    for name in ("clean.csv", "thousands.csv", "weekend_dummies.csv"):
        tab.upload(CASES / name)
    assert (sorted(cache.files), len(cache.tables)) == (["file 1", "file 2"], 1)  # one is for Undo
    tab.do(Forget("secret"))
    assert (cache.files, cache.tables, cache.results, "weekend" in tab.work) == ({}, {}, {}, False)

    answer(replace(tab.message(), tab="other"), Connection(Cache()), tab)
    gc.collect()
    assert "other" not in CACHES


def test_undo_brings_back_a_point_and_leaves_all_that_came_after():
    tab = Tab().do(OpenDataset("drawn"))
    drawing = tab.settings.points
    tab.do(Draw(value=(2, 3)), Draw(value=(1, 9)), Set("learning_rate", "0.7"), Pin(), Undo(), Undo())
    assert (tab.settings.points, tab.settings.learning_rate, len(tab.me.study.pins)) == (drawing, 0.7, 1)
    assert tab.do(Redo(), Redo()).settings.points == (*drawing[3:], 1, 9, 0)


def test_undo_after_a_wrong_target_keeps_the_upload():
    tab = Tab().upload(CASES / "clean.csv").do(ChooseTarget("age"), Set("epochs", 9), Undo())
    assert (tab.settings.target, tab.settings.features, tab.settings.epochs) == ("cured", ("dose", "age"), 9)


def test_what_undo_took_away_outlasts_other_replacements():
    tab = Tab(forgetful=True).upload(CASES / "clean.csv").do(Undo(), Set("epochs", 9), Reset())
    assert (tab.reply["files"], len(tab.do(Redo()).me.table)) == (["file 0"], 40)


def test_a_step_from_one_upload_is_never_applied_to_another():
    tab = Tab().upload(CASES / "clean.csv").do(ChooseTarget("age"), Undo()).upload(CASES / "windows_german.csv")
    assert ("another table" in tab.do(Redo()).notes, tab.settings.target) == (True, "geheilt")


def test_each_target_keeps_its_positive_class():
    tab = Tab().upload(CASES / "clean.csv").do(Set("positive", "no"), ChooseTarget("age"), Set("cut", "40"))
    assert tab.do(ChooseTarget("cured")).me.setup.problem.outcome.labels[1] == "no"
    assert tab.do(ChooseTarget("age")).settings.cut == 40


def test_a_rejected_value_is_also_named_in_a_note_since_its_box_may_go():
    assert "“20” was not used. Threshold must be" in Tab().do(Set("threshold", "20")).notes


def test_each_dataset_keeps_its_own_second_file():
    tab = Tab().upload(CASES / "clean.csv").upload(CASES / "decimal_comma.csv", box="second").do(OpenDataset("iris"))
    assert len(scored(tab.me).table) == 150
    assert tab.do(OpenDataset("upload")).me.work.second.name == "decimal_comma.csv"
    assert tab.upload(CASES / "windows_german.csv").me.work.second is None
    assert tab.do(Undo()).me.work.second.name == "decimal_comma.csv"


def test_a_second_file_that_came_before_its_training_table_is_scored():
    tab = Tab().upload(CASES / "new_rows.csv", box="second").upload(CASES / "na_is_a_place.csv")
    assert scored(tab.me).probability[0] == pytest.approx(0.375340, abs=1e-6)


def test_a_loaded_model_stays_in_use_for_a_new_version_of_the_table():
    tab = Tab().upload(CASES / "clean.csv").upload(ROOT / "tests" / "stored" / "model_v1.json")
    assert [uses_saved(tab.upload(CASES / name).me) for name in ("clean.csv", "windows_german.csv")] == [True, False]


def test_an_old_refusal_does_not_take_the_next_undo():
    tab = Tab().upload(CASES / "clean.csv").upload(b"x,y\n1,a\n2,a\n").do(ChooseTarget("age"), Undo())
    assert tab.settings.target == "cured"


def test_an_optimiser_brings_its_own_rate_unless_the_user_chose_one():
    tab = Tab().do(OpenDataset("election"))
    assert [tab.do(Set("optimiser", way)).settings.learning_rate for way in ("newton", "plain")] == [1, 0.3]
    assert tab.do(Set("learning_rate", 0.02), Set("optimiser", "newton")).settings.learning_rate == 0.02


@pytest.mark.parametrize("edit", [Set("standardise", False), Set("degree", 2), Tick("mean area")])
def test_the_first_start_goes_when_its_weights_would_mean_something_else(edit):
    tab = Tab()
    assert (len(tab.do(Set("seed", 2)).settings.start), tab.do(edit).settings.start, tab.notes) == (3, (), "")


@pytest.mark.parametrize("uploads", [False, True])
def test_back_does_not_turn_an_optimisers_rate_into_a_chosen_one(uploads):
    tab = Tab().upload(CASES / "clean.csv") if uploads else Tab().do(OpenDataset("iris"))
    with_adam = tab.do(Set("optimiser", "adam")).address
    tab.do(Set("optimiser", "newton"), Navigate(with_adam, by_history=True))
    assert (tab.settings.learning_rate, tab.do(Set("optimiser", "newton")).settings.learning_rate) == (0.1, 1)
