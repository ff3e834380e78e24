"""Each lesson's right answer, and every figure in its words, worked out again from the raw rows."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import ROOT
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from tab import Tab

from pages.learn import OpenInPlayground
from ui.lessons import l5_sea_lions, l6_faults, l7_overfitting, lessons, preset, trained
from ui.session.address import Navigate

RIGHT = {
    1: ("2", "The odds are multiplied by the same number"),
    2: ("1", "Cross-entropy"),
    3: ("3", "0.5"),
    4: ("2", "58%"),
    5: ("2", "They keep moving towards 0% and 100%"),
    6: ("3", "Overfitting"),
    7: ("2", "One in between"),
    8: ("2", "Scrap it"),
}
FORMS = {"whole": ",.0f", "percent": ".1%", "fine": ".2%", "fixed": ".3f", "cents": ".2f", "short": ".4g"}


def tab_at(number, **knobs):
    return Tab().do(Navigate(f"learn?lesson={number}" + "".join(f"&view.{k}={v}" for k, v in knobs.items())))


def content(number, **knobs):
    return lessons()[number - 1].content(tab_at(number, **knobs).me)


def figures(text):
    """All of them, so that a new one fails its test until it is checked too."""
    return " ".join(re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?%?", text))


def read(stage, text, *stops):
    """Live text, with the stage's sliders at these values."""
    places = [slider.values.tolist().index(stop) for slider, stop in zip(stage.sliders, stops, strict=True)]
    frame = np.ravel_multi_index(places, [len(slider.values) for slider in stage.sliders])
    return "".join(p if isinstance(p, str) else format(p["values"][frame], FORMS[p["format"]]) for p in text)


def keys(panel):
    return [part for trace in panel.data if trace.get("showlegend") for part in [*trace["meta"]["key"], " "]]


def made_up(settings):
    """The features and classes of a generated dataset, and which rows are trained on."""
    setup = trained(settings.but(epochs=0)).setup
    frame = setup.problem.table.frame
    y = (frame[settings.target] == settings.positive[0]).to_numpy(float)
    return frame[list(settings.features)].to_numpy(float), y, np.isin(np.arange(len(y)), setup.training.index)


def from_file(name, columns, target, positive):
    frame = pd.read_csv(ROOT / "data" / f"{name}.csv")
    return frame[columns].to_numpy(float), (frame[target] == positive).to_numpy(float)


def standardised(X, by=None):
    return StandardScaler().fit(X if by is None else by).transform(X)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def sixth_degree(X, training):
    terms = PolynomialFeatures(6, include_bias=False).fit_transform(standardised(X, X[training]))
    return standardised(terms, terms[training])


def loss(z, y):
    return np.mean(np.logaddexp(0, z) - y * z, axis=-1)


def descent(X, y, rate, epochs):
    path = [np.random.RandomState(1).normal(0, 0.01, X.shape[1])]
    for _ in range(epochs):
        path.append(path[-1] - rate * (expit(X @ path[-1]) - y) @ X / len(y))
    return np.array(path)


@pytest.mark.parametrize("number", range(1, len(lessons()) + 1))
def test_the_right_answer_and_its_place_in_links(number):
    question = content(number).question
    assert (str(question.options.index(question.right) + 1), question.right) == RIGHT[number]


@pytest.mark.parametrize("number", range(1, len(lessons()) + 1))
def test_the_playground_opens_with_the_lessons_settings(number):
    tab = tab_at(number)
    wanted = lessons()[number - 1].experiment(tab.me)
    assert tab.do(OpenInPlayground()).settings == wanted
    assert Tab().do(Navigate(tab.address)).settings == wanted


def test_a_preset_starts_only_where_it_is_told_to():
    assert (preset("breast_cancer").start, preset("cookies", start=(1, 2)).start) == ((), (1, 2))


def test_from_a_line_to_a_probability():
    shown = content(1, answer=2)
    X, y, _ = made_up(preset("cookies", test_share=0))
    best = sm.Logit(y, with_ones(X)).fit(disp=0)
    (b, w), lowest = best.params, -best.llf / len(y)
    assert figures(shown.intro) == f"0 1 80% 4 1 4 {np.log(4):.2f}"
    assert figures(shown.question.reveal) == f"{w:.2f} {b:.2f} {np.exp(w):.2f} {lowest:.3f}"
    (stage,) = shown.stages
    assert figures(read(stage, stage.footer, 0.7, -1)) == f"2 0.40 {np.exp(0.4):.4g} 1 {expit(0.4):.1%}"
    assert figures(read(stage, keys(stage.panels[1]), 0.7, -1)) == f"{loss(0.7 * X[:, 0] - 1, y):.3f} {lowest:.3f}"


