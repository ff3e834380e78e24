"""`fit`: the exact optimum on all usable rows."""

from typing import Any

from ..errors import InputError
from ..fitting.far.firth import firth_far
from ..fitting.far.newton import solve_far
from ..fitting.far.rows import FarRows
from ..fitting.firth import firth_fit
from ..fitting.newton import Solution, inverse_of, solve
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
    return best_on(problem, settings, progress)


def best_on(problem: Problem, settings: Settings, progress: Progress = silent) -> Model:
    progress(0.05)
    design = learn_design(problem, problem.rows)
    return _model(problem, design, settings, part(progress, 0.3, 1))


def refitted(problem: Problem, settings: Settings, progress: Progress = silent) -> tuple[Design, Floats]:
    """The terms and weights of `best_on` alone, as a fold needs them."""
    design = learn_design(problem, problem.rows)
    return design, best_weights(design.rows, progress)[0]


def best_weights(rows: Rows, progress: Progress = silent) -> tuple[Floats, Floats | None]:
    """The weights and, if the classes are separated, the direction that separates them."""
    solution = _best(rows, progress)
    return solution.weights, solution.escape


def _best(rows: Rows, progress: Progress) -> Solution:
    if isinstance(rows, FarRows):
        return _best_with_far_rows(rows, progress)
    solution = solve(Objective(rows), part(progress, 0, 0.5))
    if solution.escape is None:
        return solution
    return Solution(firth_fit(rows, part(progress, 0.5, 1)), solution.escape)


def _best_with_far_rows(rows: FarRows, progress: Progress) -> Solution:
    solution = solve_far(rows, progress=part(progress, 0, 0.5))
    if solution.escape is not None:
        solution = firth_far(rows, solution.escape, part(progress, 0.5, 1))
    # Where huge terms must cancel, sixteen digits of each weight may not give a far row its probability.
    lost = len(rows) * (float(mean_loss(rows, solution.weights)) - (solution.loss or 0.0))
    if not abs(lost) < 1e-3:
        raise InputError(rows.complaint)
    return solution


def _model(problem: Problem, design: Design, settings: Settings, progress: Progress) -> Model:
    rows = design.rows
    solution = _best(rows, progress)
    weights, escape, covariance = solution.weights, solution.escape, solution.covariance
    if covariance is None:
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
        problem=problem,
    )
