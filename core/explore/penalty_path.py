"""What each strength of a penalty does to the weights, and to the loss on rows that were held out."""

from dataclasses import dataclass, replace

import numpy as np

from ..fitting.penalised import path
from ..models.tuning import Tuning, penalised_design, tune
from ..prepare.problem import Problem
from ..settings import RULES, Settings
from ..types import Floats, Progress, part, silent
from ..words import figure


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """Each array has an entry for every strength, from the weakest up."""

    penalty: str
    strengths: Floats
    losses: Floats  # held out
    errors: Floats
    weights: Floats  # by strength and term, without the bias. Each is per standard deviation of its term.
    names: list[str]
    tuning: Tuning

    def place_of(self, strength: float) -> int:
        return int(np.searchsorted(self.strengths, strength))

    def verdict(self, strength: float) -> str:
        """How one of its strengths compares with the best."""
        tuning = self.tuning
        if not tuning.fold_count:
            return tuning.note
        best, own = (self.losses[self.place_of(one)] for one in (tuning.best, strength))
        said = f"λ = {figure(tuning.best)} does best on held-out rows, with a log loss of {best:.3f}."
        if strength != tuning.best:
            said += f" Yours, {figure(strength)}, gives {own:.3f}."
        if tuning.best == RULES["strength"].high:
            return f"{said} That is the strongest allowed. Standardised features would need less."
        if tuning.best == tuning.strengths[0]:
            return f"{said} That is the strongest tried: these terms help little, if at all."
        if tuning.best == tuning.strengths[-1]:
            return f"{said} That is the weakest tried: these rows need little or no penalty."
        return said


def penalty_path(problem: Problem, settings: Settings, tuning: Tuning, progress: Progress = silent) -> PenaltyPath:
    """At the strengths that `tuning` tried, on all of the problem's rows."""
    design = penalised_design(problem, settings)
    weights = path(design.rows, tuning.strengths, settings.penalty == "l1", progress)[:, 1:]
    weights *= [column.std() for column in design.rows.X.T[1:]]
    strengths, losses, errors = tuning.strengths[::-1], tuning.losses[::-1], tuning.errors[::-1]
    return PenaltyPath(settings.penalty, strengths, losses, errors, weights[::-1], design.recipe.names[1:], tuning)


def including(found: PenaltyPath, problem: Problem, settings: Settings, progress: Progress = silent) -> PenaltyPath:
    """With the settings' own strength too, judged on the same folds."""
    strength = settings.l1 + settings.l2
    if strength in found.strengths:
        return found
    tried = tune(problem, settings, part(progress, 0, 0.8), np.array([strength]))
    own, place = penalty_path(problem, settings, tried, part(progress, 0.8, 1)), found.place_of(strength)
    arrays = ("strengths", "losses", "errors", "weights")
    return replace(found, **{n: np.insert(getattr(found, n), place, getattr(own, n)[0], axis=0) for n in arrays})