def test_likelihood_and_loss():
    shown = content(2)
    X, y, _ = made_up(preset("cookies", test_share=0))
    x = standardised(X)[:, 0]
    log_likelihood = -200 * loss(with_ones(x) @ descent(with_ones(x), y, 1, 300)[-1], y)
    assert f"{np.exp(log_likelihood):.1e}" == "9.2e-19"
    assert "9.2 × 10⁻¹⁹" in shown.intro
    assert np.exp(log_likelihood * 5000 / 200) == 0
    assert figures(shown.intro) == f"9.2 10 200 5,000 0 {np.log(10):.2f} 10% {-np.log(0.6):.2f} 60%"
    cost, race = shown.stages
    assert figures(read(cost, keys(cost.panels[0]), 0.25)) == f"{np.log(4):.2f}"

    arrivals = []
    heights = (lambda w: loss(w * x, y), lambda w: np.mean((expit(w * x) - y) ** 2))
    for height, panel in zip(heights, race.panels, strict=True):
        lowest, w, epoch = minimize_scalar(height, bounds=(0, 12)).fun, -10.0, 0
        while height(w) >= lowest + 0.05:
            w, epoch = w - (height(w + 1e-5) - height(w - 1e-5)) / 2e-5, epoch + 1
        assert figures(read(race, keys(panel), epoch)) == f"{height(w):.3f}"
        arrivals.append(epoch)
    assert arrivals == [28, 664]
    assert (figures(shown.question.text), figures(shown.question.reveal)) == ("-10", "0.05 28 664")


@pytest.mark.parametrize(("summed", "rate"), [(0, 0.5), (1, 0.1)])
def test_one_step_by_hand(summed, rate):
    """Both cases take the same step, as the right answer says."""
    shown = content(3, summed=summed)
    x, y = np.array([1, 2, 4, 3, 6]), np.array([0, 0, 0, 1, 1])
    z = -1 + 0.5 * x
    error = expit(z) - y
    (stage,) = shown.stages
    working, picture = stage.panels
    cells = [[float(cell[0]) for cell in row] for row in working.table[1:-1]]
    assert cells == pytest.approx(np.column_stack([range(1, 6), x, y, z, expit(z), error, error * x]), abs=5e-5)
    by_b, by_w = (f"{slope.sum() if summed else slope.mean():.4f}" for slope in (error, error * x))
    assert working.table[-1][-2:] == [[by_b], [by_w]]
    b, w = -1 - 0.5 * error.mean(), 0.5 - 0.5 * (error * x).mean()
    assert figures(read(stage, working.caption, rate)) == f"-1 {rate} {by_b} {b:.3f} 0.5 {rate} {by_w} {w:.3f}"
    assert figures(read(stage, keys(picture), rate)) == f"{loss(z, y):.3f} {loss(b + w * x, y):.3f}"
    assert list(map(figures, [shown.intro, shown.question.text, shown.question.reveal])) == ["1 -1 0.5", "5 0.1", "5 5"]
    assert trained(tab_at(3, summed=summed, rate=rate).do(OpenInPlayground()).settings).weights == pytest.approx([b, w])


def test_threshold_or_coin_flip():
    shown = content(4)
    X, y = from_file("breast_cancer", ["mean radius", "mean texture"], "diagnosis", "malignant")
    X, settings = with_ones(standardised(X)), preset("breast_cancer")
    p = expit(X @ descent(X, y, settings.learning_rate, settings.epochs)[-1])
    by_coin, by_threshold = np.where(y, p, 1 - p).mean(), np.mean((p >= 0.5) == y)
    assert figures(shown.intro) == "70% 0 1 569"
    assert figures(shown.question.reveal) == f"0.7 0.7 0.3 0.3 58% 70% {by_coin:.1%} {by_threshold:.1%} 70%"
    (stage,) = shown.stages
    draws = stage.footer[1]["values"]
    assert figures(read(stage, stage.footer, 500)) == f"{draws[-1]:.1%} {draws.mean():.2%} {by_coin:.2%}"
    spread = np.sqrt(np.sum(p * (1 - p))) / len(y)
    assert (draws.mean(), draws.std()) == pytest.approx((by_coin, spread), abs=0.002)


def test_sea_lions():
    lengths, y = from_file("sea_lions", ["body_length_cm", "skull_length_mm"], "sex", "Female")
    X = with_ones(standardised(lengths))
    assert SVC(kernel="linear", C=1e6).fit(X, y).score(X, y) == 1  # a line separates them
    path = descent(X, y, 0.215, 100_000)
    doubt = expit(-np.abs(path[[1000, 10_000, 100_000]] @ X.T)).mean(axis=1)
    assert (doubt[1:] < doubt[:-1] / 2).all()

    def firth_loss(w):
        variance = expit(X @ w) * expit(-X @ w)
        return len(y) * loss(X @ w, y) - np.linalg.slogdet(X.T * variance @ X)[1] / 2

    firth = minimize(firth_loss, np.zeros(3)).x
    for knobs, animal, sex in [({}, [240, 260], "Male"), ({"body": 200, "skull": 255}, [200, 255], "Female")]:
        shown, working = content(5, **knobs), l5_sea_lions.working(tab_at(5, **knobs).me)
        x = with_ones(standardised([animal], lengths))[0]
        (b, w1, w2), z = path[1000], x @ path[1000]
        sums = " ".join(f"{value:.3f}" for value in (b, w1, x[1], w2, x[2], z))
        assert figures(working) == f"{x[1]:.3f} {x[2]:.3f} 1,000 {sums} {expit(z):.2%}"
        assert working.endswith(f"classed {sex}.")
        assert (figures(shown.intro), figures(shown.question.text)) == ("215", "100,000")
        assert figures(shown.question.reveal) == f"{expit(z):.2%} {expit(x @ path[-1]):.2%} {expit(x @ firth):.1%}"


