"""The table of predictions: its filter, its reasons, and a row opened in the one-case form."""

import io
import json
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from tab import Tab

from pages.predict import browse, one_case, whole_file
from pages.predict.take_away import TakeModel
from ui.session.address import Navigate
from ui.session.choices import Tick
from ui.session.filtering import (
    AddFilter,
    AtLeast,
    FilterBy,
    FilterTest,
    FindAllReasons,
    OnlyNoted,
    RemoveFilter,
    SearchRows,
    row_filter,
)
from ui.session.looking import Go
from ui.session.opened_row import BackToRow, CloseRow, ExplainRow, open_case
from ui.session.outputting import TickOutput
from ui.session.project import SaveProject
from ui.session.results import predicting_model, scored
from ui.session.scored_file import exact_mark
from ui.session.windows import window
from ui.widgets import controls, rows
from ui.widgets.case_form import FillIn, readings_of

SECOND = """id,age,ward,seen,remark
a1,31.123456789012345,east,2024-01-05,<b>Plain</b>
a2,72,West,2024-03-31,50% (.*)
,,,,
a3,,north,2024-04-01,
a4,55,moon,2023-12-31,PLAIN
a5,44,east,2024-02-01,x,y,z
a6,68,east,2024-02-29,école
Total,270.123456789012345,,,
"""
CASES = [1, 2, 4, 5, 7]  # the rows that are scored


def training():
    random = np.random.default_rng(0)
    age, ward = random.uniform(20, 80, 200).round(1), random.choice(["east", "west", "north"], 200)
    ill = random.random(200) < 1 / (1 + np.exp(-(age - 50) / 10 - (ward == "west")))
    return pd.DataFrame({"age": age, "ward": ward, "ill": np.where(ill, "yes", "no")})


@pytest.fixture
def tab():
    tab = Tab().upload(training().to_csv(index=False)).do(Tick("age"), Tick("ward"), Go("predict"))
    return tab.upload(SECOND, "second.csv", "second")


def downloaded(tab):
    """Every row with its reasons, by the number that the table shows."""
    frame = pd.read_csv(io.BytesIO(scored(tab.me).with_reasons(3).to_csv()))
    return frame.set_axis(frame.index + 1)


@pytest.fixture
def said(monkeypatch):
    """All that the page shows: sentences, and each control's spec."""
    shown = []
    monkeypatch.setattr("streamlit.html", shown.append)
    monkeypatch.setattr(controls, "mount", lambda _kind, _name, data, _width: shown.extend(data["controls"]))
    monkeypatch.setattr(one_case.stage, "charts", lambda *_: None)
    monkeypatch.setattr(rows, "control", lambda *_, **spec: shown.append(spec | {"label": "table"}))
    return shown


def spec_of(said, label):
    return next(spec for spec in reversed(said) if isinstance(spec, dict) and spec["label"] == label)


def on_screen(tab, said, by=None):
    """The table as the browser is sent it; None if it is given no rows."""
    browse.show(tab.me)
    spec = spec_of(said, "table")
    names = [column["name"] for column in spec["columns"]]
    question = {"listing": spec["listing"], "by": by and names.index(by), "descending": bool(by)}
    answer = window(tab.reply["ticket"], json.dumps(question).encode())
    if answer is None:
        return None
    found = json.loads(answer)
    assert spec["total"] == len(found["numbers"])
    return pd.DataFrame(dict(zip(names, found["cells"], strict=True)), found["numbers"])


def where(column, test, value=""):
    return [FilterBy(column), FilterTest(test), AddFilter(value)]


