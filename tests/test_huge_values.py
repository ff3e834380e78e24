"""One huge value among ordinary ones, against Newton's method in decimal arithmetic with digits to spare."""

from decimal import Decimal, localcontext

import highspy
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from core import InputError, fit, load_model, read_table, train
from core.evaluate.held_out import cross_validate
from core.explain.summary import fit_statistics
from core.explore.diagnosis import diagnose
from core.fitting import escape
from core.fitting.objective import Rows
from core.prepare.design import learn_design
from core.prepare.problem import folds, pose
from core.settings import Settings

ABC = ["a", "b", "c"]
SIZES = [1e4, 1e6, 999999999, 1e15, 1e30, 1e99]
MODELS = [
    {"features": ABC},
    {"features": [*ABC, "group"]},
    {"features": ["a", "b"], "degree": 2},
    {"features": ["a"], "degree": 3},
    {"features": ["a", "b"], "interactions": [("a", "b")]},
    {"features": ["a", "b", "group"], "interactions": [("a", "group")]},
]


def ordinary(rows=2000, seed=0):
    """A large `a` belongs to class 0, and a large `b` or `c` to class 1."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.normal(size=rows).round(3),
            "b": random.normal(50, 10, rows).round(1),
            "c": random.integers(0, 5, rows).astype(float),
            "group": random.choice(["p", "q"], rows),
        }
    )
    z = -1.2 * frame.a + 0.05 * (frame.b - 50) + 0.3 * (frame.c - 2)
    return frame.assign(y=(random.random(rows) < expit(z)).astype(int))


def with_first_row(frame, **cells):
    frame = frame.copy()
    frame.loc[0, list(cells)] = list(cells.values())
    return frame


def fitted(frame, features=ABC, **options):
    return fit(read_table(frame), "y", features=features, **options)


def peer(frame, features=ABC):
    return sm.Logit(frame.y, sm.add_constant(frame[features])).fit(disp=0, tol=1e-12)


def exact_term(frame, name):
    """From a term's name, such as “a² × b” or “a × group = q”."""
    values = np.full(len(frame), Decimal(1))
    for factor in name.split(" × ") if name != "Intercept" else []:
        column, _, level = factor.partition(" = ")
        cells = frame[column] == level if level else frame[column[0]]
        values = values * np.array([Decimal(float(cell)) for cell in cells]) ** {"²": 2, "³": 3}.get(column[1:], 1)
    return values


def exact_inverse(matrix):
    size = len(matrix)
    both = np.hstack([matrix, np.eye(size, dtype=int).astype(object)])
    for place in range(size):
        pivot_row = both[place] / both[place, place]
        both = both - np.outer(both[:, place], pivot_row)
        both[place] = pivot_row
    return both[:, size:]


def exact_fit(frame, names):
    """The estimates, their standard errors, and each row's log-odds for its true class."""
    with localcontext(prec=150):
        signed = np.column_stack([exact_term(frame, name) * (2 * frame.y.to_numpy(object) - 1) for name in names])
        w = np.full(len(names), Decimal(0))
        for _ in range(500):
            margins = signed @ w
            errors = np.array([Decimal(expit(-float(margin))) for margin in margins])
            covariance = exact_inverse((signed.T * (errors * (1 - errors))) @ signed)
            step = covariance @ (errors @ signed)
            moves = list(zip(margins, signed @ step, strict=True))
            if all(abs(gain) < Decimal("1e-10") * max(1, abs(margin)) for margin, gain in moves):
                return w.astype(float), np.sqrt(covariance.diagonal().astype(float)), margins.astype(float)
            # No row may be thrown far across to the wrong side.
            w = w + step * min([1, *((max(m - 20, abs(m) / 2) + 2) / -gain for m, gain in moves if gain < 0)])
    raise AssertionError("The reference did not settle.")


def assert_exact(model, frame):
    estimates, errors, margins = exact_fit(frame, model.coefficients.index)
    assert model.method == "maximum likelihood"
    np.testing.assert_allclose(model.coefficients.estimate, estimates, rtol=1e-5)
    np.testing.assert_allclose(model.coefficients.std_error, errors, rtol=1e-5)
    assert model.deviance == pytest.approx(2 * np.logaddexp(0, -margins).sum(), abs=1e-3)
    scored = load_model(model.to_json()).predict(read_table(frame))
    np.testing.assert_allclose(scored.probability, expit(margins * (2 * frame.y - 1)), atol=1e-4)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("columns", ["a", "ac"])
def test_a_huge_value_on_its_own_side_changes_nothing(size, sign, columns):
    frame = with_first_row(ordinary(), y=int(sign < 0), **dict.fromkeys(columns, sign * size))
    model, theirs = fitted(frame), peer(frame[1:])
    assert (model.method, len(model.notes)) == ("maximum likelihood", 1)
    np.testing.assert_allclose(model.coefficients.estimate, theirs.params, rtol=1e-7)
    np.testing.assert_allclose(model.coefficients.std_error, theirs.bse, rtol=1e-6)
    slopes = theirs.params[ABC] * frame[ABC].std(ddof=0)
    np.testing.assert_allclose(model.standardised_coefficients.estimate[ABC], slopes, rtol=1e-7)


