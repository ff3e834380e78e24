"""Choosing λ by cross-validation. The rivals get our strengths and folds, on terms that are standardised already."""

import shutil
import signal
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NoReturn

import numpy as np
from glum import GeneralizedLinearRegressorCV
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import PredefinedSplit

from core import Settings, fit, read_table
from core.models.tuning import FOLDS, Tuning, tune
from core.prepare.problem import folds, pose
from core.types import Floats, Ints

from .measure import Result, duration, frame_of, in_turns, made_up, speed_up, timed

SIZES = [(200, 2, ""), (2_000, 10, ""), (20_000, 20, ""), (100_000, 20, ""), (5_000, 200, "correlated"), (100, 500, "")]
TARGET = 2
LOST = 5  # a rival is stopped at this many times our time, though never within a second or two
CV_GLMNET = """
given <- commandArgs(TRUE)
read <- function(name) readBin(file.path(given[1], name), "double", 1e8)
if (!suppressMessages(require(glmnet))) quit()
y <- read("y"); X <- matrix(read("X"), length(y), byrow = TRUE); lambda <- read("strengths"); fold <- read("fold") + 1
search <- function(rows) cv.glmnet(X[rows, ], y[rows], family = "binomial", alpha = as.numeric(given[2]),
                                   lambda = lambda, foldid = fold[rows], standardize = FALSE)
invisible(try(search(1:100), silent = TRUE))  # to warm up
times <- c()
while (sum(times) < 0.7) times <- c(times, system.time(found <- search(TRUE), gcFirst = FALSE)[["elapsed"]])
cat(median(times), found$lambda.min)
"""


def _by_scikit_learn(solver: str, X: Floats, y: Floats, strengths: Floats, fold: Ints) -> float:
    alphas = strengths * len(y) * (1 - 1 / FOLDS)
    search = LogisticRegressionCV(
        alphas=alphas,
        l1_ratios=(float(solver == "liblinear"),),
        cv=PredefinedSplit(fold),
        scoring="neg_log_loss",
        solver=solver,
        max_iter=1000,
        use_legacy_attributes=False,
    )
    return float(strengths[np.abs(alphas - search.fit(X, y).alpha_).argmin()])


def _by_glum(lasso: bool, X: Floats, y: Floats, strengths: Floats, fold: Ints) -> float:
    search = GeneralizedLinearRegressorCV(
        family="binomial", l1_ratio=float(lasso), alphas=strengths, cv=PredefinedSplit(fold)
    )
    return float(search.fit(X, y).alpha_)


def _rivals(lasso: bool) -> dict[str, Callable[[Floats, Floats, Floats, Ints], float]]:
    solvers = ["liblinear"] if lasso else ["newton-cholesky", "lbfgs"]
    return {"glum": partial(_by_glum, lasso)} | {solver: partial(_by_scikit_learn, solver) for solver in solvers}


class _Lost(BaseException):
    """Not an Exception, which a rival might catch as one fit's failure."""


def _within(limit: float, search: Callable[[], float]) -> tuple[float, float] | None:
    """The time and the answer of one call, unless it passes the limit."""

    def stop(*_: object) -> NoReturn:
        raise _Lost

    signal.signal(signal.SIGALRM, stop)
    started = time.perf_counter()
    try:
        signal.setitimer(signal.ITIMER_REAL, limit)
        try:
            chosen = search()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Lost:
        return None
    return time.perf_counter() - started, chosen


def _by_glmnet(lasso: bool, X: Floats, y: Floats, strengths: Floats, fold: Ints) -> list[float]:
    """The time inside R and the strength chosen. Empty without R or glmnet."""
    if not shutil.which("Rscript"):
        return []
    with tempfile.TemporaryDirectory() as folder:
        for name, values in {"X": X, "y": y, "strengths": strengths, "fold": fold}.items():
            values.astype(float).tofile(Path(folder, name))
        command = ["Rscript", "-", folder, str(int(lasso))]
        said = subprocess.run(command, input=CV_GLMNET, capture_output=True, text=True, check=True).stdout
    return [float(word) for word in said.split()]


def _check_it_chose_about_as_well(tuning: Tuning, chosen: float) -> None:
    place = np.abs(tuning.strengths - chosen).argmin()
    assert tuning.losses[place] - tuning.errors[place] < tuning.losses.min()


def compared(rows: int, features: int, shape: str, penalty: str) -> Iterator[Result]:
    X, y = made_up(rows, features, shape)
    table, X = read_table(frame_of(X, y)), (X - X.mean(axis=0)) / X.std(axis=0)
    settings = Settings(target="y", features=tuple(table.names[:-1]), penalty=penalty, strength="auto")
    problem, our_fit = pose(table, settings), partial(fit, table, settings=settings)
    tuning = tune(problem, settings)
    given = X, y, tuning.strengths, folds(problem, FOLDS, settings.seed)
    what = f"Choosing λ for {penalty.upper()}, {rows:,} x {features} {shape}".strip()

    ours = timed(our_fit, 0.3)[0]
    limit, finished = max(LOST * ours, 2), []
    for name, rival in _rivals(penalty == "l1").items():
        if found := _within(limit, partial(rival, *given)):
            _check_it_chose_about_as_well(tuning, found[1])
            finished.append((found[0], name, partial(rival, *given)))
            limit = min(limit, 1.2 * found[0])
    if finished:
        theirs, name, search = min(finished)
        if theirs < 2:  # a short time needs a warm-up and repeats
            (ours, _), (theirs, _) = in_turns(our_fit, search)
        yield speed_up(what, ours, theirs, TARGET, name)
    else:
        stopped = f"all stopped at {duration(limit)}"
        yield Result(what, duration(ours), stopped, f"over {limit / ours:.1f}x", f"{TARGET}x", limit / ours >= TARGET)

    if in_r := _by_glmnet(penalty == "l1", *given):
        _check_it_chose_about_as_well(tuning, in_r[1])
        yield speed_up("The same against R", ours, in_r[0], None, "cv.glmnet")
    else:
        yield Result("The same against R", duration(ours), "left out: no R with glmnet", "")


def choosing_a_strength() -> Iterator[Result]:
    for size, penalty in product(SIZES, ("l2", "l1")):
        with warnings.catch_warnings(action="ignore"):
            results = list(compared(*size, penalty))
        yield from results
