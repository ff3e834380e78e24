"""Logistic regression from a file to predictions. Nothing here knows about the screen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .models.best_fit import fit
from .models.model import Model, load_model
from .models.run import Run, train
from .models.scoring import Scored
from .prepare.targets import likely_targets
from .settings import Settings
from .tables.read import read_table
from .tables.table import Table

if TYPE_CHECKING:
    from .evaluate.comparison import compare
    from .evaluate.gains import gains
    from .exports.methods import methods
    from .exports.refit import refit_of
    from .exports.report import Report, report

# Loaded on first use, which spares `logitlab score` the wait.
_LAZY = {
    "compare": ".evaluate.comparison",
    "gains": ".evaluate.gains",
    "methods": ".exports.methods",
    "refit_of": ".exports.refit",
    "Report": ".exports.report",
    "report": ".exports.report",
}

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


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]
