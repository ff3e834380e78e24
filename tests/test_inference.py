"""Feature tests, profile intervals and influence, against statsmodels, direct minimisation and R."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import random_frame
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from scipy.stats import chi2

from core import InputError, fit, load_model, read_table, train
from core.explain.influence import influential_rows

RISE = chi2.ppf(0.95, 1)
BIRTHWT = {"features": ["age", "lwt", "race", "smoke", "ht", "ui"], "categorical": ["race"]}


def plain_frame(seed, rows=300):
    frame = random_frame(seed, rows)
    return frame.assign(a=frame.tiny * 1e4, b=frame.huge / 1e5)[["a", "b", "tied", "group", "y"]]


def glm(frame, terms):
    return smf.glm(f"y ~ {terms or 1}", frame, family=sm.families.Binomial()).fit(tol=1e-12)


def influential(model, most=5):
    problem = model.problem
    X = model.recipe.matrix(model.recipe.read(problem.table, problem.rows), len(problem.rows))
    return influential_rows(model, problem, X, most)


def penalised_deviance(X, y, w):
    p = expit(X @ w)
    return -2 * log_expit((2 * y - 1) * (X @ w)).sum() - np.linalg.slogdet((X.T * p * (1 - p)) @ X)[1]


def penalised_rise(X, y, best, held, values):
    free = np.setdiff1d(np.arange(len(best)), held)

    def deviance(v):
        w = np.empty(len(best))
        w[free], w[held] = v, values
        return penalised_deviance(X, y, w)

    return minimize(deviance, best[free]).fun - penalised_deviance(X, y, best)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@settings(max_examples=6)
@given(st.integers(0, 999), st.permutations(["a", "group", "flag", "total", "b"]), st.booleans())
def test_a_features_test_is_that_of_refitting_without_it(seed, features, crossed):
    """Flag is one of group's levels and total is a + b, so dropping a feature brings redundant terms back."""
    frame = plain_frame(seed).assign(flag=lambda f: 1 * (f.group == "b"), total=lambda f: f.a + f.b)
    pairs = [("a", "group")] * crossed
    model = fit(read_table(frame), "y", features=features, interactions=pairs, shapes={"b": "square"})
    terms = {(name,): name for name in features} | {("b",): "b + I(b**2)"} | {pair: ":".join(pair) for pair in pairs}
    whole = glm(frame, " + ".join(terms.values()))
    assert list(model.feature_tests.index) == features
    for name, (df, statistic, p_value) in model.feature_tests.iterrows():
        without = glm(frame, " + ".join(term for used, term in terms.items() if name not in used))
        assert df == whole.df_model - without.df_model
        assert statistic == pytest.approx(without.deviance - whole.deviance, abs=1e-6)
        assert p_value == pytest.approx(chi2.sf(statistic, df), nan_ok=True)


def test_counted_rows_are_tested_as_their_cases():
    frame = plain_frame(1, 3000)
    counted = frame.value_counts(["tied", "group", "y"]).rename("n").reset_index()
    model = fit(read_table(counted), "y", counts="n", features=["tied", "group"])
    whole = glm(frame, "tied + group")
    np.testing.assert_allclose(
        model.feature_tests.chi2, [glm(frame, t).deviance - whole.deviance for t in ("group", "tied")]
    )

    found, distances = influential(model), pd.Series(whole.get_influence().cooks_distance[0])
    by_row = distances.groupby([frame.tied, frame.group, frame.y]).first()[
        pd.MultiIndex.from_frame(counted.iloc[:, :3])
    ]
    np.testing.assert_allclose(found.cook, np.sort(by_row)[::-1][:5], rtol=1e-6)
    assert list(found.index) == list(np.argsort(-by_row.to_numpy())[:5] + 1)
    assert list(found.cases) == list(counted.n[found.index - 1])


def test_a_row_of_events_and_trials_is_listed_once():
    frame = pd.DataFrame({"dose": [1, 2, 3, 4], "y": [2, 9, 6, 17], "n": 20})
    assert sorted(influential(fit(read_table(frame), "y", trials="n"), 10).index) == [1, 2, 3, 4]


@pytest.mark.parametrize("label", [0, 1])
def test_features_are_tested_beside_a_huge_value(label):
    frame = plain_frame(2)
    frame.loc[0, ["a", "y"]] = [1e6, label]
    model = fit(read_table(frame), "y", features=["a", "b"])
    assert model.feature_tests.chi2["a"] == pytest.approx(glm(frame, "b").deviance - model.deviance)
    # The far row is certain, or else it holds a's slope at nothing. Either way the other rows test b.
    rest = ("a + b", "a") if label else ("b", "")
    expected = glm(frame[1:], rest[1]).deviance - glm(frame[1:], rest[0]).deviance
    assert model.feature_tests.chi2["b"] == pytest.approx(expected, abs=1e-3)
    assert model.with_profile().interval_methods()["b"] == "profile"


