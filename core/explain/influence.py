"""The rows that move a best fit most."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..fitting.objective import Rows, root_variance, sigmoid
from ..models.fitted import Fitted
from ..prepare.problem import Problem
from ..types import Floats

ALONE = 1 - 1e-9  # the leverage of a row that decides a weight by itself


def influential_rows(model: Fitted, problem: Problem, X: Floats, most: int) -> pd.DataFrame:
    """By the file's row number from 1, the greatest Cook's distance first. X holds the terms of the problem's rows.

    A counted row is listed once, with the distance of one of its `cases`. `place` is in the problem's table.
    """
    if model.covariance is None:
        raise InputError(model.why_no_tests)
    places, first, cases = np.unique(problem.rows, return_index=True, return_counts=True)
    rows = Rows(X if len(places) == len(X) else X[first], problem.y[places])
    z, leverage, distance = np.hstack([_cook(model, model.covariance, *block) for block in rows.blocks])
    order = np.argsort(-distance, kind="stable")[: 2 * most]  # a row of events and trials has a place for each class
    columns = {"place": places, "y": rows.y, "cases": cases, "p": sigmoid(z), "leverage": leverage, "cook": distance}
    numbers = pd.Index([problem.cases.source_row(place) + 1 for place in places[order].tolist()], name="row")
    found = pd.DataFrame({name: values[order] for name, values in columns.items()}, numbers)
    return found[~numbers.duplicated()].head(most)


@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def _cook(model: Fitted, covariance: Floats, X: Floats, y: Floats) -> Floats:
    """Each row's log-odds, leverage h, and distance: Pearson's residual² h / (1 - h)², for each weight."""
    z, spread = X @ model.weights, np.vecdot(X @ covariance, X).clip(0)
    leverage = (spread * root_variance(z) ** 2).clip(0, 1)
    error = sigmoid(z * (1 - 2 * y))  # |y - p|, with its digits kept where p rounds to y
    distance = (error / (1 - leverage)) ** 2 * spread / len(model.weights)
    return np.array([z, leverage, np.where(leverage < ALONE, distance, np.inf)])
