"""What went wrong with a run, in one sentence, and the changes that cure it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..evaluate.metrics import Judged
from ..fitting.far.rows import BlurredRows
from ..models.fitted import null_deviance
from ..models.run import Run, round_rate, run_on, set_up
from ..settings import Settings
from ..tables.values.outliers import outlying_rows
from ..types import Progress, silent
from ..words import figure, percent, quoted

Changes = dict[str, Any]
TRIAL_SECONDS = 3  # a cure that would take longer to try is applied untried


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    sentence: str
    remedy: str = ""  # the button's words
    cures: tuple[Changes, ...] = ()  # from the gentlest on


def diagnose(run: Run) -> Diagnosis | None:
    """The most basic fault first: there is no sense in judging a model whose training failed."""
    return next(filter(None, (check(run) for check in CHECKS)), None)


def cure(run: Run, diagnosis: Diagnosis, progress: Progress = silent) -> Settings:
    """The gentlest cure that leaves a healthy run, or failing that, one without this fault."""
    table = run.setup.problem.cases.source
    better: list[Settings] = []
    for changes in diagnosis.cures:
        settings = run.settings.but(**changes)
        try:
            setup = set_up(table, settings)
        except InputError:  # more terms than are allowed
            continue
        if settings.learning_rate is None:
            settings = settings.but(learning_rate=setup.safe_rate(settings))
        if setup.seconds(settings) > TRIAL_SECONDS:
            return next(iter(better), settings)
        after = diagnose(run_on(setup, settings, progress))
        if after is None:
            return settings
        if after.kind != diagnosis.kind:
            better.append(settings)
    return next(iter(better), run.settings)


def _longer(run: Run, changes: Changes) -> tuple[Changes, ...]:
    """The change alone, and then with more and more training. A rate of None means a safe one."""
    epochs = max(run.settings.epochs, 100)
    more: list[Changes] = [{"epochs": min(epochs * times, 100_000), "learning_rate": None} for times in (1, 3, 10)]
    more += [extra | {"optimiser": "momentum", "momentum": 0.9} for extra in more]
    return changes, *(extra | changes for extra in [*more, more[-1] | {"epochs": min(epochs * 100, 100_000)}])


def _unscaled(run: Run) -> Diagnosis | None:
    if run.settings.standardise or len(run.weights) < 2:
        return None
    sizes = np.sqrt((run.setup.training.rows.sample(2000).X ** 2).mean(axis=0))
    spread = sizes.max() / sizes[sizes > 0].min()
    crawls = _unfinished(run) if run.optimum else run.loss_gap > 0.2
    if spread < 10 or not (crawls or _diverges(run) or _oscillates(run)):
        return None
    sentence = (
        f"The features are not standardised, and some terms are {figure(spread, 2)} times the size of others, "
        "so no one learning rate suits every weight."
    )
    return Diagnosis(
        "unscaled",
        sentence,
        "Standardise",
        _longer(run, {"standardise": True, "learning_rate": None, "start": ()}),
    )


def _diverges(run: Run) -> Diagnosis | None:
    loss = run.curves["loss"]
    if run.blew_up:
        what = f"The weights blew up, so the run was stopped after epoch {run.path.epochs[-1]:,}"
    elif loss[-4:].max() > 1.05 * loss[0] and run.loss_gap > 0.01:
        what = f"The run diverges: the loss rose from {figure(loss[0], 3)} to {figure(loss[-4:].max(), 3)}"
    else:
        return None
    return Diagnosis("diverges", f"{what}, because each step overshoots.", "Lower the rate", _slower(run))


def _oscillates(run: Run) -> Diagnosis | None:
    loss = run.curves["loss"][-20:]
    if len(loss) < 6:
        return None
    rises = np.diff(loss) > 0.01 * loss.min() + 1e-4
    # Hopping between two points of nearly equal loss shows only in the weights.
    last, before = np.diff(run.path.weights[-3:], axis=0)[::-1]
    hops = last @ before < 0 and last @ last > 0.96 * (before @ before)
    if rises.sum() < 2 and not (hops and run.loss_gap > 0.003 and run.optimum):
        return None
    sentence = "The run oscillates: each step jumps across the valley of the loss, so it never settles."
    return Diagnosis("oscillates", sentence, "Lower the rate", _slower(run))


def _slower(run: Run) -> tuple[Changes, ...]:
    rate = min(run.setup.safe_rate(run.settings), round_rate((run.settings.learning_rate or 1) / 3))
    return _longer(run, {"learning_rate": rate})


def _overfits(run: Run) -> Diagnosis | None:
    if run.setup.test is None or len(run.setup.test.rows) < 10:
        return None
    train, test = run.curves["loss"], run.curves["test_loss"]
    if test[-1] < 1.25 * test.min() + 0.05 or test[-1] < 1.5 * train[-1] + 0.05 or len(run.weights) < 4:
        return None
    sentence = (
        f"The run overfits: the test loss was lowest ({figure(test.min(), 3)}) at epoch "
        f"{run.path.epochs[test.argmin()]:,} and has risen to {figure(test[-1], 3)}, "
        "while the training loss kept falling."
    )
    return Diagnosis("overfits", sentence, "Add a penalty", _penalties(run))


def _penalties(run: Run) -> tuple[Changes, ...]:
    stronger = [s for s in (0.01, 0.03, 0.1, 0.3, 1, 3) if s > run.settings.l2] or [min(run.settings.l2 * 3, 1000)]
    return tuple(c for s in stronger for c in _longer(run, {"penalty": "l2", "strength": s, "start": ()})[:3])


def _separable(run: Run) -> Diagnosis | None:
    if run.optimum:
        return None
    sentence = (
        "The training rows are separable, wholly or in part, so the loss has no minimum: "
        "the weights grow for ever, and the probabilities depend on when you stop."
    )
    return Diagnosis("separable", sentence, "Add a penalty", _penalties(run))


def _squeezed(run: Run) -> Diagnosis | None:
    """No rate cures this, so there is no button."""
    if not (isinstance(run.setup.training.rows, BlurredRows) and _unfinished(run)):
        return None
    for column in run.setup.problem.columns:
        if column.kind == "number" and (far := column.values[outlying_rows(column.values)].tolist()):
            sentence = (
                f"The run cannot finish: {figure(max(far, key=abs))} in {quoted(column.name)} is so large that "
                "standardising squeezes the other values together. Correct it, mark it as missing, or use the best fit."
            )
            return Diagnosis("outlier", sentence)
    return None


def _unfinished(run: Run) -> Diagnosis | None:
    if not run.optimum or run.loss_gap < max(0.01, 0.04 * run.optimum.loss):
        return None
    sentence = (
        f"The run has not finished: its loss is {figure(run.curves['loss'][-1], 3)}, "
        f"and more training would reach {figure(run.optimum.loss, 3)}."
    )
    rate = max(run.setup.safe_rate(run.settings), run.settings.learning_rate or 0)
    return Diagnosis("unfinished", sentence, "Train faster or longer", _longer(run, {"learning_rate": rate}))


def _no_better(run: Run) -> Diagnosis | None:
    rows, settings = run.setup.training.rows, run.settings
    accuracy, share = run.curves["threshold_accuracy"][-1], float(rows.y.mean())
    majority = run.setup.majority
    learned = 1 - run.model.deviance / null_deviance(rows.y)
    if learned > 0.02 and accuracy > majority + 0.02:
        return None
    versus = f"{percent(accuracy)} right, against {percent(majority)} for always choosing the commoner class"
    if learned <= 0.02:
        remedy, cures = _richer(run)
        return Diagnosis("majority", f"The model has learned almost nothing: {versus}.", remedy, cures)
    at = Judged(rows.y, rows.X @ run.weights).at([settings.threshold])
    found, missed = min((at["recall"][0], 1), (at["specificity"][0], 0))
    if found >= 0.35:  # a threshold moved on purpose gives up accuracy to find the rare class
        return None
    name = run.setup.problem.outcome.names[missed]
    sentence = f"The model does no better than the majority: {versus}. It finds only {percent(found, 0)} of {name}."
    return Diagnosis(
        "threshold",
        sentence,
        "Move the threshold",
        ({"threshold": float(f"{min(share, 0.999):.2g}") if share < 0.99 else 0.99},),
    )


def _richer(run: Run) -> tuple[str, tuple[Changes, ...]]:
    settings, fresh = run.settings, {"start": (), "learning_rate": None}
    if settings.l1 or settings.l2 > 0.1:
        return "Weaken the penalty", _longer(run, {"strength": min(settings.strength / 10, 0.001)} | fresh)
    features = [feature.name for feature in run.setup.training.recipe.features]
    if len(features) == 2 and not settings.interactions and settings.degree == 1:
        return "Add their interaction", _longer(run, {"interactions": [features]} | fresh)[:3] + _longer(
            run, {"degree": 2} | fresh
        )[:3]
    if features and settings.degree == 1:
        return "Add curved terms", _longer(run, {"degree": 2} | fresh)[:3]
    return "", ()


CHECKS: tuple[Callable[[Run], Diagnosis | None], ...] = (
    _unscaled,
    _diverges,
    _oscillates,
    _overfits,
    _separable,
    _squeezed,
    _unfinished,
    _no_better,
)
