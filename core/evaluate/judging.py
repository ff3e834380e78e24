"""Judging what `fit`, `train` or `load_model` gave, on the fairest rows that it has."""

from ..errors import InputError
from ..models.model import Model
from ..models.run import Run
from ..tables.table import Table
from ..types import Progress, silent
from .held_out import Evaluation, evaluate_fit, evaluate_run
from .second_file import Second, on_second_file

NEEDS_A_SECOND_FILE = "This model holds no rows, so only a second file can judge it."


def evaluation_of(made: Model | Run, second: Table | None = None, progress: Progress = silent) -> Evaluation:
    """On a `second` table if there is one. Otherwise on a run's test rows, or by cross-validating a best fit."""
    if not isinstance(second, Table | None):
        raise InputError("Pass the second file through read_table first.")
    if isinstance(made, Run):
        if second is None:
            return evaluate_run(made)
        training = made.setup.problem.cases, made.setup.training.index
        return on_second_file(made.model, Second(second), training, progress)
    problem = made.problem
    if second is not None:
        return on_second_file(made, Second(second), (problem.cases, problem.rows) if problem else None, progress)
    if problem is None or made.settings is None:
        raise InputError(f"{NEEDS_A_SECOND_FILE} Pass one as second.")
    return evaluate_fit(problem, made, made.settings, progress)
