"""`fit`: the exact optimum on all usable rows."""

from typing import Any

from ..errors import InputError
from ..fitting.firth import firth_fit
from ..fitting.newton import inverse_of, solve
from ..fitting.objective import Objective, Rows, mean_loss
from ..prepare.design import Design, learn_design
from ..prepare.problem import Problem, pose
from ..settings import Settings
from ..tables.table import Table
from ..types import Floats, Progress, part, silent
from .arguments import FOR_FIT, check_columns_are_used, from_arguments
from .fitted import null_deviance
from .model import Model
from .notes import Caution
from .separation import separation_note


def fit(
    table: Table,
    target: str | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """The maximum-likelihood fit, or Firth's under separation. The options are Settings' fields."""
    settings = from_arguments(settings, target, options, FOR_FIT)
    problem = pose(table, settings)
    check_columns_are_used(problem, options)
    progress(0.05)
    design = learn_design(problem, problem.rows)
    return _model(problem, design, settings, part(progress, 0.3, 1))


def best_weights(rows: Rows, progress: Progress = silent) -> tuple[Floats, Floats | None]:
    """The weights and, if the classes are separated, the direction that separates them."""
    solution = solve(Objective(rows), part(progress, 0, 0.5))
    if solution.escape is None:
        return solution.weights, None
    return firth_fit(rows, part(progress, 0.5, 1)), solution.escape


def _model(problem: Problem, design: Design, settings: Settings, progress: Progress) -> Model:
    rows = design.rows
    weights, escape = best_weights(rows, progress)
    covariance = inverse_of(Objective(rows).hessian(weights) * len(rows))
    if covariance is None:
        raise InputError("These terms are too nearly redundant to fit. Use fewer features or a lower degree.")
    separated = () if escape is None else (Caution.of("separation", separation_note(problem, design, escape)),)
    return Model(
        recipe=design.recipe,
        outcome=problem.outcome,
        weights=weights,
        method="Firth" if separated else "maximum likelihood",
        row_count=len(rows),
        deviance=2 * len(rows) * float(mean_loss(rows, weights)),
        null_deviance=null_deviance(rows.y),
        threshold=settings.threshold,
        seed=settings.seed,
        notes=problem.notes + design.notes + separated,
        covariance=covariance,
        rows=rows if separated else None,
    )
