"""Training, against the loop that a textbook gives."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from core import Table, read_table, train
from core.fitting.descent import recorded_epochs
from core.types import Floats

from .measure import Result, frame_of, in_turns, made_up, speed_up

SIZES = [
    (200, 2, ""),
    (569, 2, ""),
    (2_000, 10, ""),
    (5_000, 10, ""),
    (20_000, 20, ""),
    (100_000, 20, ""),
    (1_000_000, 20, ""),
    (20_000, 200, ""),
    (50_000, 30, "categorical"),
    (100_000, 10, "rare class"),
]
ON_A_SERVER = [(569, 2, ""), (20_000, 20, ""), (100_000, 20, ""), (20_000, 200, "")]


def textbook(X: Floats, y: Floats, rate: float, epochs: int, recorded: set[int]) -> tuple[Floats, pd.DataFrame]:
    X = np.column_stack([np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)])
    w = np.random.RandomState(1).normal(0, 0.01, (X.shape[1],))
    random, history = np.random.default_rng(1), []
    for epoch in range(epochs + 1):
        p = 1 / (1 + np.exp(-(X @ w)))
        if epoch in recorded:
            loss = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
            history.append((epoch, loss, np.mean((p >= 0.5) == y), np.mean((random.random(len(y)) < p) == y)))
        if epoch < epochs:
            w = w - rate * (X.T @ (p - y)) / len(y)
    return w, pd.DataFrame(history, columns=["epoch", "loss", "threshold_accuracy", "sampled_accuracy"])


def _trained(table: Table, epochs: int) -> tuple[Floats, pd.DataFrame]:
    run = train(table, "y", learning_rate=0.1, epochs=epochs, test_share=0, seed=1)
    return run.weights, run.history


def compared(rows: int, features: int, shape: str, remark: str = "") -> Result:
    X, y = made_up(rows, features, shape)
    epochs = 1000 if rows <= 2000 else 300 if rows < 1_000_000 else 100
    target, agreement = (2, 1e-9) if rows <= 2000 else (3, 1e-6)
    (ours, (weights, history)), (theirs, (their_weights, their_history)) = in_turns(
        partial(_trained, read_table(frame_of(X, y)), epochs),
        partial(textbook, X, y, 0.1, epochs, set(recorded_epochs(epochs, rows).tolist())),
    )
    np.testing.assert_allclose(weights, their_weights, rtol=0, atol=agreement)
    np.testing.assert_allclose(history.loss, their_history.loss, rtol=0, atol=agreement)
    size = f"{rows:,} x {features} {shape}".strip()
    return speed_up(f"`train`, {size}, {epochs:,} epochs{remark}", ours, theirs, target)


def against_the_textbook() -> Iterator[Result]:
    for size in SIZES:
        yield compared(*size)
    with threadpool_limits(1, "blas"):
        for size in ON_A_SERVER:
            yield compared(*size, ", one BLAS thread")
