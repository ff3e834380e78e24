"""Timing, made-up data, and the rows of the table."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.types import Floats


@dataclass(frozen=True)
class Result:
    what: str
    ours: str
    baseline: str
    figure: str
    target: str = ""
    met: bool | None = None

    def row(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.what} | {self.ours} | {self.baseline} | {self.figure} | {self.target} | {verdict} |"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def speed_up(what: str, ours: float, baseline: float, target: float | None, rival: str = "") -> Result:
    ratio = baseline / ours
    goal, met = ("", None) if target is None else (f"{target:g}x", ratio >= target)
    return Result(what, duration(ours), f"{duration(baseline)} {rival}".strip(), f"{ratio:.1f}x", goal, met)


def timed(work: Callable[[], Any], budget: float = 1.5) -> tuple[float, Any]:
    """The median of as many calls as fit the budget, after one to warm up; and the answer."""
    time.sleep(0.15)  # lets the last contender's worker threads stop spinning
    answer = work()
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while not times or (time.perf_counter() < deadline and len(times) < 200):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return float(np.median(times)), answer


def in_turns(*works: Callable[[], Any]) -> list[tuple[float, Any]]:
    """Like `timed` for each, but they take turns, so that a slow spell of the machine falls on all alike."""
    answers = [work() for work in works]
    times: list[list[float]] = [[] for _ in works]
    deadline = time.perf_counter() + 3
    while time.perf_counter() < deadline:
        for work, own in zip(works, times, strict=True):
            time.sleep(0.1)
            turn_ends = time.perf_counter() + 0.15
            while (started := time.perf_counter()) < turn_ends:
                work()
                own.append(time.perf_counter() - started)
    return [(float(np.median(own)), answer) for own, answer in zip(times, answers, strict=True)]


def made_up(rows: int, features: int, shape: str = "") -> tuple[Floats, Floats]:
    """Features and classes. The shape is "", "correlated", "categorical" or "rare class"."""
    random = np.random.default_rng(rows + features)
    X = random.normal(size=(rows, features))
    if shape == "correlated":
        X = 0.45 * X + 0.9 * random.normal(size=(rows, 1))
    elif shape == "categorical":
        X = np.hstack(
            [np.eye(6)[random.choice(6, rows, p=[0.4, 0.3, 0.15, 0.1, 0.04, 0.01]), 1:] for _ in range(features // 5)]
        )
    z = X @ random.normal(size=X.shape[1])
    z = 1.5 * (z - z.mean()) / z.std() - (5.5 if shape == "rare class" else 0.3)
    return X, (random.random(rows) < 1 / (1 + np.exp(-z))).astype(float)


def frame_of(X: Floats, y: Floats) -> pd.DataFrame:
    return pd.DataFrame(X, columns=[f"x{place}" for place in range(X.shape[1])]).assign(y=y.astype(int))


def mixed_csv(rows: int) -> bytes:
    """An ID, eight numbers, three categories and a yes/no target, with a few gaps."""
    random = np.random.default_rng(rows)
    frame = frame_of(*made_up(rows, 8)).round(4)
    frame["x7"] = frame["x7"].mask(random.random(rows) < 0.02)
    frame["x6"] = (frame["x6"] * 10 + 50).round().astype(int)
    for name, levels in (("region", 5), ("plan", 3), ("job", 12)):
        frame[name] = np.array([f"{name} {letter}" for letter in "abcdefghijkl"])[random.integers(levels, size=rows)]
    frame["y"] = np.where(frame["y"], "yes", "no")
    frame.insert(0, "id", np.arange(rows))
    return str(frame.to_csv(index=False)).encode()
