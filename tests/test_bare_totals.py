"""Totals that only their numbers give away, and targets of three labels."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import fit, read_table
from core.exports.script import standalone_script
from core.prepare.targets import suggest_target
from core.tables.shape import bare_totals

RANDOM = np.random.default_rng(4)
CASES = pd.DataFrame({"customer": [f"C{n}" for n in range(60)], "age": RANDOM.integers(20, 80, 60)})
CASES = CASES.assign(spend=RANDOM.integers(20, 400, 60), churned=(RANDOM.random(60) < 0.4).astype(int))
HEADER, BODY = CASES.to_csv(index=False).split("\n", 1)
SUM, MEAN = CASES.iloc[:, 1:].sum(), CASES.iloc[:, 1:].mean()
SUMS = f"{SUM.age},{SUM.spend},{SUM.churned}"
FEET = [
    f",{SUMS}",
    f"All customers,{SUMS}",
    f",,{SUM.spend},",
    f"Total churned,,,{SUM.churned}",
    f"Overall,{MEAN.age:.1f},{MEAN.spend:.1f},{MEAN.churned:.2f}",
    f"Total,,{SUM.spend},{SUM.churned}\nChurn rate,,,{MEAN.churned:.2f}",
]


@pytest.mark.parametrize(
    "text", [*(f"{HEADER}\n{BODY}{foot}\n" for foot in FEET), f"{HEADER}\nTotal,{SUMS}\n{BODY}"], ids=range(7)
)
def test_a_total_at_either_end_is_no_case_and_comes_back_in_its_place(text):
    table = read_table(text.encode())
    pd.testing.assert_frame_equal(table.frame[list(SUM.index)], CASES[list(SUM.index)], check_dtype=False)
    scored = fit(table, "churned").predict(table).frame
    assert scored.customer.tolist() == [line.split(",")[0] for line in text.splitlines()[1:]]
    assert scored.probability.notna().tolist() == scored.customer.isin(CASES.customer).tolist()


@pytest.mark.parametrize("order", [1, -1])
def test_a_total_and_an_average_at_the_top_both_go(order):
    head = ["Total,7100,316", "Average,1420,63.2"][::order]
    lines = ["region,visitors,conversions", *head, "A,1200,60", "B,900,33", "C,2000,170", "D,1300,12", "E,1700,41"]
    assert read_table("\n".join(lines).encode()).frame.region.tolist() == list("ABCDE")


def test_the_sums_under_a_counted_table_do_not_double_it():
    table = read_table(b"dose,tested,died\n1,50,8\n2,48,15\n3,52,24\n4,50,33\n5,49,41\n15,249,121\n")
    assert fit(table, "died").row_count == 249


@pytest.mark.parametrize("row", [f"C60,44,{SUM.spend},1", "C60,44,99999,0", f"C60,{MEAN.age:.1f},30,0", "C60,,99999,"])
def test_a_case_with_one_odd_number_stays(row):
    assert len(read_table(f"{HEADER}\n{BODY}{row}\n".encode())) == 61


@given(st.integers(0, 10**6), st.integers(5, 40))
def test_skewed_cases_all_stay(seed, rows):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.lognormal(0, 2, rows).round(1), "b": random.poisson(0.5, rows)})
    assert len(read_table(frame.assign(y=np.arange(rows) % 2).to_csv(index=False).encode())) == rows


@pytest.mark.parametrize("foot", [FEET[1], FEET[4]])
def test_the_script_refuses_what_the_app_leaves_unscored(tmp_path, foot):
    (tmp_path / "score.py").write_text(standalone_script(fit(read_table(CASES), "churned")), "utf-8")
    (tmp_path / "new.csv").write_text(f"{HEADER}\n{BODY}{foot}\n")
    done = subprocess.run([sys.executable, "score.py", "new.csv"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr.split(".")[0]) == ("", "Row 62 could be a totals row")


@pytest.mark.parametrize(
    ("positive", "negative", "neither"),
    [
        ("Minor complication|Major complication", "No complication", ""),
        ("Prediabetes|Diabetes", "No diabetes", ""),
        ("Yes, currently|Yes, in the past", "No, never", ""),
        ("Partial|Complete", "No response", ""),
        ("Responded", "No response", "Unknown"),
        ("Remission", "No response", "Not evaluable"),
        ("Agree", "Disagree", "No idea"),
        ("Yes", "No", "No response"),
        ("Yes", "No", "Maybe"),
        ("Yes|Yes, with conditions", "No", ""),
        ("Yes", "No|No, but I plan to", ""),
        ("Positive|Weak positive", "Negative", ""),
        ("Positive", "Negative", "False positive"),
        ("Agree|Strongly agree", "Disagree", ""),
        ("Likely|Very likely", "Unlikely", ""),
        ("Good|Excellent", "Poor", ""),
        ("High|Very high", "Low", ""),
        ("Pass|Distinction", "Fail", ""),
    ],
)
def test_the_sides_of_three_labels(positive, negative, neither):
    sides = [set(side.split("|")) for side in (positive, negative)]
    labels = sorted(sides[0] | sides[1] | ({neither} - {""}))
    table = read_table(CASES[["age"]].assign(outcome=labels * 20))
    outcome = fit(table, **suggest_target(table)).outcome
    assert [set(outcome.positive), set(outcome.negative)] == sides


@pytest.mark.parametrize("step", [1, -1])
def test_a_running_id_is_no_reason_to_read_every_row_for_totals(monkeypatch, step):
    lengths, real = [], bare_totals.figures_in
    monkeypatch.setattr(bare_totals, "figures_in", lambda *given: lengths.append(len(given[1])) or real(*given))
    frame = pd.DataFrame({"id": np.arange(5000), "y": np.arange(5000) % 2})[::step]
    assert len(read_table(frame.to_csv(index=False).encode())) == 5000
    assert max(lengths, default=0) < 1000