@pytest.mark.parametrize(
    ("edits", "wanted"),
    [
        ([SearchRows(" plain ")], [1, 5]),
        ([SearchRows("(.*)")], [2]),
        ([SearchRows("ÉCOLE")], [7]),
        ([SearchRows("total")], [8]),
        ([SearchRows("nowhere")], []),
        ([OnlyNoted()], [4, 5, 6, 8]),
        (where("age", ">=", "55") + where("age", "<", "72"), [5, 7]),
        (where("age", ">=", "70") + where("age", ">=", "60"), [2, 7]),
        (where("ward", "=", "west") + where("ward", "=", "MOON"), [2, 5]),
        (where("seen", ">=", "2024-02-01") + where("seen", "<=", "2024-03-31"), [2, 7]),
        ([*where("id", "has", "A"), *where("id", "lacks", "2"), SearchRows("east"), OnlyNoted(False)], [1, 7]),
        ([*where("age", ">", "99"), SearchRows("x"), RemoveFilter()], [1, 2, 3, 4, 5, 6, 7, 8]),
    ],
)
def test_a_filter_keeps_the_rows_that_meet_it(tab, said, edits, wanted):
    assert not tab.do(*edits).notes
    assert list(on_screen(tab, said).index) == wanted


@pytest.mark.parametrize("typed", ["60", "60%", "0.6", "0,6"])
def test_a_probability_is_typed_either_way_and_the_filter_is_sorted(tab, said, typed):
    p = downloaded(tab).probability
    found = on_screen(tab.do(AtLeast("5"), AtLeast(typed)), said, by="probability")
    assert list(found.index) == list(p[p >= 0.6].sort_values(ascending=False).index) != []


def test_a_bad_value_changes_no_filter_and_another_file_ends_it(tab, said):
    tab.do(SearchRows("east"))
    assert "must be a number" in tab.do(*where("age", ">", "old")).notes
    assert "from 0 to 100" in tab.do(AtLeast("150")).notes
    assert (row_filter(tab.me).conditions, row_filter(tab.me).value) == ((), "old")
    assert "east" not in tab.address
    assert len(on_screen(tab.upload("age,ward\n30,west\n", box="second"), said)) == 1


def test_reasons_are_the_downloads_and_are_all_found_only_to_sort_or_filter(tab, said):
    wanted = downloaded(tab)[["reason_1", "reason_2"]].fillna("")
    assert on_screen(tab, said)[list(wanted)].to_dict() == wanted.to_dict()
    assert on_screen(tab, said, by="reason_1") is None
    found = on_screen(tab.do(FindAllReasons()), said, by="reason_1")
    assert found[list(wanted)].to_dict() == wanted.to_dict()
    assert list(found.index[-3:]) == [3, 6, 8]
    raised = wanted.index[wanted.reason_1.str.contains("raises")]
    assert list(on_screen(tab.do(*where("reason_1", "has", "raises")), said).index) == list(raised)


def test_sampled_follows_the_downloads_tick(tab, said):
    assert list(on_screen(tab, said))[:5] == ["id", "probability", "predicted", "note", "reason_1"]
    assert "sampled" in on_screen(tab.do(TickOutput("result:sampled")), said)


def explain(tab, number):
    return tab.do(ExplainRow(exact_mark(tab.me), number))


def in_the_form(tab):
    model = predicting_model(tab.me)
    return model.probability_of([np.array([value]) for value, _ in readings_of(tab.me, model)])


@pytest.mark.parametrize("saved", [False, True])
def test_the_form_holds_the_row_whatever_was_typed_before(tab, saved):
    if saved:
        tab = Tab().upload(tab.download(TakeModel("model")), "model.json").upload(SECOND, box="second")
    wanted = downloaded(tab).probability
    for number in CASES:
        tab.do(FillIn("age", "21"))
        assert in_the_form(explain(tab, number)) == pytest.approx(wanted[number], rel=1e-14)
        assert open_case(tab.me).probability == pytest.approx(wanted[number], rel=1e-14)


@pytest.mark.parametrize(
    ("number", "why"),
    [(3, "is empty"), (6, "wrong number of cells"), (8, "totals row"), (9, "no row 9"), (0, "no row")],
)
def test_a_row_that_is_no_case_says_why_and_leaves_the_open_one(tab, number, why):
    assert why in explain(explain(tab, 2), number).notes
    assert open_case(tab.me).number == 2


