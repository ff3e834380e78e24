"""What training learned: everything needed to score new rows, and to describe the coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..errors import InputError
from ..fitting.objective import Rows, sigmoid
from ..fitting.profile import Z_95 as Z_95
from ..fitting.profile import information, profile_intervals, profile_tests
from ..fitting.refits import Refits
from ..notes import Kind, of_kind
from ..prepare.design import Design, learn_design
from ..prepare.features import Input
from ..prepare.outcome import Outcome
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe
from ..settings import Settings
from ..types import Floats, Ints, Mask, Progress, part, silent
from ..words import percent
from .offsets import ROWS_FOR_OVERLAP
from .profile_budget import LITTLE_INFORMATION, firth_seconds, is_quick, plain_seconds, thinnest_affordable
from .shares import Shares
from .training_summary import TrainingSummary, from_the_recipe, knows_its_means, summarise

Method = Literal["gradient descent", "maximum likelihood", "Firth", "penalised"]
COLUMNS = pd.Index(["estimate", "std_error", "z", "p_value", "low", "high", "odds_ratio", "odds_low", "odds_high"])


@dataclass(frozen=True, eq=False)
class Fitted:
    recipe: Recipe
    outcome: Outcome
    weights: Floats  # as trained, on the recipe's terms, the bias first
    method: Method
    row_count: int
    deviance: float
    null_deviance: float
    threshold: float = 0.5
    seed: int = 1
    notes: tuple[str, ...] = ()
    covariance: Floats | None = None  # of the weights; only a best fit has one
    saved_profile: Floats | None = None  # p, low and high for each coefficient; NaN where Wald's figure stands
    rows: Rows | None = None  # kept by Firth's fit alone, to work out its intervals on demand. Never saved.
    penalty: str = "none"
    strength: float = 0.0  # the λ that was used
    problem: Problem | None = None  # the rows that it learned from, for refits and its summary. Never saved.
    settings: Settings | None = None  # those that a best fit was asked for with. Never saved.
    saved_summary: TrainingSummary | None = None
    small_design: Design | None = None  # kept by a best fit where making it again would take longer than its refits

    @property
    def title(self) -> str:
        return {"gradient descent": "My run", "maximum likelihood": "Best fit"}.get(
            self.method, f"Best fit ({self.method})"
        )

    @property
    def former_names(self) -> dict[str, str]:
        """What the training file called each column that the user renamed."""
        pairs = [
            (self.outcome.column, self.outcome.former_name),
            (self.outcome.counting.column, self.outcome.former_counting_name),
            *((f.name, f.former_name) for f in self.recipe.features),
        ]
        return {name: former for name, former in pairs if former}

    @property
    def unit(self) -> str:
        """What `row_count` counts."""
        return self.outcome.counting.unit

    def cautions(self, kind: Kind) -> list[str]:
        return of_kind(self.notes, kind)

    def log_odds(self, inputs: Sequence[Input], rows: int, progress: Progress = silent) -> Floats:
        z = np.empty(rows)
        size = max(250_000 // len(self.weights), 1000)
        with np.errstate(over="ignore", invalid="ignore"):  # an absurd value raised to a power
            for at in range(0, rows, size):
                block = [values[at : at + size] for values in inputs]
                z[at : at + size] = self.recipe.matrix(block, min(size, rows - at)) @ self.weights
                progress(at / rows)
        return z

    def probability_of(self, case: Sequence[Input]) -> float:
        return float(sigmoid(self.log_odds(case, 1))[0])

    @property
    def has_summary(self) -> bool:
        """False for a model from a file older than version 4."""
        return self.saved_summary is not None or self.problem is not None

    @cached_property
    def training_summary(self) -> TrainingSummary:
        """Made when first needed, so that fitting never waits for it."""
        if self.problem is not None:
            return summarise(self.recipe, self.weights, self.problem)
        return self.saved_summary or from_the_recipe(self.recipe, self.weights, self.row_count)

    @cached_property
    def shares(self) -> Shares:
        return Shares(self.recipe, self.weights, np.array(self.training_summary.term_means))

    @cached_property
    def knows_its_average(self) -> bool:
        return self.has_summary or knows_its_means(self.recipe)

    @property
    def reason_basis(self) -> str:
        """What reasons are measured from."""
        chance = percent(float(sigmoid(np.array(self.shares.start))))
        there = f"whose probability of {self.outcome.names[1]} is {chance}"
        basis = f"Reasons are measured from the average training {self.unit}, {there}."
        if not self.knows_its_average:
            basis = f"This older file lacks some means, so reasons are measured from a row of medians, {there}."
        if not self.has_summary and self.covariance is None and len(self.recipe.features) > 1:
            basis += f" It cannot tell whether features overlap, except in a file of {ROWS_FOR_OVERLAP} rows or more."
        return basis

    @property
    def why_no_tests(self) -> str:
        """Empty for a fit that has standard errors."""
        if self.method == "gradient descent":
            return "A run has no tests or intervals: they need the exact optimum, which is Best fit with no penalty."
        if self.covariance is None:
            return (
                "A penalised fit has no tests or intervals: the penalty shrinks every weight on purpose, so they "
                "would mislead. Only a fit with no penalty has them."
            )
        return ""

    @property
    def why_no_refits(self) -> str:
        """Empty for a fit that can be made again with some weights held, as a likelihood ratio needs."""
        if self.why_no_tests or self.problem is not None:
            return self.why_no_tests
        return "A saved model does not hold its rows, and this needs to refit them. Fit the model to its data again."

    def design(self, progress: Progress = silent) -> Design:
        """That of the best fit with no penalty."""
        if self.problem is None:
            raise InputError(self.why_no_refits)
        return self.small_design or learn_design(self.problem, self.problem.rows, progress=progress)

    def refits(self, rows: Rows | None = None) -> Refits:
        """`rows` are its own, for a caller that has made them again already."""
        if self.covariance is None or self.problem is None:
            raise InputError(self.why_no_refits)
        rows = self.rows or rows or self.design().rows
        return Refits.of(rows, self.weights, self.covariance, self.method == "Firth")

    @property
    def refit_seconds(self) -> float:
        """Roughly how long one coefficient's profile takes on a laptop."""
        if self.method == "Firth":
            return firth_seconds(self.row_count, self._information)
        return plain_seconds(self.row_count, len(self.weights))

    @cached_property
    def is_thin(self) -> Mask:
        """The coefficients of Firth's fit that rest on too few rows for Wald's test and interval."""
        return self._information < LITTLE_INFORMATION

    @cached_property
    def is_rough(self) -> Mask:
        """The coefficients left with Wald's interval though they are thin, or because their profile failed."""
        is_profiled = _has_interval(self.profile, len(self.weights))
        all_were_tried = self.method == "maximum likelihood" and is_profiled.any()
        return np.asarray(~is_profiled & (self.is_thin | all_were_tried))

    @cached_property
    def _information(self) -> Floats:
        if self.rows is None or self.why_no_refits:
            return np.full(len(self.weights), np.inf)
        return information(self.refits(), self.recipe.to_own_units)

    @cached_property
    def profile(self) -> Floats | None:
        return self.refined().saved_profile

    @property
    def has_profile(self) -> bool:
        """Whether `profile` is at hand, with no waiting."""
        return self.rows is None or self.saved_profile is not None or "profile" in vars(self)

    def refined(self, progress: Progress = silent) -> Self:
        """Firth's fit with the profile of its thinnest terms, as many as are quick. A small fit gets them all."""
        if self.rows is None or self.why_no_refits or self.saved_profile is not None:
            return self
        if is_quick(len(self.rows), len(self.weights)):
            return self.with_profile(progress)
        return self._profiled(thinnest_affordable(self.row_count, self._information), progress)

    def unrefined(self) -> Self:
        """With Wald's figures throughout."""
        return replace(self, saved_profile=np.full((len(self.weights), 3), np.nan))

    def with_profile(self, progress: Progress = silent) -> Self:
        """With every interval from the profile likelihood, however long that takes. Firth's p-values follow too."""
        if self.saved_profile is None:
            return self._profiled(np.arange(len(self.weights)), progress)
        return self._profiled(np.flatnonzero(np.isnan(self.saved_profile[:, 1:]).any(axis=1)), progress)

    def _profiled(self, places: Ints, progress: Progress) -> Self:
        found = np.full((len(self.weights), 3), np.nan) if self.saved_profile is None else self.saved_profile.copy()
        if places.size:
            refits, contrasts = self.refits(self.rows or self.design(progress).rows), self.recipe.to_own_units[places]
            found[places, 1:] = profile_intervals(refits, contrasts, part(progress, 0, 0.8))
            if self.method == "Firth":  # an ordinary fit keeps Wald's p, as in R's summary
                found[places, 0] = profile_tests(refits, contrasts, part(progress, 0.8, 1))
        return replace(self, saved_profile=found)

    @cached_property
    def estimates(self) -> Floats:
        """The coefficients alone, which never wait for a profile."""
        return self.recipe.to_own_units @ self.weights

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """By term, in the data's own units. A figure that would not be valid for this model is NaN."""
        return self._table(self.recipe.to_own_units, self.profile)

    @cached_property
    def standardised_coefficients(self) -> pd.DataFrame:
        """The weights as trained."""
        return self._table(np.eye(len(self.weights)), self._standardised_profile)

    @property
    def _standardised_profile(self) -> Floats | None:
        """An interval carries over to a weight that is just a multiple of its coefficient."""
        if self.profile is None:
            return None
        change = self.recipe.to_own_units
        rescaled = np.column_stack([self.profile[:, 0], self.profile[:, 1:] / change.diagonal()[:, None]])
        return np.where(np.count_nonzero(change, axis=1)[:, None] == 1, rescaled, np.nan)

    def interval_methods(self, standardised: bool = False) -> pd.Series:
        """By term: "Wald", "profile", or "" for a model that has no intervals."""
        profile = self._standardised_profile if standardised else self.profile
        methods = np.where(_has_interval(profile, len(self.weights)), "profile", "" if self.why_no_tests else "Wald")
        return pd.Series(methods, pd.Index(self.recipe.names, name="term"), name="interval")

    @np.errstate(all="ignore")  # an odds ratio can overflow, and is then rightly infinite
    def _table(self, change: Floats, profile: Floats | None) -> pd.DataFrame:
        estimate, error = change @ self.weights, np.full(len(change), np.nan)
        if self.covariance is not None:
            error = np.sqrt(np.maximum(((change @ self.covariance) * change).sum(axis=1), 0))
        z = estimate / error
        p_value, low, high = 2 * ndtr(-np.abs(z)), estimate - Z_95 * error, estimate + Z_95 * error
        if profile is not None:
            z, p_value = np.where(np.isnan(profile[:, 0]), (z, p_value), (np.full(len(z), np.nan), profile[:, 0]))
            low, high = np.where(_has_interval(profile, len(z)), profile[:, 1:].T, (low, high))
        odds = np.exp([estimate, low, high])

        values = np.column_stack([estimate, error, z, p_value, low, high, *odds])
        return pd.DataFrame(values, pd.Index(self.recipe.names, name="term"), COLUMNS.copy())


def _has_interval(profile: Floats | None, size: int) -> Mask:
    return np.zeros(size, bool) if profile is None else np.asarray(~np.isnan(profile[:, 1:]).any(axis=1))


def null_deviance(y: Floats) -> float:
    """The deviance of giving every row the share of positives as its probability."""
    share = float(y.sum()) / len(y)
    return float(-2 * len(y) * (share * np.log(share) + (1 - share) * np.log1p(-share)))
