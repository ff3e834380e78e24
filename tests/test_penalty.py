"""The penalised best fit, and the choice of its strength."""

import numpy as np
import pandas as pd
import pytest
from helpers import random_frame, run_of
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tab import Tab

from core import Settings, fit, read_table, train
from core.errors import Unsettled
from core.explore.diagnosis import diagnose
from core.explore.penalty_path import including, penalty_path
from core.explore.strain import too_many_terms
from core.figures.penalty import penalty_stage
from core.fitting.objective import Rows
from core.fitting.penalised import minimum
from core.models import best_fit as fitting
from core.models.about import about
from core.models.tuning import tune
from core.prepare.problem import folds, pose
from ui.session import results
from ui.session.address import Navigate
from ui.session.choices import OpenDataset, Set, Step, Tick
from ui.session.penalising import ChooseStrength, SetEqual
from ui.session.results import best_fit, my_run
from ui.session.undo import Undo

BOTH = pytest.mark.parametrize("penalty", ["l1", "l2"])


def numbers(rows=90, terms=4, seed=3):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, terms)) * np.resize([1, 3, 0.5, 2], terms) + 1
    y = random.random(rows) < expit(X[:, 0] - 0.4 * X[:, 1])
    return pd.DataFrame(X).add_prefix("x").assign(y=y.astype(int))


def ours(frame, **options):
    return fit(read_table(frame), "y", features=[name for name in frame if name.startswith("x")], **options)


def theirs(frame, penalty, strength, standardise=True):
    solver = {"solver": "saga", "l1_ratio": 1, "random_state": 0} if penalty == "l1" else {"solver": "newton-cholesky"}
    model = LogisticRegression(alpha=strength * len(frame), tol=1e-10, max_iter=100_000, **solver)
    return make_pipeline(StandardScaler(with_std=standardise), model).fit(frame.drop(columns="y"), frame.y)


@pytest.mark.parametrize(
    ("penalty", "glmnet"),
    [
        ("l2", {"Intercept": 0.291768, "age": -0.020720, "smoke": 0.698747}),
        ("l1", {"Intercept": -0.329548, "lwt": -0.004888, "smoke": 0.203710, "ht": 0.567795, "ui": 0.320698}),
    ],
)
def test_glmnets_figures(reference, penalty, glmnet):
    terms = {"features": ["age", "lwt", "race", "smoke", "ht", "ui"], "categorical": ["race"]}
    model = fit(read_table(reference / "birthwt.csv"), "low", penalty=penalty, strength=0.05, **terms)
    found = model.coefficients
    assert found.estimate[list(glmnet)].round(6).to_dict() == glmnet
    assert (model.method, model.strength, found.p_value.isna().all()) == ("penalised", 0.05, True)
    assert np.count_nonzero(found.estimate) == (5 if penalty == "l1" else 8)


@BOTH
@pytest.mark.parametrize("standardise", [True, False])
def test_the_fit_is_scikit_learns(penalty, standardise):
    frame = numbers()
    model = ours(frame, penalty=penalty, strength=0.03, standardise=standardise)
    expected = theirs(frame, penalty, 0.03, standardise).decision_function(frame.drop(columns="y"))
    np.testing.assert_allclose(model.predict(read_table(frame)).z, expected, atol=1e-6)


@given(st.integers(0, 10**6), st.sampled_from([4, 30, 200]), st.sampled_from([0, 3, 12, 70]), st.floats(-6, 1))
def test_the_minimum_meets_the_conditions_for_one(seed, rows, terms, power):
    """With redundant terms, more terms than rows, separation, and scales far apart."""
    random, strength = np.random.default_rng(seed), 10**power
    X = random.normal(size=(rows, terms)) + seed % 3 * random.normal(size=(rows, 1))
    X[:, 1:2] = X[:, :1]
    y = np.append([0.0, 1.0], X[2:, :2].sum(axis=1) > seed % 2 * random.normal(size=rows - 2))
    X = np.column_stack([np.ones(rows), (X + 50) * 10 ** random.uniform(-2, 4, terms) if seed % 5 < 2 else X])
    for l1, l2 in ((strength, 0), (0, strength)):
        w = minimum(Rows(X, y), l1, l2).weights
        slope = X.T @ (expit(X @ w) - y) / rows
        left = np.where(w, slope + l1 * np.sign(w) + l2 * w, np.maximum(np.abs(slope) - l1, 0))
        left[0] = slope[0]
        assert (np.abs(left) < 1e-8 * np.abs(X).max(axis=0)).all()


