"""The rows and columns of the predictions, in Python and on the page."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import CASES, case, text_table
from hypothesis import given
from hypothesis import strategies as st
from tab import Tab

from core import InputError, fit
from core.models.selection import tie_at_the_cut
from core.prepare.row_names import id_column
from pages.predict.download import Predictions, _preview
from pages.predict.take_away import TakeModel
from ui.session.offered import OpenOffered
from ui.session.outputting import (
    ChooseLayout,
    ChooseRows,
    NameOutput,
    SetTop,
    TickOutput,
    absent_columns,
    offered_columns,
)
from ui.session.project import SaveProject
from ui.session.results import scored
from ui.session.undo import Undo

NEW = "dose,Patient ID,age\n0.1,a,31\n0.9,b,62\n0.5,c,40\n"
REASONS = ["reason_1", "reason_2", "reason_3"]


@pytest.fixture(scope="module")
def model():
    return fit(case("clean"), "cured", features=["dose"], shapes={"dose": "log"})


@given(st.lists(st.sampled_from([None, 0, 0.2, 0.4, 0.6]), max_size=12), st.none() | st.integers(1, 15), st.booleans())
def test_the_rows_are_those_that_pandas_would_pick(model, doses, top, by_probability):
    """None is a blank line, and a dose of 0 has no logarithm."""
    lines = ("" if dose is None else f"r{row},{dose}" for row, dose in enumerate([0.2, *doses, 0.4]))
    found = model.predict(text_table("who,dose\n" + "\n".join(lines)), reasons=1)
    wanted = found.frame.sort_values("probability", ascending=False, kind="stable")
    wanted = wanted if top is None else wanted.dropna(subset="probability").head(top)
    wanted = wanted if by_probability else wanted.sort_index()
    pd.testing.assert_frame_equal(found.select(top, by_probability).frame, wanted.reset_index(drop=True))


def test_rows_whose_probability_rounds_to_one_are_still_ranked():
    found = fit(case("clean"), "cured", features=["dose"]).predict(text_table("dose,x\n500,a\n900,b\n700,c\n"))
    assert found.probability.tolist() == [1, 1, 1]
    assert found.select(top=2, by_probability=True).frame.x.tolist() == ["b", "c"]


def test_a_cut_through_equal_rows_is_pointed_out():
    z = np.array([1, np.nan, 3, 1, 1, 0])
    assert [tie_at_the_cut(z, top)[:6] for top in range(1, 7)] == ["", "2 rows", "1 row ", "", "", ""]


def test_no_choice_changes_nothing(model):
    found = model.predict(case("new_rows"))
    assert found.select().to_csv() == found.to_csv()


def test_a_workbook_keeps_each_columns_type_in_its_new_place(model):
    found = model.predict(text_table("seen,dose\n2024-01-31,1\n2024-02-29,2\n"))
    book = found.select(1, columns=["dose", "seen"], names={"dose": "seen", "seen": "=day"}).to_xlsx()
    assert pd.read_excel(io.BytesIO(book), engine="openpyxl").to_dict("list") == {
        "seen": [2],
        "=day": [pd.Timestamp("2024-02-29")],
    }


def test_a_lone_column_keeps_the_rows_that_were_not_scored(model):
    data = model.predict(text_table("who,dose\na,1\nb,0\nc,2\n")).select(columns="probability").to_csv()
    assert pd.read_csv(io.BytesIO(data)).probability.isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        *(({"top": top}, "whole number") for top in (0, -1, 2.5, "3", float("nan"))),
        ({"by_probability": "yes"}, "true or false"),
        ({"columns": []}, "No column is chosen"),
        ({"columns": ["age", "AGE"]}, "only once"),
        ({"columns": ["reason_1"]}, "no column “reason_1”"),
        ({"names": {"note": " "}}, "1 to 255"),
        ({"names": {"note": "Age"}}, "Two columns"),
        ({"names": {"note": "x", "dose": "x"}}, "Two columns"),
        ({"names": ["x"]}, "as a dict"),
        ({"columns": ["age"], "names": {"note": "x"}}, "not among the chosen"),
    ],
)
def test_a_bad_choice_is_refused(model, choice, words):
    with pytest.raises(InputError, match=words):
        model.predict(text_table(NEW)).select(**choice)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("x,name,customerID\n1,Ann,k1\n2,Bo,k2\n", "customerID"),
        ("x,town,name\n1,Ely,Ann\n2,Ely,Bo\n", "name"),
        ("x,store id,order id\n1,7,1\n2,7,2\n", "order id"),
        ("x,patient\n1,a\n2,a\n", "patient"),
        ("x,weight\n1,7.5\n2,8.1\n", None),
    ],
)
def test_the_id_column_is_found(text, name):
    table = text_table(text)
    assert id_column(table, [table["x"]]) is (name and table[name])


def with_second(text=NEW):
    return Tab().upload(CASES / "clean.csv").upload(text, "new.csv", "second")


def download(tab):
    return pd.read_csv(io.BytesIO(tab.download(Predictions("csv"))))


def test_sampled_starts_ticked_only_for_the_servers_own_rows():
    own = Tab().upload(CASES / "clean.csv")
    saved = Tab().upload(own.download(TakeModel("model")), "model.json").upload(NEW)
    assert list(download(Tab()))[-7:] == ["probability", "predicted", "sampled", "note", *REASONS]
    for tab in (own, saved, with_second()):
        assert list(download(tab))[-6:] == ["probability", "predicted", "note", *REASONS]
    assert "sampled" in download(own.do(TickOutput("result:sampled")))


def test_the_choices_survive_a_restart_and_a_project():
    tab = with_second().do(SetTop("2"), ChooseRows("by_probability", True), ChooseLayout("predicted"))
    tab.do(TickOutput("file:dose"), NameOutput("file:dose", " mg "))
    tab.forgetful = True
    opened = Tab().upload(tab.download(SaveProject()), "p.logitlab")
    for one in (tab, opened):
        assert list(download(one)) == ["mg", "Patient ID", "cured"]
        assert download(one)["Patient ID"].tolist() == ["b", "c"]


def test_a_new_file_is_shaped_as_far_as_it_can_be():
    tab = with_second().do(ChooseLayout("predicted"), TickOutput("file:Patient ID"))
    tab.upload("dose,age,case id,extra\n0.1,31,x,1\n0.2,35,y,1\n", "next.csv", "second")
    assert list(download(tab)) == ["case id", "cured"]
    assert absent_columns(tab.me, offered_columns(tab.me, scored(tab.me))) == ["Patient ID"]


def test_a_choice_stays_with_the_result_when_the_file_has_a_column_of_its_name():
    tab = with_second().do(ChooseLayout("probability"), NameOutput("result:probability", "p"))
    before = download(tab)
    tab.upload("dose,Patient ID,age,probability,reason_1\n0.1,a,31,7,x\n0.9,b,62,7,x\n0.5,c,40,7,x\n", box="second")
    pd.testing.assert_frame_equal(download(tab), before)
    assert download(tab.do(ChooseLayout("all"))).probability.tolist() == [7, 7, 7]


def test_clashing_names_stop_the_download_until_one_is_changed():
    tab = with_second().do(NameOutput("file:dose", "age"), Predictions("csv"))
    assert ("Two columns would be called “age”" in tab.notes, tab.reply["downloads"]) == (True, [])
    assert download(tab.do(NameOutput("file:age", "dose"))).dose.tolist() == [31, 62, 40]
    assert list(download(tab.do(NameOutput("file:age", ""), NameOutput("file:dose", ""))))[:3:2] == ["dose", "age"]


def test_undo_brings_back_the_ticks_that_a_layout_replaced():
    tab = with_second().do(TickOutput("file:age", False), ChooseLayout("predicted"), Undo())
    assert list(download(tab))[:3] == ["dose", "Patient ID", "probability"]


def test_the_commands_file_opens_on_the_page_that_suits_it():
    def opened(data, name):
        tab = Tab()
        return tab.do(OpenOffered((tab.hold(data, name),))).me

    own = Tab().upload(CASES / "clean.csv")
    table, model = opened(CASES / "clean.csv", ""), opened(own.download(TakeModel("model")), "m.json")
    project = opened(own.download(SaveProject()), "p.logitlab")
    assert [(me.view.page, me.work.subject) for me in (table, model, project)] == [
        ("data", "upload"),
        ("predict", "saved"),
        ("playground", "upload"),
    ]


@pytest.mark.parametrize("typed", ["0", "", "few"])
def test_a_refused_number_of_rows_holds_up_the_download(typed):
    tab = with_second().do(SetTop("2"), SetTop(typed), Predictions("csv"))
    assert "whole number from 1" in tab.notes
    assert not tab.connection.cache.deliveries
    for edit, rows in ((ChooseRows("only_top", False), 3), (SetTop("1"), 1)):
        assert len(pd.read_csv(io.BytesIO(tab.do(edit).download(Predictions("csv"))))) == rows
        assert not tab.notes


def test_the_count_of_apostrophes_is_the_downloads():
    tab = Tab().upload(pd.read_csv(CASES / "clean.csv").rename(columns={"dose": "=dose"}).to_csv(index=False))
    found = scored(tab.do(NameOutput("result:probability", "@risk")).me)
    counted = _preview(tab.me, found, [c for c in offered_columns(tab.me, found) if c.ticked]).formula_count
    written = tab.download(Predictions("csv"))
    assert counted == written.count(b"'=") + written.count(b"'@") > 30
