"""All that a report can draw on. Each result is worked out when a part first asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...errors import InputError
from ...evaluate.comparison import Comparison
from ...evaluate.held_out import Evaluation
from ...evaluate.judging import NEEDS_A_SECOND_FILE, evaluation_of
from ...explain.crude import crude_ratios
from ...explain.importance import Importance, importances
from ...explain.odds_ratios import Steps
from ...explain.overlap import Overlap, overlaps, overlaps_from_covariance
from ...explain.paper import PaperTable, paper_table
from ...explain.saved import StandIn, adjusted_table, stand_in, typical_importances
from ...figures.look import PLAIN, Look
from ...models.feature_tests import feature_tests
from ...models.model import Model
from ...models.run import Run
from ...prepare.features import Input
from ...prepare.problem import Problem
from ...prepare.recipe import Factor
from ...settings import Settings
from ...tables.table import Table
from ...types import Floats, Progress, silent
from .document import Block


@dataclass(eq=False)
class Findings:
    """The app has a subclass, which takes from its cache what the pages have worked out already."""

    made: Model | Run
    settings: Settings  # those that it was made with
    with_rows: bool = False  # the user has asked for individual rows
    second: Table | None = None
    compared: Comparison | None = None
    prices: tuple[float, float] | None = None  # the value of a hit, and the cost of a try
    source: str = ""  # the data's name
    credit: str = ""
    answers: Sequence[Block] = ()
    digits: int = 0  # significant ones, or 0 for the usual rounding
    progress: Progress = silent
    is_public: bool = False  # all the data are built into the app

    @property
    def in_full(self) -> bool:
        """Whether notes, small groups and extreme values stand as they are."""
        return self.with_rows or self.is_public

    @property
    def model(self) -> Model:
        return self.made.model if isinstance(self.made, Run) else self.made

    @property
    def is_run(self) -> bool:
        return isinstance(self.made, Run)

    @property
    def has_rows(self) -> bool:
        return self.is_run or self.model.problem is not None

    @cached_property
    def problem(self) -> Problem:
        """With only the rows that the model was made from."""
        if isinstance(self.made, Run):
            return self.made.setup.training_problem
        assert self.made.problem is not None
        return self.made.problem

    @cached_property
    def inputs(self) -> list[Input]:
        return self.model.recipe.read(self.problem.table, self.problem.rows)

    @cached_property
    def X(self) -> Floats:
        return self.model.recipe.matrix(self.inputs, len(self.problem.rows))

    @property
    def has_run(self) -> bool:
        return self.is_run

    @cached_property
    def run(self) -> Run:
        assert isinstance(self.made, Run)
        return self.made

    @cached_property
    def look(self) -> Look:
        return PLAIN

    @property
    def why_no_judge(self) -> str:
        return "" if self.has_rows or self.second is not None else NEEDS_A_SECOND_FILE

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluation_of(self.made, self.second, self.progress)

    @cached_property
    def stand_in(self) -> StandIn | None:
        """The rows that a saved model's effects are averaged over."""
        if self.has_rows or self.second is None:
            return None
        try:
            return stand_in(self.model, self.model.predict(self.second, progress=self.progress), "the second file")
        except InputError:  # the evaluation says why
            return None

    @cached_property
    def ranked(self) -> list[Importance]:
        if self.has_rows:
            return importances(self.model, self.inputs, self.X, self.progress)
        if self.stand_in:
            return importances(self.model, *self.stand_in.rows, self.progress)
        return typical_importances(self.model, self.progress)

    @cached_property
    def overlaps(self) -> dict[Factor, Overlap]:
        return overlaps(self.model, self.inputs, self.X) if self.has_rows else overlaps_from_covariance(self.model)

    @cached_property
    def with_intervals(self) -> Model:
        return self.model.refined(self.progress) if self.model.method == "Firth" else self.model

    @cached_property
    def steps(self) -> Steps:
        return {}

    @cached_property
    def paper(self) -> PaperTable:
        model = self.with_intervals
        if not self.has_rows:
            return adjusted_table(model, self.overlaps, self.steps)
        is_profiled = model.method != "Firth" and "profile" in set(model.interval_methods())
        crude = crude_ratios(model.recipe, self.problem, is_profiled, self.progress)
        tests = None if model.why_no_refits else feature_tests(model, self.progress)
        return paper_table(model, crude, tests, self.overlaps, self.steps)

    @property
    def has_comparison(self) -> bool:
        return self.compared is not None

    @cached_property
    def comparison(self) -> Comparison:
        assert self.compared is not None
        return self.compared

    @cached_property
    def model_numbers(self) -> dict[str, int]:
        """By name. They give the compared models their colours."""
        return {name: number for number, name in enumerate(self.comparison.trials)}

    @cached_property
    def comparison_faults(self) -> list[str]:
        return []

    @property
    def other_names(self) -> list[str]:
        """Of files and models, which messages may quote."""
        return list(self.compared.trials) if self.compared else []

    def if_used[Value](self, kind: type[Value]) -> Value | None:
        """The evaluation, comparison or paper's table, if a part has worked it out."""
        results = (vars(self).get(name) for name in ("evaluation", "comparison", "paper"))
        return next((result for result in results if isinstance(result, kind)), None)
