"""Models side by side: the figures in Python, and kept models in a visitor's work."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from helpers import random_frame
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score
from tab import Tab

from core import InputError, compare, fit, read_table
from core.evaluate import trials
from core.evaluate.metrics import Judged
from core.evaluate.paired import auc_difference, log_loss_difference
from core.evaluate.tables import ratio_tests, side_by_side
from ui.session.address import Navigate
from ui.session.choices import Reset, Set, Tick
from ui.session.comparing import lineup
from ui.session.corrections import Rename
from ui.session.judging import ChooseJudge
from ui.session.keeping import KeepModel, RemoveKept, RenameKept, UseKept
from ui.session.looking import Go
from ui.session.project import SaveProject
from ui.session.shaping import ChooseShape
from ui.session.targeting import ChooseTarget
from ui.session.undo import Undo

FRAME, OTHER = random_frame(1, 200), random_frame(2, 120)
TABLE = read_table(FRAME)
SMALL, LARGE = {"features": ["tied"]}, {"features": ["tied", "huge", "group"]}


def logit(formula, frame=FRAME):
    return smf.logit(formula.replace("huge", "I(huge / 1e5)"), frame).fit(disp=0)


def test_birthwt_is_rs(reference):
    models = {"M": {}, "spline": {"shapes": {"age": "spline"}}, "log": {"shapes": {"lwt": "log"}}}
    features = ["age", "lwt", "race", "smoke", "ht", "ui"]
    found = compare(read_table(reference / "birthwt.csv"), models, target="low", features=features, categorical="race")
    np.testing.assert_allclose(found.table.deviance, [203.9481, 198.3696, 204.3727], atol=5e-5)
    assert found.table.aic["M"] == pytest.approx(219.9481, abs=5e-5)
    assert [row[:5] for row in ratio_tests(found)[1]] == [["M", "spline", "5.5785", "2", "0.06147"]]
    assert "cannot tell" in found.verdict


@given(st.integers(0, 1000), st.sampled_from([0, 12]))
def test_paired_differences_match_the_t_test_and_delongs_formula(seed, decimals):
    random = np.random.default_rng(seed)
    y = np.append([0, 0, 1, 1], random.integers(0, 2, 40)).astype(float)
    scores = (y + random.normal(size=44) + random.normal(size=(2, 44))).round(decimals)
    first, second = (Judged(y, z) for z in scores)
    losses = -stats.bernoulli.logpmf(y, expit(scores))
    gap = log_loss_difference(first, second)
    np.testing.assert_allclose([gap.low, gap.high], stats.ttest_rel(*losses).confidence_interval(), atol=1e-9)

    wins = (np.sign(scores[:, y == 1, None] - scores[:, None, y == 0]) + 1) / 2  # for every pair of rows
    covariance = np.cov(wins.mean(axis=2)) / y.sum() + np.cov(wins.mean(axis=1)) / (1 - y).sum()
    error, value = (covariance * [[1, -1], [-1, 1]]).sum() ** 0.5, np.subtract(*(roc_auc_score(y, z) for z in scores))
    gap = auc_difference(first, second)
    np.testing.assert_allclose([gap.low, gap.high], stats.norm.interval(0.95, value, error), atol=1e-9)


@pytest.mark.parametrize("far", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "df"),
    [
        ({}, {"shapes": {"tiny": "spline"}}, 2),
        ({"features": []}, {}, 5),
        ({"merges": {"group": ["a", "c"]}}, {}, 1),
        ({"shapes": {"tied": [2]}}, {"categorical": "tied"}, 3),
        ({"categorical": "tied"}, {"shapes": {"tied": "square"}}, 2),
        ({}, {"references": {"group": "c"}}, 0),
        ({"shapes": {"tiny": "log"}}, {}, None),
        ({"shapes": {"tiny": "log"}}, {"shapes": {"tiny": "spline"}}, None),
        ({"shapes": {"tiny": "square"}}, {"shapes": {"tiny": "spline"}}, None),
        ({"merges": {"group": ["a", "c"]}}, {"merges": {"group": ["a", "b"]}, "categorical": "tied"}, None),
        ({"features": ["huge"]}, {"features": ["twin", "tied"]}, None),
    ],
)
def test_nesting_goes_by_the_span(first, second, df, far):
    frame = FRAME.assign(twin=OTHER.huge.mean() + FRAME.huge[::-1].to_numpy())
    if far:  # beside this row, the two columns look the same
        frame.loc[frame.y.idxmin(), ["huge", "twin"]] = 1e17
    features = ["tiny", "huge", "tied", "group"]
    found = compare(read_table(frame), {"a": first, "b": second}, target="y", features=features, own_rows=True)
    assert found.tests.df.tolist() == ([] if df is None else [df])


def test_a_difference_in_one_late_row_is_found():
    frame = random_frame(3, 9000).assign(copy=lambda f: f.tied + (f.index == 8990))
    models = {"a": SMALL, "b": {"features": ["copy", "huge"]}, "c": LARGE}
    assert compare(read_table(frame), models, target="y", own_rows=True).tests.larger.tolist() == ["c"]


def test_models_with_different_rows_are_refitted_on_those_they_share():
    frame = FRAME.assign(huge=FRAME.huge.mask(FRAME.index % 7 == 0))
    models = {"small": SMALL | {"keep": ("tied", "<", 4)}, "large": LARGE}
    found, shared = compare(read_table(frame), models, target="y"), frame.dropna().query("tied < 4")
    small, large = logit("y ~ tied", shared), logit("y ~ tied + huge + group", shared)
    np.testing.assert_allclose(found.table.aic, [small.aic, large.aic])
    assert found.tests.p_value[0] == pytest.approx(stats.chi2.sf(2 * (large.llf - small.llf), 3))
    assert f"the {len(shared)} rows that they share" in found.notes[0]
    alone = compare(read_table(shared), {"small": SMALL, "large": LARGE}, target="y")
    np.testing.assert_allclose(found.table, alone.table)


def test_the_verdict_names_the_better_model_whichever_is_the_baseline():
    table = read_table(random_frame(4, 3000).assign(noise=np.arange(3000) % 13))
    models = {"small": SMALL, "large": LARGE, "noisy": {"features": [*LARGE["features"], "noise"]}, "all": {}}
    assert compare(table, models, target="y").verdict.endswith(
        "predict better than “small”. Of these, “all” is the best."
    )
    assert compare(table, models, target="y", baseline="all").verdict.startswith("“all” predicts better than “small”")


@pytest.mark.parametrize("judge", ["second", "split", "own"])
def test_each_judge_gives_statsmodels_figures(judge):
    options, learned, judged = {
        "second": ({"second": read_table(OTHER)}, FRAME, OTHER),
        "split": ({"learn_from": ("tiny", "<", 3e-4)}, FRAME[FRAME.tiny < 3e-4], FRAME[FRAME.tiny >= 3e-4]),
        "own": ({"own_rows": True}, FRAME, FRAME),
    }[judge]
    found = compare(TABLE, {"small": SMALL, "large": LARGE}, target="y", baseline="large", **options)
    p = [logit(formula, learned).predict(judged) for formula in ("y ~ tied", "y ~ tied + huge + group")]
    np.testing.assert_allclose(found.table.log_loss, [log_loss(judged.y, one) for one in p])
    assert found.table.auc_difference["small"] == pytest.approx(np.subtract(*(roc_auc_score(judged.y, q) for q in p)))
    assert ("AIC" in found.verdict) == (judge == "own")


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_counted_rows_compare_as_if_written_out(seed):
    counted = random_frame(seed, 150).groupby(["tied", "group", "y"]).size().reset_index(name="n")
    written = counted.loc[counted.index.repeat(counted.n)].drop(columns="n")
    models = {"a": SMALL, "b": {"features": ["tied", "group"], "keep": ("tied", ">", 0)}}
    one, other = (
        compare(read_table(counted), models, target="y", counts="n"),
        compare(read_table(written), models, target="y"),
    )
    np.testing.assert_allclose(one.table, other.table, atol=1e-8)


@pytest.mark.parametrize("rows", [OTHER[:1], OTHER[:3], OTHER[OTHER.y == 1]])
def test_tiny_and_one_class_judges_make_nothing_up(rows):
    found = compare(TABLE, {"small": SMALL, "large": LARGE}, target="y", second=read_table(rows))
    assert "nan" not in str(side_by_side(found)) + found.verdict


def test_firths_fit_has_no_aic_or_test_and_equal_models_are_called_equal():
    table = read_table(FRAME.assign(sign=FRAME.y * (FRAME.index % 9 == 0)))
    models = {"a": LARGE, "b": {"features": LARGE["features"][::-1]}, "c": {"features": [*LARGE["features"], "sign"]}}
    found = compare(table, models, target="y")
    assert (found.table.aic.isna().tolist(), found.tests.df.tolist()) == ([False, False, True], [0])
    assert "“c”: the classes are separated" in found.without_aic[0]
    assert "“b” and “a” give the same probabilities" in found.verdict


@pytest.mark.parametrize(
    ("models", "options", "reason"),
    [
        ({"a": {}}, {}, "two or more"),
        ({"a": {}, "b": {"positive": 0}}, {}, "the same positive"),
        ({"a": {}, "b": {"features": ["nope"]}}, {}, "“b” cannot be compared. There is no column"),
        ({"a": {}, "b": SMALL}, {"baseline": "c"}, "baseline must be"),
        ({"a": {}, "b": SMALL}, {"own_rows": True, "second": TABLE}, "only one of"),
        ({"a": {"keep": ("tied", "<", 2)}, "b": {"keep": ("tied", ">", 2)}}, {}, "share no row"),
    ],
)
def test_what_cannot_be_compared_is_refused(models, options, reason):
    with pytest.raises(InputError, match=reason):
        compare(TABLE, models, target="y", **options)


def with_two_kept():
    tab = Tab().upload(FRAME.to_csv(index=False)).do(Go("evaluate"), KeepModel())
    return tab.do(ChooseShape("tiny", "spline"), Tick("group", False), KeepModel())


def kept_names(tab):
    return [kept.name for kept in tab.me.study.kept]


def test_keeping_renaming_removing_and_bringing_back():
    tab = with_two_kept()
    assert kept_names(tab) == ["Model 1", "Model 2"]
    assert kept_names(with_two_kept().do(UseKept(1), Tick("tied", False), KeepModel()))[2] == "without tied"
    assert "kept already" in tab.do(KeepModel()).notes
    assert "Another model is called" in tab.do(RenameKept(1, "A"), RenameKept(2, "A")).notes
    assert (tab.do(UseKept(1)).settings.shapes, tab.settings.features) == ((), ("tiny", "huge", "tied", "group"))
    assert tab.do(RenameKept(2, "B"), Undo()).settings.shapes == (("tiny", "spline"),)
    assert kept_names(tab.do(RemoveKept(1))) == ["B"]
    assert kept_names(tab.do(Undo())) == ["A", "B"]
    assert kept_names(tab.do(Reset(), Tick("tied", False), KeepModel(), RenameKept(1, "A"), Undo())) == [
        "A",
        "B",
        "A (2)",
    ]
    assert "4 models are kept" in tab.do(Set("degree", 2), KeepModel(), Set("degree", 3), KeepModel()).notes


def test_adding_a_model_refits_no_other(monkeypatch):
    tab, fitted, best_on = with_two_kept().do(Set("model", "run")), [], trials.best_on
    lineup(tab.me)
    monkeypatch.setattr(trials, "best_on", lambda *given: fitted.append(given[1].features) or best_on(*given))
    for edit in (Tick("huge", False), KeepModel(), RenameKept(3, "C"), Set("epochs", 3), RemoveKept(1)):
        lineup(tab.do(edit).me)
    assert fitted == [("tiny", "tied")]


def test_kept_models_follow_the_table_and_wait_for_their_target():
    tab = with_two_kept().do(RenameKept(1, "A"), RenameKept(2, "B"))
    table = lineup(tab.me).comparison.table
    assert not {"tiny", "kept"} & set(tab.address.replace("=", "&").split("&"))
    tab.do(Rename("tiny", "small"), Rename("y", "outcome"), Set("positive", "0"))
    np.testing.assert_allclose(lineup(tab.me).comparison.table, table, atol=1e-8)
    assert "It predicts “outcome”" in lineup(tab.do(ChooseTarget("group")).me).faults[0]
    assert list(lineup(tab.do(UseKept(1)).me).numbers) == ["A", "B"]
    found = lineup(tab.upload(OTHER.drop(columns="tied").to_csv(index=False), "new.csv").me)
    assert (found.comparison.row_count, "no column “tied”" in found.faults[0]) == (120, True)
    assert Tab().upload(tab.download(SaveProject()), "a.logitlab").me.study.kept == tab.me.study.kept


def test_a_public_link_holds_the_kept_models():
    tab = Tab().do(Go("evaluate"), KeepModel(), Set("degree", 2), KeepModel(), RenameKept(2, "a&b=c"), RemoveKept(1))
    tab.do(Tick("mean radius", False), Tick("mean texture", False), KeepModel())
    assert Tab().do(Navigate(tab.address)).me.study.kept == tab.me.study.kept
    tab.do(Navigate("evaluate?dataset=breast_cancer&kept=features%3Dnope&kept=degree%3D99%26number%3D1"))
    assert (kept_names(tab), "degree" in tab.notes) == (["Model", "Model (2)"], True)
    assert "no column “nope”" in lineup(tab.me).faults[0]
    assert kept_names(tab.do(Undo()))[0] == "a&b=c"


def test_a_saved_model_joins_the_comparison_on_a_second_file():
    tab = (
        with_two_kept().do(ChooseJudge("second")).upload(OTHER.drop(columns="group").to_csv(index=False), box="second")
    )
    found = lineup(tab.upload(fit(TABLE, "y", **SMALL).to_json(), "model.json").me)
    assert "It needs “group”" in found.faults[0]
    saved = found.comparison.table.loc["Saved model"]
    assert saved.log_loss == pytest.approx(log_loss(OTHER.y, logit("y ~ tied").predict(OTHER)))
    with pytest.raises(InputError, match="The saved model predicts y = 1"):
        lineup(tab.do(Set("positive", "0")).me)
