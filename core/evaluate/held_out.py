"""Which rows a model is judged on: a run's test rows, or cross-validation for the best fit."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError, Question
from ..models.best_fit import refitted
from ..models.model import Model
from ..models.run import Run
from ..models.scoring import Scored
from ..prepare.cases import cases_for
from ..prepare.counting import counting_of
from ..prepare.outcome import Counting
from ..prepare.problem import Problem, folds
from ..settings import DEFAULTS, Settings
from ..types import Ints, Progress, part, silent
from ..words import count
from .metrics import Judged

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Evaluation:
    judged: Judged
    index: Ints  # where the rows are in the table
    held_out: bool
    source: str  # the rows, as the end of “These figures come from …”


def evaluate_run(run: Run) -> Evaluation:
    design = run.setup.test or run.setup.training
    rows = count(len(design.rows), f"{'test' if run.setup.test else 'training'} {run.setup.problem.cases.unit}")
    source = (
        f"{rows}, which the run never trained on"
        if run.setup.test
        else f"the {rows}, because none were kept for testing. They flatter the model"
    )
    judged = Judged(design.rows.y, design.rows.X @ run.weights, run.drawn_right(design))
    return Evaluation(judged, design.index, bool(run.setup.test), source)


def cross_validate(
    problem: Problem, model: Model, settings: Settings = DEFAULTS, progress: Progress = silent
) -> Evaluation:
    """Each row is scored by a fit that never saw it. Scales, levels and fill values are learned again too."""
    y = problem.y[problem.rows]
    how_many = min(FOLDS, int(y.sum()), int(len(y) - y.sum()))
    if how_many < 2:
        z = model.log_odds(model.recipe.read(problem.table, problem.rows), len(y))
        source = (
            f"the {count(len(y), f'training {model.unit}')}, because cross-validation needs at least two "
            f"{model.unit}s of each class. They flatter the model"
        )
        return Evaluation(Judged(y, z), problem.rows, False, source)
    fold, z = folds(problem, how_many, model.seed), np.empty(len(y))
    for number in range(how_many):
        progress(number / how_many)
        share = part(progress, number / how_many, (number + 1) / how_many)
        design, weights = refitted(problem.on(problem.rows[fold != number]), settings, share)
        z[fold == number] = design.applied_to(problem, problem.rows[fold == number]).rows.X @ weights
    cases = f"all {len(y):,} usable {model.unit}s"
    source = f"{cases}, each scored by a fit that never saw it ({how_many}-fold cross-validation)"
    return Evaluation(Judged(y, z), problem.rows, True, source)


def known_rows(scored: Scored) -> Judged | None:
    """The scored cases whose real class is in the file."""
    table, outcome = scored.table, scored.model.outcome
    try:
        cases = cases_for(table, replace(outcome, counting=_counting_in(scored)))
    except InputError:  # it has no such columns, or they hold something else
        return None
    z = np.repeat(scored.z, len(cases.table) // len(table))
    rows = cases.written_out(~(np.isnan(cases.y) | np.isnan(z)))
    return Judged(cases.y[rows], z[rows]) if rows.size else None


def _counting_in(scored: Scored) -> Counting:
    """Under a name that the model does not know, the counts are recognised as in training."""
    table, model, own = scored.table, scored.model, scored.model.outcome.counting
    if not own.column or table.find(own.column):
        return own
    settings = DEFAULTS.but(target=model.outcome.column, features=[f.name for f in model.recipe.features])
    try:
        found = counting_of(table, settings)
    except Question as question:  # the model was trained on such a table, which answers it if it has one answer
        alike = [answer for answer in question.answers if answer.value and getattr(own, answer.option)]
        if len(alike) > 1:
            raise
        found = Counting(**{alike[0].option: alike[0].value}) if alike else own
    return found if found.counts_events == own.counts_events else own
