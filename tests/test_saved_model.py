"""Next month: a saved model and a new file come to a fresh tab."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import CASES, ROOT
from scipy.special import expit
from statsmodels.formula.api import logit
from tab import Tab

from core import InputError, fit, load_model, read_table
from core.explain.overlap import inflation_from_covariance
from core.explain.saved import typical_effect, typical_importances
from pages.explain.odds import OddsTable
from pages.predict.take_away import TakeModel
from ui.session.answers import Answered
from ui.session.choices import OpenDataset, Reset, Set
from ui.session.corrections import Rename
from ui.session.explaining import averages_table, stand_in_rows, standing
from ui.session.files import Receive, RemoveSecond
from ui.session.judging import SetSavedThreshold, evaluation
from ui.session.output import Output
from ui.session.project import SaveProject
from ui.session.report_choices import ReportChoices
from ui.session.results import best_fit, saved_model, scored, scored_title
from ui.session.retraining import Retrain
from ui.session.saved import LeaveSaved
from ui.session.undo import Redo, Undo
from ui.session.work import to_json


def month(seed, rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": random.normal(50, 10, rows).round(1), "plan": random.choice(["a", "b", "c"], rows)})
    frame["years"] = (frame.age + random.normal(0, 2, rows)).round(1)
    frame["noise"] = random.normal(size=rows).round(3)
    return frame.assign(left=(random.random(rows) < expit((frame.age - 50) / 8 + (frame.plan == "b"))).astype(int))


OLD, NEW = month(1), month(2, 200)
FEATURES = ["age", "plan", "years"]
MODEL = fit(read_table(OLD), "left", features=FEATURES, threshold=0.4).to_json()
REFERENCE = logit("left ~ age + plan + years", OLD).fit(disp=0)
LABELLED, UNLABELLED = NEW.to_csv(index=False), NEW.drop(columns="left").to_csv(index=False)


def in_use(table=LABELLED):
    return Tab().upload(MODEL, "model.json").upload(table, "new.csv")


def changed(tab, work):
    tab.work, tab.connection.applied = to_json(work), None
    return tab.do()


@pytest.mark.parametrize("table", [LABELLED, UNLABELLED], ids=["with classes", "without"])
@pytest.mark.parametrize("box", ["upload", "second"])
@pytest.mark.parametrize("order", ["model first", "table first", "together"])
def test_a_model_and_a_table_meet_in_any_box_and_order(order, box, table):
    tab = Tab(forgetful=True)
    files = [tab.hold(table, "new.csv"), tab.hold(MODEL, "Pasted text")][:: -1 if order == "model first" else 1]
    tab.do(*([Receive(box, tuple(files))] if order == "together" else [Receive(box, (file,)) for file in files]))
    assert (tab.me.work.subject, tab.me.work.refused) == ("saved", None)
    np.testing.assert_allclose(scored(tab.me).probability, REFERENCE.predict(NEW), rtol=1e-6)
    assert len(scored(tab.do(OpenDataset("breast_cancer")).me).table) == 569
    assert scored_title(tab.do(OpenDataset("saved")).me) == "new.csv"


def test_a_table_that_was_refused_is_scored_when_the_model_comes():
    tab = Tab().upload(NEW[FEATURES][:1].to_csv(index=False))
    assert tab.me.work.refused
    assert scored(tab.upload(MODEL).me).probability == pytest.approx(REFERENCE.predict(NEW[:1]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_model_is_told_by_its_content(encoding):
    assert Tab().upload(f"\n {MODEL}".encode(encoding), "model.csv").me.work.uses_saved


@pytest.mark.parametrize("header", ["[id],age", "{a},age", "[1],[2]"])
def test_a_table_that_starts_with_a_bracket_is_still_a_table(header):
    assert len(Tab().upload(f"{header}\n1,0\n2,1\n", box="second").me.work.second.files) == 1


@pytest.mark.parametrize("box", ["upload", "second"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MODEL[:300], "cut off"),
        (MODEL.replace('"weights"', '"wights"'), "damaged"),
        (json.dumps(json.loads(MODEL) | {"version": 99}), "Update Logit Lab"),
        ('{"a": 1}', "not a Logit Lab model"),
        ('[{"age": 1}]', "not a Logit Lab model"),
        ("[1, 2]", "not a Logit Lab model"),
        ("{}", "not a Logit Lab model"),
    ],
    ids=range(7),
)
def test_other_json_names_its_fault_and_replaces_nothing(text, cause, box):
    tab = in_use()
    before = replace(tab.me.work, notes=())
    assert cause in tab.upload(text, box=box).notes
    assert replace(tab.me.work, notes=()) == before


def test_two_models_at_once_are_refused():
    tab = Tab()
    assert "one model" in tab.do(Receive("upload", (tab.hold(MODEL), tab.hold(MODEL)))).notes


def test_a_model_with_no_file_never_scores_an_unrelated_dataset():
    tab = Tab().upload(CASES / "thousands.csv").upload(MODEL)
    for one in (tab, Tab().upload(tab.download(SaveProject()))):
        for result in (scored, evaluation):
            with pytest.raises(InputError, match=r"Upload a file .* “age”, “plan” and “years”"):
                result(one.me)


def test_a_model_scores_the_open_dataset_that_it_is_about():
    assert len(scored(Tab().upload(Tab().download(TakeModel("model"))).me).table) == 569


def test_an_unrelated_table_gets_its_own_model_and_a_related_one_can_be_corrected():
    tab = in_use(LABELLED.replace("plan", "tariff", 1))
    with pytest.raises(InputError, match="needs “plan”"):
        scored(tab.me)
    assert len(evaluation(tab.do(Rename("tariff", "plan", "second")).me).judged) == 200
    assert tab.upload(CASES / "windows_german.csv").me.work.subject == "upload"
    assert (tab.do(Undo()).me.work.subject, scored_title(tab.me)) == ("saved", "new.csv")


def test_undo_and_redo_go_through_the_file_and_the_model():
    tab = in_use().do(RemoveSecond(), LeaveSaved(), OpenDataset("iris"))
    seen = [(tab.do(edit).me.work.subject, bool(tab.me.work.second)) for edit in (*[Undo()] * 3, Redo(), Redo())]
    assert seen == [("saved", True), ("saved", False), ("breast_cancer", False), ("saved", False), ("saved", True)]


def test_the_threshold_acts_is_saved_and_leaves_the_hidden_dataset_alone():
    tab = Tab().do(Set("epochs", 7)).upload(MODEL).upload(LABELLED).do(SetSavedThreshold("0,7"))
    assert scored(tab.me).predicted.sum() == (REFERENCE.predict(NEW) >= 0.7).sum()
    assert load_model(tab.download(TakeModel("model"))).threshold == 0.7
    assert [saved_model(tab.do(edit).me).threshold for edit in (Reset(), Undo(), SetSavedThreshold())] == [
        0.4,
        0.7,
        0.4,
    ]
    assert (tab.do(LeaveSaved()).settings.epochs, tab.settings.threshold) == (7, 0.5)


@pytest.mark.parametrize("table_first", [False, True])
def test_retraining_fits_the_same_features_to_the_new_file(table_first):
    tab = (Tab().upload(LABELLED).upload(MODEL) if table_first else in_use()).do(Retrain())
    expected = logit("left ~ age + plan + years", NEW).fit(disp=0)
    assert (tab.me.work.subject, tab.me.work.second, tab.settings.threshold) == ("upload", None, 0.4)
    assert best_fit(tab.me).deviance == pytest.approx(-2 * expected.llf)
    assert tab.do(Undo()).me.work.subject == "saved"


@pytest.mark.parametrize(
    "choices",
    [
        {"shapes": {"age": "spline", "years": "log"}, "interactions": [("plan", "noise")], "positive": "0"},
        {"shapes": {"age": [45, 55], "noise": "square"}, "references": {"age": "50", "plan": "c"}},
        {"degree": 2, "penalty": "l1", "strength": 0.02, "merges": [("plan", "a", "a"), ("plan", "c", "a")]},
        {"target": "plan", "positive": "c", "negative": "a", "features": ["age", "left"], "categorical": ["left"]},
        {"target": "years", "cut": 55, "features": []},
    ],
    ids=range(5),
)
def test_retraining_on_the_same_rows_gives_the_same_model(choices):
    model = fit(read_table(OLD), **{"target": "left", "features": [*FEATURES, "noise"]} | choices)
    again = best_fit(Tab().upload(model.to_json()).upload(OLD.to_csv(index=False)).do(Retrain()).me)
    pd.testing.assert_frame_equal(again.coefficients, model.coefficients, rtol=1e-5)


def test_retraining_says_what_the_file_lacks():
    tab = in_use(NEW.drop(columns="plan").to_csv(index=False)).do(Retrain())
    assert ("no column “plan”" in tab.notes, tab.settings.features) == (True, ("age", "years"))
    assert "has no “left”" in in_use(UNLABELLED).do(Retrain()).notes


def test_the_odds_ratios_are_those_of_the_training_rows():
    found = pd.read_csv(io.BytesIO(in_use().download(OddsTable(unrounded=True)))).set_index("feature")
    assert not found.filter(regex="crude|cases|events").columns.size
    figures = found.loc["age", ["adjusted_odds_ratio", "adjusted_low", "adjusted_high"]].tolist()
    assert figures == pytest.approx(np.exp([REFERENCE.params.age, *REFERENCE.conf_int().loc["age"]]), rel=1e-5)


def test_without_a_file_a_feature_is_weighed_for_a_typical_case():
    tab, weights = Tab().upload(MODEL), REFERENCE.params
    typical = weights.Intercept + weights.years * OLD.years.median()
    typical += sum(weights[f"plan[T.{level}]"] * (OLD.plan == level).mean() for level in "bc")
    ends = expit(typical + weights.age * np.array([OLD.age.min(), OLD.age.max()]))
    shift = np.abs(expit(typical + weights.age * OLD.age) - expit(typical + weights.age * OLD.age.mean())).mean()
    found = standing(tab.me, saved_model(tab.me))
    from_bins = fit(read_table(OLD), "left", features=FEATURES)
    with_none = replace(load_model(MODEL), saved_summary=None)
    ages = [next(one for one in typical_importances(model) if one.name == "age") for model in (from_bins, with_none)]
    assert [one.shift for one in ages] == pytest.approx([shift] * 2, rel=0.05)
    assert ages[0].middle == pytest.approx(OLD.age.quantile([0.25, 0.75]).tolist(), abs=1.5)
    assert typical_effect(saved_model(tab.me), 0).layers[0].curve.p[[0, -1]] == pytest.approx(ends, rel=1e-5)
    assert found.overlaps[0, 1].partners == ("years",)


def test_overlap_comes_from_the_covariance_as_in_r():
    covariance = REFERENCE.cov_params().iloc[1:, 1:]
    by_car = covariance.age.age * np.linalg.det(covariance.drop(index="age", columns="age")) / np.linalg.det(covariance)
    assert inflation_from_covariance(load_model(MODEL))["age"] == pytest.approx(by_car, rel=1e-5)


@pytest.mark.parametrize("table", [LABELLED, UNLABELLED], ids=["with classes", "without"])
def test_average_effects_are_over_the_files_rows_and_say_so(table):
    me, p = in_use(table).me, REFERENCE.predict(NEW)
    found = averages_table(me, saved_model(me))
    expected = 100 * REFERENCE.params.age * (p * (1 - p)).mean()
    assert float(found.rows[0][1]) == pytest.approx(expected, rel=1e-3)
    assert found.note.endswith("over the 200 rows of “new.csv”.")
    assert stand_in_rows(me).seen.effect(0).layers[0].rates.events.sum() == NEW.left.sum() * (table == LABELLED)


@pytest.mark.parametrize("frame", [NEW[:5], NEW.assign(years=None), NEW[["age"]]], ids=["few", "gaps", "absent"])
def test_a_file_that_says_too_little_does_not_stand_in(frame):
    assert stand_in_rows(in_use(frame.to_csv(index=False)).me) is None


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_projects_model_scores_what_it_did(version):
    tab = Tab().upload(ROOT / "tests" / "stored" / f"project_v{version}.logitlab").do(OpenDataset("saved"))
    assert scored_title(tab.me) == (tab.me.work.seconds.get("upload") or tab.me.source).name


def test_a_project_keeps_the_model_its_file_and_its_threshold():
    tab = Tab(forgetful=True).upload(in_use().do(SetSavedThreshold(0.9)).download(SaveProject()))
    assert (tab.me.work.subject, scored_title(tab.me), scored(tab.me).threshold) == ("saved", "new.csv", 0.9)


def test_the_download_the_report_and_the_answers_follow_the_work():
    tab, top = Tab().upload(CASES / "clean.csv"), Output(top=5)
    words = {"report": ReportChoices(title="Mine"), "answers": {1: Answered("Why?", "Because", "Because", "Because")}}
    changed(tab, replace(tab.me.work.with_output(top), **words))

    def kept(one):
        return one.me.work.output == top, all(getattr(one.me.work, name) == value for name, value in words.items())

    assert kept(Tab().upload(tab.download(SaveProject()))) == (True, True)
    assert [kept(tab.do(edit)) for edit in (Reset(), Undo(), Redo(), Undo())] == [(False, True), (True, True)] * 2
    assert kept(tab.upload(CASES / "decimal_comma.csv")) == (True, True)  # the same columns
    assert (kept(tab.upload(CASES / "windows_german.csv")), kept(tab.do(Undo()))) == ((False, True), (True, True))
    assert "your choices for the report" in tab.upload(Tab().download(SaveProject())).notes
    assert tab.me.work.answers == words["answers"]
    assert (kept(tab), kept(tab.do(Undo()))) == ((False, False), (True, True))