def test_many_terms_under_l2():
    frame = numbers(200, 170)
    expected = theirs(frame, "l2", 0.01)[-1].coef_[0]
    np.testing.assert_allclose(ours(frame, penalty="l2", strength=0.01).weights[1:], expected, atol=1e-7)


@BOTH
def test_raw_powers_of_a_year_reach_the_curve_that_they_span(penalty):
    """They are alike to ten digits, and so large that the penalty costs next to nothing."""
    year = np.tile(np.arange(1990, 2011), 12)
    y = np.random.default_rng(1).random(len(year)) < expit(np.sin((year - 2000) / 3))
    frame = pd.DataFrame({"x": year, "y": y.astype(int)})
    centred = ((year[:, None] - 2000) / 10) ** np.arange(1, 5)
    quartic = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(centred, y)
    model = ours(frame, degree=6, penalty=penalty, strength=1e-7, standardise=False)
    assert model.deviance < 2 * log_loss(y, quartic.predict_proba(centred), normalize=False) + 0.01


@BOTH
@pytest.mark.parametrize("y", [0, 1])
def test_a_huge_raw_value_counts_for_nothing_or_holds_its_slope_at_zero(penalty, y):
    frame = numbers()
    frame.loc[0, ["x0", "y"]] = 1e15, y
    model = ours(frame, penalty=penalty, strength=0.02, standardise=False)
    others = frame[1:].drop(columns=[] if y else ["x0"])
    expected = theirs(others, penalty, 0.02 * len(frame) / len(others), False)[-1].coef_[0]
    np.testing.assert_allclose(model.weights[1:], [*[0] * (1 - y), *expected], atol=1e-6)


@pytest.mark.parametrize("standardise", [True, False])
def test_one_huge_value_does_not_choose_the_strength(standardise):
    frame = numbers(300)
    frame.loc[0, ["x1", "y"]] = 1e12, 1
    assert ours(frame, penalty="l2", strength="auto", standardise=standardise).strength < 0.1


def test_a_strength_of_zero_is_no_penalty():
    model, plain = ours(numbers(), penalty="l1", strength=0, standardise=False), ours(numbers())
    assert (model.method, model.strength) == ("maximum likelihood", 0)
    pd.testing.assert_frame_equal(model.coefficients, plain.coefficients)


@BOTH
def test_counted_rows_are_as_if_written_out(penalty):
    frame = numbers(40).assign(n=np.resize([1, 3, 2], 40))
    counted = ours(frame, counts="n", penalty=penalty, strength="auto")
    written = ours(frame.loc[frame.index.repeat(frame.n)].drop(columns="n"), penalty=penalty, strength="auto")
    assert counted.strength == written.strength
    np.testing.assert_allclose(counted.weights, written.weights, atol=1e-9)


@BOTH
def test_the_held_out_losses_and_the_paths_are_scikit_learns(penalty):
    frame, settings = numbers(), Settings(target="y", penalty=penalty, strength=0.0123)
    problem = pose(read_table(frame), settings)
    fold, tuning = folds(problem, 5, settings.seed), tune(problem, settings)
    found = including(penalty_path(problem, settings, tuning), problem, settings)
    for strength in (0.0123, tuning.best, 0.1):
        p, place = np.zeros(len(frame)), found.place_of(strength)
        for held in (fold == number for number in range(5)):
            p[held] = theirs(frame[~held], penalty, strength).predict_proba(frame[held].drop(columns="y"))[:, 1]
        assert found.losses[place] == pytest.approx(log_loss(frame.y, p), abs=1e-4)
        np.testing.assert_allclose(found.weights[place], theirs(frame, penalty, strength)[-1].coef_[0], atol=1e-3)
    assert ours(frame, penalty=penalty, strength="auto").strength == tuning.strengths[tuning.losses.argmin()]
    slider = penalty_stage(found, 0.0123).sliders[0]
    assert slider.values[slider.start] == 0.0123


def test_a_fold_and_a_run_choose_from_their_own_rows():
    frame, options = numbers(), {"penalty": "l2", "strength": "auto"}
    run = train(read_table(frame), "y", test_share=0.6, **options)
    alone = ours(frame.iloc[run.setup.training.index], **options)
    assert run.model.strength == alone.strength != ours(frame, **options).strength
    np.testing.assert_allclose(fitting.refitted(run.setup.training_problem, Settings(**options))[1], alone.weights)


@BOTH
def test_awkward_tables_can_be_tuned(penalty):
    options = {"penalty": penalty, "strength": "auto"}
    assert len(ours(numbers(20, 70), **options).weights) == 71
    assert ours(numbers()[["y"]], **options).weights == pytest.approx([np.log(1 / (1 / numbers().y.mean() - 1))])
    assert ours(numbers(20).assign(y=[1] + [0] * 19), **options).strength == 1 / 20


