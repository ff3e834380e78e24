"""Typing a row's cells into the form gives the probability that the download has for that row."""

import contextlib
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tab import Tab

from pages.predict.download import Predictions
from ui.session.choices import Tick
from ui.session.corrections import MarkMissing, Reply
from ui.session.files import RemoveSecond
from ui.session.results import predicting_model
from ui.widgets import case_form
from ui.widgets.case_form import FillIn, readings_of
from ui.widgets.uploads import edit_for

TRAINING = {
    "age": [*map(str, range(20, 60, 3)), "-99", "-99", "", "NA"],
    "dose": ["1.5", "2.25", "3", "4.125", "<0.5"],
    "rate": ["20%", "35%", "45%", "60%"],
    "smoker": ["Yes", "No", "y", "n", ""],
}
# Each of these means something in its column that a single cell does not show.
SECOND = {
    "age": [["31", "999", "999", "45", "-99"], ["31", "999", "999", "1200", "850"], ["31 years", "18 months"]],
    "dose": [["1,5", "2,250", "3,125", ""], ["2", "9999", "9999"]],
    "rate": [["0.2", "0.45", "0.5"], ["30%", "0.45", "50%"]],
    "smoker": [["TRUE", "FALSE"], ["1", "0", "?"], ["yes", "no", "sometimes"]],
}


def training_frame(random):
    cells = {name: random.permutation(np.resize(pool, 90)) for name, pool in TRAINING.items()}
    return pd.DataFrame(cells | {"y": random.integers(0, 2, 90)})


def typed(tab, **cells):
    tab.do(*(FillIn(name, text) for name, text in cells.items()))
    return readings_of(tab.me, predicting_model(tab.me))


def check_every_row(tab, frame):
    text = tab.download(Predictions("csv")).decode("utf-8-sig")
    download = pd.read_csv(io.StringIO(text), sep=";" if ";" in text[:9] else ",", dtype=str).probability
    for row, expected in zip(frame[list(TRAINING)].to_dict("records"), download, strict=True):
        case = [np.array([value]) for value, _ in typed(tab, **row)]
        assert predicting_model(tab.me).probability_of(case) == pytest.approx(float(expected.replace(",", "."))), row


@pytest.mark.parametrize("seed", range(6))
def test_every_row_of_either_file(seed):
    random = np.random.default_rng(seed)
    frame = training_frame(random)
    tab = Tab().upload(frame.to_csv(index=False)).do(*map(Tick, TRAINING))
    assert tab.settings.features == tuple(TRAINING)
    check_every_row(tab, frame)
    second = pd.DataFrame({n: random.permutation(np.resize(p[seed % len(p)], 15)) for n, p in SECOND.items()})
    check_every_row(tab.upload(second.to_csv(index=False, sep=";"), box="second"), second)


@pytest.fixture
def tab():
    return Tab().upload("age,y\n" + "".join(f"{20 + n},{n % 3 // 2}\n" for n in range(40)))


def test_a_code_is_missing_once_the_second_file_repeats_it(tab):
    assert typed(tab, age="999") == [(999, "")]
    assert np.isnan(typed(tab.upload("age\n30\n999\n41\n999\n", box="second"))[0][0])


def test_the_second_files_own_marks_count(tab):
    assert typed(tab.upload("age\n30\n0\n41\n", box="second"), age="0") == [(0, "")]
    assert np.isnan(typed(tab.do(MarkMissing("age", "0", slot="second")))[0][0])


@pytest.mark.parametrize(("place", "value"), [(0, 999), (1, np.nan)])
def test_so_does_the_answer_about_a_single_code(tab, place, value):
    tab.upload("age\n30\n999\n41\n", box="second")
    with pytest.raises(ValueError, match="real value") as asked:
        predicting_model(tab.me).predict(tab.me.read(tab.me.work.second))
    answers = asked.value.answers
    np.testing.assert_equal(typed(tab.do(edit_for(answers[place], answers, "second")), age="999"), [(value, "")])


def test_the_form_says_when_the_file_decides(tab, monkeypatch):
    said = []
    monkeypatch.setattr(case_form, "say", lambda text, _kind: said.append(text))
    monkeypatch.setattr(case_form, "together", lambda _name: contextlib.nullcontext())
    monkeypatch.setattr(case_form, "number", lambda *_, **__: None)
    tab.upload("age\n30\n999\n41\n999\n", box="second")
    for text in ("30", "999"):
        case_form.case_form(tab.do(FillIn("age", text)).me, predicting_model(tab.me))
    assert said == ["In “age”, “999” is read as it is in the file: missing."]


def with_percentages(sign=""):
    return Tab().upload("pct,y\n" + "".join(f"{20 + n}{sign},{n % 3 // 2}\n" for n in range(50)))


def values_for(tab, *texts):
    return pytest.approx([typed(tab, pct=text)[0][0] for text in texts])


def test_a_field_has_the_scale_of_the_scored_file(monkeypatch):
    tab = with_percentages().upload("pct\n0.45\n0.3\n0.6\n", box="second")
    tab.do(Reply("second", "pct", "number, times 100"))
    fields = []
    monkeypatch.setattr(case_form, "together", lambda _name: contextlib.nullcontext())
    monkeypatch.setattr(case_form, "number", lambda label, _edit, value, **_: fields.append((label, value)))
    case_form.case_form(tab.me, predicting_model(tab.me))
    assert fields == [("pct (1 is 100)", 0.2)]
    assert values_for(tab, "0.5", "0.6", "0.60", "21", "21.5") == [50, 60, 60, 2100, 2150]


@pytest.mark.parametrize("cells", ["0.45\n0.3\n0.6", "45%\n30%\n0.6"])
def test_so_it_has_where_the_file_needed_no_question(cells):
    tab = with_percentages("%")
    assert values_for(tab, "0.5", "0.6", "21") == [0.5, 0.6, 21]
    tab.upload(f"pct\n{cells}\n", box="second")
    assert values_for(tab, "0.5", "0.6", "0.99", "45%", "46.5%") == [50, 60, 99, 45, 46.5]


def test_a_typed_value_keeps_its_meaning_when_the_scale_changes():
    tab = with_percentages("%").do(FillIn("pct", "33"))
    assert typed(tab.upload("pct\n0.45\n0.3\n0.6\n", box="second")) == [(pytest.approx(33), "")]
    assert typed(tab.do(FillIn("pct", "0.41"), RemoveSecond())) == [(pytest.approx(41), "")]
    assert len(tab.me.study.case) == 1
    older = tab.me.at(tab.me.work.with_study(replace(tab.me.study, case={"pct": "25", "pct (1 is 100)": "0.5"})))
    assert readings_of(older, predicting_model(older)) == [(25, "")]
