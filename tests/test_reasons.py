"""Reasons, intervals, and how results show themselves."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import hostile_frame, random_frame, text_table
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq, minimize
from scipy.special import expit

from core import InputError, fit, load_model, read_table, train
from core.datasets.library import built_in
from core.explain.contributions import contributions, largest_moves
from core.figures.explanation import waterfall_panel

FRAME = random_frame(1)
TABLE = read_table(FRAME)


def peer(terms):
    return smf.glm(f"y ~ {terms}", FRAME, family=sm.families.Binomial()).fit(tol=1e-12)


def test_a_share_is_the_coefficient_times_the_distance_from_the_mean():
    b, shares = peer("huge + tied + group").params, fit(TABLE, "y", features=["huge", "tied", "group"])
    shares = shares.predict(TABLE).shares
    levels = FRAME.group.map({"a": 0, "b": b["group[T.b]"], "c": b["group[T.c]"]})
    np.testing.assert_allclose(shares.huge, b.huge * (FRAME.huge - FRAME.huge.mean()), atol=1e-6)
    np.testing.assert_allclose(shares.group, levels - levels.mean(), atol=1e-6)


def test_a_product_is_split_evenly():
    b = peer("huge * tied").params
    model = fit(TABLE, "y", features=["huge", "tied"], interactions=[("huge", "tied")])
    huge, tied = FRAME.huge - FRAME.huge.mean(), FRAME.tied - FRAME.tied.mean()
    together = b["huge:tied"] * (huge * tied - (huge * tied).mean())
    expected = (b.tied + b["huge:tied"] * FRAME.huge.mean()) * tied + together / 2
    np.testing.assert_allclose(model.predict(TABLE).shares.tied, expected, atol=1e-6)


def test_the_reference_level_changes_no_share():
    options = {"features": ["tied", "group"], "interactions": [("tied", "group")]}
    one, other = (fit(TABLE, "y", references={"group": level}, **options).predict(TABLE).shares for level in "ac")
    np.testing.assert_allclose(one, other, atol=1e-6)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(1, 3), st.booleans(), st.sampled_from(["log", "spline", "square", [5e5]]))
def test_shares_add_up_to_the_distance_from_the_average_row(degree, standardise, shape):
    options = {"degree": degree, "shapes": {"huge": shape}, "interactions": [("huge", "group")], "test_share": 0}
    model = load_model(train(TABLE, "y", standardise=standardise, epochs=2, **options).model.to_json())
    scored = model.predict(TABLE)
    np.testing.assert_allclose(scored.shares.sum(axis=1), scored.z - scored.z.mean(), atol=1e-9 * np.ptp(scored.z))


def test_counted_rows_give_the_reasons_of_their_cases():
    counted = FRAME.groupby(["tied", "group", "y"]).size().rename("n").reset_index()
    models = fit(read_table(counted), "y", counts="n"), fit(TABLE, "y", features=["tied", "group"])
    np.testing.assert_allclose(*(model.predict(TABLE).shares for model in models), atol=1e-7)


def test_one_huge_training_value_is_not_every_rows_reason():
    frame = FRAME.assign(huge=FRAME.huge.mask(FRAME.index == FRAME.y.idxmin(), 1e15))
    assert fit(read_table(frame), "y").predict(TABLE).shares.huge.abs().max() < 5


def test_reasons_are_in_the_datas_words_and_honest_about_gaps():
    frame = pd.DataFrame({"fee": [f"${value:.0f}" for value in FRAME.huge / 1000], "group": FRAME.group, "y": FRAME.y})
    model, fees = fit(read_table(frame), "y"), (FRAME.huge / 1000).round()
    new = text_table("fee,group\n$250,b\n$800,new\n,new\n$9000,\n\n$300,a\n")
    found = model.predict(new, reasons=3).frame
    assert list(found)[2:] == ["probability", "predicted", "sampled", "note", "reason_1", "reason_2", "reason_3"]
    assert list(found.reason_1) == [
        f"fee = $250 (average ${fees.mean():.0f}) raises the chance",
        f"fee = $800 (average ${fees.mean():.0f}) lowers the chance",
        f"fee missing (median ${fees.median():g} used) lowers the chance",
        "fee = $9000 (far outside training) lowers the chance",
        "",
        f"fee = $300 (average ${fees.mean():.0f}) raises the chance",
    ]
    assert list(found.reason_2) == ["group = b raises the chance", *[""] * 4, "group = a lowers the chance"]


def test_the_first_reason_pushes_the_way_that_the_row_went():
    scored = fit(TABLE, "y").predict(TABLE, reasons=3)
    clear = np.abs(scored.z - scored.z.mean()) > 0.05
    assert (scored.frame.reason_1.str.contains("raises") == (scored.z > scored.z.mean()))[clear].all()
    assert scored.reasons_for(np.array([7, 2])).of(1) == scored.reasons.of(2)
    for row in range(20):
        steps = largest_moves(*contributions(scored.model, [values[[row]] for values in scored.inputs]), 12)[0]
        named = [reason.split()[0] for reason in scored.reasons.of(row)]
        assert steps[: len(named)] == named


def test_a_files_own_reason_column_stays_and_bad_counts_are_refused():
    model = fit(TABLE, "y")
    found = model.predict(read_table(FRAME.assign(reason_1="mine")), reasons=1).frame
    assert list(found)[-6:] == ["reason_1", "probability", "predicted", "sampled", "note", "reason_1_2"]
    with pytest.raises(InputError, match="from 0 to 3"):
        model.predict(TABLE, reasons=4)


def test_reasons_that_cancel_carry_a_warning_everywhere():
    cancer = built_in()["breast_cancer"]
    features = ["mean radius", "mean perimeter", "mean area", "mean texture"]
    model = load_model(fit(cancer.fixed, cancer.settings.target, features=features).to_json())
    one_row = read_table(cancer.fixed.frame[features][:1])
    older = load_model(json.dumps(json.loads(model.to_json()) | {"version": 3}))
    for scored in (model.predict(one_row, reasons=3), older.predict(one_row, reasons=3)):
        assert b"offset by the overlapping mean radius" in scored.to_csv()
        assert "“mean radius” with “mean perimeter”" in scored.reason_warning
        assert "partly cancel" in repr(scored)
        assert "partly cancel" in waterfall_panel(scored.model, *contributions(scored.model, scored.inputs)).caption[0]


@pytest.mark.parametrize(("noise", "warns"), [(0.85, True), (1.3, True), (5, False)])
def test_large_reasons_that_cancel_carry_one_at_a_moderate_correlation(noise, warns):
    """The correlations are 0.76, 0.61 and 0.2."""
    random = np.random.default_rng(0)
    a, apart = random.normal(size=(2, 1000))
    b = (a + noise * apart) / np.hypot(1, noise)
    table = read_table(pd.DataFrame({"a": a, "b": b, "y": (3 * (a - b) > random.logistic(size=1000)).astype(int)}))
    assert bool(fit(table, "y", features=["a", "b"]).predict(table).reason_warning) == warns


def test_the_waterfall_gives_an_unseen_level_a_plain_zero():
    model = fit(TABLE, "y", features=["tied", "group"])
    bars = waterfall_panel(model, 0, {"tied": -0.25, "group": 2.65e-17}).data
    assert [text for bar in bars[:2] for text in bar["text"]] == ["-0.25", "0"]


def test_features_that_do_not_cancel_carry_none():
    assert not fit(TABLE, "y", degree=2).predict(TABLE, reasons=3).reason_warning
    twins = read_table(FRAME.assign(twin=FRAME.huge * 2))
    assert not fit(twins, "y", penalty="l2", strength=0.01).predict(twins, reasons=3).reason_warning


def test_intervals_match_statsmodels_for_a_saved_model_too():
    expected = peer("tied * group + np.log(huge)").get_prediction(FRAME).conf_int()
    options = {"interactions": [("tied", "group")], "shapes": {"huge": "log"}}
    model = load_model(fit(TABLE, "y", features=["tied", "group", "huge"], **options).to_json())
    np.testing.assert_allclose(model.predict(TABLE).intervals()[["low", "high"]], expected, atol=1e-7)
    interval = model.interval_of(FRAME.iloc[5].to_dict())
    assert [interval.low, interval.high] == pytest.approx(expected[5], abs=1e-7)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_intervals_match_r():
    code = """d <- read.csv(file("stdin"))
    m <- glm(y ~ splines::ns(huge, df = 3) + group, binomial, d, control = list(epsilon = 1e-14))
    p <- predict(m, se.fit = TRUE)
    cat(format(plogis(p$fit + qnorm(0.975) * outer(p$se.fit, c(-1, 1))), digits = 12))"""
    printed = subprocess.check_output(["Rscript", "-e", code], input=FRAME.to_csv(index=False), text=True)
    found = fit(TABLE, "y", features=["huge", "group"], shapes={"huge": "spline"}).predict(TABLE).intervals()
    np.testing.assert_allclose(found[["low", "high"]].T, np.array(printed.split(), float).reshape(2, -1), atol=1e-6)


def test_firths_interval_is_the_profile_of_the_penalised_likelihood():
    x, y = np.arange(10.0), np.repeat([0, 1], 5)
    X = np.column_stack([np.ones(10), x - 7])  # so that the intercept is the log-odds at 7

    def deviance(w):
        z = X @ w
        return 2 * np.logaddexp(0, z * (1 - 2 * y)).sum() - np.log(np.linalg.det(X.T * (expit(z) * expit(-z)) @ X))

    best = minimize(deviance, [1, 1])

    def rise(z):
        return minimize(lambda b: deviance([z, b[0]]), [max(z / 2.5, 0.1)]).fun - best.fun - 3.841459

    model = fit(read_table(pd.DataFrame({"x": x, "y": y})), "y", features=["x"])
    interval = model.interval_of({"x": 7})
    expected = expit([brentq(rise, -2, best.x[0]), brentq(rise, best.x[0], 20)])
    assert [interval.low, 1 - interval.high] == pytest.approx([expected[0], 1 - expected[1]], rel=1e-3)
    assert "saved model" in load_model(model.to_json()).interval_of({"x": 7}).why_none


def test_no_interval_is_given_where_none_is_valid():
    case = FRAME.iloc[0].to_dict()
    assert "run" in train(TABLE, "y", epochs=2).model.interval_of(case).why_none
    penalised = fit(TABLE, "y", penalty="l2", strength=0.1)
    assert "penalised" in penalised.interval_of(case).why_none
    with pytest.raises(InputError, match="penalised"):
        penalised.predict(TABLE).intervals()
    model = fit(TABLE, "y", features=["tied", "group"])
    found = model.predict(text_table("tied,group\n1,a\n\n,a\n1,new\n")).intervals()
    assert list(found.low.notna()) == [True, False, False, False]
    assert [why.split()[2] for why in found.why_none[2:]] == ["tied", "group"]
    with pytest.raises(InputError, match="dict"):
        model.interval_of(TABLE)


def test_results_show_as_short_escaped_tables():
    table = read_table(hostile_frame())
    run = train(table, "*y*", epochs=3)
    for result in (fit(table, "*y*"), run, run.model, run.model.predict(table, reasons=1)):
        html = result._repr_html_()
        assert "<table>" in html
        assert "<img" not in html
        assert html.count("<b>") == 1
        assert "array" not in repr(result)
        assert len(repr(result).splitlines()) < 20
    line = next(line for line in repr(fit(TABLE, "y", features=["tied"])).splitlines() if line.startswith("tied"))
    assert float(line.split()[1]) == pytest.approx(peer("tied").params.tied, rel=1e-3)


def test_showing_a_large_firth_fit_starts_no_profile(monkeypatch):
    cancer = built_in()["breast_cancer"]
    model = fit(cancer.fixed, cancer.settings.target)
    monkeypatch.setattr("core.models.fitted.profile_intervals", None)
    assert "Ask for .coefficients" in repr(model)