@pytest.mark.parametrize("size", SIZES[:-1])
@pytest.mark.parametrize("columns", ["a", "ac"])
def test_a_huge_value_on_the_wrong_side_holds_the_slopes_back(size, columns):
    frame = with_first_row(ordinary(80), y=1, **dict.fromkeys(columns, size))
    model = fitted(frame)
    assert_exact(model, frame)
    assert abs(model.coefficients.estimate[list(columns)].sum()) < 100 / size + 1e-13


huge_cells = st.tuples(st.integers(0, 2), st.sampled_from("ab"), st.sampled_from([1, -1]), st.integers(40, 160))


@settings(max_examples=40)
@given(st.integers(0, 1000), st.sampled_from(MODELS), st.lists(huge_cells, min_size=1, max_size=3))
def test_huge_values_anywhere_give_the_exact_fit(seed, options, cells):
    frame = ordinary(70, seed)
    for row, column, sign, tenths in cells:
        frame.loc[row, column] = sign * float(f"{10 ** (tenths / 10) * (1 + row / 7):.5g}")
    model = fitted(frame, **options)
    assert list(model.coefficients.index) == list(fitted(ordinary(70, seed), **options).coefficients.index)
    assert_exact(model, frame)


def test_a_large_table_with_huge_values_on_both_sides():
    frame = with_first_row(ordinary(60_000), a=1e12, y=0)
    frame.loc[1, ["c", "y"]] = [1e12, 0]
    estimates = fitted(frame).coefficients.estimate
    np.testing.assert_allclose(estimates[:3], peer(frame[2:], ["a", "b"]).params, rtol=1e-7)
    assert -1e-10 < estimates["c"] < 0


@given(st.integers(0, 1000), st.integers(8, 30), st.integers(4, 30), st.sampled_from([1, -1]), st.booleans())
def test_one_feature_is_separated_exactly_when_its_classes_do_not_overlap(seed, rows, power, sign, overlap):
    random = np.random.default_rng(seed)
    a = np.append(random.integers(-4, 5, rows), [-1.0, 1.0, sign * 10.0**power])
    y = np.append((a[:-3] + overlap * random.normal(size=rows) + random.random(rows) - 0.5) > 0, [0, 1, seed % 2])
    gap = max(a[y == 1].min() - a[y == 0].max(), a[y == 0].min() - a[y == 1].max())
    table = read_table(pd.DataFrame({"a": a, "y": y}))
    model = fit(table, "y", features=["a"])
    assert (model.method == "Firth") == (gap >= 0)
    assert model.notes[-1].startswith("Complete") == (gap > 0)
    assert (train(table, "y", features=["a"], test_share=0, epochs=1).optimum is None) == (gap >= 0)


@pytest.mark.parametrize("size", SIZES[1:])
def test_true_separation_beside_a_huge_value_is_found_and_blamed_alone(size):
    frame = with_first_row(ordinary(600), a=size, y=0)
    frame.loc[5:9, ["group", "y"]] = ["rare", 1]
    model, without = (fitted(rows, [*ABC, "group"]) for rows in (frame, frame[1:]))
    assert model.notes[-1].startswith("Partial separation: some rows can be classed without error. Responsible: “group")
    # Firth's fit of ordinary rows is checked against direct minimisation elsewhere.
    np.testing.assert_allclose(model.coefficients, without.coefficients, rtol=1e-4, atol=1e-8)
    assert fit_statistics(model)["chi_squared"] == pytest.approx(fit_statistics(without)["chi_squared"])


@pytest.mark.parametrize("size", [1e6, 999999999])
@pytest.mark.parametrize("cells", [{"group": "rare"}, {"group": "a rare one"}, {"y": 1}])
def test_firths_equations_hold_when_the_far_row_counts(size, cells):
    frame = with_first_row(ordinary(300), a=size, **cells)
    frame.loc[5:9, ["group", "y"]] = ["pure", 1]
    model = fitted(frame, [*ABC, "group"])
    assert model.method == "Firth"
    with localcontext(prec=80):
        X = np.column_stack([exact_term(frame, name) for name in model.coefficients.index])
        p = np.array([Decimal(value) for value in model.predict(read_table(frame)).probability])
        leverage = ((X @ exact_inverse((X.T * (p * (1 - p))) @ X)) * X).sum(axis=1) * p * (1 - p)
        pulls = frame.y.to_numpy(object) - p + leverage * (Decimal("0.5") - p)
        np.testing.assert_allclose((pulls @ X / np.abs(X).sum(axis=0)).astype(float), 0, atol=1e-5)


