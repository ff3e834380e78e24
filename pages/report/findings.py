"""What a visitor's report draws on: the results of the other pages, as those pages show them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from core import InputError, Model, Run
from core.evaluate.comparison import Comparison
from core.evaluate.held_out import Evaluation
from core.evaluate.judging import NEEDS_A_SECOND_FILE
from core.explain.importance import Importance
from core.explain.odds_ratios import Steps
from core.explain.overlap import Overlap
from core.explain.paper import PaperTable
from core.explain.saved import StandIn
from core.exports.report.document import Block
from core.exports.report.findings import Findings
from core.figures.look import Look
from core.notes import all_worded
from core.prepare.recipe import Factor
from core.settings import DEFAULTS
from core.text_table import TextTable
from core.types import Progress, silent
from pages.evaluate.compare import BASELINE
from ui.player.staging import look_of, with_what_is_held
from ui.session import explaining
from ui.session.answers import ANSWER_HEADER, answer_rows, answers_note
from ui.session.cache import Halted, Job
from ui.session.comparing import Lineup, has_rivals, lineup
from ui.session.gaining import COST_OF_A_TRY, VALUE_OF_A_HIT
from ui.session.judging import evaluation, judge_in_use
from ui.session.keeping import kept_as
from ui.session.results import my_run, predicting_model, scored_title, uses_saved
from ui.session.visitor import Visitor
from ui.session.work import Page, Work


@dataclass(frozen=True)
class Reporter(Visitor):
    """Its jobs share the report's one progress bar and Stop button. The click was the user's word to start them."""

    progress: Progress = silent

    def compute[Value](self, job: Job, doing: str, make: Callable[[Progress], Value], seconds: float = 0) -> Value:
        return self.cache.remember(job, lambda: make(self.progress))


@dataclass(frozen=True)
class PlaygroundReporter(Reporter):
    """What the Playground leaves out until the user's word, the report leaves out too."""

    def compute[Value](self, job: Job, doing: str, make: Callable[[Progress], Value], seconds: float = 0) -> Value:
        if job.kind in ("pin", "landscape") and not self.cache.find(job):
            self._check_wanted(job, doing, seconds)
        return super().compute(job, doing, make, seconds)


@dataclass(eq=False)
class PageFindings(Findings):
    me: Visitor = field(kw_only=True)

    def on(self, page: Page) -> Visitor:
        """Each page has its own knobs, such as the kind of interval."""
        me = self.me
        return Reporter(me.work.showing(page=page), me.cache, me.screen, me.browser, self.progress)

    @property
    def has_run(self) -> bool:
        return self.has_rows

    @cached_property
    def run(self) -> Run:
        return my_run(self.on("playground"))

    @cached_property
    def look(self) -> Look:
        run, me = self.run, self.me
        me = PlaygroundReporter(me.work.showing(page="playground"), me.cache, me.screen, me.browser, self.progress)
        try:
            return look_of(me, run)[0]
        except Halted:
            return look_of(with_what_is_held(me), run)[0]

    @property
    def why_no_judge(self) -> str:
        if not self.has_rows:
            return "" if scored_title(self.me) else NEEDS_A_SECOND_FILE
        lacks = {"second": not self.me.work.second, "split": not self.settings.learn_from}
        return "Evaluate is still waiting for the rows to judge by." * lacks.get(judge_in_use(self.me), False)

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluation(self.on("evaluate"))

    @cached_property
    def stand_in(self) -> StandIn | None:
        return None if self.has_rows else explaining.stand_in_rows(self.on("explain"))

    @cached_property
    def ranked(self) -> list[Importance]:
        return explaining.standing(self.on("explain"), self.model).ranked

    @cached_property
    def overlaps(self) -> dict[Factor, Overlap]:
        return explaining.standing(self.on("explain"), self.model).overlaps

    @cached_property
    def with_intervals(self) -> Model:
        """The cache's copy may date from another threshold."""
        found = explaining.with_intervals(self.on("explain"), self.model)
        return replace(found, threshold=self.model.threshold, seed=self.model.seed)

    @cached_property
    def steps(self) -> Steps:
        return explaining.steps(self.on("explain"), self.model)

    @cached_property
    def paper(self) -> PaperTable:
        me, model = self.on("explain"), self.with_intervals
        return explaining.odds_table(me, model, explaining.tests(me, model))

    @property
    def has_comparison(self) -> bool:
        kept = self.me.study.kept
        if self.has_rows:
            return len(kept) + (not kept_as(self.me)) > 1
        try:
            return bool(kept) and has_rivals(self.on("evaluate"))
        except InputError:  # its file cannot judge it
            return False

    @cached_property
    def _lineup(self) -> Lineup:
        return lineup(self.on("evaluate"))

    @cached_property
    def comparison(self) -> Comparison:
        found, chosen = self._lineup.comparison, BASELINE.of(self.on("evaluate"))
        if found is None:
            raise InputError(" ".join(all_worded(self._lineup.faults, self.in_full)))
        name = next((name for name, number in self.model_numbers.items() if number == chosen), found.baseline)
        return replace(found, baseline=name)

    @cached_property
    def model_numbers(self) -> dict[str, int]:
        return self._lineup.numbers

    @cached_property
    def comparison_faults(self) -> list[str]:
        return self._lineup.faults

    @property
    def other_names(self) -> list[str]:
        second = self.me.work.second
        return ["Current", *(kept.name for kept in self.me.study.kept), *([second.name] if second else [])]


def findings(me: Visitor) -> PageFindings:
    is_saved, value = uses_saved(me), VALUE_OF_A_HIT.of(me)
    return PageFindings(
        made=made_by(me),
        settings=DEFAULTS if is_saved else me.settings,
        with_rows=me.work.report.rows_of == rows_mark(me.work),
        prices=(value, COST_OF_A_TRY.of(me)) if value else None,
        source="" if is_saved else me.source.name if me.source else me.dataset.title,
        credit="" if is_saved or me.source else me.dataset.credit,
        answers=_answers(me.work),
        digits=explaining.digits(me.at(me.work.showing(page="explain"))),
        is_public=not (is_saved or me.source or me.work.second),
        me=me,
    )


def made_by(me: Visitor) -> Model | Run:
    return predicting_model(me) if uses_saved(me) or me.settings.model == "best" else my_run(me)


def rows_mark(work: Work) -> str:
    """Tells apart the files whose rows a report could show, and says nothing about them."""
    return hashlib.sha256(repr((work.table_mark, work.second and work.second.files)).encode()).hexdigest()[:16]


def _answers(work: Work) -> list[Block]:
    rows = answer_rows(work.answers)
    return [TextTable(ANSWER_HEADER, rows, "The lessons' questions", note=answers_note(work.answers))] if rows else []
