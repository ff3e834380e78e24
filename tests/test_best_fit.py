import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import random_frame
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_expit
from statsmodels.stats.outliers_influence import variance_inflation_factor

from core import fit, read_table
from core.datasets.library import built_in
from core.explain.contributions import contributions
from core.explain.effects import effect_curve, marginal_effects
from core.explain.overlap import variance_inflation
from core.explain.sentences import equation, sentences
from core.explain.summary import fit_statistics

TERMS = "C(group) + tiny + huge + tied"
FEATURES = ["group", "tiny", "huge", "tied"]


def peer(frame, terms=TERMS):
    return smf.logit(f"y ~ {terms}", frame).fit(disp=0, tol=1e-12, maxiter=100)


def own_rows(model, table):
    inputs = model.recipe.read(table)
    return inputs, model.recipe.matrix(inputs, len(table))


@pytest.mark.parametrize(
    ("seed", "rows", "rare"), [(0, 150, False), (1, 400, False), (2, 900, True), (3, 30_000, False), (4, 200_000, True)]
)
def test_inference_matches_statsmodels(seed, rows, rare):
    frame = random_frame(seed, rows, rare)
    table, theirs = read_table(frame), peer(frame)
    model = fit(table, "y", features=FEATURES)
    expected = np.column_stack([theirs.params, theirs.bse, theirs.tvalues, theirs.conf_int()])
    np.testing.assert_allclose(model.coefficients[["estimate", "std_error", "z"]], expected[:, :3], rtol=1e-6)
    np.testing.assert_allclose((model.coefficients[["low", "high"]] - expected[:, 3:]) / expected[:, 1:2], 0, atol=1e-6)
    np.testing.assert_allclose(model.coefficients.p_value, theirs.pvalues, atol=1e-7)
    found = fit_statistics(model)
    ours = [found[name] for name in ("deviance", "null_deviance", "aic", "bic", "mcfadden", "chi_squared")]
    np.testing.assert_allclose(
        ours, [-2 * theirs.llf, -2 * theirs.llnull, theirs.aic, theirs.bic, theirs.prsquared, theirs.llr], rtol=1e-6
    )
    assert found["p_value"] == pytest.approx(theirs.llr_pvalue, abs=1e-9)
    scaled = theirs.model.exog / theirs.model.exog.max(axis=0)
    inflation = [variance_inflation_factor(scaled, place) for place in range(1, 6)]
    np.testing.assert_allclose(variance_inflation(model, own_rows(model, table)[1]), inflation, rtol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_marginal_effects_match_statsmodels(seed):
    # Two levels, because statsmodels flips one indicator at a time without clearing a category's others.
    frame = random_frame(seed, 900, rare=seed == 2).replace({"group": {"c": "a"}})
    table, theirs = read_table(frame), peer(frame).get_margeff(dummy=True)
    model = fit(table, "y", features=FEATURES)
    found = marginal_effects(model, *own_rows(model, table))
    np.testing.assert_allclose(
        found[["effect", "std_error"]], np.column_stack([theirs.margeff, theirs.margeff_se]), rtol=1e-6
    )


def test_powers_and_interactions_are_reported_in_the_datas_own_units():
    frame = random_frame(7).assign(tiny=lambda f: f.tiny * 1e4)
    table = read_table(frame)
    model = fit(table, "y", features=["group", "tiny", "tied"], degree=2, interactions=[("tiny", "group")])
    theirs = peer(frame, "C(group) + tiny + tied + I(tiny**2) + I(tiny*tied) + I(tied**2) + C(group):tiny")
    order = [0, 1, 2, 3, 6, 7, 8, 9, 4, 5]
    expected = np.column_stack([theirs.params, theirs.bse])[order]
    np.testing.assert_allclose(model.coefficients[["estimate", "std_error"]], expected, rtol=1e-6)
    assert ["no single odds ratio" in sentence for sentence in sentences(model)] == [True] * 3

    effects = marginal_effects(model, *own_rows(model, table)).effect
    nudged = [theirs.predict(frame.assign(tiny=frame.tiny + step)).mean() for step in (1e-5, -1e-5)]
    assert effects["tiny"] == pytest.approx((nudged[0] - nudged[1]) / 2e-5, rel=1e-6)
    levels = [theirs.predict(frame.assign(group=level)).mean() for level in "ca"]
    assert effects["group = c"] == pytest.approx(levels[0] - levels[1], rel=1e-6)

    curve = effect_curve(model, 1, model.recipe.read(table))
    assert curve.p[9] == pytest.approx(theirs.predict(frame.assign(tiny=curve.x[9])).mean())
    curve = effect_curve(model, 1, model.recipe.read(table, slice(1)))
    along = theirs.get_prediction(pd.DataFrame({"tiny": curve.x, "tied": frame.tied[0], "group": frame.group[0]}))
    np.testing.assert_allclose([curve.p, *curve.band], [along.predicted, *along.conf_int().T], atol=1e-7)

    start, moves = contributions(model, model.recipe.read(table, slice(1)))
    assert expit(start + sum(moves.values())) == pytest.approx(theirs.predict(frame[:1])[0])


def test_an_interaction_whose_main_effect_is_redundant_still_has_true_coefficients():
    frame = random_frame(8).assign(flag=lambda f: (f.group == "b") * 1)
    table = read_table(frame)
    model = fit(table, "y", features=["group", "flag", "tied"], interactions=[("flag", "tied")])
    np.testing.assert_allclose(
        model.coefficients.estimate, peer(frame, "C(group) + tied + flag:tied").params, rtol=1e-6
    )


def test_degree_six_far_from_zero_keeps_every_term():
    frame = random_frame(9).assign(huge=lambda f: 2000 + f.huge / 1e5)
    model = fit(read_table(frame), "y", features=["huge"], degree=6)
    theirs = sm.Logit(frame.y, np.vander(frame.huge - 2005, 7)).fit(disp=0)
    assert (len(model.weights), model.deviance) == (7, pytest.approx(-2 * theirs.llf))


def test_swapping_the_positive_class_flips_everything_together():
    table = read_table(random_frame(1).replace({"y": {0: "lost", 1: "won"}}))
    won, lost = (fit(table, "y", positive=label, features=["tied"]) for label in ("won", "lost"))
    np.testing.assert_allclose(won.coefficients.estimate, -lost.coefficients.estimate)
    np.testing.assert_allclose(won.predict(table).probability, 1 - lost.predict(table).probability)
    assert won.predict(table).frame.predicted.equals(lost.predict(table).frame.predicted)
    ratio = won.coefficients.odds_ratio["tied"]
    assert f"odds of won by {ratio:.2f}, making them {100 * (ratio - 1):.2g}% higher" in sentences(won)[0]
    assert f"odds of lost by {1 / ratio:.2f}, making them {100 * (1 - 1 / ratio):.2g}% lower" in sentences(lost)[0]
    assert ("(won)" in equation(won), "(lost)" in equation(lost)) == (True, True)


@given(st.integers(0, 10_000), st.integers(8, 40), st.booleans())
def test_separation_is_found_exactly_when_a_linear_program_finds_it(seed, rows, whole):
    random = np.random.default_rng(seed)
    X = random.integers(0, 3, (rows, 3)) if whole else random.normal(size=(rows, 3))
    y = np.append([0, 1], random.random(rows - 2) < expit(3 * (X - X.mean(axis=0))[2:] @ [1, -1, 1]))
    signed = np.column_stack([np.ones(rows), X]) * (2 * y - 1)[:, None]
    separated = -linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(rows), bounds=(-1, 1)).fun > 1e-7
    model = fit(read_table(pd.DataFrame(X).assign(y=y)), "y", features=["0", "1", "2"])
    assert (model.method == "Firth") == separated
    assert np.isfinite(model.coefficients[["estimate", "std_error"]]).all(axis=None)


