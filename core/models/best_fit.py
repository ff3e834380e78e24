"""`fit`: the exact optimum of the model that the settings describe, on all the rows to learn from."""

from dataclasses import replace
from typing import Any

from ..errors import InputError, Unsettled
from ..fitting.far.firth import firth_far
from ..fitting.far.newton import solve_far
from ..fitting.far.rows import FarRows
from ..fitting.firth import firth_fit
from ..fitting.matrices import inverse_of
from ..fitting.newton import Solution, solve
from ..fitting.objective import Objective, Rows, mean_loss, penalty
from ..fitting.penalised import minimum
from ..prepare.design import Design, learn_design
from ..prepare.problem import Problem, pose
from ..settings import Settings
from ..tables.table import Table
from ..types import Floats, Progress, part, silent
from .arguments import FOR_FIT, check_columns_are_used, from_arguments
from .fitted import Method, null_deviance
from .model import Model
from .notes import Caution
from .separation import escape_behind_filling, separation_note
from .strength import penalty_note
from .tuning import Tuning, penalised_design, tune

SMALL_DESIGN = 50_000  # cells


def fit(
    table: Table,
    target: str | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """The maximum-likelihood fit, Firth's under separation, or the penalised one. The options are Settings' fields."""
    settings = from_arguments(settings, target, options, FOR_FIT)
    problem = pose(table, settings)
    check_columns_are_used(problem, options)
    return best_on(problem, settings, progress)


def best_on(problem: Problem, settings: Settings, progress: Progress = silent, tuning: Tuning | None = None) -> Model:
    """`tuning` spares choosing an automatic strength again, if the caller has done so for these rows."""
    progress(0.05)
    if settings.is_penalised:
        return _penalised_model(problem, settings, part(progress, 0.05, 1), tuning)
    design = learn_design(problem, problem.rows, progress=part(progress, 0.05, 0.3))
    return _unpenalised_model(problem, design, settings, part(progress, 0.3, 1))


def refitted(problem: Problem, settings: Settings, progress: Progress = silent) -> tuple[Design, Floats]:
    """The terms and weights of `best_on` alone, as a fold needs them. An automatic strength is chosen again."""
    if settings.is_tuned:
        settings = settings.but(strength=tune(problem, settings, part(progress, 0, 0.9)).best)
        progress = part(progress, 0.9, 1)
    if settings.is_penalised:
        design = penalised_design(problem, settings)
        return design, _penalised_weights(design.rows, settings, progress)
    design = learn_design(problem, problem.rows, progress=progress)
    return design, _best(design.rows, progress, escape_behind_filling(problem, design)).weights


def best_weights(rows: Rows, progress: Progress = silent) -> tuple[Floats, Floats | None]:
    """The weights and, if the classes are separated, the direction that separates them."""
    solution = _best(rows, progress)
    return solution.weights, solution.escape


def _best(rows: Rows, progress: Progress, known_escape: Floats | None = None) -> Solution:
    try:
        if isinstance(rows, FarRows):
            return _best_with_far_rows(rows, progress)
        if known_escape is not None:
            return Solution(firth_fit(rows, progress), known_escape)
        return _best_as_usual(rows, progress)
    except InputError as error:  # whichever solver gave up, a penalty would give the loss one clear minimum
        raise Unsettled(error.for_the_page) from None


def _best_as_usual(rows: Rows, progress: Progress) -> Solution:
    solution = solve(Objective(rows), part(progress, 0, 0.5))
    if solution.escape is None:
        return solution
    return Solution(firth_fit(rows, part(progress, 0.5, 1)), solution.escape)


def _best_with_far_rows(rows: FarRows, progress: Progress) -> Solution:
    solution = solve_far(rows, progress=part(progress, 0, 0.5))
    if solution.escape is not None:
        solution = firth_far(rows, solution.escape, part(progress, 0.5, 1))
    if not _gives_its_loss(rows, solution.weights, solution.loss or 0.0):
        raise InputError(rows.complaint)
    return solution


def _gives_its_loss(rows: FarRows, weights: Floats, loss: float) -> bool:
    """Where huge terms must cancel, sixteen digits of each weight may not give a far row its probability."""
    return abs(len(rows) * (float(mean_loss(rows, weights)) - loss)) < 1e-3


def _penalised_weights(rows: Rows, settings: Settings, progress: Progress) -> Floats:
    found = minimum(rows, settings.l1, settings.l2, progress)
    if isinstance(rows, FarRows):
        loss = found.loss - float(penalty(found.weights, settings.l1, settings.l2))
        if not (found.settled and _gives_its_loss(rows, found.weights, loss)):
            raise Unsettled(rows.complaint, penalised=True)
    if not found.settled:
        advice = "Strengthen it" if settings.standardise else "Strengthen it, or standardise the features"
        raise Unsettled(f"With so weak a penalty on these terms, the fit does not settle. {advice}.", penalised=True)
    return found.weights


def _penalised_model(problem: Problem, settings: Settings, progress: Progress, tuning: Tuning | None) -> Model:
    chosen: tuple[str, ...] = ()
    asked = settings
    if settings.is_tuned:
        tuning = tuning or tune(problem, settings, part(progress, 0, 0.9))
        settings, chosen, progress = settings.but(strength=tuning.best), (tuning.note,), part(progress, 0.9, 1)
    design, weights = refitted(problem, settings, progress)
    model = _model(problem, design, settings, weights, "penalised", (penalty_note(settings, problem), *chosen))
    return replace(model, penalty=settings.penalty, strength=settings.l1 + settings.l2, settings=asked)


def _unpenalised_model(problem: Problem, design: Design, settings: Settings, progress: Progress) -> Model:
    rows = design.rows
    solution = _best(rows, progress, escape_behind_filling(problem, design))
    weights, escape, covariance = solution.weights, solution.escape, solution.covariance
    if covariance is None:
        covariance = inverse_of(Objective(rows).hessian(weights, part(progress, 1, 1)) * len(rows))
    if covariance is None:
        raise Unsettled("These terms are too nearly redundant to fit. Use fewer features or a lower degree.")
    separated = () if escape is None else (Caution.of("separation", separation_note(problem, design, escape)),)
    model = _model(problem, design, settings, weights, "Firth" if separated else "maximum likelihood", separated)
    kept = design if rows.X.size <= SMALL_DESIGN else None
    return replace(model, covariance=covariance, rows=rows if separated else None, small_design=kept)


def _model(
    problem: Problem, design: Design, settings: Settings, weights: Floats, method: Method, notes: tuple[str, ...]
) -> Model:
    rows = design.rows
    return Model(
        recipe=design.recipe,
        outcome=problem.outcome,
        weights=weights,
        method=method,
        row_count=len(rows),
        deviance=2 * len(rows) * float(mean_loss(rows, weights)),
        null_deviance=null_deviance(rows.y),
        threshold=settings.threshold,
        seed=settings.seed,
        notes=problem.notes + design.notes + notes,
        problem=problem,
        settings=settings,
    )
