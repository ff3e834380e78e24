import numpy as np
import pytest
from helpers import case, random_frame, run_of
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression

from core import InputError, fit, read_table, train
from core.explore.landscape import landscape
from core.explore.sweep import sweep
from core.fitting import formulas
from core.fitting.descent import Path, Plan, descend
from core.fitting.firth import Firth
from core.fitting.history import curves
from core.fitting.objective import CROSS_ENTROPY, SQUARED_ERROR, Objective, Rows, mean_gradient, mean_loss, sigmoid
from core.streams import Stream


def curves_of(rows, weights, threshold, seed):
    return curves(rows, Path(np.arange(len(weights)), weights), threshold, Stream.TRAINING_DRAWS, seed)


def random_rows(seed, rows=50):
    random = np.random.default_rng(seed)
    X = np.column_stack([np.ones(rows), random.normal(size=(rows, 3))])
    return Rows(X, random.integers(0, 2, rows).astype(float)), random.normal(size=4)


@given(st.integers(0, 1000))
def test_derivatives_match_finite_differences(seed):
    rows, w = random_rows(seed)
    for loss in (CROSS_ENTROPY, SQUARED_ERROR):
        numeric = approx_fprime(w, lambda v, loss=loss: mean_loss(rows, v, loss))
        np.testing.assert_allclose(mean_gradient(rows, w, loss), numeric, atol=1e-6)
    ridge = Objective(rows, 0.3)
    for objective in (ridge, Firth(rows, np.zeros(4), np.eye(4))):
        np.testing.assert_allclose(objective.at(w)[1], approx_fprime(w, lambda v, o=objective: o.at(v)[0]), atol=1e-5)
    np.testing.assert_allclose(ridge.hessian(w), approx_fprime(w, lambda v: ridge.at(v)[1]), atol=1e-6)


@given(
    st.integers(0, 1000), st.sampled_from([0, 1, 30, 1e3, 1e12]), st.sampled_from([5, 50, 1003]), st.floats(0.05, 0.95)
)
def test_curves_match_their_definitions_for_any_z(seed, size, count, threshold):
    rows, w = random_rows(seed, count)
    z = rows.X @ (size * w)
    signed = np.where(rows.y == 1, z, -z)
    found = {name: values[0] for name, values in curves_of(rows, size * w[None], threshold, 1).items()}
    for loss in (found["loss"], Objective(rows).at(size * w)[0], mean_loss(rows, size * w)):
        assert loss == pytest.approx(-log_expit(signed).mean(), rel=1e-12, abs=1e-14)
    assert found["threshold_accuracy"] == pytest.approx(np.mean((expit(z) >= threshold) == rows.y))
    assert found["expected_accuracy"] == pytest.approx(expit(signed).mean(), abs=1e-14)
    np.testing.assert_allclose(sigmoid(z), expit(z), rtol=1e-12, atol=1e-300)


def test_a_probability_equal_to_the_threshold_is_positive():
    rows, _ = random_rows(1)
    assert curves_of(rows, np.zeros((1, 4)), 0.5, 1)["threshold_accuracy"][0] == rows.y.mean()


def test_sampled_accuracy_has_the_mean_spread_and_band_of_the_formulas():
    rows, w = random_rows(2, 301)
    q = expit(np.where(rows.y == 1, 1, -1) * (rows.X @ w))
    found, spread = curves_of(rows, np.tile(w, (4000, 1)), 0.5, 7), np.sqrt((q * (1 - q)).sum()) / len(q)
    draws = found["sampled_accuracy"]
    assert draws.mean() == pytest.approx(q.mean(), abs=4 * spread / 4000**0.5)
    assert draws.std() == pytest.approx(spread, rel=0.05)
    assert found["sampled_high"][0] - found["sampled_low"][0] == pytest.approx(2 * 1.96 * spread)
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 0.06


