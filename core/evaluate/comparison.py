"""`compare`: several models side by side, on the same rows and folds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..display import Display, Displayed
from ..errors import InputError
from ..models.arguments import FOR_FIT, check_columns_are_used, from_arguments
from ..models.model import Model
from ..notes import harmless
from ..prepare.problem import pose
from ..settings import Settings
from ..tables.table import Table
from ..types import Progress, part, silent
from ..words import count, figure, listing, names, quoted
from .held_out import Evaluation
from .metrics import Estimate, Judged
from .paired import NO_DIFFERENCE, auc_difference, log_loss_difference
from .second_file import Second
from .traits import SHARED
from .trials import RatioTest, Trial, are_nested, in_all, on_shared_rows, ratio_test, tried

DISPLAYED = {"terms": "Terms", "aic": "AIC", "log_loss": "Log loss", "auc": "AUC"}
NO_AIC = {
    "Firth": "the classes are separated, so the likelihood has no maximum and the fit is Firth's",
    "penalised": "a penalty holds the weights back, so the number of terms overstates how freely they fit",
    None: "a saved model was fitted on other rows",
}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayed):
    trials: dict[str, Trial]
    judged: dict[str, Judged]  # all on the same rows
    ratio_tests: tuple[RatioTest, ...]
    notes: tuple[str, ...]
    baseline: str

    @classmethod
    def of(cls, trials: dict[str, Trial], nested: Sequence[tuple[str, str]], notes: Sequence[str]) -> Comparison:
        """The first is the baseline."""
        judged, on_rows = _on_the_same_rows({name: trial.evaluation for name, trial in trials.items()})
        tests = tuple(ratio_test(trials, pair) for pair in nested)
        return cls(trials, judged, tests, (*notes, *on_rows), next(iter(trials)))

    def _display(self) -> Display:
        rows = [[str(name), *map(figure, row)] for name, row in self.table[list(DISPLAYED)].iterrows()]
        title = f"A comparison on {count(self.row_count, self.unit)}"
        remarks = [self.verdict, *self.notes, "See .table and .tests."]
        return Display(title, ["Model", *DISPLAYED.values()], rows, remarks)

    def check_is_about(self, model: Model) -> None:
        """A saved model holds no table, so only its outcome can be checked."""
        for cases in filter(None, (trial.learned_from for trial in self.trials.values())):
            if len({(one.column, one.labels, one.counting) for one in (cases.outcome, model.outcome)}) > 1:
                theirs, own = (quoted(one.names[1]) for one in (cases.outcome, model.outcome))
                raise InputError(f"The comparison predicts {theirs}, and not this model's outcome, {own}.")
            if model.problem and not _are_the_same_rows(cases.source, model.problem.cases.source):
                raise InputError("The comparison was made from another table than this model. Use one for both.")

    @property
    def held_out(self) -> bool:
        return all(trial.evaluation.held_out for trial in self.trials.values())

    @property
    def unit(self) -> str:
        return self.trials[self.baseline].evaluation.unit

    @property
    def row_count(self) -> int:
        """Of the rows that judge."""
        return len(self.judged[self.baseline])

    @cached_property
    def log_loss_differences(self) -> dict[str, Estimate]:
        """Each other model's figure less the baseline's."""
        return {name: log_loss_difference(own, self.judged[self.baseline]) for name, own in self._others.items()}

    @cached_property
    def auc_differences(self) -> dict[str, Estimate]:
        return {name: auc_difference(own, self.judged[self.baseline]) for name, own in self._others.items()}

    @property
    def _others(self) -> dict[str, Judged]:
        return {name: judged for name, judged in self.judged.items() if name != self.baseline}

    @cached_property
    def table(self) -> pd.DataFrame:
        """By model. A figure that would not be valid is NaN."""
        rows = []
        for name, trial in self.trials.items():
            row = {"terms": trial.terms, "deviance": trial.deviance, "aic": trial.aic}
            for score, differences in (("log_loss", self.log_loss_differences), ("auc", self.auc_differences)):
                gap = differences.get(name, Estimate(np.nan))
                row[score] = getattr(self.judged[name], score).value
                row |= {f"{score}_difference": gap.value, f"{score}_low": gap.low, f"{score}_high": gap.high}
            rows.append(row)
        return pd.DataFrame(rows, pd.Index(list(self.trials), name="model"))

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A likelihood-ratio test for each model that nests in another."""
        rows = [(test.smaller, test.larger, test.df, test.chi2, test.p_value) for test in self.ratio_tests]
        return pd.DataFrame(rows, columns=["smaller", "larger", "df", "chi2", "p_value"])

    @property
    def without_aic(self) -> list[str]:
        """A sentence for each reason why some have no AIC and no test."""
        groups = {why: [n for n, t in self.trials.items() if t.method == method] for method, why in NO_AIC.items()}
        return [f"No AIC or test for {names(group)}: {why}." for why, group in groups.items() if group]

    @cached_property
    def verdict(self) -> str:
        """Which is better, by the log loss, or that the data cannot tell."""
        if not self.held_out:
            return self._verdict_by_aic
        gaps, baseline = self.log_loss_differences, quoted(self.baseline)
        better = sorted((name for name in gaps if gaps[name].high < 0), key=lambda name: gaps[name].value)
        worse = [name for name in gaps if gaps[name].low > 0]
        same = [name for name in gaps if gaps[name] == NO_DIFFERENCE]
        unclear = [name for name in gaps if name not in (*better, *worse, *same)]
        sentences = []
        if better:
            best = quoted(better[0])
            close = [n for n in better[1:] if not log_loss_difference(self.judged[better[0]], self.judged[n]).high < 0]
            sentences.append(f"{names(better)} predict{'s' * (len(better) == 1)} better than {baseline}.")
            if close:
                sentences.append(f"The data cannot tell {best} from {listing(map(quoted, close), last='or')}.")
            elif better[1:]:
                sentences.append(f"Of these, {best} is the best.")
        if worse:
            sentences.append(f"{baseline} predicts better than {names(worse)}.")
        if unclear:
            others = listing(map(quoted, unclear), last="or")
            sentences.append(f"The data cannot tell whether {others} predicts better or worse than {baseline}.")
        if same:
            sentences.append(f"{names([*same, self.baseline])} give the same probabilities.")
        return " ".join(sentences)

    @property
    def _verdict_by_aic(self) -> str:
        flattered = f"These {self.unit}s cannot tell which predicts better, because the models learned from them."
        aic = {name: trial.aic for name, trial in self.trials.items() if trial.is_likeliest}
        if len(aic) < 2:
            return flattered
        best, following = sorted(aic, key=aic.__getitem__)[:2]
        if (lead := aic[following] - aic[best]) < 2:  # the price of one term
            return f"{flattered} AIC, which charges for each term, hardly separates {names([best, following])}."
        return f"{flattered} AIC, which charges for each term, favours {quoted(best)} by {lead:,.1f}."


