"""Single precision may make a run quicker, but must not show in it."""

from itertools import pairwise

import numpy as np
import pytest
from helpers import random_frame
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, log_expit, logit

from core import read_table, train
from core.explore.sweep import sweep
from core.fitting import descent, precision
from core.fitting.descent import Path, Plan, descend
from core.fitting.history import curves
from core.fitting.objective import Rows
from core.streams import Stream

ROWS = 2001
KINDS = ["normal", "nearly equal", "few values", "outlier", "unscaled", "years", "separated"]


def rows_of(kind, seed, terms=4, ordered=False):
    random = np.random.default_rng(seed)
    X = random.normal(size=(ROWS, terms))
    if kind == "nearly equal":
        X = 0.01 * X + X[:, :1]
    elif kind == "few values":
        X = 1.0 * (X > 1)
    elif kind == "outlier":
        X[0, 0] = 1e9
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = 1.0 * (random.random(ROWS) < expit(X @ random.normal(size=terms) * (100 if kind == "separated" else 1)))
    order = np.lexsort((*X.T, y)) if ordered else slice(None)
    X = X * 10.0 ** np.arange(terms) if kind == "unscaled" else X + 2000 if kind == "years" else X
    return Rows(np.asfortranarray(np.column_stack([np.ones(ROWS), X])[order]), y[order])


def in_double(rows, w, rate, plan):
    path, spared = [w], np.arange(len(w)) > 0
    for _ in range(plan.epochs):
        w = w - rate * (rows.X.T @ (expit(rows.X @ w) - rows.y) / len(rows) + plan.l2 * spared * w)
        w = np.sign(w) * np.maximum(np.abs(w) - rate * plan.l1 * spared, 0)
        path.append(w)
    return np.array(path)


@settings(max_examples=50)
@given(
    kind=st.sampled_from(KINDS),
    seed=st.integers(0, 1000),
    terms=st.sampled_from([1, 3, 12]),
    ordered=st.booleans(),
    pace=st.sampled_from([0.1, 1, 1.19, 1.9]),
    epochs=st.sampled_from([30, 300, 1500]),
    penalty=st.sampled_from([{}, {"l1": 0.003}, {"l2": 1e-4}]),
    spread=st.sampled_from([0.01, 3, 100]),
)
def test_a_run_stays_within_a_millionth_of_double_precision(kind, seed, terms, ordered, pace, epochs, penalty, spread):
    rows, plan = rows_of(kind, seed, terms, ordered), Plan(epochs, **penalty)
    rate = pace / (np.linalg.eigvalsh(rows.X.T @ rows.X / ROWS)[-1] / 4)
    start = np.random.default_rng(seed).normal(0, spread, terms + 1)
    found = descend(rows, start, rate, plan).weights
    np.testing.assert_allclose(found, in_double(rows, start, rate, plan), rtol=0, atol=1e-6)


def test_an_ordinary_run_works_out_only_a_few_gradients_in_double_precision(monkeypatch):
    calls, exact = [], precision.mean_gradient
    monkeypatch.setattr(precision, "mean_gradient", lambda *given: calls.append(1) or exact(*given))
    descend(rows_of("normal", 1), np.zeros(5), 1.0, Plan(500))
    assert len(calls) == 5


@pytest.mark.parametrize(
    ("kind", "rate", "plan"),
    [
        ("normal", 30, Plan(40)),
        ("normal", 30 / ROWS, Plan(40, summed=True)),
        ("normal", 1, Plan(40, l2=1.9)),
        ("unscaled", 1e-7, Plan(40)),
        ("normal", 1, Plan(40, "momentum", 0.9)),
        ("normal", 0.1, Plan(40, "adam")),
        ("normal", 1, Plan(40, "newton")),
        ("normal", 0.1, Plan(40, batch_size=1000)),
    ],
)
def test_a_run_that_could_magnify_rounding_has_none_of_it(kind, rate, plan, monkeypatch):
    rows = rows_of(kind, 2)
    found = descend(rows, np.zeros(5), rate, plan).weights
    monkeypatch.setattr(precision, "DOUBLE_UP_TO", np.inf)
    np.testing.assert_array_equal(found, descend(rows, np.zeros(5), rate, plan).weights)


@settings(max_examples=60)
@given(
    kind=st.sampled_from(KINDS),
    seed=st.integers(0, 1000),
    size=st.sampled_from([0, 1e-9, 0.1, 1, 3, 1e3]),
    threshold=st.sampled_from([0.5, 0.1, 0.77]),
)
def test_counts_are_exact_even_for_rows_within_rounding_of_the_line(kind, seed, size, threshold):
    rows, epochs = rows_of(kind, seed), np.arange(40)
    X, signs = rows.X, 2 * rows.y - 1
    u = np.random.default_rng([seed, 3]).integers(2**32, size=(40, ROWS + 1), dtype=np.uint32)[:, :ROWS] / 2**32
    W = np.random.default_rng(seed).normal(0, size, (40, 5))
    if size:  # each epoch puts a row a hair from the threshold, or from its draw
        line = np.where(epochs % 2, logit(threshold), signs[:40] * logit(u[epochs, epochs]))
        W[:, 0] += line - np.vecdot(W, X[:40]) + np.where(epochs % 4 < 2, 1e-8, -1e-8)
    found, z = curves(rows, Path(epochs, W), threshold, Stream.TRAINING_DRAWS, seed), W @ X.T
    np.testing.assert_array_equal(found["threshold_accuracy"], ((z >= logit(threshold)) == rows.y).mean(axis=1))
    np.testing.assert_array_equal(found["sampled_accuracy"], (u < expit(z * signs)).mean(axis=1))
    np.testing.assert_allclose(found["expected_accuracy"], expit(z * signs).mean(axis=1), rtol=0, atol=1e-6)
    loss = -log_expit(z * signs).mean(axis=1)
    np.testing.assert_allclose(found["loss"], loss, rtol=1e-10, atol=1e-6)
    assert found["loss"][-1] == pytest.approx(loss[-1], rel=1e-10)


def test_the_ladder_agrees_with_a_run_in_single_precision():
    table = read_table(random_frame(3, 2100))
    run = train(table, "y", epochs=40, test_share=0, learning_rate=0.5)
    (rung,) = (rung for rung in sweep(run.setup, run.settings) if rung.rate == 0.5)
    np.testing.assert_allclose(rung.path.weights, run.path.weights, rtol=0, atol=1e-6)
    np.testing.assert_allclose(rung.history, run.history, rtol=0, atol=1e-6)


def test_a_long_step_reports_progress_as_it_goes(monkeypatch):
    monkeypatch.setattr(descent, "LOOK_EVERY", -1)
    random, shares = np.random.default_rng(0), []
    rows = Rows(random.normal(size=(41_000, 2)), 1.0 * (random.random(41_000) < 0.5))
    descend(rows, np.zeros(2), 1, Plan(1, "newton"), watch=lambda share, _: shares.append(share))
    assert len(shares) > 10
    assert all(0 <= first <= second <= 1 for first, second in pairwise(shares))
