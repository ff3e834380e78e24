"""Logistic regression from a file to predictions. Nothing here knows about the screen."""

from .errors import InputError
from .evaluate.comparison import compare
from .models.best_fit import fit
from .models.model import Model, load_model
from .models.run import Run, train
from .models.scoring import Scored
from .prepare.targets import likely_targets
from .settings import Settings
from .tables.read import read_table
from .tables.table import Table

__all__ = [
    "InputError",
    "Model",
    "Run",
    "Scored",
    "Settings",
    "Table",
    "compare",
    "fit",
    "likely_targets",
    "load_model",
    "read_table",
    "train",
]
