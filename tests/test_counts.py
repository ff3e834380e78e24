"""A counted table gives every result of the same table with each case written out."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import CASES, case
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from core import InputError, Settings, fit, load_model, read_table, train
from core.evaluate.held_out import cross_validate
from core.evaluate.second_file import known_rows
from core.explain.effects import marginal_effects
from core.explain.summary import fit_statistics, own_rows
from core.exports.notebook import training_rows
from core.models.run import set_up
from core.prepare.problem import pose
from core.prepare.targets import suggest_target

DOSES = pd.read_csv(CASES / "successes_of_trials.csv")


def results(table, seed, **counting):
    options = {"target": "y", "features": ["dose", "site"], "seed": seed, **counting}
    model, run = fit(table, **options), train(table, epochs=5, batch_size=7, **options)
    setup = set_up(table, Settings(**options))
    return [
        model.coefficients.to_numpy(),
        list(fit_statistics(model).values()),
        marginal_effects(model, *own_rows(model, setup)).to_numpy(),
        cross_validate(pose(table, Settings(**options)), model).judged.z,
        run.history.to_numpy(),
        np.loadtxt(training_rows(run).splitlines()[1:], delimiter=","),
        known_rows(load_model(model.to_json()).predict(table)).z,
    ]


@trials(max_examples=12)
@given(st.lists(st.integers(0, 12), min_size=12, max_size=12), st.integers(1, 50))
def test_counts_and_trials_equal_the_cases_written_out(numbers, seed):
    counted = pd.DataFrame(
        [(d, s, y) for d in (1, 2.5, 4) for s in "ab" for y in (1, 0)], columns=["dose", "site", "y"]
    )
    counted["k"] = np.add(numbers, [6, 6, 6, 6, 0, 0, 6, 6, 0, 6, 6, 0])
    wanted = results(read_table(counted.loc[counted.index.repeat(counted.k)].drop(columns="k")), seed)
    events = counted[::2].assign(y=counted.k[::2], k=counted.k[1::2].to_numpy())
    forms = {"counts": counted, "failures": events, "trials": events.assign(k=events.k + events.y)}
    for kind, frame in forms.items():
        for found, expected in zip(results(read_table(frame), seed, **{kind: "k"}), wanted, strict=True):
            np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-10)


def test_the_fit_is_that_of_a_binomial_model():
    theirs = sm.GLM(
        np.c_[DOSES.died, DOSES.tested - DOSES.died], sm.add_constant(DOSES.dose), sm.families.Binomial()
    ).fit()
    ours = fit(case("successes_of_trials"), "died", trials="tested")
    np.testing.assert_allclose(
        ours.coefficients[["estimate", "std_error"]], np.c_[theirs.params, theirs.bse], rtol=1e-6
    )
    assert "The 6 rows hold 300 cases" in ours.notes[0]
    assert len(ours.predict(case("successes_of_trials")).frame) == 6


COUNTED = pd.read_csv(CASES / "frequency_column.csv")


@pytest.mark.parametrize(
    "frame",
    [
        COUNTED.rename(columns={"count": "Freq"}).assign(rownames=range(1, 13)),
        COUNTED.rename(columns={"count": "n"}).assign(percent=(COUNTED["count"] / 3).round(1)),
        DOSES.rename(columns={"tested": "N", "died": "r"}),
        DOSES.assign(alive=DOSES.tested - DOSES.died, share=DOSES.died / DOSES.tested),
        COUNTED.rename(columns={"count": "Number"}),
        COUNTED.rename(columns={"count": "case_count"}),
        DOSES.assign(numdead=DOSES.died, numalive=DOSES.tested - DOSES.died)[["dose", "numdead", "numalive"]],
        DOSES.assign(notUsing=DOSES.tested - DOSES.died, using=DOSES.died)[["dose", "notUsing", "using"]],
        DOSES.assign(mortality=DOSES.died / DOSES.tested).drop(columns="died"),
        DOSES.rename(columns={"tested": "impressions", "died": "clicks"}),
        DOSES.rename(columns={"tested": "n_mice", "died": "n_dead"}),
        DOSES.rename(columns={"tested": "n", "died": "numdead"})[["dose", "numdead", "n"]],
        DOSES.assign(prop=DOSES.died / DOSES.tested).drop(columns="died"),
        DOSES.assign(yes=DOSES.died, no=DOSES.tested - DOSES.died)[["dose", "yes", "no"]],
        COUNTED.assign(pct=2 * COUNTED["count"] + 0.0),
        DOSES.assign(alive=DOSES.tested - DOSES.died).drop(columns="tested"),
    ],
)
def test_counted_tables_are_recognised_and_what_restates_the_counts_is_left_out(frame):
    table = read_table(frame)
    model = fit(table, **suggest_target(table))
    assert (model.row_count, model.coefficients.estimate.tolist()) == (
        300,
        pytest.approx([-2.47486, 0.80021], abs=1e-5),
    )


def test_a_measurement_called_count_is_a_feature():
    frame = pd.read_csv(CASES / "clean.csv").rename(columns={"age": "count"})
    assert list(fit(read_table(frame), "cured").coefficients.index) == ["Intercept", "dose", "count"]
    assert fit(case("frequency_column"), "cured", features=["dose", "count"]).row_count == 12


def test_a_cross_table_with_an_unknown_last_column_is_a_question():
    table = read_table(COUNTED.rename(columns={"count": "mice"}))
    with pytest.raises(InputError, match=r"counts='mice'.*counts=''"):
        fit(table, "cured")
    assert [fit(table, "cured", counts=answer).row_count for answer in ("mice", "")] == [300, 12]


def test_a_count_of_99_is_no_missing_code():
    frame = pd.concat(
        [COUNTED.assign(count=COUNTED["count"] // 2), pd.DataFrame({"dose": 7, "count": 99, "cured": [0, 1]})]
    )
    assert fit(read_table(frame), "cured").row_count == frame["count"].sum()


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (COUNTED.assign(count=COUNTED["count"] / 7), {}, "“count” has 1.143 in row 1.*not whole numbers"),
        (COUNTED.assign(count=-COUNTED["count"]), {"counts": "count"}, "“count” has -8"),
        (COUNTED.assign(count=COUNTED["count"] * 10**9), {}, "the limit is 25,000,000"),
        (COUNTED.assign(count=0), {"counts": "count"}, "No usable row"),
        (COUNTED, {"counts": "count", "features": ["count"]}, "cannot be a feature"),
        (COUNTED, {"counts": "count", "trials": "dose"}, "either counts or trials"),
        (DOSES.rename(columns={"died": "cured"}), {"trials": "dose"}, "8 events among only 1 cases"),
    ],
)
def test_counts_that_cannot_be_are_refused_by_name(frame, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(read_table(frame), "cured", **options)


def ordinary(rows, **columns):
    random = np.random.default_rng(rows)
    return pd.DataFrame({name: random.integers(*span, rows) for name, span in columns.items()})


@pytest.mark.parametrize(
    "frame",
    [
        ordinary(200, age=(18, 80), items=(1, 9), total=(20, 500), rating=(1, 6)),
        ordinary(200, age=(18, 80), size=(10, 60), event=(0, 3)),
        ordinary(200, age=(18, 80), size=(10, 60), positive=(0, 9), recur=(0, 2)),
        ordinary(120, sex=(0, 2), T=(1, 5), N=(0, 4), died=(0, 2)),
        ordinary(40, age=(18, 80), size=(10, 40), target=(0, 5)),
        ordinary(60, weight=(50, 110)).assign(pair=np.arange(60) // 2, case=[0, 1] * 30),
        ordinary(60, age=(20, 80)).assign(pair=np.arange(60) // 2, case=[0, 1] * 30),
    ],
)
def test_ordinary_tables_are_neither_counted_nor_asked_about(frame):
    table = read_table(frame)
    assert fit(table, **suggest_target(table)).row_count == len(frame)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (COUNTED.iloc[[0, 1, 2, 3, 4, 6]], "Does “count” say"),
        (DOSES.rename(columns={"tested": "beetles", "died": "killed"}), "what does “beetles” count"),
        (pd.concat([COUNTED] * 10), "Does “count” say"),
        (
            pd.concat([COUNTED.assign(dose=5 * COUNTED.dose), pd.DataFrame({"dose": [999], "count": 40, "cured": 1})]),
            "is 999 a real value",
        ),
        (DOSES.assign(died=[8, 15, 51, 33, 41, 46]), "In row 3, “died” counts 51"),
    ],
)
def test_a_doubtful_counted_table_gives_no_model(frame, cause):
    table = read_table(frame)
    with pytest.raises(InputError, match=cause):
        fit(table, **suggest_target(table))


def test_a_constant_number_of_trials_is_no_target():
    table = read_table(pd.DataFrame({"temp": range(53, 76), "damage": [5, 1, 1, 0, 0, 1] + [0] * 17, "n": 6}))
    assert fit(table, **suggest_target(table)).row_count == 138


def test_a_long_list_with_clicks_of_0_or_1_is_one_case_a_row():
    text = "user,impressions,clicks\n" + "".join(f"u{n},{3 + n * 7 % 40},{n % 3 == 0:d}\n" for n in range(60))
    assert fit(read_table(text.encode()), "clicks").row_count == 60
