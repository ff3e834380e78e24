"""What is wrong with a run now, in one sentence, and which of its remedy's changes cures it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..evaluate.metrics import Judged
from ..fitting.far.rows import BlurredRows
from ..fitting.optimisers import OPTIMISERS
from ..models.fitted import null_deviance
from ..models.run import Run, Setup, run_on, set_up
from ..models.strength import SCALES
from ..notes import Note, harmless
from ..settings import Settings
from ..tables.values.outliers import outlying_rows
from ..types import Floats, Progress, silent
from ..words import figure, percent, quoted
from . import remedies
from .remedies import NOTHING_LEARNED, Changes, Remedy
from .strain import COURSE_STRENGTH, crushing

TRIAL_SECONDS = 3  # a cure that would take longer to try is applied untried
UNSTABLE, SHORT = ("unscaled", "diverges", "oscillates"), ("slow", "unfinished")  # the faults of training itself
AMPLE_EPOCHS = 100  # enough for a start's first swings to die down, and to judge a rate by


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    sentence: str
    remedy: str = ""  # the button's words
    cures: tuple[Changes, ...] = ()  # from the gentlest on

    @classmethod
    def of(cls, kind: str, sentence: str, remedy: Remedy) -> Diagnosis:
        """For a sentence that quotes no row's value."""
        return cls(kind, harmless(sentence), remedy.words, remedy.cures)


def diagnose(run: Run) -> Diagnosis | None:
    """The most basic fault first: there is no sense in judging a model whose training failed."""
    return next(filter(None, (check(run) for check in CHECKS)), None)


def cure(run: Run, diagnosis: Diagnosis, progress: Progress = silent) -> Settings:
    """The gentlest change that removes the fault. Failing that, the one that does most good, if any does."""
    best, best_score = run.settings, _score(run, diagnosis, diagnosis)
    for changes in diagnosis.cures:
        try:
            setup, settings = _changed(run, changes)
        except InputError:  # more terms than are allowed
            continue
        if setup.seconds(settings) > TRIAL_SECONDS:
            return settings if best is run.settings or diagnosis.kind == "unfinished" else best
        trial = run_on(setup, settings, progress)
        after = diagnose(trial)
        # Once training works it may uncover a fault of the model, which no change to training can cure.
        if after is None or (diagnosis.kind in UNSTABLE + SHORT and after.kind not in UNSTABLE + SHORT):
            return settings
        if (score := _score(trial, after, diagnosis)) < best_score:
            best, best_score = settings, score
    return best


def _changed(run: Run, changes: Changes) -> tuple[Setup, Settings]:
    settings, setup = run.settings.but(**changes), run.setup
    if settings.key("terms", "split", "penalty") != run.settings.key("terms", "split", "penalty"):
        setup = set_up(setup.problem.cases.source, settings)
    if len(settings.start) != len(setup.training.recipe.names):  # a penalty brings redundant terms back
        settings = settings.but(start=())
    return setup, settings.but(learning_rate=settings.learning_rate or setup.safe_rate(settings))


def _score(run: Run, found: Diagnosis, treated: Diagnosis) -> tuple[bool, bool, float]:
    """Lower is better: without the fault that was treated, then stable, then near the lowest loss."""
    same = found.kind == treated.kind or {found.kind, treated.kind} <= set(UNSTABLE[1:])
    return same, found.kind in UNSTABLE, run.loss_gap if treated.kind in UNSTABLE + SHORT else 0.0


def _tolerance(run: Run) -> float:
    """How far above the lowest loss a run may end, and count as finished."""
    if run.optimum:
        return max(0.01, 0.04 * run.lowest_loss)
    return 0.03 if run.lowest_loss else 0.1  # under separation the last part takes for ever


def _is_short(run: Run) -> bool:
    return run.loss_gap >= _tolerance(run)