def test_the_sea_lions():
    run = run_of("sea_lions")
    np.testing.assert_allclose(run.weights, [-3.250277, -2.678264, -3.011079], atol=1e-6)
    np.testing.assert_allclose(run_of("sea_lions", summed=True, learning_rate=0.001).weights, run.weights, atol=1e-12)
    animal = read_table(b"body_length_cm,skull_length_mm\n240,260\n")
    firth = fit(run.setup.problem.table, "sex", positive="Female")
    found = [
        model.predict(animal).probability[0] for model in (run.model, run_of("sea_lions", epochs=100_000).model, firth)
    ]
    assert (round(found[0], 7), round(found[1], 4), round(found[2], 3)) == (0.0293321, 0.0004, 0.141)
    assert run.optimum is None


def test_the_breast_cancer_curves():
    history = run_of("breast_cancer", test_share=0, learning_rate=0.1, epochs=1000).history
    assert history.epoch.tolist() == list(range(1001))
    assert history.expected_accuracy[[0, 10, 100, 1000]].round(2).tolist() == [0.5, 0.58, 0.76, 0.84]
    assert history.threshold_accuracy[10:].between(0.875, 0.895).all()


@pytest.mark.parametrize(("rows", "agreement"), [(300, 1e-12), (2000, 1e-12), (160_001, 1e-6)])
def test_weights_and_losses_equal_a_textbook_loop(rows, agreement):
    random = np.random.default_rng(0)
    raw = random.normal(3, 2, size=(rows, 14))
    y = (random.random(rows) < expit(raw[:, 0] - 3)).astype(float)
    frame = random_frame(0, rows)[[]].assign(**{f"x{n}": raw[:, n] for n in range(14)}, y=y)
    run = train(read_table(frame), "y", learning_rate=0.3, epochs=30, test_share=0, seed=4)
    X, w = (
        np.column_stack([np.ones(rows), (raw - raw.mean(0)) / raw.std(0)]),
        np.random.RandomState(4).normal(0, 0.01, 15),
    )
    for epoch in range(31):
        np.testing.assert_allclose(run.path.weights[epoch], w, rtol=0, atol=agreement)
        assert run.history.loss[epoch] == pytest.approx(-log_expit((2 * y - 1) * (X @ w)).mean(), abs=agreement)
        w = w - 0.3 * X.T @ (expit(X @ w) - y) / rows


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("more", [{}, {"momentum": 0.8}])
def test_penalised_runs_and_their_optimum_match_scikit_learn(penalty, more):
    run = train(read_table(random_frame(1)), "y", penalty=penalty, strength=0.04, learning_rate=1, epochs=2000, **more)
    rows = run.setup.training.rows
    peer = LogisticRegression(
        alpha=0.04 * len(rows), l1_ratio=float(penalty == "l1"), solver="saga", tol=1e-12, max_iter=20_000
    )
    peer.fit(rows.X[:, 1:], rows.y)
    expected = np.append(peer.intercept_, peer.coef_)
    np.testing.assert_allclose(run.weights, expected, atol=1e-6)
    np.testing.assert_allclose(run.optimum.weights, expected, atol=1e-6)
    assert run.history.loss.iloc[-1] == pytest.approx(run.optimum.loss)
    assert (run.weights == 0).any() == (penalty == "l1")
    assert run.model.coefficients[["std_error", "p_value"]].isna().all(axis=None)


def test_mini_batches_are_seeded_and_approach_the_optimum():
    first, again = (run_of("blobs", batch_size=16, learning_rate=0.05) for _ in range(2))
    assert first.history.equals(again.history)
    assert 0 < first.history.loss.iloc[-1] - first.optimum.loss < 1e-3


def test_nothing_is_learned_from_test_rows():
    frame = random_frame(2)
    frame.loc[::7, "huge"] = np.nan
    run = train(read_table(frame), "y", fill_missing=True)
    frame.loc[run.setup.test.index, ["huge", "group"]] = [1e9, "new"]
    changed = train(read_table(frame), "y", fill_missing=True)
    assert changed.model.recipe == run.model.recipe
    np.testing.assert_array_equal(changed.weights, run.weights)
    assert changed.history.test_loss.iloc[-1] != run.history.test_loss.iloc[-1]


@given(st.integers(0, 10_000), st.floats(0.01, 0.9))
def test_each_side_of_a_split_has_a_rare_row(seed, share):
    setup = train(case("two_rare_rows"), "cured", seed=seed, test_share=share, epochs=1).setup
    assert setup.training.rows.y.sum() == setup.test.rows.y.sum() == 1
    assert sorted([*setup.training.index, *setup.test.index]) == list(range(40))


