"""The loss over two of a run's weights."""

from dataclasses import dataclass

import numpy as np

from ..fitting.objective import Rows, mean_loss, penalty
from ..models.run import Run
from ..types import Floats

LANDSCAPE_ROWS, LANDSCAPE_POINTS = 2000, 33


@dataclass(frozen=True, eq=False)
class Landscape:
    x: Floats
    y: Floats
    loss: Floats  # y by x
    rows: int


def slice_point(run: Run) -> Floats:
    """A landscape goes through the optimum, so that its lowest point is the real one; or through the run's end."""
    return run.optimum.weights if run.optimum else run.weights


def landscape(run: Run, first: int, second: int) -> Landscape:
    held = slice_point(run)
    rows = run.setup.training.rows
    axes = []
    for place in (first, second):
        visited = np.append(run.path.weights[:, place], held[place])
        spread = 1.0 if place == 0 else float(rows.X[:, place].std()) or 1.0
        margin = max(0.35 * np.ptp(visited), 0.5 * abs(held[place]), 1.5 / spread)
        axes.append(np.linspace(visited.min() - margin, visited.max() + margin, LANDSCAPE_POINTS))
    grid = np.tile(held, (LANDSCAPE_POINTS, LANDSCAPE_POINTS, 1))
    grid[:, :, first], grid[:, :, second] = axes[0], axes[1][:, None]
    loss, classes = penalty(grid, run.settings.l1, run.settings.l2), _classes(rows)
    for share, sample in classes:
        loss += share * np.array([mean_loss(sample, line) for line in grid])
    return Landscape(axes[0], axes[1], loss, sum(len(sample) for _, sample in classes))


def _classes(rows: Rows) -> list[tuple[float, Rows]]:
    """Each class's share of the rows, and a sample of it. A rare class shapes the loss, so it gets up to half."""
    counts = np.bincount(rows.y.astype(int), minlength=2)
    return [
        (
            counts[label] / len(rows),
            rows.take(rows.places_of(label, int(LANDSCAPE_ROWS - min(other, LANDSCAPE_ROWS / 2)))),
        )
        for label, other in enumerate(counts[::-1].tolist())
        if counts[label]
    ]


def start_at(run: Run, places: list[int], across: float, up: float) -> list[float]:
    """Starting weights at a point of the landscape, rounded to keep a link short."""
    start = slice_point(run).copy()
    start[places] = across, up
    return [float(f"{weight:.4g}") for weight in start]
