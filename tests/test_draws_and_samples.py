"""A figure must not depend on which epochs, or which rows, happen to be looked at."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import random_frame, run_of
from scipy.special import expit, log_expit

from core import read_table, train
from core.evaluate.held_out import evaluate_run
from core.explore.landscape import landscape
from core.fitting.descent import Path, recorded_epochs
from core.fitting.far.rows import is_typically_within
from core.fitting.objective import Rows
from core.models.run import judged
from core.tables.values.dates import looks_like_dates
from core.tables.values.outliers import outlying_rows

SAMPLED = ["sampled_accuracy", "test_sampled_accuracy"]


@pytest.mark.parametrize("rows", [7, 301, 40_001])
def test_the_draws_are_one_table_read_epoch_by_epoch(rows):
    run = train(read_table(random_frame(1, rows)), "y", features=["tied"], epochs=40, test_share=0, seed=5)
    X, y = run.setup.training.rows.X, run.setup.training.rows.y
    u = np.random.default_rng([5, 3]).integers(2**32, size=(41, rows + 1), dtype=np.uint32)[:, :rows] / 2**32
    expected = (u < expit(run.path.weights @ X.T * (2 * y - 1))).mean(axis=1)
    np.testing.assert_array_equal(run.curves["sampled_accuracy"], expected)
    for some in ([40], [0, 1, 2, 9, 10, 33], [8, 3, 3]):
        thinned = judged(run.setup, run.settings, Path(run.path.epochs[some], run.path.weights[some]))
        np.testing.assert_array_equal(thinned.curves["sampled_accuracy"], expected[some])


def test_more_epochs_leave_the_earlier_draws_alone():
    short, long = (run_of("breast_cancer", epochs=epochs).history.set_index("epoch") for epochs in (900, 5000))
    both = short.index.intersection(long.index)
    assert 300 < len(both) < 900
    assert short.loc[both, SAMPLED].equals(long.loc[both, SAMPLED])


@pytest.mark.parametrize(("test_share", "column"), [(0, SAMPLED[0]), (0.4, SAMPLED[1])])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_evaluations_one_draw_is_the_runs_last(test_share, column, seed):
    run = run_of("election", test_share=test_share, seed=seed)
    assert evaluate_run(run).judged.draws(5, seed)["accuracy"][0] == run.curves[column][-1]


@pytest.mark.parametrize(
    ("epochs", "rows", "most"), [(2001, 100, 1000), (100_000, 100, 1000), (500, 20_000, 200), (61, 10**6, 60)]
)
def test_every_recorded_epoch_has_a_neighbour(epochs, rows, most):
    found = set(recorded_epochs(epochs, rows).tolist())
    assert (min(found), max(found)) == (0, epochs)
    assert 0.8 * most < len(found) <= most
    assert all({epoch - 1, epoch + 1} & found for epoch in found)


@pytest.mark.parametrize("period", [2, 3, 5, 10, 20])
def test_a_sample_of_rows_that_repeat_holds_every_kind_in_its_share(period):
    kind = np.arange(40_000) % period
    sample = Rows(np.column_stack([np.ones(40_000), kind]), 1.0 * (kind == 1)).sample(2000)
    assert len(sample) == 2000
    np.testing.assert_allclose(np.bincount(sample.X[:, 1].astype(int)) / 2000, 1 / period, atol=0.03)
    np.testing.assert_array_equal(sample.y, sample.X[:, 1] == 1)


@pytest.mark.parametrize("rare", [0, 1])
def test_a_sample_keeps_a_class_of_one_row(rare):
    y = np.where(np.arange(40_000) == 777, rare, 1.0 - rare)
    assert (Rows(np.ones((40_000, 1)), y).sample(500).y == rare).sum() == 1


@pytest.mark.parametrize("period", [2, 1000])
def test_the_landscape_of_a_sample_is_that_of_all_rows(period):
    y = 1.0 * (np.arange(20_000) % period == 1)
    x = np.random.default_rng(0).normal(y, 1)
    run = train(read_table(pd.DataFrame({"x": x, "y": y})), "y", test_share=0, epochs=5)
    ground, x = landscape(run, 0, 1), (x - x.mean()) / x.std()
    exact = [[-log_expit((2 * y - 1) * (bias + slope * x)).mean() for bias in ground.x] for slope in ground.y]
    assert ground.rows == 2000
    np.testing.assert_allclose(ground.loss, exact, rtol=0.12)
    row, column = np.unravel_index(ground.loss.argmin(), ground.loss.shape)
    best = sm.Logit(y, sm.add_constant(x)).fit(disp=0).params
    np.testing.assert_allclose([ground.x[column], ground.y[row]], best, atol=0.4)


def test_a_column_that_repeats_is_not_judged_by_one_of_its_kinds():
    values = np.random.default_rng(0).normal(size=3998)
    assert not outlying_rows(values + 1000 * (np.arange(3998) % 2)).size
    assert is_typically_within(np.where(np.arange(119) % 10, values[:119], 1e9), 0, 100)
    assert not looks_like_dates(["2020-01-01", "pending"] * 40)
