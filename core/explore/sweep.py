"""The same run at other learning rates."""

import numpy as np

from ..fitting.descent import Path, descend, sane
from ..models.run import Run, Setup, judged
from ..settings import RULES, Settings
from ..types import Progress, part, silent

LADDER = [float(f"{digit}e{power}") for power in range(-4, 3) for digit in (1, 1.5, 2, 3, 5, 7)][:-5]


def rates_for(setup: Setup, settings: Settings) -> list[float]:
    """Round rates from crawling to overshooting. They shift by powers of ten to where this run needs them."""
    shift = 10.0 ** np.ceil(np.log10(setup.safe_rate(settings)))
    return sorted({float(f"{max(rate * shift, RULES['learning_rate'].low):.3g}") for rate in LADDER})


def sweep_seconds(setup: Setup, settings: Settings) -> float:
    """Roughly. Runs that train together share the fixed cost of each step, but each pays for its own rows."""
    return 8 * setup.seconds(settings) + len(LADDER) * settings.epochs * len(setup.problem.rows) * 1.5e-8


def sweep(setup: Setup, settings: Settings, progress: Progress = silent) -> list[Run]:
    rates = rates_for(setup, settings)
    starts, column = np.tile(setup.start(settings), (len(rates), 1)), np.array(rates)[:, None]
    together = descend(setup.training.rows, starts, column, settings.plan, watch=lambda done, _: progress(done / 2))
    runs = []
    for rung, rate in enumerate(rates):
        weights = together.weights[:, rung]
        alive = np.logical_and.accumulate(sane(weights))
        share = part(progress, (1 + rung / len(rates)) / 2, (1 + (rung + 1) / len(rates)) / 2)
        runs.append(
            judged(setup, settings.but(learning_rate=rate), Path(together.epochs[alive], weights[alive]), share)
        )
    return runs
