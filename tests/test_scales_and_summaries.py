"""Targets that are rating scales, and blocks of summary rows."""

import numpy as np
import pandas as pd
import pytest
from tab import Tab

from core import fit, read_table


@pytest.mark.parametrize(
    ("positive", "negative", "neither"),
    [
        ("Very likely|Somewhat likely", "Not very likely|Not at all likely", ""),
        ("Extremely useful|Very useful|Somewhat useful", "Not very useful|Not at all useful", "Don't know"),
        ("Very satisfied|Satisfied", "Not satisfied|Not at all satisfied", ""),
        ("Very satisfied|Satisfied", "Neutral|Dissatisfied|Very dissatisfied", "Did not attend"),
        ("Satisfied", "Dissatisfied", "Not used"),
        ("Support", "Oppose", "Haven't heard enough"),
        ("Definitely yes|Probably yes", "Might or might not|Probably not|Definitely not", ""),
        ("Agree strongly|Tend to agree", "Tend to disagree|Disagree strongly", ""),
        ("Excellent|Very good|Good", "Fair|Poor", "Not observed"),
        ("Mildly depressed|Moderately depressed|Chronically depressed", "Not depressed", ""),
        ("Like a great deal|Like somewhat", "Neither like nor dislike|Dislike somewhat|Dislike a great deal", ""),
        ("Agree|Strongly agree", "Do not agree|Do not agree at all", ""),
        ("Much improved|Minimally improved", "No change|Minimally worse|Much worse", ""),
        ("Killed|Seriously injured", "Slightly injured|Not injured", ""),
        ("Serious injury|Fatal injury", "Minor injury|No injury", ""),
        ("Excellent|Great|Good", "Fair|Poor", ""),
        ("Very true|Somewhat true", "Somewhat false|Very false", ""),
        ("Very helpful|Somewhat helpful", "Not helpful", "Not sure if helpful"),
        ("4 Severe|5 Worst possible", "1 No pain|2 Mild|3 Moderate", ""),
        ("4 Severe|5", "1 No pain|2|3", ""),
        ("4|5 (best)", "1|2|3", ""),
        ("6|7|8|9|Extremely likely", "Not at all likely|1|2|3|4|5", ""),
        ("Readmitted|Readmitted within 30 days", "Not readmitted", ""),
        ("Won", "Lost|Lost to competitor", ""),
        ("Died", "Recovered", "Not documented|Missing data"),
    ],
)
def test_every_real_answer_has_its_side(positive, negative, neither):
    labels = [label for side in (positive, negative, neither) for label in side.split("|") if label]
    frame = pd.DataFrame({"age": np.arange(240) % 37, "outcome": np.resize(labels, 240)})
    outcome = Tab().upload(frame.to_csv(index=False)).me.setup.problem.outcome
    assert (set(outcome.positive), set(outcome.negative)) == (set(positive.split("|")), set(negative.split("|")))


def patients(ids):
    random = np.random.default_rng(3)
    numbers = {"age": random.integers(20, 70, 60), "weight": random.normal(75, 10, 60).round(1)}
    return pd.DataFrame({"id": ids, **numbers, "died": random.integers(2, size=60)})


PANDAS = {"Mean": "mean", "S.D.": "std", "SEM": "sem", "N": "count", "Min": "min", "Max": "max", "Skew": "skew"}
PANDAS |= {"Highest": "max", "Lowest": "min", "±SD": "std", "Mode": lambda values: values.mode()[0]}


@pytest.mark.parametrize("ids", [range(1, 61), [f"P{number}" for number in range(60)]], ids=["numbers", "codes"])
@pytest.mark.parametrize("at_the_top", [False, True])
@pytest.mark.parametrize(
    "block",
    ["Mean SEM", "N Mean S.D.", "Min Max", "Mean Skew S.D.", "Mean Highest Lowest", "Mean ±SD Mode", "describe"],
)
def test_a_block_of_summaries_is_no_cases(block, at_the_top, ids):
    frame = patients(ids)
    numbers = frame.drop(columns="id")
    rows = numbers.describe() if block == "describe" else numbers.agg([PANDAS[word] for word in block.split()])
    rows.index = rows.index if block == "describe" else block.split()
    header, cases = frame.to_csv(index=False).split("\n", 1)
    parts = [cases, rows.to_csv(header=False, float_format="%.5g")]
    table = read_table("".join([f"{header}\n", *parts[:: -1 if at_the_top else 1]]).encode())
    assert table["weight"].values.tolist() == frame["weight"].tolist()
    assert fit(table, "died").row_count == 60


@pytest.mark.parametrize("last", [["Max", "Min"], ["SE", "N"], ["SD", "Smith", "Mean"]])
def test_cases_with_such_names_stay(last):
    frame = patients([*(f"P{number}" for number in range(60 - len(last))), *last])
    assert len(read_table(frame.to_csv(index=False).encode())) == 60


def test_stray_figures_in_a_target_of_0_and_1_join_no_class():
    frame = patients(range(60)).astype({"died": float})
    frame.loc[[20, 21, 22], "died"] = 0.45, 0.498, 60
    outcome = Tab().upload(frame.to_csv(index=False)).me.setup.problem.outcome
    assert (outcome.positive, outcome.negative, outcome.cut) == (("1",), ("0",), None)


@pytest.mark.parametrize("first", ["N,61,61,61", "Range,20-69,52-98,"])
def test_a_summary_that_the_cases_do_not_bear_out_goes_with_its_block(first):
    frame = patients([f"P{number}" for number in range(60)])
    rest = frame.drop(columns="id").agg(["mean", "std"]).to_csv(header=False, float_format="%.5g")
    assert len(read_table(f"{frame.to_csv(index=False)}{first}\n{rest}".encode())) == 60


def test_towns_in_south_dakota_are_cases():
    towns = [*(f"Town {number}" for number in range(37)), "Pierre, SD", "Rapid City, SD", "Sioux Falls, SD"]
    frame = pd.DataFrame({"town": towns, "stores": [*np.arange(37) % 5, 1, 1, 1], "y": [*np.arange(37) % 2, 0, 0, 0]})
    assert len(read_table(frame.to_csv(index=False).encode())) == 40
