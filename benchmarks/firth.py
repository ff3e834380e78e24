"""Firth's fit and its profile tests and intervals, against firthmodels; and how the cost of heavy tails grows."""

import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from firthmodels import NUMBA_AVAILABLE, FirthLogisticRegression

from core import Model, Table, fit, read_table
from core.fitting.escape import escape_by_linear_program
from core.fitting.firth import firth_fit
from core.fitting.objective import Rows, sigmoid
from core.types import Floats

from .measure import Result, duration, frame_of, made_up, speed_up, timed

# Rows, terms with the intercept, the features' shape, and rare levels whose rows are all of one class.
SHAPES = [
    (20_000, 28, "", 1),
    (200, 6, "", 1),
    (2_000, 12, "correlated", 1),
    (100_000, 10, "rare class", 1),
    (30_000, 19, "categorical", 3),
    (5_000, 60, "", 2),
]
RIVAL = f"firthmodels with {'Numba' if NUMBA_AVAILABLE else 'NumPy'}"


def _with_rare_levels(rows: int, terms: int, shape: str, levels: int) -> tuple[Floats, Floats]:
    X, y = made_up(rows, terms - 1 - levels, shape)
    rare = np.zeros((rows, levels))
    for level, places in enumerate(np.random.default_rng(rows).choice(rows, (levels, 5), replace=False)):
        rare[places, level], y[places] = 1, 1 - level % 2
    return np.hstack([X, rare]), y


def _their_fit(X: Floats, y: Floats) -> FirthLogisticRegression:
    return FirthLogisticRegression(max_iter=100).fit(X, y)


def _their_profile(X: Floats, y: Floats) -> tuple[float, Floats]:
    """It keeps its answers, so each timing needs a new fit, which is not counted."""
    model, started = _their_fit(X, y), time.perf_counter()
    found = np.column_stack([model.lrt().lrt_pvalues_, model.conf_int(method="pl", max_iter=100)])
    return time.perf_counter() - started, np.roll(found, 1, axis=0)


def _our_profile(model: Model) -> Floats:
    return model.with_profile().coefficients[["p_value", "low", "high"]].to_numpy()


def against_firthmodels() -> Iterator[Result]:
    """It runs at its default tolerance, which is looser than ours."""
    with warnings.catch_warnings(action="ignore"):
        _their_profile(*_with_rare_levels(*SHAPES[1]))  # Numba compiles
    for rows, terms, shape, levels in SHAPES:
        X, y = _with_rare_levels(rows, terms, shape, levels)
        size = f"{rows:,} x {terms} {shape}".strip() + f", {levels} rare level{'s' * (levels > 1)}"
        ours, weights = timed(partial(firth_fit, Rows(np.asfortranarray(np.insert(X, 0, 1, axis=1)), y)), 0.5)
        theirs, other = timed(partial(_their_fit, X, y), 0.5)
        np.testing.assert_allclose(weights, [other.intercept_, *other.coef_], rtol=0, atol=1e-3)
        yield speed_up(f"Firth's fit, {size}", ours, theirs, 3, RIVAL)

        frame = frame_of(X, y)
        ours, model = timed(partial(fit, read_table(frame), "y", features=list(frame.columns[:-1])), 0.5)
        np.testing.assert_allclose(model.estimates, weights, rtol=0, atol=1e-6)
        yield speed_up("The same from a table, finding the separation first", ours, theirs, None, RIVAL)

        ours, found = timed(partial(_our_profile, model), 0.5)
        seconds, expected = _their_profile(X, y)
        theirs = float(np.median([seconds, *(_their_profile(X, y)[0] for _ in range(min(int(1 / seconds), 20)))]))
        np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4)
        yield speed_up(f"Firth's profile tests and intervals, {size}", ours, theirs, 4, RIVAL)


class _Watch:
    """A progress callback that times the longest wait for a call, which is how long Stop could take."""

    def __init__(self) -> None:
        self.times = [time.perf_counter()]

    def __call__(self, _share: float) -> None:
        self.times.append(time.perf_counter())

    def result(self, what: str, beside: float | None = None, target: float | None = None) -> Iterator[Result]:
        self(1)
        seconds, silence = self.times[-1] - self.times[0], float(np.diff(self.times).max())
        if beside is None or target is None:
            yield Result(what, duration(seconds), "", "")
        else:
            growth = seconds / beside
            yield Result(
                what, duration(seconds), duration(beside), f"{growth:.1f}x", f"under {target:.0f}x", growth < target
            )
        yield Result("Its longest wait for a chance to stop", duration(silence), "", "", "under 1 s", silence < 1)


def _log_normal(rows: int, features: int) -> Table:
    logs, y = made_up(rows, features)
    return read_table(frame_of(np.exp(logs), y))


def _accuracy(model: Model, table: Table) -> float:
    return float(np.mean((model.predict(table).probability >= 0.5) == table["y"].values))


def heavy_tails() -> Iterator[Result]:
    """The job is rows × terms². Each may take twice as long for its size as the first."""
    first = None
    fit(_log_normal(2_000, 3), "y", degree=6)
    for rows, features, terms in [(20_000, 3, 84), (200_000, 3, 84), (20_000, 4, 210), (2_000, 6, 924)]:
        table, watch = _log_normal(rows, features), _Watch()
        model = fit(table, "y", degree=6, progress=watch)
        what = f"Degree 6 on {features} log-normal features, {rows:,} rows ({model.method})"
        yield from watch.result(what, first, 2 * rows * terms**2 / (20_000 * 84**2))
        first = first or watch.times[-1] - watch.times[0]
        assert _accuracy(model, table) > _accuracy(fit(table, "y"), table) - 0.01, "the powers must lose nothing"

    X = np.insert(made_up(1_000_000, 10)[0], 0, 1, axis=1)
    y = (X[:, 1] + X[:, 2] > 0).astype(float)
    X[0, 1], y[0] = 1e12, 1
    for classes, name in ((y, "separated"), (np.round(sigmoid(X[:, 1] + X[::-1, 3])), "overlapping")):
        watch = _Watch()
        assert (escape_by_linear_program(Rows(X, classes), progress=watch) is None) == (name == "overlapping")
        yield from watch.result(f"The linear program, 1,000,000 x 10 with a huge value, {name}")