@pytest.mark.parametrize("rows", [1, 40, 3000])
def test_partial_separation_is_found_in_a_big_table(rows):
    frame = random_frame(3, 60_000)
    frame.loc[1:rows, ["group", "y"]] = ["d", 0]
    assert fit(read_table(frame), "y").method == "Firth"


def test_an_extreme_outlier_is_not_mistaken_for_separation():
    frame = random_frame(3).assign(tied=lambda f: f.tied.astype(float))
    frame.loc[0, ["tied", "y"]] = [1e7, 1]
    model = fit(read_table(frame), "y", features=["tied"])
    assert model.method == "maximum likelihood"
    np.testing.assert_allclose(model.coefficients.estimate, peer(frame[1:], "tied").params, rtol=1e-5)


def test_firth_and_its_profile_match_direct_minimisation():
    x, y = np.array([1, 2, 3, 4, 5, 6, 7, 9, 12, 13.0]), np.repeat([0, 1], [4, 6])
    X = np.column_stack([np.ones(10), x])

    def deviance(w):
        p = expit(X @ w)
        return -2 * log_expit((2 * y - 1) * (X @ w)).sum() - np.linalg.slogdet((X.T * p * (1 - p)) @ X)[1]

    def held_at(slope):
        return minimize(lambda b: deviance(np.array([b[0], slope])), [-4.5 * slope]).fun

    best = minimize(deviance, [0, 0], method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-13})
    model = fit(read_table(pd.DataFrame({"x": x, "y": y})), "y")
    slope = model.coefficients.loc["x"]
    np.testing.assert_allclose(model.coefficients.estimate, best.x, atol=1e-6)
    np.testing.assert_allclose([held_at(slope.low) - best.fun, held_at(slope.high) - best.fun], 3.841459, atol=1e-5)
    found = fit_statistics(model)
    assert found["chi_squared"] == pytest.approx(held_at(0) - best.fun, abs=1e-6)
    assert slope.p_value == pytest.approx(found["p_value"])
    assert "aic" not in found


@pytest.mark.parametrize(
    ("dataset", "changes"),
    [
        ("breast_cancer", {"features": None}),
        ("moons", {"degree": 6, "size": 80, "penalty": "none"}),
        ("sea_lions", {"degree": 6}),
        ("circles", {"degree": 4, "noise": 0}),
    ],
)
def test_firth_settles_with_many_terms(dataset, changes):
    settings = built_in()[dataset].settings.but(**changes)
    model = fit(built_in()[dataset].table(settings), settings=settings)
    assert model.method == "Firth"
    X, y = model.rows.X, model.rows.y
    p = expit(X @ model.weights)
    leverage = np.square(np.linalg.qr(X * np.sqrt(p * (1 - p))[:, None])[0]).sum(axis=1)
    np.testing.assert_allclose(X.T @ (y - p + leverage * (0.5 - p)), 0, atol=1e-5)


@pytest.mark.parametrize("reference", ["A", "C"])
def test_filled_gaps_do_not_hide_a_level_of_one_class(reference):
    rows = "A,1\nA,0\n" * 20 + "B,1\n" * 15 + "B,0\n" * 25 + "C,1\n" * 3 + ",1\n,0\n" * 2
    model = fit(read_table(f"site,died\n{rows}".encode()), "died", fill_missing=True, references={"site": reference})
    assert (model.method, "“site = C” (3 rows" in model.notes[-1]) == ("Firth", True)
    # With ½ added to each cell, as Firth's fit does for one category, the complete rows give 7/8.
    assert model.predict(read_table(b"site,n\nC,1\n")).probability[0] == pytest.approx(7 / 8, abs=0.01)
