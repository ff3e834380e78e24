"""Keeping rows, and splitting them, by conditions."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import random_frame, text_table

from core import InputError, fit, read_table, train

FRAME = random_frame(4).assign(when=pd.date_range("2020-01-01 18:00", periods=400, freq="D"))
FRAME.loc[::9, "tied"] = np.nan
TABLE = read_table(FRAME)


@pytest.mark.parametrize(
    ("conditions", "query"),
    [
        (("tied", ">=", 2), "tied >= 2"),
        (("tied", "!=", 2), "tied != 2 and tied == tied"),
        ([("tied", ">", 0), ("Tied", "<", 4), ("group", "!=", "B")], "0 < tied < 4 and group != 'b'"),
        ([("group", "=", "a"), ("group", "=", "c")], "group != 'b'"),
        (("when", "<=", "2020-06-30"), "when < '2020-07-01'"),
        (("when", ">", pd.Timestamp("2020-03-01 19:00")), "when > '2020-03-02'"),
    ],
)
@pytest.mark.parametrize("setting", ["keep", "learn_from"])
def test_the_fit_is_that_of_the_rows_that_meet_them(setting, conditions, query):
    model = fit(TABLE, "y", features=["huge"], **{setting: conditions})
    peer = smf.logit("y ~ huge", FRAME.query(query)).fit(disp=False)
    assert (model.row_count, list(model.coefficients.estimate)) == (peer.nobs, pytest.approx(list(peer.params)))
    assert f" {peer.nobs:.0f} " in " ".join(model.notes)
    assert "no class" not in " ".join(model.notes)


def test_a_run_is_tested_on_the_other_side_and_a_missing_value_is_on_neither():
    setup = train(TABLE, "y", features=["huge"], learn_from=("tied", "<", 3), epochs=1).setup
    assert list(setup.training.index) == list(FRAME.query("tied < 3").index)
    assert list(setup.test.index) == list(FRAME.query("tied >= 3").index)


def test_counted_rows_are_kept_with_their_cases():
    table = text_table("dose,tested,died\n1,50,8\n2,50,15\n3,50,24\n4,60,40\n")
    model = fit(table, "died", trials="tested", keep=("dose", ">", 2))
    assert model.predict(table).probability[2:] == pytest.approx([24 / 50, 40 / 60])
    assert "Kept 110 of 210 cases: dose is above 2." in model.notes


def test_a_class_that_is_filtered_out_is_on_neither_side():
    model = fit(TABLE, "group", positive="a", features=["huge"], keep=("group", "!=", "c"))
    assert model.outcome.labels == ("b", "a")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"keep": ("tied", ">", 9)}, "No row where tied is above 9"),
        ({"keep": ("y", "=", 1)}, "needs both classes"),
        ({"keep": ("group", ">", "a")}, "no order"),
        ({"keep": ("group", "=", "z")}, "no level"),
        ({"keep": ("tied", "~", 1)}, "test must be"),
        ({"keep": ("tied", "<", "few")}, "not a number"),
        ({"keep": ("when", "<", "01/02/2020")}, "a date such as"),
        ({"keep": "tied < 3"}, "triples"),
        ({"learn_from": ("tied", "<", 9)}, "no rows to judge by"),
        ({"learn_from": ("tied", ">", 9)}, "no rows to learn from"),
    ],
)
def test_a_condition_that_cannot_be_used_names_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(TABLE, "y", features=["huge"], **options)
