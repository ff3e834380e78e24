"""Figures about a fit as a whole, as R's summary gives them."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..fitting.firth import null_statistic
from ..models.model import Model
from ..models.run import Setup
from ..prepare.features import Input
from ..types import Floats


def fit_statistics(model: Model) -> dict[str, float]:
    """Only those that are valid for the model's method."""
    size = len(model.weights)
    figures = {
        "deviance": model.deviance,
        "null_deviance": model.null_deviance,
        "mcfadden": 1 - model.deviance / model.null_deviance,
    }
    gain = None
    if model.method == "maximum likelihood":
        gain = model.null_deviance - model.deviance
        figures |= {
            "aic": model.deviance + 2 * size,
            "bic": model.deviance + size * float(np.log(model.row_count)),
        }
    elif model.rows is not None:
        gain = null_statistic(model.rows, model.weights)
    if gain is not None and size > 1:
        figures |= {
            "chi_squared": gain,
            "degrees": size - 1,
            "p_value": float(chdtrc(size - 1, max(gain, 0))),
        }
    return figures


def variance_inflation(model: Model, X: Floats) -> pd.Series:
    """1 / (1 - R²) of each term on the others. X holds the terms for the rows that the model was fitted to."""
    mean = X[:, 1:].mean(axis=0)
    covariance = X[:, 1:].T @ X[:, 1:] / len(X) - np.outer(mean, mean)
    spread = np.sqrt(covariance.diagonal().clip(1e-300))
    # A penalised run keeps redundant terms, whose inflation is infinite.
    sizes, directions = np.linalg.eigh(covariance / spread / spread[:, None])
    inflation = directions**2 @ (1 / sizes.clip(1e-16))
    return pd.Series(np.where(inflation < 1e12, inflation, np.inf), model.recipe.names[1:])


def own_rows(model: Model, setup: Setup) -> tuple[list[Input], Floats]:
    """The inputs and the terms of the rows that the model was made from."""
    index = setup.training.index if model.method == "gradient descent" else setup.problem.rows
    inputs = model.recipe.read(setup.problem.table, index)
    return inputs, model.recipe.matrix(inputs, len(index))
