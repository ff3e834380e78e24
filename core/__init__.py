"""Logistic regression from a file to predictions. Nothing here knows about the screen."""

from .errors import InputError
from .evaluate.comparison import compare
from .evaluate.gains import gains
from .exports.methods import methods
from .exports.refit import refit_of
from .exports.report import Report, report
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
    "Report",
    "Run",
    "Scored",
    "Settings",
    "Table",
    "compare",
    "fit",
    "gains",
    "likely_targets",
    "load_model",
    "methods",
    "read_table",
    "refit_of",
    "report",
    "train",
]