@pytest.mark.parametrize("size", SIZES)
def test_a_true_combination_is_still_left_out(size):
    frame = with_first_row(ordinary(300), a=size, y=0).assign(copy=lambda f: 2.2 * f.a, total=lambda f: f.a + f.b)
    model = fitted(frame, [*ABC, "copy", "total"])
    assert "Left out “copy” and “total”: redundant" in model.notes[-1]
    np.testing.assert_allclose(model.coefficients.estimate, peer(frame[1:]).params, rtol=1e-7)


def test_a_copy_that_differs_in_its_huge_value_separates_that_row():
    frame = with_first_row(ordinary(300).assign(copy=lambda f: f.a), copy=999999999)
    model = fitted(frame, [*ABC, "copy"])
    assert (model.method, len(model.weights)) == ("Firth", 5)


@pytest.mark.parametrize("size", [999999999, 1e20])
def test_every_fold_keeps_its_slopes(size):
    frame = with_first_row(ordinary(500), a=size, c=size, y=0)
    table, chosen = read_table(frame), Settings(target="y", features=tuple(ABC))
    problem, model = pose(table, chosen), fit(table, settings=chosen)
    found, fold = cross_validate(problem, model).judged.z, folds(problem, 5, model.seed)
    for number in range(5):
        theirs = peer(frame[1:][fold[1:] != number])
        expected = sm.add_constant(frame[ABC])[fold == number] @ theirs.params
        np.testing.assert_allclose(found[fold == number], expected, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("size", SIZES[1:])
@pytest.mark.parametrize("standardise", [True, False])
def test_a_run_has_its_optimum_and_its_usual_scaling(size, standardise):
    frame = with_first_row(ordinary(500), a=size, c=size, y=0)
    run = train(read_table(frame), "y", features=ABC, standardise=standardise, test_share=0, epochs=5)
    theirs = peer(frame[1:])
    mean, spread = (frame[ABC].mean(), frame[ABC].std(ddof=0)) if standardise else (np.zeros(3), 1)
    np.testing.assert_allclose(run.setup.training.rows.X[:, 1:], (frame[ABC] - mean) / spread, atol=1e-12)
    assert run.optimum.loss == pytest.approx(-theirs.llf / len(frame))
    expected = [theirs.params["const"] + theirs.params[ABC] @ mean, *theirs.params[ABC] * spread]
    np.testing.assert_allclose(run.optimum.weights, expected, rtol=1e-6)
    assert diagnose(run).kind != "separable"


def test_a_runs_optimum_with_powers_is_in_the_runs_own_terms():
    frame = with_first_row(ordinary(80), a=3000.0)
    run = train(read_table(frame), "y", features=["a", "b"], degree=2, test_share=0, epochs=1)
    margins = exact_fit(frame, run.setup.training.recipe.names)[2]
    found = run.setup.training.rows.X @ run.optimum.weights
    np.testing.assert_allclose(found * (2 * frame.y - 1), margins, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("y", [0, 1])
def test_a_penalised_optimum_on_raw_features(penalty, y):
    frame = with_first_row(ordinary(500).assign(b=lambda f: (f.b - 50) / 10), a=1e15, y=y)
    options = {"penalty": penalty, "strength": 0.01, "standardise": False, "test_share": 0, "epochs": 1}
    optimum = train(read_table(frame), "y", features=ABC, **options).optimum
    free = ABC[y:]  # on the wrong side, the huge value holds its slope at zero
    theirs = LogisticRegression(alpha=5, l1_ratio=float(penalty == "l1"), solver="saga", tol=1e-10, max_iter=10_000)
    theirs.fit(frame[free][1:], frame.y[1:])
    np.testing.assert_allclose(optimum.weights, [*theirs.intercept_, *[0] * y, *theirs.coef_[0]], atol=1e-4)


def test_what_floating_point_cannot_hold_is_refused_by_column():
    with pytest.raises(InputError, match=r"1e\+80 in “a”"):
        fitted(with_first_row(ordinary(100), a=1e80), ["a", "b"], degree=4)
    # Opposite classes at one huge point need log-odds near 0, as the difference of terms near 10²⁵.
    frame = with_first_row(ordinary(100), a=1e25, y=0)
    frame.loc[1, ["a", "y"]] = [1e25, 1]
    with pytest.raises(InputError, match=r"1e\+25 in “a”"):
        fitted(frame, ["a"], degree=2)


def test_a_failed_linear_program_is_not_read_as_overlap(monkeypatch):
    monkeypatch.setattr("highspy.Highs.getModelStatus", lambda _: highspy.HighsModelStatus.kUnknown)
    with pytest.raises(InputError, match="check for whether the classes are separable failed"):
        escape.escape_by_linear_program(Rows(np.array([[1.0, -1], [1, 1]]), np.array([0.0, 1])))


def test_repeated_rows_as_many_as_the_table_are_not_taken_for_all_rows():
    frame = ordinary(40)
    index = np.repeat(np.arange(20), 2)
    design = learn_design(pose(read_table(frame), Settings(target="y", features=("a",))), index, standardise=False)
    np.testing.assert_array_equal(design.rows.X[:, 1], frame.a[index])
    np.testing.assert_array_equal(design.rows.y, frame.y[index])