def _are_the_same_rows(first: Table, second: Table) -> bool:
    """A file may have been read twice, or have gained a column."""
    shared = set(first.names) & set(second.names)
    return first is second or all(first[name].as_typed.equals(second[name].as_typed) for name in shared)


def _on_the_same_rows(found: dict[str, Evaluation]) -> tuple[dict[str, Judged], list[str]]:
    """Of a second file, one model may take rows that another cannot."""
    first = next(iter(found.values()))
    shared = in_all([one.index for one in found.values()], len(first.cases.y))
    rows = int(shared[first.index].sum())
    if all(len(one.index) == rows for one in found.values()):
        return {name: one.judged for name, one in found.items()}, []
    if not rows:
        raise InputError(f"No {first.unit} of the second file can be scored by all of these models.")
    judged = {n: Judged(one.judged.y[shared[one.index]], one.judged.z[shared[one.index]]) for n, one in found.items()}
    note = f"All are judged on the {count(rows, first.unit)} of the second file that each of them can take."
    return judged, [harmless(note)]


def compare(
    table: Table,
    models: Mapping[str, Mapping[str, Any]],
    *,
    baseline: str | None = None,
    second: Table | None = None,
    own_rows: bool = False,
    settings: Settings | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Comparison:
    """Best fits side by side. `options` are `fit`'s keywords for all of them, and `models` gives each name its own.

    They are judged by cross-validation, unless there is a `second` table, a `learn_from` split, or `own_rows`.
    """
    _check(models, baseline, second)
    chosen, problems = {}, {}
    for name, own in models.items():
        with blaming(name):
            chosen[name] = from_arguments(settings, None, options | dict(own), FOR_FIT)
            chosen[name] = chosen[name].but(judge="own" if own_rows else None)
            problems[name] = pose(table, chosen[name])
            check_columns_are_used(problems[name], dict(own))
        if (second is not None) + bool(own_rows) + bool(chosen[name].learn_from) > 1:
            raise InputError("Give only one of second, own_rows and learn_from: each says which rows judge the models.")
    problems, notes = on_shared_rows(problems)

    trials = {}
    for done, (name, problem) in enumerate(problems.items()):
        with blaming(name):
            share = part(progress, done / len(models), (done + 1) / len(models))
            trials[name] = tried(problem, chosen[name], None if second is None else Second(second), share)
    nested = [(a, b) for a, b in combinations(trials, 2) if are_nested(trials[a], trials[b], problems[a])]
    notes += dict.fromkeys(note for trial in trials.values() for note in trial.evaluation.notes)
    found = Comparison.of(trials, nested, notes)
    return found if baseline is None else replace(found, baseline=baseline)


def _check(models: Mapping[str, Mapping[str, Any]], baseline: str | None, second: Table | None) -> None:
    is_named = isinstance(models, Mapping) and all(isinstance(name, str) for name in models)
    if not is_named or len(models) < 2 or not all(isinstance(own, Mapping) for own in models.values()):
        raise InputError('Give two or more models by name, such as {"line": {}, "curve": {"degree": 2}}.')
    if common := [name for name in (*SHARED, "seed") if any(name in own for own in models.values())]:
        raise InputError(f"All the models must have the same {listing(common)}. Give that once, as a keyword.")
    if baseline is not None and baseline not in models:
        raise InputError(f"The baseline must be {listing(map(quoted, models), last='or')}.")
    if not isinstance(second, Table | None):
        raise InputError("Pass the second file through read_table first.")


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Says which model a fault belongs to. A question is about the file, and stays as it is."""
    try:
        yield
    except InputError as error:
        if error.answers:
            raise
        raise InputError(f"{quoted(name)} cannot be compared. {error}") from None
