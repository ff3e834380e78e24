"""Classing by a threshold against classing by a weighted coin."""

from dataclasses import dataclass

import numpy as np

from ..types import Floats, Ints
from .metrics import Judged

MOST_BARS = 30


@dataclass(frozen=True)
class Contrast:
    by_threshold: dict[str, float]  # the confusion matrix and its figures
    called_by_threshold: float  # the share of rows called positive
    called_by_sampling: float  # the same, on average
    overruled: float  # how often a draw picks the class that the model thinks less likely


def contrast(judged: Judged, threshold: float) -> Contrast:
    at = {name: float(values[0]) for name, values in judged.at([threshold]).items()}
    overruled = float(np.minimum(judged.p, 1 - judged.p).mean())
    return Contrast(at, (at["tp"] + at["fp"]) / len(judged), float(judged.p.mean()), overruled)


def affordable_draws(rows: int) -> int:
    return int(np.clip(50_000_000 // rows, 50, 2000))


def running_histogram(accuracies: Floats, rows: int) -> tuple[Floats, Ints]:
    """The bars' edges, and their heights after each draw."""
    right = np.round(accuracies * rows).astype(int)
    width = int(np.ptp(right)) // MOST_BARS + 1  # whole numbers of rows, or the bars would alternate in height
    bins = (right - right.min()) // width
    edges = (right.min() - 0.5 + width * np.arange(bins.max() + 2)) / rows
    return edges, np.cumsum(np.eye(bins.max() + 1, dtype=int)[bins], axis=0)
