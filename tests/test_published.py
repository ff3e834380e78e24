"""Published answers for other people's files, to the digits given."""

import numpy as np
import pytest

from core import fit, read_table
from core.explain.summary import fit_statistics

BIRTHS = {"target": "low", "features": ["age", "lwt", "race", "smoke", "ht", "ui"], "categorical": ["race"]}
ANSWERS = {
    "ucla_binary.csv": (
        {"target": "admit", "categorical": ["rank"]},
        400,
        "-3.989979 1.139951, 0.002264 0.001094, 0.804038 0.331819, -0.675443 0.316490, -1.340204 0.345306, "
        "-1.551464 0.417832",
    ),
    "titanic_train.csv": (
        {"target": "Survived", "features": ["Pclass", "Sex", "Embarked", "Age", "SibSp"], "categorical": ["Pclass"]},
        712,
        "4.5423 0.474, -1.2673 0.299, -2.4966 0.296, -2.6239 0.218, -0.8351 0.597, -0.4254 0.271, -0.0436 0.008, "
        "-0.3697 0.123",
    ),
    "challenger_data.csv": ({"target": "Damage Incident"}, 23, "15.0429 7.3786, -0.2322 0.1082"),
    "endometrial.csv": ({"target": "HG"}, 79, "3.77456 1.48869, 2.92927 1.55076, -0.03475 0.03958, -2.60416 0.77602"),
    "telco_churn.csv": (
        {"target": "Churn", "features": ["tenure", "MonthlyCharges", "TotalCharges"]},
        7032,
        "-1.598827, -0.0671145, 0.03019971, 0.00014509",
    ),
    "bank-additional.csv": (
        {"target": "y", "features": ["duration"]},
        4119,
        "-3.411799 0.09287353, 0.00389879 0.00019259",
    ),
    "penguins_raw.csv": (
        {"target": "Sex", "features": ["Body Mass (g)"]},
        333,
        "-5.1625416 0.7243906, 0.0012398 0.0001727",
    ),
}


def assert_digits(model, published):
    for row, line in zip(model.coefficients.to_numpy(), published.split(", "), strict=True):
        for ours, text in zip(row, line.split(), strict=False):
            assert f"{ours:.{len(text.split('.')[1])}f}" == text


@pytest.mark.parametrize("name", ANSWERS)
def test_coefficients(reference, name):
    options, rows, published = ANSWERS[name]
    model = fit(read_table(reference / name), **options)
    assert model.row_count == rows
    assert_digits(model, published)


def test_whole_fit_figures(reference):
    def fitted(name):
        return fit(read_table(reference / name), **ANSWERS[name][0])

    found = fit_statistics(fitted("ucla_binary.csv"))
    assert [round(found[name], 2) for name in ("deviance", "null_deviance", "aic")] == [458.52, 499.98, 470.52]
    assert round(fitted("titanic_train.csv").deviance / -2, 2) == -316.40
    assert round(fitted("telco_churn.csv").deviance, 4) == 6376.2262
    firth = fitted("endometrial.csv")
    assert firth.coefficients.loc["NV", ["low", "high", "p_value"]].round(4).tolist() == [0.6097, 7.8546, 0.0091]
    assert "“NV”" in firth.notes[-1]


@pytest.mark.parametrize(
    ("shapes", "deviance"),
    [
        ({"age": "square"}, 202.896),
        ({"lwt": "log"}, 204.3727),
        ({"age": [20, 30]}, 200.7095),
        ({"age": "spline"}, 198.3696),
    ],
)
def test_shapes(reference, shapes, deviance):
    assert round(fit(read_table(reference / "birthwt.csv"), shapes=shapes, **BIRTHS).deviance, 4) == deviance


def test_a_spline_within_and_beyond_its_knots(reference):
    model = fit(read_table(reference / "birthwt.csv"), shapes={"age": "spline"}, **BIRTHS)
    smokers = read_table(b"age,lwt,race,smoke,ht,ui\n25,120,1,1,0,0\n50,120,1,1,0,0\n")
    assert model.predict(smokers).probability == pytest.approx([0.3976404, 6.03884e-07], rel=1e-6)


def test_cleveland(reference):
    complete = read_table(read_table(reference / "processed.cleveland.data").frame.dropna())
    assert_digits(fit(complete, "Column 14", cut=0, features=["Column 2"]), "-1.0438 0.2326, 1.2737 0.2725")


def test_all_columns(reference):
    bank = fit(read_table(reference / "bank-additional.csv"), "y")
    assert "“loan = unknown”" in bank.notes[-2]
    assert "“default = yes” (1 row" in bank.notes[-1]
    telco = fit(read_table(reference / "telco_churn.csv"), "Churn")
    assert (telco.method, telco.notes[-1].count("No internet service")) == ("maximum likelihood", 6)


def test_every_titanic_test_row_is_scored(reference):
    scored = fit(read_table(reference / "titanic_train.csv"), "Survived").predict(
        read_table(reference / "titanic_test.csv")
    )
    assert np.isfinite(scored.probability).sum() == 418
    assert scored.frame.note.str.contains("Missing Age").sum() == 86