@pytest.mark.parametrize("careful", [False, True])
def test_the_deviance_has_risen_by_chi_squared_at_a_profiles_ends(careful, monkeypatch):
    if careful:  # every refit is left to Newton's method
        monkeypatch.setattr("core.fitting.refits.MOST_STEPS", 0)
    frame = plain_frame(3, 60)
    model = fit(read_table(frame), "y", features=["group", "a"], shapes={"a": "square"})
    whole, profiled = glm(frame, "group + a + I(a**2)"), model.with_profile()
    X = whole.model.exog
    for place, ends in enumerate(profiled.coefficients[["low", "high"]].to_numpy()):
        for end in ends:
            held = sm.GLM(frame.y, np.delete(X, place, 1), sm.families.Binomial(), offset=end * X[:, place]).fit()
            assert held.deviance - whole.deviance == pytest.approx(RISE, abs=1e-5)
    np.testing.assert_allclose(profiled.coefficients.p_value, whole.pvalues, rtol=1e-5)
    assert (set(model.interval_methods()), set(profiled.interval_methods())) == ({"Wald"}, {"profile"})
    pd.testing.assert_frame_equal(load_model(profiled.to_json()).coefficients, profiled.coefficients)


def test_a_big_firth_fit_profiles_only_the_rare_level():
    frame = plain_frame(4, 16_000)
    frame.loc[:2, ["group", "y"]] = ["rare", 1]
    model = fit(read_table(frame), "y", features=["group", "a", "b"])
    found, methods = model.coefficients, model.interval_methods()
    assert (model.method, list(methods.index[methods == "profile"])) == ("Firth", ["group = rare"])
    assert found.drop(columns="z").notna().all(axis=None)
    others = glm(frame[3:], "group + a + b")
    np.testing.assert_allclose(found.drop("group = rare")[["low", "high"]], others.conf_int(), atol=2e-3)

    X = np.column_stack([np.ones(len(frame)), *(frame.group == g for g in ("b", "c", "rare")), frame.a, frame.b])
    y, best, rare = frame.y.to_numpy(), found.estimate.to_numpy(), found.loc["group = rare"]
    rises = [penalised_rise(X, y, best, [3], value) for value in (rare.low, rare.high, 0)]
    np.testing.assert_allclose(rises, [RISE, RISE, chi2.isf(rare.p_value, 1)], atol=1e-4)
    assert model.feature_tests.chi2["group"] == pytest.approx(penalised_rise(X, y, best, [1, 2, 3], 0), abs=1e-4)

    loaded = load_model(model.to_json())
    pd.testing.assert_frame_equal(loaded.coefficients, found)
    assert loaded.interval_methods().equals(methods)
    assert model.standardised_coefficients.p_value["group = rare"] == rare.p_value


def test_features_are_tested_under_complete_separation():
    frame = plain_frame(5, 40).assign(y=lambda f: 1 * (f.a + f.b > 8))
    model = fit(read_table(frame), "y", features=["a", "b", "tied"])
    X, best = sm.add_constant(frame[["a", "b", "tied"]].to_numpy()), model.coefficients.estimate.to_numpy()
    start = np.zeros(4)
    floor = penalised_deviance(X, frame.y, best) - penalised_deviance(X, frame.y, start)
    expected = [penalised_rise(X, frame.y.to_numpy(), start, [place], 0) - floor for place in (1, 2, 3)]
    np.testing.assert_allclose(model.feature_tests.chi2, expected, atol=1e-5)


def test_a_model_without_tests_says_why():
    table = read_table(plain_frame(1))
    best = fit(table, "y")
    penalised = replace(best, method="penalised", covariance=None)
    for model, why in (
        (train(table, "y", epochs=2).model, "A run"),
        (penalised, "penalised"),
        (load_model(best.to_json()), "saved"),
    ):
        with pytest.raises(InputError, match=why):
            _ = model.feature_tests
        with pytest.raises(InputError, match=why):
            model.with_profile()
    bare = fit(table, "y", features=[])
    assert bare.feature_tests.empty
    assert bare.with_profile().coefficients.notna().all(axis=None)


def test_rs_answers(reference):
    """R's confint interpolates between refits, so it agrees to four decimals only."""
    model = fit(read_table(reference / "birthwt.csv"), "low", **BIRTHWT)
    expected = [[1, 0.268556, 0.6043021], [2, 7.829775, 0.0199428]]
    np.testing.assert_allclose(model.feature_tests.loc[["age", "race"]], expected, atol=1e-6)
    smoke = model.with_profile().coefficients.loc["smoke"]
    np.testing.assert_allclose([smoke.low, smoke.high], [0.26976187, 1.82344449], atol=1e-4)
    found = influential(model, 3)
    assert list(found.index) == [13, 147, 183]
    np.testing.assert_allclose(found.cook, [0.0544615385, 0.0463232541, 0.0322774044], rtol=1e-6)

    model = fit(read_table(reference / "ucla_binary.csv"), "admit", categorical=["rank"])
    np.testing.assert_allclose(model.feature_tests.loc["rank"], [3, 21.8265, 7.088e-05], rtol=1e-4)
    gpa = model.with_profile().coefficients.loc["gpa"]
    np.testing.assert_allclose([gpa.low, gpa.high], [0.160296, 1.464143], atol=1e-4)

    telco = fit(read_table(reference / "telco_churn.csv"), "Churn").feature_tests
    expected = [[0, 0], [1, 4.80329], [1, 111.61075]]
    np.testing.assert_allclose(
        telco.loc[["PhoneService", "InternetService", "tenure"], ["df", "chi2"]], expected, atol=1e-5
    )

    firth = fit(read_table(reference / "endometrial.csv"), "HG")
    brglm2 = [1.4886916634, 1.5507637295, 0.0395781473, 0.7760176425]
    np.testing.assert_allclose(firth.coefficients.std_error, brglm2, rtol=1e-7)
