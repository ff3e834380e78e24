"""What a diagnosis's button says, and the changes that it may try. They change nothing that the words do not name."""

from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..fitting.optimisers import OPTIMISERS
from ..models.fitted import null_deviance
from ..models.run import Run, Setup, set_up
from ..models.strength import READ_AS_SUMMED, from_scale
from ..prepare.features import Quantity
from ..rounding import round_down
from ..settings import RULES

Changes = dict[str, Any]
MOST_EPOCHS = int(RULES["epochs"].high)
STRENGTHS = (0.01, 0.003, 0.03, 0.001, 0.1, 0.3, 1, 3)  # the likeliest first
NOTHING_LEARNED = 0.02  # the share of the loss without features that is saved
FAINT_PENALTY = 1e-6  # it stands in for none, and leaves one best answer whatever the terms
QUICK_CELLS = 2_000_000  # up to about this size, a fit is quick enough to try before its button is offered


@dataclass(frozen=True)
class Remedy:
    words: str = ""
    cures: tuple[Changes, ...] = ()  # from the gentlest on. A rate of None means the one that suits.


def _offer(words: str, cures: list[Changes]) -> Remedy:
    return Remedy(words, tuple(cures)) if cures else Remedy()


def _offer_new_model(run: Run, words: str, cures: list[Changes], new_terms: bool = False) -> Remedy:
    """A rate far from the suggested one would spoil the new model, and a chosen start lacks its new terms."""
    resets: Changes = {"start": ()} if new_terms and run.settings.start else {}
    if not 0.1 <= run.rate / run.setup.safe_rate(run.settings) <= 10:
        resets["learning_rate"] = None
    if resets:
        words += " and reset the " + " and ".join(name.removeprefix("learning_") for name in resets)
    return _offer(words, [changes | resets for changes in cures])


def _rates(run: Run, multiples: tuple[float, ...]) -> list[float]:
    suited = run.setup.safe_rate(run.settings)
    return list(dict.fromkeys(round_down(suited * times * 1.001) for times in multiples))


def _higher_rates(run: Run) -> list[float]:
    # Newton's full step is the right one. The others' suggested rates are cautious.
    multiples = (1,) if OPTIMISERS[run.settings.optimiser].uses_curvature else (1, 2, 5, 10)
    return [rate for rate in _rates(run, multiples) if rate > run.rate]


def lower_rate(run: Run) -> Remedy:
    rates = [*_rates(run, (1, 2, 5, 0.5, 0.2, 0.1, 0.02)), round_down(run.rate / 3), round_down(run.rate / 30)]
    return _offer("Lower the rate", [{"learning_rate": rate} for rate in dict.fromkeys(rates) if rate < run.rate])


def lower_momentum(run: Run) -> Remedy:
    cures: list[Changes] = [{"momentum": momentum} for momentum in (0.9, 0.8, 0.5)]
    if run.rate <= run.setup.safe_rate(run.settings):
        return _offer("Lower the momentum", cures)
    return _offer("Lower the momentum and the rate", [changes | {"learning_rate": None} for changes in cures])


def raise_rate(run: Run) -> Remedy:
    return _offer("Raise the rate", [{"learning_rate": rate} for rate in _higher_rates(run)])


def train_more(run: Run) -> Remedy:
    epochs, rates = run.settings.epochs, [run.rate, *_higher_rates(run)]
    lengths = [length for length in (30, 100, 300, 1000, 3000, 10_000, 30_000) if length >= 2 * epochs]
    lengths += [MOST_EPOCHS] if epochs < MOST_EPOCHS else []
    cures = [{"epochs": length, "learning_rate": rate} for length in lengths or [epochs] for rate in rates]
    return _offer("Train longer or faster", cures if lengths else cures[1:])


def standardise() -> Remedy:
    """The old rate means nothing on the new scale."""
    cures = [{"standardise": True, "learning_rate": None}]
    return _offer("Standardise and reset the rate", cures)


def penalise(run: Run) -> Remedy:
    present = run.settings.l1 or run.settings.l2
    if not present:
        return _offer_new_model(
            run, "Add a penalty", [{"penalty": "l2", "strength": strength} for strength in STRENGTHS]
        )
    cures = [{"strength": more} for more in sorted(STRENGTHS) if more > present]
    return _offer_new_model(run, "Strengthen the penalty", cures)


def weaken_penalty(run: Run) -> Remedy:
    """Offered only where the penalty is what holds the model back."""
    present = run.settings.l1 or run.settings.l2
    if not present or not _can_learn(run.setup):
        return Remedy()
    strengths = [*(strength for strength in (0.01, 0.001) if strength < present), present / 10, present / 1000]
    return _offer_new_model(run, "Weaken the penalty", [{"strength": less} for less in strengths])


def read_as_summed(run: Run) -> Remedy:
    """As if λ had been typed into the summed-loss box."""
    strength = from_scale("summed", run.settings.l1 or run.settings.l2, run.setup.row_counts[run.settings.model])
    return _offer_new_model(run, READ_AS_SUMMED, [{"strength": strength}])


def add_terms(run: Run) -> Remedy:
    """The simplest further terms that would let the model learn."""
    settings, features = run.settings, run.setup.training.recipe.features
    options: list[tuple[str, Changes]] = []
    if len(features) == 2 and not settings.interactions and settings.degree == 1:
        options.append(("Add their interaction", {"interactions": [[feature.name for feature in features]]}))
    if any(isinstance(feature, Quantity) and not feature.is_yes_no for feature in features):
        options += [("Add curved terms", {"degree": degree}) for degree in (2, 3) if degree > settings.degree]
    X = run.setup.training.rows.X
    for words, changes in options:
        if X.size * X.shape[1] ** changes.get("degree", 0) > QUICK_CELLS or _helps(run, changes):
            return _offer_new_model(run, words, [changes], new_terms=True)
    return Remedy()


def _helps(run: Run, changes: Changes) -> bool:
    try:
        richer = set_up(run.setup.problem.cases.source, run.settings.but(**changes, standardise=True))
        return _can_learn(richer)
    except InputError:  # more terms than are allowed, or than floating point can fit
        return False


def _can_learn(setup: Setup) -> bool:
    """Whether these terms, unpenalised, save a real share of the deviance, beyond the 1 each that chance saves."""
    rows = setup.training.rows
    null = null_deviance(rows.y)
    saved = null - 2 * len(rows) * setup.lowest(0, FAINT_PENALTY).loss
    return bool(saved - (rows.X.shape[1] - 1) > NOTHING_LEARNED * null)


def move_threshold(run: Run) -> Remedy:
    """To the positive class's share, which treats the two classes alike."""
    share = float(run.setup.training.rows.y.mean())
    rarer = float(f"{min(share, 1 - share):.2g}")
    threshold = rarer if share < 0.5 else round(1 - rarer, 12)
    return _offer("Move the threshold", [{"threshold": threshold}] if threshold != run.settings.threshold else [])
