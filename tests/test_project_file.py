"""A project file restores everything, on any computer and in every later release."""

import io
import json
import shutil
import zipfile

import pytest
from helpers import CASES, ROOT
from hypothesis import given
from hypothesis import strategies as st
from tab import Tab

from core.datasets.library import from_folder
from core.notes import harmless
from pages.predict.download import Predictions
from ui.session.address import Navigate
from ui.session.catalogue import catalogue
from ui.session.choices import OpenDataset, Set, Tick
from ui.session.playing import Pin
from ui.session.project import SaveProject
from ui.session.results import my_run, scored
from ui.session.undo import Undo
from ui.session.work import Note, to_json

STORED = (ROOT / "tests" / "stored" / "project_v1.logitlab").read_bytes()
INDEX = "logitlab-project.json"


@pytest.mark.parametrize("again", [False, True], ids=["as stored", "saved again"])
def test_a_version_1_project_opens_whole(again):
    data = Tab().upload(STORED).download(SaveProject()) if again else STORED
    tab = Tab(forgetful=True).upload(data, "trial.logitlab")
    settings, study, view = tab.settings, tab.me.study, tab.me.view
    assert (tab.me.dataset.title, settings.target, settings.epochs) == ("na_is_a_place.csv", "cured", 120)
    assert (settings.features, settings.references) == (("dose", "region", "cover"), (("region", "NA"),))
    assert (tab.me.table["cover"].marks_found, settings.false_negative_cost) == (("Basic",), 5000)
    assert ([pin.learning_rate for pin in study.pins], study.epoch, study.case) == ([0.05], 30, {"dose": "0.7"})
    assert (view.page, view.knobs["lesson 3"]) == ("predict", {"rate": "0.25"})
    assert scored(tab.me).probability[0] == pytest.approx(0.375340, abs=1e-6)  # the saved model, on the second file
    assert tab.do(OpenDataset("drawn")).settings.points[-3:] == (1, 9, 0)


def test_a_version_1_project_with_the_classes_swapped_keeps_its_split():
    tab = Tab().upload(ROOT / "tests" / "stored" / "project_v1_swapped.logitlab")
    assert my_run(tab.me).weights == pytest.approx([0.18751101, -1.12510739, -1.48416083])
    assert tab.me.study.pins == (tab.settings,)


def test_a_version_2_project_opens_whole():
    tab = Tab(forgetful=True).upload(ROOT / "tests" / "stored" / "project_v2.logitlab")
    settings, (kept,) = tab.settings, tab.me.study.kept
    assert (settings.shapes, settings.keep) == ((("dose", "0.4_0.6"),), (("dose", ">", "0.1"),))
    assert (settings.merges[1], settings.learn_from) == (("region", "EU", "NA"), (("dose", "<=", "0.8"),))
    assert (settings.strength, kept.name, kept.settings.shapes) == ("auto", "Plain", ())
    assert tab.me.work.saved.threshold == 0.3


def test_a_version_3_project_opens_whole():
    tab = Tab(forgetful=True).upload(ROOT / "tests" / "stored" / "project_v3.logitlab")
    work = tab.me.work
    assert (work.report.title, work.report.remarks, work.report.ticks) == ("Trial", "Two\nlines", {"code": False})
    assert work.answers[1].result == "Wrong"
    header, *rows = tab.download(Predictions("csv")).decode("utf-8-sig").splitlines()
    assert (header.split(",")[-1], len(rows), work.uses_saved) == ("risk", 2, True)


def test_a_project_gives_the_same_predictions_and_can_be_undone():
    first = Tab().upload(CASES / "windows_german.csv").do(Set("degree", 2), Set("model", "run"))
    second = Tab().upload(CASES / "clean.csv").upload(first.download(SaveProject()), box="second")
    assert second.download(Predictions("csv")) == first.download(Predictions("csv"))
    assert second.do(Undo()).me.dataset.title == "clean.csv"


