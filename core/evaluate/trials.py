"""Fitting and judging several models on the same rows, and testing one against another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from ..errors import InputError
from ..models.best_fit import best_on
from ..models.fitted import Method
from ..models.model import Model
from ..notes import harmless
from ..prepare.cases import Cases
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe
from ..settings import Settings
from ..types import Ints, Mask, Progress, part, silent
from ..words import count, listing, quoted
from .held_out import Evaluation, evaluate_fit
from .nesting import nests_in
from .second_file import Second, on_second_file
from .traits import in_detail

AS_SAVED = harmless("the terms and weights in its file")


@dataclass(frozen=True, eq=False)
class Trial:
    """What a comparison keeps of one model. It holds no design matrix, so several fit in memory."""

    recipe: Recipe
    method: Method | None  # None for a saved model, which was fitted elsewhere
    deviance: float
    evaluation: Evaluation
    what: str = AS_SAVED  # its features, shapes and penalty
    learned_from: Cases | None = None

    @classmethod
    def of(cls, model: Model, evaluation: Evaluation) -> Trial:
        assert model.settings and model.problem
        what = in_detail(model.settings, model.problem)
        return cls(model.recipe, model.method, model.deviance, evaluation, what, model.problem.cases)

    @property
    def terms(self) -> int:
        return len(self.recipe.terms)

    @property
    def is_likeliest(self) -> bool:
        """AIC and the likelihood-ratio test hold only at the likelihood's maximum."""
        return self.method == "maximum likelihood"

    @property
    def aic(self) -> float:
        return self.deviance + 2 * (self.terms + 1) if self.is_likeliest else np.nan


@dataclass(frozen=True)
class RatioTest:
    smaller: str
    larger: str
    chi2: float
    df: int  # 0: they are one model, written in two ways

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.df, self.chi2)) if self.df else np.nan


def on_shared_rows(problems: Mapping[str, Problem]) -> tuple[dict[str, Problem], list[str]]:
    """Problems of one table and outcome, each with the rows and folds that all can use; and a note if any lost rows."""
    first, everyone = next(iter(problems.values())), problems.values()
    unit, size = first.cases.unit, len(first.y)
    learning = in_all([problem.rows for problem in everyone], size)
    rows, apart = first.rows[learning[first.rows]], first.apart[in_all([p.apart for p in everyone], size)[first.apart]]
    advice = "Compare models that keep the same rows, or fill the missing values."
    if absent := first.cases.absent_class(learning):
        lack = f"that is {quoted(absent)}" if rows.size else "to learn from"
        raise InputError(f"These models share no {unit} {lack}. {advice}")
    if first.apart.size and not apart.size:
        raise InputError(f"These models share no {unit} to judge by. {advice}")

    shared = {n: replace(p, rows=rows, apart=apart, shuffled_last=first.shuffled_last) for n, p in problems.items()}
    alone = {name: len(problem.rows) + len(problem.apart) for name, problem in problems.items()}
    if max(alone.values()) == len(rows) + len(apart):
        return shared, []
    return shared, [
        harmless(
            f"These models would use different {unit}s, so all were refitted and judged on the "
            f"{count(len(rows) + len(apart), unit)} that they share. Alone, "
            f"{listing(f'{quoted(name)} has {own:,}' for name, own in alone.items())}."
        )
    ]


def in_all(indexes: list[Ints], size: int) -> Mask:
    return np.asarray(np.logical_and.reduce([np.bincount(index, minlength=size) > 0 for index in indexes]))


def tried(problem: Problem, settings: Settings, second: Second | None = None, progress: Progress = silent) -> Trial:
    """The best fit, judged on the second file if there is one, and otherwise as the settings say."""
    model, rest = best_on(problem, settings, part(progress, 0, 0.25)), part(progress, 0.25, 1)
    if second:
        return Trial.of(model, on_second_file(model, second, (problem.cases, problem.rows), rest))
    return Trial.of(model, evaluate_fit(problem, model, settings, rest))


def are_nested(first: Trial, second: Trial, problem: Problem, progress: Progress = silent) -> bool:
    """Whether a likelihood-ratio test is valid between two models that were fitted on the problem's rows."""
    small, large = sorted((first, second), key=lambda trial: trial.terms)
    if not (small.is_likeliest and large.is_likeliest):
        return False
    return nests_in(small.recipe, large.recipe, problem.table, problem.rows, progress)


def ratio_test(trials: Mapping[str, Trial], nested: tuple[str, str]) -> RatioTest:
    smaller, larger = sorted(nested, key=lambda name: trials[name].terms)
    small, large = trials[smaller], trials[larger]
    return RatioTest(smaller, larger, max(small.deviance - large.deviance, 0.0), large.terms - small.terms)
