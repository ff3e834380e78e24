"""No argument is ignored in silence, and importing changes nothing for the host program."""

import io
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from helpers import CASES, ROOT, case, random_frame, run_of, text_table

from core import InputError, Settings, fit, load_model, read_table, train
from core.datasets.library import built_in
from core.evaluate.metrics import cost_threshold


@pytest.mark.parametrize(
    "bad",
    [{"penalty": "L2"}, {"epochs": -1}, {"epochs": 1.5}, {"threshold": 1}, {"summed": "no"}, {"seed": 10**400}],
    ids=lambda bad: next(iter(bad)),
)
def test_settings_check_their_values(bad):
    with pytest.raises(InputError, match="must be"):
        Settings(**bad)


def test_settings_take_the_forms_that_keywords_do():
    made = Settings(features=["a"], references={"a": 1.0}, positive="yes", epochs=np.int64(5), summed=np.True_)
    assert (made.features, made.references, made.positive) == (("a",), (("a", "1"),), ("yes",))
    assert len({made, made.but(epochs=5.0, summed=True)}) == 1


@pytest.mark.parametrize(
    ("call", "options", "cause"),
    [
        (fit, {"epochs": 5}, "epochs would change nothing here. Use train"),
        (fit, {"standardise": False, "test_share": 0.3}, "standardise and test_share"),
        (fit, {"standardise": False}, "only with a penalty"),
        (fit, {"strength": "auto"}, "needs a penalty"),
        (fit, {"momentum": 0.5}, "momentum"),
        (fit, {"settings": {"degree": 2}}, "Settings object"),
        (train, {"view": "3d"}, "view would change nothing"),
        (train, {"size": 50}, "size would change nothing"),
        (train, {"momentum": 0.5, "optimiser": "plain"}, "needs optimiser"),
        (train, {"strength": 0.5}, "needs a penalty"),
        (fit, {"cut": 0.5, "positive": "1"}, "either positive or cut"),
        (fit, {"references": {"tied": "2"}}, "no reference level"),
        (train, {"features": ["tiny"], "references": {"group": "b"}}, "not among the features"),
        (fit, {"features": ["tiny"], "categorical": ["tied"]}, "not among the features"),
        (fit, {"interactions": [("tiny", "Tiny")]}, "with itself"),
    ],
)
def test_a_keyword_that_would_change_nothing_is_refused(call, options, cause):
    with pytest.raises(InputError, match=cause):
        call(read_table(random_frame(1)), "y", **options)


def test_a_fit_may_be_told_what_is_true_of_it():
    assert fit(case("clean"), "cured", penalty="none", test_share=0, epochs=None).deviance == pytest.approx(42.059507)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (CASES / "clean.csv", {"sheet": "Results"}),
        (random_frame(1), {"header_row": 2}),
        (random_frame(1), {"separator": ";"}),
        (CASES / "clean.csv", {"missing": {"age": "-999"}}),
    ],
)
def test_an_override_that_does_not_suit_the_file_is_refused(source, options):
    with pytest.raises(InputError, match=r"to choose|must be a list"):
        read_table(source, **options)


def test_the_hosts_csv_limit_is_left_alone_and_long_cells_are_still_read():
    program = "import csv; before = csv.field_size_limit(); import core; print(csv.field_size_limit() - before)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "0\n"
    table = text_table(f"remark,y\n{'a' * 200_000},1\nb,0\nc,1\n")
    assert len(table["remark"].cells[0].as_py()) == 200_000


def test_a_decimal_comma_leaves_a_workbooks_true_numbers_alone():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("true", "typed", "mixed"), (1.5, "2,5", 0.25), (1.234, "1,234", "0,5"), (1e-7, "3", 1.125)]:
        book.active.append(row)
    book.save(saved)
    found = read_table(saved.getvalue(), decimal=",").frame.to_dict("list")
    assert found == {"true": [1.5, 1.234, 1e-7], "typed": [2.5, 1.234, 3], "mixed": [0.25, 0.5, 1.125]}


@pytest.mark.parametrize(("costs", "threshold"), [((50, 5000), 1 / 101), ((1, 1e12), 1e-12), ((1e30, 1e-30), 1)])
def test_any_positive_costs_give_a_threshold(costs, threshold):
    assert Settings(threshold=cost_threshold(*costs)).threshold == pytest.approx(threshold, rel=1e-9, abs=0)


def test_cautions_keep_their_kind_through_a_model_file():
    blown = run_of("breast_cancer", learning_rate=1000, penalty="l2", strength=1).model
    separated = fit(built_in()["sea_lions"].fixed, "sex")
    named = fit(read_table(random_frame(1).rename(columns={"y": "The run blew up"})), "The run blew up")
    for model, counts in ((blown, [1, 0]), (separated, [0, 1]), (named, [0, 0])):
        for copy in (model, load_model(model.to_json())):
            assert [len(copy.cautions(kind)) for kind in ("blow-up", "separation")] == counts
