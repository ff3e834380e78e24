"""The same run at other learning rates."""

from dataclasses import dataclass

import numpy as np

from ..fitting.descent import Path, at_most, descend, sane
from ..models.run import Run, training_curves
from ..types import Floats, Ints, Progress, part, silent

LADDER = np.array([float(f"{digit}e{power}") for power in range(-3, 3) for digit in (1, 2, 5)][:-2])


@dataclass(frozen=True, eq=False)
class Sweep:
    rates: Floats
    epochs: Ints
    weights: Floats  # each rate's last sane weights
    curves: dict[str, Floats]  # rates by epochs; NaN after a run blows up
    blew_up: np.ndarray


def sweep(run: Run, progress: Progress = silent) -> Sweep:
    settings, rows = run.settings, run.setup.training.rows
    # The ladder shifts by powers of ten to where this data and these settings need it.
    shift = 10.0 ** np.ceil(np.log10(run.setup.safe_rate(settings)))
    rates = np.unique([*(float(f"{max(rate * shift, 1e-12):.3g}") for rate in LADDER), settings.learning_rate or 1])
    starts = np.tile(run.path.weights[0], (len(rates), 1))
    path = descend(rows, starts, rates[:, None], settings.plan, watch=lambda done, _: progress(0.6 * done))
    shown = at_most(len(path.epochs), 150)
    weights = path.weights[shown].swapaxes(0, 1)
    alive = np.logical_and.accumulate(sane(weights), axis=1)
    epochs = np.broadcast_to(path.epochs[shown], alive.shape)
    found = training_curves(rows, Path(epochs[alive], weights[alive]), settings, part(progress, 0.6, 1))
    curves = {name: np.full(alive.shape, np.nan) for name in found}
    for name, values in found.items():
        curves[name][alive] = values
    finals = weights[np.arange(len(rates)), alive.sum(axis=1) - 1]
    return Sweep(rates, path.epochs[shown], finals, curves, ~alive[:, -1])
