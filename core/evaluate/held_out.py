"""Judging a model on rows of its own table: test rows, folds, the far side of a split, or those it learned from."""

from dataclasses import dataclass, replace

import numpy as np

from ..models.best_fit import refitted
from ..models.model import Model
from ..models.run import Run
from ..models.tuning import fold_count
from ..notes import Note, all_worded, around, worded
from ..prepare.cases import Cases
from ..prepare.features import Category
from ..prepare.problem import Problem, folds
from ..settings import DEFAULTS, Settings
from ..types import Ints, Progress, part, silent
from ..words import count, names, quoted
from .metrics import Judged

FLATTER = "They flatter the model"


@dataclass(frozen=True, eq=False)
class Evaluation:
    judged: Judged
    cases: Cases  # of the training table, or of a second file
    index: Ints  # where the judged rows are in the cases' table, in order
    held_out: bool
    source: str  # the rows, as the end of “These figures come from …”
    notes: tuple[str, ...] = ()  # on rows that were left out

    @property
    def unit(self) -> str:
        return self.cases.unit

    def for_a_report(self, in_full: bool) -> Evaluation:
        """Only a split's source quotes the data, and that one is a Note."""
        source = worded(self.source, in_full) if isinstance(self.source, Note) else self.source
        return replace(self, source=source, notes=tuple(dict.fromkeys(all_worded(self.notes, in_full))))


def judge_of(settings: Settings) -> str:
    """A model that learns from one side of a split is always judged on the other."""
    return "split" if settings.learn_from else settings.judge


def evaluate_run(run: Run, on_own_rows: bool = False) -> Evaluation:
    problem, test = run.setup.problem, None if on_own_rows else run.setup.test
    design, unit = test or run.setup.training, problem.cases.unit
    if on_own_rows:
        source = _own(len(design.rows), unit)
    elif problem.apart.size:
        source = _apart(problem, run.settings)
    elif test:
        source = f"{count(len(test.rows), f'test {unit}')}, which the run never trained on"
    else:
        source = f"the {count(len(design.rows), f'training {unit}')}, because none were kept for testing. {FLATTER}"
    judged = Judged(design.rows.y, design.rows.X @ run.weights, run.drawn_right(design))
    return Evaluation(judged, problem.cases, design.index, bool(test), source)


def evaluate_fit(problem: Problem, model: Model, settings: Settings, progress: Progress = silent) -> Evaluation:
    """A best fit, by any judge but a second file."""
    if problem.apart.size:
        return _on(problem, model, problem.apart, True, _apart(problem, settings), progress)
    if settings.judge == "own":
        return _on(problem, model, problem.rows, False, _own(len(problem.rows), model.unit), progress)
    return cross_validate(problem, model, settings, progress)


def cross_validate(
    problem: Problem, model: Model, settings: Settings = DEFAULTS, progress: Progress = silent
) -> Evaluation:
    """Each row is scored by a fit that never saw it. Scales, levels and fill values are learned again too."""
    y = problem.y[problem.rows]
    how_many = fold_count(y)
    if how_many < 2:
        source = (
            f"the {count(len(y), f'training {model.unit}')}, because cross-validation needs at least two "
            f"{model.unit}s of each class. {FLATTER}"
        )
        return _on(problem, model, problem.rows, False, source, progress)
    fold, z = folds(problem, how_many, model.seed), np.empty(len(y))
    for number in range(how_many):
        progress(number / how_many)
        share = part(progress, number / how_many, (number + 1) / how_many)
        design, weights = refitted(problem.on(problem.rows[fold != number]), settings, share)
        z[fold == number] = design.applied_to(problem, problem.rows[fold == number]).rows.X @ weights
    cases = f"all {len(y):,} usable {model.unit}s"
    source = f"{cases}, each scored by a fit that never saw it ({how_many}-fold cross-validation)"
    return Evaluation(Judged(y, z), problem.cases, problem.rows, True, source)


def lost_by_split(problem: Problem, model: Model) -> str:
    """What the model could not learn from its side of a split, or ""."""
    features, apart, said = model.recipe.features, problem.apart, []
    used, unit = {feature.name for feature in features}, model.unit
    if dropped := [column.name for column in problem.columns if column.name not in used]:
        said.append(f"The model leaves out {names(dropped)}: constant or redundant in the {unit}s that it learns from.")
    for feature in features:
        column = problem.table[feature.name]
        if isinstance(feature, Category) and (new := ((feature.read(column) < 0) & ~column.missing)[apart].sum()):
            said.append(f"{quoted(feature.name)} has a level new to the model in {count(int(new), unit)}.")
    return " ".join(said)


def _on(problem: Problem, model: Model, rows: Ints, held_out: bool, source: str, progress: Progress) -> Evaluation:
    z = model.log_odds(model.recipe.read(problem.table, rows), len(rows), progress)
    return Evaluation(Judged(problem.y[rows], z), problem.cases, rows, held_out, source)


def _own(rows: int, unit: str) -> str:
    return f"its own {count(rows, unit)}, which flatter it"


def _apart(problem: Problem, settings: Settings) -> str:
    apart = f"the {count(len(problem.apart), problem.cases.unit)} that the split sets apart"
    return around(
        problem.cases.where(settings.learn_from),
        lambda where: f"{apart}. The model learned only from the {len(problem.rows):,} where {where}",
    )
