import numpy as np
import pytest
from helpers import case, random_frame, run_of
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from core import Settings, fit, read_table
from core.evaluate.held_out import cross_validate, evaluate_run
from core.evaluate.metrics import Judged, cost_threshold
from core.prepare.problem import folds, pose


def random_judged(seed, ties, shift, rows=300):
    random = np.random.default_rng(seed)
    z = random.normal(shift, 1.5, rows).round(0 if ties else 12)
    return Judged(np.append([0, 0, 1, 1], random.random(rows - 4) < expit(z[4:])).astype(float), z)


@given(st.integers(0, 1000), st.booleans(), st.sampled_from([0, -4]), st.sampled_from([0.1, 0.5, 0.8]))
def test_metrics_match_scikit_learn(seed, ties, shift, threshold):
    judged = random_judged(seed, ties, shift)
    y, p = judged.y, expit(judged.z)
    said, at = p >= threshold, {name: values[0] for name, values in judged.at([threshold]).items()}
    assert [at[name] for name in ("tn", "fp", "fn", "tp")] == metrics.confusion_matrix(y, said).ravel().tolist()
    pairs = [
        (at["accuracy"], metrics.accuracy_score(y, said)),
        (at["precision"], metrics.precision_score(y, said, zero_division=np.nan)),
        (at["recall"], metrics.recall_score(y, said)),
        (at["specificity"], metrics.recall_score(y, said, pos_label=0)),
        (at["f1"], metrics.f1_score(y, said)),
        (judged.auc.value, metrics.roc_auc_score(y, p)),
        (judged.log_loss.value, metrics.log_loss(y, p)),
        (judged.brier.value, metrics.brier_score_loss(y, p)),
        (judged.baseline["log_loss"], metrics.log_loss(y, np.full(len(y), y.mean()))),
        *zip(
            (at["accuracy_low"], at["accuracy_high"]),
            proportion_confint((said == y).sum(), len(y), method="wilson"),
            strict=True,
        ),
    ]
    np.testing.assert_allclose(*zip(*pairs, strict=True), atol=1e-9)
    curve = judged.curve()
    np.testing.assert_allclose(
        [curve["false_positive_rate"], curve["recall"]], metrics.roc_curve(y, p, drop_intermediate=False)[:2]
    )
    np.testing.assert_allclose(curve["precision"][1:], metrics.precision_recall_curve(y, p)[0][-2::-1])
    groups = judged.calibration()
    np.testing.assert_allclose(
        [groups["seen"], groups["said"]], calibration_curve(y, p, n_bins=10, strategy="quantile")
    )


def test_the_auc_interval_has_the_width_of_a_bootstrap():
    judged, random = random_judged(1, False, 0, 600), np.random.default_rng(0)
    resampled = [Judged(judged.y[rows], judged.z[rows]).auc.value for rows in random.integers(0, 600, (1000, 600))]
    assert judged.auc.high - judged.auc.low == pytest.approx(2 * 1.96 * np.std(resampled), rel=0.1)


def test_figures_that_cannot_be_computed_are_not_made_up():
    judged = Judged(np.zeros(5), np.full(5, -1.0))
    assert np.isnan([judged.auc.value, *(judged.at([0.5])[name][0] for name in ("precision", "recall", "f1"))]).all()


def test_draws_gather_around_their_expectation_and_keep_the_class_share():
    judged = random_judged(2, False, -1)
    draws = judged.draws(3000, 1)
    assert draws["accuracy"].mean() == pytest.approx(judged.sampled.value, abs=0.002)
    assert 1.96 * draws["accuracy"].std() == pytest.approx(judged.sampled.high - judged.sampled.value, rel=0.06)
    assert (draws["tp"] + draws["fp"]).mean() / 300 == pytest.approx(judged.p.mean(), abs=0.002)


def test_the_cost_threshold_minimises_the_expected_cost():
    p = np.linspace(0.005, 0.995, 100)
    assert ((p >= cost_threshold(1, 4)) == (1 * (1 - p) <= 4 * p)).all()


def test_cross_validation_refits_everything_inside_each_fold():
    frame = random_frame(1)
    frame.loc[::9, "huge"] = np.nan
    table, options = read_table(frame), {"target": "y", "fill_missing": True}
    problem = pose(table, Settings(**options))
    found, fold = cross_validate(problem, fit(table, **options)), folds(problem, 5, 1)
    assert found.held_out
    assert np.ptp(np.bincount(fold, frame.y)) <= 1
    for number in range(5):
        alone = fit(read_table(frame[fold != number]), **options).predict(read_table(frame[fold == number]))
        np.testing.assert_allclose(found.judged.p[fold == number], alone.probability, atol=1e-9)


def test_training_rows_are_never_called_held_out():
    assert not evaluate_run(run_of("sea_lions")).held_out
    assert evaluate_run(run_of("iris")).held_out
    two = case("two_rare_rows")
    one = read_table(two.frame.drop(two.frame.index[two.frame.cured == "yes"][0]))
    found = [cross_validate(pose(table, Settings(target="cured")), fit(table, "cured")) for table in (two, one)]
    assert [result.held_out for result in found] == [True, False]
    assert "at least two rows of each class" in found[1].source
