"""Logistic regression from a file to predictions. Nothing here knows about the screen."""

from .best_fit import fit
from .errors import InputError
from .model import Model
from .model_file import load_model
from .run import Run, train
from .scoring import Scored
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
    "fit",
    "load_model",
    "read_table",
    "train",
]
