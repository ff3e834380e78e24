"""Figures about a fit as a whole, as R's summary gives them."""

import numpy as np
from scipy.special import chdtrc

from ..models.model import Model
from ..models.run import Setup
from ..prepare.features import Input
from ..prepare.problem import Problem
from ..types import Floats, Progress, silent


def fit_statistics(model: Model, progress: Progress = silent) -> dict[str, float]:
    """Only those that are valid for the model's method."""
    size = len(model.weights)
    figures = {
        "deviance": model.deviance,
        "null_deviance": model.null_deviance,
        "mcfadden": 1 - model.deviance / model.null_deviance,
    }
    gain = np.nan
    if model.method == "maximum likelihood":
        gain = model.null_deviance - model.deviance
        figures |= {
            "aic": model.deviance + 2 * size,
            "bic": model.deviance + size * float(np.log(model.row_count)),
        }
    elif size > 1 and not model.why_no_refits:
        gain = float(model.refits().rises([np.eye(size)[1:]], progress)[0])
    if size > 1 and not np.isnan(gain):
        figures |= {
            "chi_squared": gain,
            "degrees": size - 1,
            "p_value": float(chdtrc(size - 1, max(gain, 0))),
        }
    return figures


def own_problem(model: Model, setup: Setup) -> Problem:
    """With only the rows that the model was made from."""
    return setup.problem.on(setup.training.index) if model.method == "gradient descent" else setup.problem


def own_rows(model: Model, setup: Setup) -> tuple[list[Input], Floats]:
    """The inputs and the terms of the rows that the model was made from."""
    problem = own_problem(model, setup)
    inputs = model.recipe.read(problem.table, problem.rows)
    return inputs, model.recipe.matrix(inputs, len(problem.rows))