def test_a_project_holds_no_file_that_was_replaced():
    data = Tab().upload(CASES / "windows_german.csv").upload(CASES / "clean.csv").download(SaveProject())
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert [archive.read(name) for name in archive.namelist()[1:]] == [(CASES / "clean.csv").read_bytes()]
    assert b"geheilt" not in archive.read(INDEX)


def test_a_class_file_travels_with_the_project(tmp_path, monkeypatch):
    shutil.copy(CASES / "clean.csv", tmp_path / "week1.csv")
    with monkeypatch.context() as classroom:
        classroom.setitem(catalogue(), *next(from_folder(tmp_path)))
        data = Tab().do(OpenDataset("class/week1.csv"), Tick("age", False)).download(SaveProject())
        assert Tab().upload(data).me.work.carried == {}
        assert Tab().upload(CASES / "thousands.csv").upload(b"x,y\n1,a\n2,b\n", "week1.csv").me.titles["upload"] != (
            catalogue()["class/week1.csv"].title
        )
    at_home = Tab(forgetful=True).upload(data)
    assert (at_home.me.dataset.title, len(at_home.me.table), at_home.settings.features) == (
        "week1.csv (from a project)",
        40,
        ("dose",),
    )


def altered(change, without=""):
    source, saved = zipfile.ZipFile(io.BytesIO(STORED)), io.BytesIO()
    index = json.loads(source.read(INDEX))
    change(index)
    with zipfile.ZipFile(saved, "w") as archive:
        for name in source.namelist():
            if name != without:
                archive.writestr(name, json.dumps(index) if name == INDEX else source.read(name))
    return saved.getvalue()


def study(index):
    return index["upload"]["studies"][""]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (STORED[:-200], "cut off"),
        (altered(dict, without="files/2"), "cut off or damaged"),
        (altered(lambda index: index.update(version=4)), "Update Logit Lab"),
        (altered(lambda index: index.update(dataset="iris")), "choices are missing"),
        (altered(lambda index: index["view"].update(page="admin")), "damaged"),
        (altered(lambda index: study(index)["chosen"].update(penalty="L2")), "Penalty must be"),
        (altered(lambda index: study(index)["suggested"].update(target="gone")), "no column “gone”"),
        (altered(lambda index: index["seconds"]["upload"]["files"][0].update(member="", id="file 0")), "is missing"),
        (altered(lambda index: index["saved"]["file"].update(member="files/1")), "not a model file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_project_names_the_cause_and_replaces_nothing(data, cause):
    tab = Tab().upload(CASES / "clean.csv").upload(data)
    assert (cause in tab.notes, tab.me.dataset.title) == (True, "clean.csv"), tab.notes


@given(st.integers(60, len(STORED) - 1), st.integers(1, 255))
def test_a_changed_byte_gives_the_same_predictions_or_a_refusal(place, flip):
    tab = Tab().upload(STORED[:place] + bytes([STORED[place] ^ flip]) + STORED[place + 1 :])
    if "was not used" in tab.notes:
        assert tab.settings.dataset == "breast_cancer"
    else:
        assert scored(tab.me).probability[0] == pytest.approx(0.375340, abs=1e-6)


def test_a_projects_copy_of_a_class_file_never_hides_the_servers_newer_one(tmp_path, monkeypatch):
    shutil.copy(CASES / "clean.csv", tmp_path / "week1.csv")
    monkeypatch.setitem(catalogue(), *next(from_folder(tmp_path)))
    data = Tab().do(OpenDataset("class/week1.csv"), Pin()).download(SaveProject())
    (tmp_path / "week1.csv").write_text((CASES / "clean.csv").read_text() + "0.5,50,no\n")
    monkeypatch.setitem(catalogue(), *next(from_folder(tmp_path)))
    tab = Tab().upload(data)
    assert (len(tab.me.table), len(tab.me.study.pins)) == (40, 1)
    assert len(tab.do(Navigate("?dataset=class/week1.csv")).me.table) == 41


def test_a_note_from_a_model_can_stand_in_the_work():
    work = Tab().me.work.noting(Note("info", harmless("Left out 3 rows.", "Fill them.")))
    assert json.loads(to_json(work))["notes"][0]["text"] == "Left out 3 rows. Fill them."
