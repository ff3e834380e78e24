"""Choosing a penalty's strength by cross-validation."""

from dataclasses import dataclass

import numpy as np

from ..fitting.objective import Rows, cross_entropy
from ..fitting.penalised import path
from ..fitting.strengths import strengths_for
from ..notes import harmless
from ..prepare.design import Design, learn_design
from ..prepare.problem import Problem, folds
from ..prepare.recipe import Recipe
from ..settings import Settings
from ..types import Floats, Ints, Progress, part, silent
from ..words import figure

FOLDS = 5
# A row's loss counts up to that of the smallest probability beside 1, as in scikit-learn's log loss. Without a limit,
# one mistyped value would choose the strength.
WORST_LOSS = float(-np.log(np.finfo(float).eps))
SCORED_CELLS = 100_000  # rows by strengths, so that they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Tuning:
    strengths: Floats  # from the strongest down
    losses: Floats  # the mean log loss of rows that each fit never saw; NaN without folds
    errors: Floats  # its standard error
    fold_count: int  # 0 if a class has one row, which cannot be both learned from and held out
    row_count: int

    @property
    def best(self) -> float:
        """Of equally good strengths, the strongest. Without folds, scikit-learn's usual C = 1."""
        return float(self.strengths[self.losses.round(12).argmin()]) if self.fold_count else 1 / self.row_count

    @property
    def note(self) -> str:
        return harmless(self._how_chosen, kind="tuning")

    @property
    def _how_chosen(self) -> str:
        chosen = f"λ = {figure(self.best)}"
        if not self.fold_count:
            return f"Cross-validation needs two of each class, so {chosen} is a usual value: a summed-loss λ of 1."
        return (
            f"Of {len(self.strengths)} strengths from {figure(self.strengths[-1])} to {figure(self.strengths[0])}, "
            f"{chosen} had the lowest log loss in {self.fold_count}-fold cross-validation."
        )


def fold_count(y: Floats) -> int:
    """Every fold needs a row of each class. With fewer than two folds there is no cross-validation."""
    return min(FOLDS, int(y.sum()), int(len(y) - y.sum()))


def penalised_design(problem: Problem, settings: Settings, progress: Progress = silent) -> Design:
    """A penalty shares the work among redundant terms, so they stay in."""
    return learn_design(problem, problem.rows, settings.standardise, keep_redundant=True, progress=progress)


def tune(problem: Problem, settings: Settings, progress: Progress = silent, strengths: Floats | None = None) -> Tuning:
    """On the problem's rows alone. Scales, levels and fill values are learned again in each fold."""
    lasso, y = settings.penalty == "l1", problem.y[problem.rows]
    progress(0)
    if strengths is None:
        strengths = strengths_for(penalised_design(problem, settings, progress).rows, lasso)
    how_many = fold_count(y)
    if how_many < 2:
        unknown = np.full(len(strengths), np.nan)
        return Tuning(strengths, unknown, unknown, 0, len(y))
    fold, sums = folds(problem, how_many, settings.seed), np.zeros((2, len(strengths)))
    for number in range(how_many):
        share = part(progress, number / how_many, (number + 1) / how_many)
        design = penalised_design(problem.on(problem.rows[fold != number]), settings, share)
        weights = path(design.rows, strengths, lasso, part(share, 0, 0.8))
        held_out = _held_out(design.recipe, problem, problem.rows[fold == number], part(share, 0.8, 1))
        sums += _summed_losses(held_out, weights, part(share, 0.8, 1))
        del design, held_out  # before the next is made
    mean, square = sums / len(y)
    return Tuning(strengths, mean, np.sqrt(np.maximum(square - mean**2, 0) / (len(y) - 1)), how_many, len(y))


def _held_out(recipe: Recipe, problem: Problem, index: Ints, progress: Progress) -> Rows:
    inputs = [problem.values_of(feature, index) for feature in recipe.features]
    return Rows(recipe.matrix(inputs, len(index), progress), problem.y[index])


def _summed_losses(rows: Rows, weights: Floats, progress: Progress) -> Floats:
    """For each row of weights: the sum of the losses, and of their squares."""
    sums, size = np.zeros((2, len(weights))), SCORED_CELLS // len(weights)
    for at in range(0, len(rows), size):
        with np.errstate(over="ignore", invalid="ignore"):  # an absurd value raised to a power
            losses = np.fmin(cross_entropy(weights @ rows.X[at : at + size].T, rows.y[at : at + size]), WORST_LOSS)
        sums += losses.sum(axis=1), np.vecdot(losses, losses)
        progress(at / len(rows))
    return sums


def tuning_seconds(rows: int, terms: int) -> float:
    """Roughly, on a laptop."""
    return rows * (6e-6 + terms * 4e-7 + terms**2 * 1e-9) + min(rows, terms) ** 3 * 3e-8
