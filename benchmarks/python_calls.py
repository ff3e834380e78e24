"""The best fit, and CSV to CSV, each against what a competent user would write instead."""

import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core import Table, fit, read_table
from core.fitting.objective import Rows
from core.models.best_fit import best_weights
from core.types import Floats

from .measure import Result, frame_of, made_up, mixed_csv, speed_up, timed

SIZES = [(200, 2, ""), (2_000, 10, ""), (20_000, 20, ""), (100_000, 20, ""), (1_000_000, 20, "")]
SHAPES = [(20_000, 200, ""), (20_000, 200, "correlated"), (50_000, 30, "categorical"), (100_000, 10, "rare class")]


def _peers(X: Floats, y: Floats) -> dict[str, Callable[[float], Floats]]:
    with_ones = sm.add_constant(X)

    def estimator(model: LogisticRegression) -> Floats:
        model.fit(X, y)
        return np.append(model.intercept_, model.coef_)

    return {
        "lbfgs": lambda tol: estimator(LogisticRegression(alpha=0, tol=tol, max_iter=2000)),
        "newton-cholesky": lambda tol: estimator(LogisticRegression(alpha=0, tol=tol, solver="newton-cholesky")),
        "statsmodels": lambda tol: sm.Logit(y, with_ones, check_rank=False).fit(disp=0, tol=tol).params,
        "glum": lambda tol: estimator(GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tol)),
    }


def _fastest_peer(X: Floats, y: Floats, exact: Floats) -> tuple[float, str]:
    """Each peer runs at the loosest tolerance that gets within 1e-6. One that never does is left out."""
    times = []
    for name, peer in _peers(X, y).items():
        with warnings.catch_warnings(action="ignore"):
            good = (tol for tol in 10.0 ** -np.arange(3, 11) if np.abs(peer(tol) - exact).max() < 1e-6)
            tolerance = next(good, None)
            if tolerance:
                times.append((timed(partial(peer, tolerance), 0.7)[0], name))
    return min(times)


def _solved(X: Floats, y: Floats) -> Floats:
    return best_weights(Rows(X, y))[0]


def _coefficients(table: Table) -> pd.DataFrame:
    return fit(table, "y").coefficients


def _statsmodels_table(frame: pd.DataFrame) -> pd.DataFrame:
    found = sm.Logit(frame["y"], sm.add_constant(frame.drop(columns="y"))).fit(disp=0)
    return pd.DataFrame({"estimate": found.params, "std_error": found.bse, "p_value": found.pvalues})


def best_fit() -> Iterator[Result]:
    for rows, features, shape in [*SIZES, *SHAPES]:
        X, y = made_up(rows, features, shape)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        size = f"{rows:,} x {features} {shape}".strip()
        ours, weights = timed(partial(_solved, np.asfortranarray(sm.add_constant(X)), y))
        theirs, rival = _fastest_peer(X, y, weights)
        yield speed_up(f"Best fit on the matrix, {size}", ours, theirs, 2, rival)
        if not shape:
            frame = frame_of(X, y)
            ours, table = timed(partial(_coefficients, read_table(frame)))
            theirs, their_table = timed(partial(_statsmodels_table, frame))
            np.testing.assert_allclose(table[list(their_table)], their_table, rtol=0, atol=1e-6)
            yield speed_up(f"`fit` with standard errors, {size}", ours, theirs, 2, "statsmodels")


def _our_pipeline(data: bytes) -> bytes:
    table = read_table(data)
    return fit(table, "y", fill_missing=True).predict(table).to_csv()


def their_model(frame: pd.DataFrame) -> Pipeline:
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), [f"x{place}" for place in range(8)]),
        (OneHotEncoder(drop="first", sparse_output=False), ["region", "plan", "job"]),
    )
    return make_pipeline(columns, LogisticRegression(alpha=0, solver="newton-cholesky")).fit(frame, frame["y"])


def _their_pipeline(data: bytes) -> bytes:
    frame = pd.read_csv(io.BytesIO(data))
    p = their_model(frame).predict_proba(frame)[:, 1]
    draws = np.random.default_rng(1).random(len(p))
    scored = frame.assign(
        probability=p, predicted=np.where(p >= 0.5, "yes", "no"), sampled=np.where(draws < p, "yes", "no")
    )
    return str(scored.to_csv(index=False)).encode()


def csv_to_csv() -> Iterator[Result]:
    for rows in (1_000, 100_000, 1_000_000):
        data = mixed_csv(rows)
        (ours, our_csv), (theirs, their_csv) = (timed(partial(f, data)) for f in (_our_pipeline, _their_pipeline))
        found, expected = (pd.read_csv(io.BytesIO(csv), usecols=["probability"]) for csv in (our_csv, their_csv))
        np.testing.assert_allclose(found, expected, atol=1e-3)  # scikit-learn stops at its default tolerance
        yield speed_up(f"CSV to predictions CSV, {rows:,} mixed rows", ours, theirs, 3 if rows > 1000 else None)
