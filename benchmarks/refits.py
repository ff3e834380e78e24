"""The test of every feature and the crude odds ratios, against refitting each model in statsmodels."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm

from core import Model, fit, read_table
from core.explain.crude import crude_ratios
from core.models.feature_tests import feature_tests
from core.types import Floats

from .measure import Result, frame_of, made_up, speed_up, timed

# Rows, numbers, their shape, and categories of five levels.
SIZES = [
    (200, 4, "", 2),
    (2_000, 10, "", 3),
    (20_000, 20, "correlated", 0),
    (5_000, 100, "", 0),
    (50_000, 0, "", 5),
    (100_000, 10, "rare class", 2),
    (100_000, 20, "", 0),
]


def _frame(rows: int, numbers: int, shape: str, categories: int) -> pd.DataFrame:
    frame = frame_of(*made_up(rows, numbers + categories, shape))
    for name in frame.columns[numbers:-1]:
        frame[name] = pd.cut(frame[name], [-np.inf, -1, 0, 0.5, 1.2, np.inf], labels=list("abcde")).astype(str)
    return frame


def _ours(model: Model) -> tuple[Floats, Floats]:
    assert model.problem is not None
    ratios = [ratio for one in crude_ratios(model.recipe, model.problem) for ratio in one.ratios.values()]
    return feature_tests(model)["chi2"].to_numpy(), np.array([(ratio.estimate, ratio.high) for ratio in ratios])


def _theirs(X: Floats, y: Floats, owners: Floats, weights: Floats, deviance: float) -> tuple[Floats, Floats]:
    """The matrix is ready, and each refit starts from the whole model's weights."""
    chi2: list[float] = []
    crude: list[tuple[float, float]] = []
    for feature in range(int(owners.max()) + 1):
        kept = owners != feature
        without = sm.Logit(y, X[:, kept], check_rank=False).fit(weights[kept], disp=0)
        chi2.append(-2 * without.llf - deviance)
        alone = sm.Logit(y, X[:, ~kept | (owners < 0)], check_rank=False).fit(disp=0)
        crude += zip(alone.params[1:], alone.conf_int()[1:, 1], strict=True)
    return np.array(chi2), np.array(crude)


def tests_and_crude_ratios() -> Iterator[Result]:
    for rows, numbers, shape, categories in SIZES:
        frame = _frame(rows, numbers, shape, categories)
        model = fit(read_table(frame), "y", features=list(frame.columns[:-1]))
        X = sm.add_constant(pd.get_dummies(frame.drop(columns="y"), drop_first=True).to_numpy(float))
        y, widths = frame["y"].to_numpy(float), [1] + [1] * numbers + [4] * categories
        owners = np.repeat(np.arange(len(widths)) - 1.0, widths)  # each column's feature
        whole = sm.Logit(y, X).fit(disp=0)
        ours, found = timed(partial(_ours, model))
        theirs, expected = timed(partial(_theirs, X, y, owners, whole.params, -2 * whole.llf))
        for mine, other in zip(found, expected, strict=True):
            np.testing.assert_allclose(mine, other, rtol=0, atol=1e-5)
        kinds = [f"{numbers} numbers"] * bool(numbers) + [f"{categories} categories"] * bool(categories)
        what = f"Feature tests and crude odds ratios, {rows:,} rows, {' and '.join(kinds)}"
        yield speed_up(f"{what}, {shape}" if shape else what, ours, theirs, 4, "statsmodels")
