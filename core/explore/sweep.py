"""The same run at other learning rates."""

import numpy as np

from ..fitting.descent import Path, descend, sane
from ..models.run import Run, Setup, judged
from ..settings import RULES, Settings
from ..types import Progress, part, silent

LADDER = [float(f"{digit}e{power}") for power in range(-4, 3) for digit in (1, 1.5, 2, 3, 5, 7)][:-5]
NUDGE = 1e-12  # well above rounding


def rates_for(setup: Setup, settings: Settings) -> list[float]:
    """Round rates from crawling to overshooting. They shift by powers of ten to where this run needs them."""
    shift = 10.0 ** np.ceil(np.log10(setup.safe_rate(settings)))
    return sorted({float(f"{max(rate * shift, RULES['learning_rate'].low):.3g}") for rate in LADDER})


def sweep_seconds(setup: Setup, settings: Settings) -> float:
    """Roughly. Runs that train together share the fixed cost of each step, but each pays for its own rows."""
    return 12 * setup.seconds(settings) + len(LADDER) * settings.epochs * len(setup.problem.rows) * 1.5e-8


def sweep(setup: Setup, settings: Settings, progress: Progress = silent) -> list[Run]:
    settings = setup.filled_in(settings)
    rates, runs = rates_for(setup, settings), []
    for rung, path in enumerate(_paths(setup, settings, rates, part(progress, 0, 0.5))):
        runs.append(judged(setup, settings.but(learning_rate=rates[rung]), path))
        progress(0.5 + 0.5 * len(runs) / len(rates))
    return runs


def _paths(setup: Setup, settings: Settings, rates: list[float], progress: Progress) -> list[Path]:
    """All rates train together, which rounds differently from training alone. A chaotic run magnifies that.

    So each high rate has a twin with a nudged start. Where the two drift apart, that rate is trained again alone.
    """
    rows, start, safe = setup.training.rows, setup.start(settings), setup.safe_rate(settings)
    high = [rate for rate in rates if rate > safe]
    starts = np.array([start] * len(rates) + [start + NUDGE] * len(high))
    column = np.array([*rates, *high])[:, None]
    together = descend(rows, starts, column, settings.plan, watch=lambda done, _: progress(done))
    twins = dict(zip(high, together.weights[:, len(rates) :].swapaxes(0, 1), strict=True))
    paths = []
    for rung, rate in enumerate(rates):
        weights = together.weights[:, rung]
        alive = np.logical_and.accumulate(sane(weights))
        if rate in twins and not np.allclose(weights[alive], twins[rate][alive], rtol=1e-6, atol=1e-6):
            paths.append(descend(rows, start, rate, settings.plan, watch=lambda *_: progress(1)))
        else:
            paths.append(Path(together.epochs[alive], weights[alive]))
    return paths