def test_a_fit_that_gives_up_names_the_keyword_and_its_button_leads_on():
    tab = Tab().do(Tick("mean area"), Set("degree", 6))
    with pytest.raises(Unsettled, match='penalty="l2", strength="auto"') as caught:
        best_fit(tab.me)
    assert "penalty=" not in caught.value.for_the_page
    assert best_fit(tab.do(ChooseStrength()).me).method == "penalised"
    assert tab.do(Undo()).settings.penalty == "none"


def test_a_penalty_is_offered_only_where_terms_are_many_for_the_rows():
    def offer(frame, **options):
        return too_many_terms(ours(frame, **options), frame.y.to_numpy())

    assert "20 terms are a lot" in offer(numbers(terms=20))
    assert offer(numbers()) == offer(numbers(terms=20), penalty="l2") == ""


def test_one_rare_level_is_blamed_and_not_the_number_of_terms():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"site": random.choice(list("abcdefghijkl"), 1000), "y": random.integers(2, size=1000)})
    frame.loc[frame.site == "l", "y"] = 0
    model = fit(read_table(frame), "y", features=["site"])
    assert (model.method, too_many_terms(model, frame.y.to_numpy())) == ("Firth", "")
    assert "some of which" in about(model, Settings(target="y"))
    assert "Merging such a level" in model.notes[-1]


def test_the_sentence_says_which_rows_and_what_penalty():
    settings = Settings(target="y", learn_from=("tied", "<=", "2"), penalty="l2", strength=0.5)
    frame = random_frame(1)
    rows, said = int((frame.tied <= 2).sum()), about(fit(read_table(frame), settings=settings), settings)
    assert f"the {rows} usable rows where tied" in said
    assert (
        f"L2 penalty of λ = 0.5 on standardised terms. On those terms, that is a summed-loss λ of {rows / 2:g}" in said
    )


@pytest.mark.parametrize("typed", [SetEqual("summed", "1"), SetEqual("c", "1,0")])
@pytest.mark.parametrize("place", [0, 3])
def test_a_courses_strength_gives_its_accuracy_in_any_order(reference, typed, place):
    edits = [Set("penalty", "l2"), Set("standardise", False), Set("degree", 6)]
    edits.insert(place, typed)
    tab = Tab().upload(reference / "ex2data2.txt")
    for edit in edits:
        model = best_fit(tab.do(edit).me)
    right = (model.predict(tab.me.table).z > 0) == tab.me.setup.problem.y
    assert (f"{right.mean():.2%}", model.strength) == ("83.05%", 1 / 118)


def test_equals_count_the_rows_of_the_model_in_use():
    tab = Tab().do(OpenDataset("moons"))
    assert tab.do(SetEqual("c", "2")).settings.strength == 1 / 320
    assert tab.do(Set("model", "best"), SetEqual("summed", "4")).settings.strength == 4 / 200
    for text in ("0", "-1", "many", "1e-300"):
        assert (tab.do(SetEqual("c", text)).settings.strength, "Nothing was changed" in tab.notes) == (4 / 200, True)
    assert tab.do(SetEqual("c", "∞")).settings.strength == 0


def test_an_automatic_strength_goes_through_a_link_and_dragging_keeps_the_search(monkeypatch):
    tab = Tab().do(OpenDataset("iris"), Set("model", "best"), ChooseStrength(show=True))
    assert tab.address.startswith("explain?") and "strength=auto" in tab.address and "view.tab=penalty" in tab.address
    other = Tab(forgetful=True).do(Navigate(tab.address))
    assert (other.settings, other.notes, "learning_rate" in other.me.study.chosen) == (tab.settings, "", False)
    assert "no number to step from" in other.do(Step("strength", 1)).notes
    chosen = best_fit(tab.me).strength
    monkeypatch.setattr(results, "tune", None)
    assert best_fit(tab.do(Set("strength", 0.5)).me).strength == 0.5
    assert best_fit(tab.do(Set("strength", " Auto")).me).strength == chosen


def test_a_rate_that_was_not_chosen_suits_the_penalty():
    tab = Tab().do(OpenDataset("moons"), Set("degree", 6), Set("strength", "1"))
    found = diagnose(my_run(tab.me))
    assert (found.kind, "Summed-loss λ" in found.sentence) == ("crushed", True)
    found = diagnose(my_run(tab.do(Set("learning_rate", 3)).me))
    assert (found.kind, "Summed-loss λ" in found.sentence) == ("diverges", True)
    assert diagnose(run_of("moons", strength="auto")) is None