def _recent_losses(run: Run) -> Floats:
    """The end of the run, without the swings of its start."""
    loss = run.curves["loss"]
    return loss[-min(max(len(loss) // 3, 3), 20) :]


def _unscaled(run: Run) -> Diagnosis | None:
    settings, optimiser = run.settings, OPTIMISERS[run.settings.optimiser]
    if settings.standardise or len(run.weights) < 2 or optimiser.uses_curvature:
        return None
    X = run.setup.training.rows.X
    sizes = np.sqrt(np.einsum("ij,ij->j", X, X))
    spread = sizes.max() / sizes[sizes > 0].min()
    tolerable = 100 if optimiser.scale_free else 10  # Adam gives each weight a rate of its own
    if spread < tolerable or not settings.epochs or not (_is_short(run) or _diverges(run) or _oscillates(run)):
        return None
    sentence = (
        f"The features are not standardised: some terms are {figure(spread, 2)} times the size of others, "
        "so no one learning rate suits every weight."
    )
    return Diagnosis.of("unscaled", sentence, remedies.standardise())


def _may_overshoot(run: Run) -> bool:
    """At the suggested rate or below, a swing that a short run ends on would have died down."""
    return run.rate > run.setup.safe_rate(run.settings) or run.settings.epochs >= AMPLE_EPOCHS


def _unsteady(run: Run, kind: str, what: str, why: str) -> Diagnosis:
    """A run that does not settle, with whichever of the momentum, the batches and the rate is to blame."""
    settings, remedy = run.settings, remedies.lower_rate(run)
    if settings.optimiser == "momentum" and settings.momentum > 0.9:
        why, remedy = "its momentum carries it past the lowest point", remedies.lower_momentum(run)
    elif settings.plan.splits(len(run.setup.training.rows)) and not run.blew_up:
        why = "each batch pulls the weights its own way, and too far"
    elif run.rate * settings.l2 >= 1 and not run.tuning and settings.l2 >= COURSE_STRENGTH:
        return Diagnosis.of(
            kind, f"{what}. λ is too strong for this rate; a course's λ goes in “{SCALES['summed']}”.", remedy
        )
    return Diagnosis.of(kind, f"{what}, because {why}.", remedy)


def _diverges(run: Run) -> Diagnosis | None:
    first, worst, y = run.curves["loss"][0], run.curves["loss"][1:][-4:].max(initial=0), run.setup.training.rows.y
    guessing = null_deviance(y) / (2 * len(y))  # any rise at all is large, beside a start at the optimum
    if run.blew_up:
        what = f"The weights blew up, so the run was stopped after epoch {run.path.epochs[-1]:,}"
    elif worst > 1.05 * max(first, guessing) and _is_short(run) and _may_overshoot(run):
        highest = run.curves["loss"].max()
        what = f"The run diverges: the loss rose from {figure(first, 3)} to as much as {figure(highest, 3)}"
    else:
        return None
    return _unsteady(run, "diverges", what, "each step overshoots")


def _oscillates(run: Run) -> Diagnosis | None:
    loss = _recent_losses(run)
    gap = loss.max() - run.lowest_loss
    if len(loss) < 3 or loss[-4:].max() - run.lowest_loss < 0.003 or not _may_overshoot(run):
        return None
    rises = np.diff(loss) > max(0.01 * loss.min(), 0.05 * gap)
    if rises.sum() < 2 and not _hops(run) and not (_is_short(run) and _swings(run)):
        return None
    return _unsteady(run, "oscillates", "The run oscillates", "each step jumps across the valley of the loss")


def _hops(run: Run) -> bool:
    """Between two points of nearly equal loss, which shows only in the weights."""
    if run.settings.plan.splits(len(run.setup.training.rows)):  # batches turn the steps about by chance
        return False
    before, last = np.diff(run.path.weights[-3:], axis=0)
    return bool(last @ before < 0 and last @ last > 0.96 * (before @ before))


def _swings(run: Run) -> bool:
    """Too slowly to see from one epoch to the next: the run has been much nearer the lowest loss than it ends."""
    return bool(run.curves["loss"].min() - run.lowest_loss < run.loss_gap / 2)


def _overshot(run: Run) -> Diagnosis | None:
    """Steps so long that the weights landed far beyond their place. The loss may since have fallen steadily."""
    if not _is_short(run) or run.rate <= run.setup.safe_rate(run.settings) or not run.settings.epochs:
        return None
    start, loss = run.path.weights[0], run.curves["loss"]
    if run.optimum:
        beyond = (run.weights - run.optimum.weights) @ (start - run.optimum.weights) < 0
    else:
        beyond = loss.max() > loss[0] or (loss[-1] > 1 and not run.settings.start)
    if not beyond and not OPTIMISERS[run.settings.optimiser].uses_curvature:
        return None
    what = f"The run overshot: its loss is still {figure(loss[-1], 3)}"
    return _unsteady(run, "diverges", what, "its long steps threw the weights too far")


def _overfits(run: Run) -> Diagnosis | None:
    if run.setup.test is None or len(run.setup.test.rows) < 10:
        return None
    train, test = run.curves["loss"], run.curves["test_loss"]
    if test[-1] < 1.25 * test.min() + 0.05 or test[-1] < 1.5 * train[-1] + 0.05 or len(run.weights) < 4:
        return None
    if train[-1] >= train[test.argmin()]:
        return None
    sentence = (
        f"The run overfits: since epoch {run.path.epochs[test.argmin()]:,} the training loss has fallen, "
        f"but the test loss has risen from {figure(test.min(), 3)} to {figure(test[-1], 3)}."
    )
    return Diagnosis.of("overfits", sentence, remedies.penalise(run))


def _still_to_go(run: Run) -> str:
    return f"its loss is {figure(run.curves['loss'][-1], 3)}, and could fall to {figure(run.lowest_loss, 3)}"


def _slow(run: Run) -> Diagnosis | None:
    """The rate is to blame when it falls further short of the suggested one than the epochs do of ample."""
    pace = run.rate / run.setup.safe_rate(run.settings)
    if not _is_short(run) or pace >= min(run.settings.epochs / AMPLE_EPOCHS, 0.9):
        return None
    sentence = f"The run is too slow at rate {figure(run.rate, 3)}, so it has not finished: {_still_to_go(run)}."
    return Diagnosis.of("slow", sentence, remedies.raise_rate(run))


def _squeezed(run: Run) -> Diagnosis | None:
    """No rate cures this, so there is no button."""
    if not (isinstance(run.setup.training.rows, BlurredRows) and _is_short(run)) or run.settings.epochs < AMPLE_EPOCHS:
        return None
    for column in run.setup.problem.columns:
        if column.kind == "number" and (far := column.values[outlying_rows(column.values)].tolist()):
            value, rest = figure(max(far, key=abs)), f"in {quoted(column.name, 24)} dwarfs the other values."
            said, discreet = (f"The run cannot finish: {what} {rest}" for what in (value, "a value"))
            return Diagnosis("outlier", Note(said, discreet, "Correct it, mark it as missing, or use the best fit."))
    return None


def _unfinished(run: Run) -> Diagnosis | None:
    if not _is_short(run):
        return None
    return Diagnosis.of("unfinished", f"The run has not finished: {_still_to_go(run)}.", remedies.train_more(run))


def _separable(run: Run) -> Diagnosis | None:
    if run.optimum:
        return None
    sentence = (
        f"The training rows are {'partly ' if run.lowest_loss else ''}separable, so the loss has no minimum: "
        "the weights grow for as long as you train."
    )
    return Diagnosis.of("separable", sentence, remedies.penalise(run))


def _versus_majority(run: Run) -> str:
    accuracy = run.curves["threshold_accuracy"][-1]
    return f"{percent(accuracy)} right, against {percent(run.setup.majority)} for the commoner class alone"


def _crushed(run: Run) -> Diagnosis | None:
    hint = "" if run.tuning else crushing(run.setup, run.settings)
    return Diagnosis.of("crushed", hint, remedies.read_as_summed(run)) if hint else None


def _learned_nothing(run: Run) -> Diagnosis | None:
    if 1 - run.model.deviance / null_deviance(run.setup.training.rows.y) > NOTHING_LEARNED:
        return None
    if (weaker := remedies.weaken_penalty(run)).cures:
        sentence = f"The penalty lets the model learn almost nothing: {_versus_majority(run)}."
        return Diagnosis.of("majority", sentence, weaker)
    richer = remedies.add_terms(run)
    advice = "" if richer.cures else " Try other features."
    return Diagnosis.of("majority", f"The model has learned almost nothing: {_versus_majority(run)}.{advice}", richer)


def _misses_a_class(run: Run) -> Diagnosis | None:
    if run.curves["threshold_accuracy"][-1] > run.setup.majority + 0.02:
        return None
    rows = run.setup.training.rows
    at = Judged(rows.y, rows.X @ run.weights).at([run.settings.threshold])
    found, missed = min((at["recall"][0], 1), (at["specificity"][0], 0))
    if found >= 0.35:  # a threshold moved on purpose gives up accuracy to find the rare class
        return None
    name = quoted(run.setup.problem.outcome.names[missed], 24)
    sentence = f"At this threshold the model finds only {percent(found, 0)} of {name}: {_versus_majority(run)}."
    return Diagnosis.of("threshold", sentence, remedies.move_threshold(run))


CHECKS: tuple[Callable[[Run], Diagnosis | None], ...] = (
    _unscaled,
    _diverges,
    _oscillates,
    _overshot,
    _overfits,
    _slow,
    _squeezed,
    _unfinished,
    _separable,
    _crushed,
    _learned_nothing,
    _misses_a_class,
)
