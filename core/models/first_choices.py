"""The settings that a table opens with."""

from ..prepare.cases import cases_of
from ..prepare.suggest import suggest_features
from ..settings import Settings
from ..tables.table import Table
from .run import set_up


def first_choices(table: Table, settings: Settings, wary: bool = False) -> Settings:
    """Features and a learning rate that suit this table and target. `wary` is as in `suggest_features`."""
    features = suggest_features(cases_of(table, settings), settings.fill_missing, wary).features
    settings = settings.but(features=[name for name in features if not table[name].doubt], interactions=(), start=())
    setup = set_up(table, settings)
    epochs = 500 if max(len(table), len(setup.problem.rows)) <= 50_000 else 100
    return settings.but(learning_rate=setup.safe_rate(settings), epochs=epochs)
