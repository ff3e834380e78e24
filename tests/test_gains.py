"""Gains, lift and profit."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from core import InputError, fit, read_table
from core.evaluate.gains import Gains, gains
from core.evaluate.metrics import Judged
from core.figures.gains import gains_stage

ROWS = st.lists(st.tuples(st.integers(0, 1), st.integers(-1, 1)), min_size=2, max_size=6).filter(
    lambda rows: len({y for y, _ in rows}) == 2
)


def gains_of(y, z):
    return Gains(Judged(np.array(y, float), np.array(z, float)), "churn")


def twenty():
    """Five events, in the 1st, 2nd, 4th, 9th and 20th places."""
    return gains_of([place in (1, 2, 4, 9, 20) for place in range(1, 21)], np.linspace(1.9, -1.9, 20))


def test_the_sentence_for_a_table_worked_by_hand():
    assert twenty().sentence == (
        "The top 10% by probability (2 of 20 rows) hold 40.0% of those that are churn. "
        "That is 4.0 times better than chance."
    )
    assert twenty().frame["hits"].tolist() == [2, 3, 3, 3, 4, 4, 4, 4, 4, 5]


def test_the_profit_for_a_table_worked_by_hand():
    profit = twenty().profit(10, 4)  # p is at least 0.4 down to z = -0.3, the 12th row
    assert (profit.best, profit.at(np.array([0, 2, 4, 20])).tolist()) == (4, [0, 12, 14, -30])
    assert "peaks at 14, for the top 4. Trying them all gives -30." in profit.sentence
    assert "at least 0.4, the cost over the value. Here that is 12 of them, and gives -8." in profit.sentence
    assert "no number of tries makes a profit" in twenty().profit(4, 4).sentence


@settings(max_examples=40, derandomize=True, deadline=None)
@given(ROWS)
def test_tied_rows_give_the_average_over_every_order_of_the_file(rows):
    ranked = (sorted(order, key=lambda row: -row[1]) for order in permutations(rows))
    average = np.mean([np.cumsum([y for y, _ in order]) for order in ranked], axis=0)
    found, tried = gains_of(*zip(*rows, strict=True)), np.arange(1, len(rows) + 1)
    np.testing.assert_allclose(found.hits(tried), average)
    profit = found.profit(3, 1)
    assert profit.at(np.array([profit.best]))[0] == pytest.approx(max(0, *(3 * average - tried)))
    assert gains_stage(found, profit).packed()


def test_the_area_under_the_gains_follows_from_the_auc():
    random = np.random.default_rng(3)
    z = random.normal(size=500).round(1)
    y = random.random(500) < 1 / (1 + np.exp(1 - z))
    area = np.trapezoid(gains_of(y, z).found(np.arange(501)), dx=1 / 500)
    assert area == pytest.approx(y.mean() / 2 + (1 - y.mean()) * roc_auc_score(y, z))


def test_a_model_that_cannot_tell_rows_apart_is_no_better_than_chance():
    assert gains_of([1] * 10 + [0] * 90, [0] * 100).sentence.endswith(
        "10.0% of those that are churn. That is no better than chance."
    )


def test_one_class_and_negative_prices_are_refused():
    with pytest.raises(InputError, match="both classes"):
        gains_of([1, 1], [0, 1])
    with pytest.raises(InputError, match="Cost of a try"):
        twenty().profit(1, -1)


def test_python_takes_gains_from_a_second_table():
    hours = np.arange(40)
    model = fit(
        read_table(pd.DataFrame({"spend": hours, "won": (hours + 9 * (hours % 3) > 30) * 1})), "won", features=["spend"]
    )
    later = read_table(pd.DataFrame({"spend": np.arange(10), "won": [0, 0, 0, 1, 0, 0, 0, 0, 0, 1]}))
    assert gains(model, later).frame["hits"].tolist() == [1, 1, 1, 1, 1, 1, 2, 2, 2, 2]
    assert "(4 of 40 rows)" in gains(model).sentence
