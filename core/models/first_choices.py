"""The settings that a table opens with."""

from ..fitting.optimisers import OPTIMISERS
from ..prepare.cases import cases_of
from ..prepare.suggest import suggest_features
from ..settings import Settings
from ..tables.table import Table
from .run import set_up

FELT_PENALTY = 0.1  # the share of each weight that L2 takes off in one step


def first_choices(table: Table, settings: Settings, wary: bool = False) -> Settings:
    """Features and a learning rate that suit this table and target. `wary` is as in `suggest_features`."""
    features = suggest_features(cases_of(table, settings), settings.fill_missing, wary).features
    settings = settings.but(features=[name for name in features if not table[name].doubt], interactions=(), start=())
    setup = set_up(table, settings)
    epochs = 500 if max(len(table), len(setup.problem.rows)) <= 50_000 else 100
    return settings.but(learning_rate=setup.safe_rate(settings.but(penalty="none")), epochs=epochs)


def unchosen_rate(settings: Settings) -> float | None:
    """The rate for a user who has not chosen one, from settings that hold the table's first.

    A strong L2 penalty steepens the loss, so that rate would overshoot. None leaves it to the run to find one.
    """
    rate = settings.learning_rate
    if usual := OPTIMISERS[settings.optimiser].usual_rate:
        return usual
    if rate and settings.penalty == "l2" and (settings.is_tuned or rate * settings.l2 >= FELT_PENALTY):
        return None
    return rate
