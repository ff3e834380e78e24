"""Sums that come about by chance cost no rows, and seldom a question."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import text_table

from core import fit, read_table
from core.errors import Question
from core.prepare.totals import total_rows

COUNTS = {
    "1 to 3": lambda random, rows: random.integers(1, 4, rows),
    "0 to 9": lambda random, rows: random.integers(0, 10, rows),
    "1 to 50": lambda random, rows: random.integers(1, 51, rows),
    "1 to 1,000": lambda random, rows: random.integers(1, 1001, rows),
    "hundreds": lambda random, rows: 100 * random.integers(1, 6, rows),
    "skewed": lambda random, rows: np.ceil(random.lognormal(3, 1.5, rows)).astype(int),
}


def random_table(seed, counts):
    random = np.random.default_rng(seed)
    rows = random.choice([6, 8, 14, 30, 60, 150])
    frame = pd.DataFrame({f"n{top}": random.integers(0, top, rows) for top in (2, 3, 6, 1000)})
    frame = frame.assign(**{f"c{top}": random.choice(list("BCDEFGHIJKLM")[:top], rows) for top in (2, 3, 4, 12)})
    frame = frame.sample(random.choice([1, 3, 8, 8]), axis=1, random_state=random)
    for name in frame.columns[: random.integers(4)]:
        frame[name] = frame[name].where(random.random(rows) > random.choice([0.05, 0.3]))
    frame = frame.assign(y=random.choice(["no", "yes"], rows), Freq=COUNTS[counts](random, rows))
    return text_table(frame.to_csv(index=False))


def verdict(table):
    try:
        return "lost" if total_rows(table, [table["Freq"]], asking=True).any() else "kept"
    except Question:
        return "asked"


@pytest.mark.parametrize("counts", COUNTS)
def test_random_tables_keep_their_rows(counts):
    verdicts = Counter(verdict(random_table(seed, counts)) for seed in range(40))
    assert verdicts == {"kept": 40}


def cases(text, **options):
    return fit(text_table(text, **options), "y", counts="Freq", features=[]).row_count


def test_a_gap_beside_a_small_sum_is_no_total():
    rows = "0,B,,no,3\n0,B,2006,no,1\n0,B,,no,2\n0,C,2003,yes,3\n1,C,2005,no,0\n0,A,2005,no,1\n"
    assert cases(f"flag,g,year,y,Freq\n{rows}") == 10


def test_a_gap_that_adds_up_nothing_stays_beside_true_totals():
    rows = "A,F,no,211\nA,M,no,302\nA,,no,513\nA,F,yes,127\nA,M,yes,96\nA,,yes,223\nB,,yes,40\n"
    assert cases(f"site,sex,y,Freq\n{rows}") == 776


def test_headings_over_small_counts_are_a_question():
    text = "label,y,Freq\nNorth,no,7\nF,no,3\nM,yes,4\nSouth,no,9\nF,yes,4\nM,no,5\n"
    with pytest.raises(Question, match="“North” a total") as asked:
        cases(text)
    assert [cases(text, missing={"label": answer.value}) for answer in asked.value.answers] == [16, 32]


@pytest.mark.parametrize(
    ("text", "cases"),
    [("x,dead,n\n1,2,20\n2,5,20\n3,9,20\n4,15,20\n,31,80\n", 80), ("x,dead,n\nA,2,10\nB,3,12\nC,6,9\n,11,31\n", 31)],
)
def test_an_unlabelled_last_row_that_adds_up_is_a_total(text, cases):
    assert fit(read_table(text.encode()), "dead", trials="n", features=["x"], fill_missing=True).row_count == cases