def test_a_click_or_a_change_for_an_older_file_is_refused(tab):
    old = exact_mark(explain(tab, 2).me)
    tab.upload(SECOND.replace("72", "7"), "second.csv", "second")
    assert "no longer on screen" in tab.do(ExplainRow(old, 1)).notes
    assert "no longer open" in tab.do(FillIn("age", "73", in_a_row=True)).notes
    assert (open_case(tab.me), tab.me.study.case) == (None, {})


def test_what_if_says_what_changed_and_goes_back(tab, said):
    model, own = predicting_model(tab.me), downloaded(tab).probability[5]
    other = downloaded(Tab().upload(model.to_json()).upload("age,ward\n40,moon\n40,east\n", box="second")).probability

    def page():
        said.clear()
        one_case.show(tab.me, model)
        return " ".join(text for text in said if isinstance(text, str))

    explain(tab.do(FillIn("age", "33")), 5)
    assert f"{own:.2%}" in page()
    assert spec_of(said, "ward")["value"] == "moon"
    tab.do(FillIn("age", "40"), FillIn("ward", "east"))
    assert f"{100 * (other[2] - own):+.2f} percentage points from the row" in page()
    assert f"age: 55 → 40 ({100 * (other[1] - own):+.2f} percentage points alone)" in page()
    assert "95% interval" in page()
    tab.do(BackToRow())
    assert "→" not in page()
    assert "No interval: ward is missing or unseen" in page()
    assert readings_of(tab.do(CloseRow()).me, model)[0] == (33, "")


def test_a_row_stays_open_in_a_project(tab):
    explain(tab, 7).do(FillIn("age", "40"))
    again = Tab(forgetful=True).upload(tab.download(SaveProject()), "work.logitlab")
    assert (open_case(again.me).number, in_the_form(again)) == (7, in_the_form(tab))


def test_a_link_holds_a_built_in_row_and_nothing_of_an_uploaded_one():
    tab = Tab().do(Navigate("predict?dataset=sea_lions"))
    plain = tab.address
    explain(tab, 3).do(FillIn("body_length_cm", "241"))
    assert in_the_form(Tab().do(Navigate(tab.address))) == in_the_form(tab)
    tab.upload("body_length_cm,skull_length_mm\n237.5,263.5\n", box="second")
    explain(tab, 1).do(FillIn("body_length_cm", "238.5"))
    assert unquote(tab.address) == f"{plain}&view.row=own"
    assert open_case(Tab().do(Navigate(tab.address)).me) is None
    assert open_case(tab.do(Navigate(plain)).me) is None


@pytest.mark.parametrize("saved", [False, True])
def test_accuracy_on_the_training_file_is_said_to_flatter(tab, said, saved):
    if saved:
        tab.upload(predicting_model(tab.me).to_json(), "model.json", "second")
    for frame, flatters in ((training(), True), (training().assign(age=lambda rows: rows.age + 0.01), False)):
        said.clear()
        tab.upload(frame.to_csv(index=False), "again.csv", "second")
        whole_file._results(tab.me, scored(tab.me), "again.csv", is_new=True)
        (verdict,) = (text for text in said if isinstance(text, str) and "accuracy" in text)
        assert ("flatter" in verdict) == flatters


def test_search_finds_the_reasons(tab, said):
    assert list(on_screen(tab.do(SearchRows("age = 72")), said).index) == [2]


@pytest.mark.parametrize(("typed", "words"), [("1", "read as 1%"), ("0.99", "read as 99%"), ("1%", ""), ("80", "")])
def test_a_probability_that_could_be_meant_either_way_is_spelled_out(tab, typed, words):
    for edits in ([AtLeast(typed)], where("probability", "<", typed)):
        assert words in tab.do(*edits).notes
        assert bool(tab.notes) == bool(words)
