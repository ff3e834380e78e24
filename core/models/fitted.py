"""What training learned: everything needed to score new rows, and to describe the coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..fitting.firth import profile
from ..fitting.objective import Rows, sigmoid
from ..prepare.features import Input
from ..prepare.outcome import Outcome
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe
from ..types import Floats, Progress, silent
from .notes import Caution, Kind

Method = Literal["gradient descent", "maximum likelihood", "Firth", "penalised"]
Z_95 = float(ndtri(0.975))
COLUMNS = pd.Index(["estimate", "std_error", "z", "p_value", "low", "high", "odds_ratio", "odds_low", "odds_high"])
QUICK_PROFILE = 3e6  # rows × weights³ for which Firth's intervals take well under a second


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
    saved_profile: Floats | None = None
    rows: Rows | None = None  # kept by Firth's fit alone, to work out its intervals on demand. Never saved.
    penalty: str = "none"
    strength: float = 0.0  # the λ that was used
    problem: Problem | None = None  # what a best fit was made from, for tests that refit it. Never saved.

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
        return [note for note in self.notes if isinstance(note, Caution) and note.kind == kind]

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

    @cached_property
    def profile(self) -> Floats | None:
        """Firth's p-values and intervals, where they are saved or quick to work out."""
        quick = self.rows is not None and len(self.rows) * len(self.weights) ** 3 <= QUICK_PROFILE
        return self.with_profile().saved_profile if quick else self.saved_profile

    def with_profile(self, progress: Progress = silent) -> Self:
        """This model with its penalised-likelihood tests and intervals, however long they take."""
        if self.rows is None or self.covariance is None or self.saved_profile is not None:
            return self
        found = profile(self.rows, self.weights, self.covariance, self.recipe.to_own_units, progress)
        return replace(self, saved_profile=found)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """By term, in the data's own units. A figure that would not be valid for this model is NaN."""
        return self._table(self.recipe.to_own_units, self.profile)

    @cached_property
    def standardised_coefficients(self) -> pd.DataFrame:
        """The weights as trained."""
        return self._table(np.eye(len(self.weights)), None)

    @np.errstate(all="ignore")  # an odds ratio can overflow, and is then rightly infinite
    def _table(self, change: Floats, tested: Floats | None) -> pd.DataFrame:
        estimate = change @ self.weights
        error = z = p_value = low = high = np.full(len(estimate), np.nan)
        if self.covariance is not None:
            error = np.sqrt(np.maximum(((change @ self.covariance) * change).sum(axis=1), 0))
        if self.method == "maximum likelihood":
            z = estimate / error
            p_value, low, high = 2 * ndtr(-np.abs(z)), estimate - Z_95 * error, estimate + Z_95 * error
        elif tested is not None:
            p_value, low, high = tested.T
        odds = np.exp([estimate, low, high])

        values = np.column_stack([estimate, error, z, p_value, low, high, *odds])
        return pd.DataFrame(values, pd.Index(self.recipe.names, name="term"), COLUMNS.copy())


def null_deviance(y: Floats) -> float:
    """The deviance of giving every row the share of positives as its probability."""
    share = float(y.sum()) / len(y)
    return float(-2 * len(y) * (share * np.log(share) + (1 - share) * np.log1p(-share)))
