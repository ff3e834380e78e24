"""The solvers' ways with long tables and many far rows, each checked against the plain definition."""

import threading

import highspy
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.special import expit, log_expit

from core import fit, read_table
from core.fitting.escape import escape_by_linear_program
from core.fitting.far.rows import FarRows
from core.fitting.firth import FirthLikelihood, firth_fit
from core.fitting.newton import solve
from core.fitting.objective import Objective, Rows
from core.prepare.design import learn_design


def made_up(seed, rows, features):
    random = np.random.default_rng(seed)
    X = np.insert(random.normal(size=(rows, features)), 0, 1, axis=1)
    return X, (random.random(rows) < expit(X @ random.normal(size=features + 1))).astype(float)


def firths_definition(X, y, w):
    """The objective, its gradient, and XᵀWX."""
    z = X @ w
    variances = expit(z) * expit(-z)
    information = X.T @ (variances[:, None] * X)
    leverage = variances * np.vecdot(X @ np.linalg.inv(information), X)
    value = -log_expit(z * (2 * y - 1)).sum() - np.linalg.slogdet(information)[1] / 2
    return value, (expit(z) - y - leverage * (0.5 - expit(z))) @ X, information


@pytest.mark.parametrize("seed", range(3))
def test_powers_of_a_heavy_tail_reach_the_maximum(seed):
    X, y = made_up(seed, 4000, 2)
    frame = pd.DataFrame(np.exp(1.3 * X[:, 1:]), columns=["a", "b"]).assign(y=y)
    model = fit(read_table(frame), "y", features=["a", "b"], degree=5)
    rows = learn_design(model.problem, model.problem.rows).rows
    assert isinstance(rows, FarRows) and rows.is_far.sum() > 100
    assert model.method == "maximum likelihood"
    errors = (1 - 2 * y) * expit((rows.X @ model.weights) * (1 - 2 * y))
    assert (np.abs(errors @ rows.X) < 1e-6 * (np.abs(errors) @ np.abs(rows.X))).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("spoilers", [0, 1, 3])
def test_the_linear_program_on_some_rows_decides_as_that_on_all(seed, spoilers):
    X, y = made_up(seed, 1500, 3)
    if seed % 2:
        y = (X[:, 1] + X[:, 2] > 0).astype(float)
    else:  # only a rare level is separated
        X[:, 3], y[700:706] = np.isin(np.arange(1500), range(700, 706)), 1
    y[700 : 700 + spoilers] = 1 - y[700 : 700 + spoilers]
    signed = X * (2 * y - 1)[:, None]
    whole = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(y)), bounds=(-1, 1))
    escape = escape_by_linear_program(Rows(X, y))
    assert (escape is not None) == (whole.fun < -1e-6)
    if escape is not None:
        assert (signed @ escape).min() > -1e-6 * (signed @ escape).max()


def test_stopping_ends_the_linear_program():
    class Stopped(Exception):
        pass

    def progress(_):
        if any(thread.name.startswith("linear program") for thread in threading.enumerate()):
            raise Stopped

    X, y = made_up(0, 900, 400)
    with pytest.raises(Stopped) as stop:
        escape_by_linear_program(Rows(X, y), progress=progress)
    program = stop.traceback[-2].frame.f_locals["program"]
    assert program.getModelStatus() == highspy.HighsModelStatus.kInterrupt


@pytest.mark.parametrize("size", [0.3, 40])
def test_firths_objective_for_many_weights_at_once(size):
    X, y = made_up(1, 2500, 4)
    W = size * (1 + 0.02 * np.random.default_rng(1).normal(size=(12, 5)))
    values, gradients = FirthLikelihood(Rows(X, y)).at_each(W)
    for w, value, gradient in zip(W, values, gradients, strict=True):
        expected = firths_definition(X, y, w)
        assert value == pytest.approx(expected[0], rel=1e-11)
        np.testing.assert_allclose(gradient, expected[1], rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("wholly", [False, True])
def test_firths_fit_of_a_long_table_solves_its_equations(wholly):
    X, y = made_up(2, 6000, 5)
    if wholly:
        y = (X[:, 1] > X[:, 2]).astype(float)
    else:
        X[:, 5], y[:3] = np.arange(6000) < 3, 1
    _, gradient, information = firths_definition(X, y, firth_fit(Rows(X, y)))
    assert gradient @ np.linalg.solve(information, gradient) < 1e-14


@pytest.mark.parametrize(("rows", "in_the_level"), [(3000, 6), (3000, 30), (8000, 60)])
def test_a_level_of_one_class_is_always_found_to_be_separated(rows, in_the_level):
    for seed in range(40):
        X, y = made_up(seed, rows, 7)
        level = np.random.default_rng(seed).choice(rows, in_the_level, replace=False)
        X[:, 7], y[level] = np.isin(np.arange(rows), level), 0
        X[:, 1:] = (X[:, 1:] - X[:, 1:].mean(axis=0)) / X[:, 1:].std(axis=0)
        assert solve(Objective(Rows(X, y))).escape is not None, seed


def test_a_rare_level_does_not_move_the_slopes_of_long_tails():
    random = np.random.default_rng(10)
    logs = random.normal(size=(20_000, 2))
    y = (logs @ random.normal(size=2) + random.logistic(size=len(logs)) > 0).astype(int)
    flag = np.isin(np.arange(len(y)), np.flatnonzero(y)[:6]).astype(int)
    table = read_table(pd.DataFrame(np.exp(2 * logs), columns=["a", "b"]).assign(flag=flag, y=y))
    plain, firth = (fit(table, "y", features=["a", "b", *more], degree=3) for more in ([], ["flag"]))
    assert firth.method != plain.method
    np.testing.assert_allclose(firth.estimates[:3], plain.estimates[:3], atol=0.02)