@pytest.mark.parametrize(("body", "skull"), [(100, 180), (300, 340), (240, 260)])
def test_the_new_sea_lion_is_always_on_both_charts(body, skull):
    for panel in content(5, body=body, skull=skull).stages[0].panels:
        (left, right), (bottom, top) = (panel.layout[axis]["range"] for axis in ("xaxis", "yaxis"))
        assert (left + 5 < body < right - 5, bottom + 5 < skull < top - 5) == (True, True)


def test_a_sea_lion_on_the_boundary_is_named_as_the_exception():
    assert "so near the boundary" in content(5, body=170, skull=280).question.reveal
    assert "so near the boundary" not in content(5).question.reveal


def test_when_it_goes_wrong():
    X, y, training = made_up(l6_faults.FAULTS["Overfitting"])
    X = with_ones(sixth_degree(X, training))
    path = descent(X[training], y[training], 1, 2000)
    seen, unseen = (loss(path @ X[rows].T, y[rows]) for rows in (training, ~training))
    assert (np.diff(seen[unseen.argmin() :]) < 0).all()
    assert figures(content(6).question.reveal) == f"{seen[-1]:.3f} {unseen.min():.3f} {unseen[-1]:.3f}"


def test_overfitting_and_the_penalty():
    shown = content(7)
    (stage,) = shown.stages
    X, y, training = made_up(l7_overfitting.MOONS)
    X, seen, unseen = sixth_degree(X, training), {}, {}
    for strength in stage.sliders[0].values.tolist():
        model = LogisticRegression(alpha=strength * training.sum(), solver="newton-cholesky", tol=1e-10)
        z = model.fit(X[training], y[training]).decision_function(X)
        seen[strength], unseen[strength] = (loss(z[rows], y[rows]) for rows in (training, ~training))
        assert figures(read(stage, keys(stage.panels[2]), strength)) == f"{seen[strength]:.2f} {unseen[strength]:.2f}"
        for panel, rows in zip(stage.panels, (training, ~training), strict=False):
            assert figures(read(stage, panel.caption, strength)) == f"{model.score(X[rows], y[rows]):.1%}"
    assert list(seen.values()) == sorted(seen.values())
    assert min(unseen, key=unseen.get) == 0.01
    assert figures(shown.intro) == f"{X.shape[1] + 1} {training.sum()} {(~training).sum()}" == "28 30 270"
    assert figures(shown.question.reveal) == f"{unseen[0.0001]:.2f} {unseen[0.01]:.2f} 0.01 {unseen[10]:.2f}"
    for strength in (0.0001, 10):
        run = trained(tab_at(7, strength=strength).do(OpenInPlayground()).settings)
        assert run.curves["test_loss"][-1] == pytest.approx(unseen[strength], abs=0.02)


def test_when_errors_differ_in_cost():
    shown = content(8)
    (stage,) = shown.stages
    X, y, _ = made_up(preset("rare_class", test_share=0))
    X = with_ones(standardised(X))
    p, bill, accuracy = expit(X @ descent(X, y, 1, 300)[-1]), {}, {}
    for cut in stage.sliders[0].values.tolist():
        (_, alarms), (misses, _) = confusion_matrix(y, p >= cut)
        bill[cut], accuracy[cut] = 10 * alarms + 90 * misses, 1 - (alarms + misses) / 600
        assert figures(read(stage, stage.footer, cut)) == f"{alarms} 10 {misses} 90 {bill[cut]:,} {accuracy[cut]:.1%}"
    assert (figures(shown.intro), figures(shown.question.text)) == ("600 10 90", "20%")
    outcome = f"{bill[0.5]:,} {bill[0.1]:,} {accuracy[0.5]:.0%} {accuracy[0.1]:.0%}"
    assert figures(shown.question.reveal) == f"20% 90 18 80% 10 8 10 10 90 10% 50% {outcome}"
    assert (bill[0.1] < bill[0.5], accuracy[0.1] < accuracy[0.5]) == (True, True)
    assert 0 < abs(min(bill, key=bill.get) - 0.1) < 0.05  # as the lesson plan says


@pytest.mark.parametrize(("text", "threshold"), [("0.2", 0.2), ("0.123", 0.13), ("1", 0.99), ("soon", 0.5)])
def test_the_playground_gets_the_stop_that_the_slider_shows(text, threshold):
    assert tab_at(8, threshold=text).do(OpenInPlayground()).settings.threshold == threshold