@pytest.mark.parametrize(
    "changes", [{"penalty": "l2", "strength": 1}, {"summed": True, "standardise": False, "degree": 6}]
)
def test_a_run_that_blows_up_stops_and_says_so(changes):
    run = run_of("breast_cancer", learning_rate=1e6, epochs=100_000, **changes)
    assert run.blew_up
    assert "blew up" in run.model.notes[-1]
    assert np.isfinite(run.history).all(axis=None)


def test_long_runs_record_a_subset_that_is_dense_early():
    epochs = run_of("cookies", epochs=20_000).history.epoch
    assert epochs[:100].tolist() == list(range(100))
    assert (len(epochs) <= 1000, epochs.iloc[-1]) == (True, 20_000)


@pytest.mark.parametrize(
    "bad",
    [
        {"epochs": -1},
        {"learning_rate": float("nan")},
        {"degree": 7},
        {"penalty": "l3"},
        {"strength": 1},
        {"rate": 1},
        {"features": ["cured"]},
    ],
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError):
        train(case("clean"), "cured", **bad)


@pytest.mark.parametrize(
    "changes", [{}, {"batch_size": 32, "momentum": 0.5, "optimiser": "momentum"}, {"penalty": "l2", "strength": 0.1}]
)
def test_each_rung_of_a_sweep_is_the_run_at_that_rate(changes):
    run = run_of("blobs", epochs=60, **changes)
    ladder = sweep(run.setup, run.settings)
    for rung in (ladder[0], ladder[20]):
        alone = run_of("blobs", epochs=60, learning_rate=rung.settings.learning_rate, **changes)
        np.testing.assert_allclose(rung.weights, alone.weights, atol=1e-9)
        np.testing.assert_allclose(rung.history, alone.history, atol=1e-9)
    assert ladder[-1].blew_up == ("penalty" in changes)


def test_the_landscape_bottoms_out_at_the_optimum():
    run = run_of("blobs", penalty="l2")
    ground = landscape(run, 1, 2)
    row, column = np.unravel_index(ground.loss.argmin(), ground.loss.shape)
    np.testing.assert_allclose([ground.x[column], ground.y[row]], run.optimum.weights[1:], atol=np.diff(ground.x)[0])
    assert 0 <= ground.loss.min() - run.optimum.loss < 1e-3


@given(st.integers(0, 1000), st.sampled_from([5, 50, 1003]))
def test_the_tuned_forms_equal_the_textbooks(seed, count):
    rows, w = random_rows(seed, count)
    X, y = rows.X, rows.y
    np.testing.assert_allclose(formulas.probability(X, w), expit(X @ w), rtol=1e-12)
    np.testing.assert_allclose(sigmoid(X @ w), formulas.probability(X, w), rtol=1e-12)
    for value, gradient in ((mean_loss(rows, w), mean_gradient(rows, w)), Objective(rows).at(w)):
        assert value == pytest.approx(formulas.loss(X, y, w), rel=1e-7)
        np.testing.assert_allclose(gradient, formulas.gradient(X, y, w), atol=1e-12)
    by_hand = w
    for _ in range(3):
        by_hand = formulas.step(by_hand, formulas.gradient(X, y, by_hand), 0.3)
    np.testing.assert_allclose(descend(rows, w, 0.3, Plan(epochs=3)).weights[-1], by_hand, atol=1e-12)


@pytest.mark.parametrize(("dataset", "optimiser"), [("election", "plain"), ("penguins", "momentum"), ("moons", "adam")])
def test_a_chaotic_rung_ends_where_its_own_run_does(dataset, optimiser):
    run = run_of(dataset, optimiser=optimiser, epochs=300)
    for rung in sweep(run.setup, run.settings)[-12:]:
        alone = run_of(dataset, optimiser=optimiser, epochs=300, learning_rate=rung.settings.learning_rate)
        np.testing.assert_allclose(rung.history.iloc[-1], alone.history.iloc[-1], rtol=1e-5)
