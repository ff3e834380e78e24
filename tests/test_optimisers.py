import numpy as np
import pytest
import statsmodels.api as sm
from helpers import random_frame, run_of
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from core import read_table, train
from core.fitting.descent import descend

NEW = ["adam", "newton"]


def run_with(optimiser, dataset="breast_cancer", **changes):
    return run_of(dataset, **{"optimiser": optimiser, "learning_rate": None, "start": ()} | changes)


def test_adam_takes_the_steps_of_scikit_learns():
    run = run_with("adam", epochs=50)
    rows, w = run.setup.training.rows, run.path.weights[0].copy()
    peer = AdamOptimizer([w], learning_rate_init=0.1)
    for found in run.path.weights[1:]:
        peer.update_params([w], [rows.X.T @ (expit(rows.X @ w) - rows.y) / len(rows)])
        np.testing.assert_allclose(found, w, atol=1e-4)  # theirs adds the 1e-8 before correcting the square


@pytest.mark.filterwarnings("ignore:Maximum Likelihood")
@pytest.mark.parametrize("changes", [{}, {"standardise": False}, {"degree": 2}])
def test_newton_takes_the_steps_of_statsmodels(changes):
    run = run_with("newton", epochs=6, **changes)
    rows, start = run.setup.training.rows, run.path.weights[0]
    for steps in range(1, 7):
        peer = sm.Logit(rows.y, rows.X).fit(start, method="newton", maxiter=steps, disp=0)
        np.testing.assert_allclose(run.path.weights[steps], peer.params, rtol=1e-6)


@pytest.mark.parametrize("start", [(0, -3, 4), (1e3, -3e3, 4e3)])
@pytest.mark.parametrize("standardise", [True, False])
def test_newton_arrives_from_far_off_and_its_loss_never_rises(start, standardise):
    run = run_with("newton", epochs=60, start=start, standardise=standardise)
    rows, loss = run.setup.training.rows, run.curves["loss"]
    np.testing.assert_allclose(run.weights, sm.Logit(rows.y, rows.X).fit(disp=0).params, rtol=1e-7)
    assert (loss[1:] <= loss[:-1] * (1 + 1e-9)).all()


@pytest.mark.parametrize("optimiser", NEW)
@pytest.mark.parametrize("batch_size", [0, 4])
def test_separable_rows_blow_nothing_up(optimiser, batch_size):
    run = run_with(optimiser, "sea_lions", learning_rate=1, batch_size=batch_size, epochs=60)
    assert np.abs(run.weights).max() < 200
    assert run.curves["loss"][-1] < 0.01


@pytest.mark.parametrize("optimiser", NEW)
@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("more", "tolerance"), [({}, 1e-6), ({"batch_size": 32, "learning_rate": 0.002}, 0.01)])
def test_penalised_runs_arrive_at_scikit_learns_optimum(optimiser, penalty, more, tolerance):
    run = train(read_table(random_frame(1)), "y", optimiser=optimiser, penalty=penalty, strength=0.04, **more)
    rows = run.setup.training.rows
    peer = LogisticRegression(
        alpha=0.04 * len(rows), l1_ratio=float(penalty == "l1"), solver="saga", tol=1e-12, max_iter=20_000
    ).fit(rows.X[:, 1:], rows.y)
    expected = np.append(peer.intercept_, peer.coef_)
    np.testing.assert_allclose(run.weights, expected, atol=tolerance)
    assert more or (run.weights == 0).tolist() == (expected == 0).tolist()


@pytest.mark.parametrize("seed", [0, 2, 5, 9])
@pytest.mark.parametrize("standardise", [True, False])
def test_newton_meets_the_conditions_of_an_l1_optimum_with_redundant_terms(seed, standardise):
    frame = random_frame(seed).assign(twin=lambda f: 2 * f.tied, total=lambda f: f.tied + 1e4 * f.tiny)
    options = {"optimiser": "newton", "penalty": "l1", "strength": 0.001, "epochs": 60, "seed": seed}
    run = train(read_table(frame), "y", features=list(frame.drop(columns="y")), standardise=standardise, **options)
    rows, w = run.setup.training.rows, run.weights
    slope = (rows.X.T @ (expit(rows.X @ w) - rows.y) / len(rows))[1:]
    assert np.abs(slope).max() < 0.001 + 1e-7
    np.testing.assert_allclose(slope[w[1:] != 0], -0.001 * np.sign(w[1:][w[1:] != 0]), atol=1e-7)


@pytest.mark.parametrize(("optimiser", "rate"), [("adam", 0.1), ("newton", 1)])
def test_summing_changes_neither_the_usual_rate_nor_the_steps(optimiser, rate):
    mean, summed = (run_with(optimiser, epochs=9, penalty="l1", summed=flag) for flag in (False, True))
    assert mean.settings.learning_rate == summed.settings.learning_rate == rate
    np.testing.assert_array_equal(mean.path.weights, summed.path.weights)


@pytest.mark.parametrize("optimiser", NEW)
@pytest.mark.parametrize("changes", [{}, {"penalty": "l1", "strength": 0.1}, {"penalty": "l2", "batch_size": 200}])
def test_runs_trained_together_equal_those_trained_alone(optimiser, changes):
    rates, starts = np.array([1e-3, 0.3, 1, 1e6]), np.array([[0, 0, 0], [1, 1, 1], [0, -3, 4], [0, 1, 0.0]])
    alone = [
        run_with(optimiser, epochs=6, learning_rate=rate, start=tuple(start), **changes)
        for rate, start in zip(rates, starts, strict=True)
    ]
    together = descend(alone[0].setup.training.rows, starts, rates[:, None], alone[0].settings.plan)
    np.testing.assert_allclose(together.weights[-1], [run.weights for run in alone], rtol=1e-6, atol=1e-9)


def test_newton_on_many_terms_is_expected_to_be_slow():
    run = run_of("moons", degree=6, epochs=1)
    assert run.setup.seconds(run.settings.but(optimiser="newton")) > 5 * run.setup.seconds(run.settings)
