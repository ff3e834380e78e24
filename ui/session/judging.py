"""The rows that judge the model in use, and how it does on them."""

from dataclasses import replace

from core import InputError, Model
from core.evaluate.held_out import Evaluation, evaluate_fit, evaluate_run, judge_of
from core.evaluate.second_file import Second, on_second_file
from core.prepare.cases import Cases
from core.settings import RULES
from core.types import Ints
from core.words import quoted

from .cache import Job
from .choices import Set, change
from .edit import Edit
from .results import (
    best_fit,
    chosen_job,
    my_run,
    predicting_model,
    saved_on_its_rows,
    scored_table,
    scored_title,
    uses_saved,
)
from .typed import typed_number
from .undo import restudying
from .visitor import Visitor
from .work import Note, Work


def judge_in_use(me: Visitor) -> str:
    """A saved model has no rows of its own here, so only a second file can judge it."""
    return "second" if uses_saved(me) else judge_of(me.settings)


class ChooseJudge(Edit, frozen=True):
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        if self.value == "split" or not me.study.settings.learn_from:
            return change(me, judge=self.value)
        cleared = Note("info", "The split is cleared, so the model learns from its usual rows. Undo brings it back.")
        return restudying(me.study, change(me, judge=self.value, learn_from=()), "the split").noting(cleared)


class SetSavedThreshold(Edit, frozen=True):
    """A saved model came with a threshold of its own, so it does not share the open dataset's."""

    value: float | str | None = None  # None is the file's own

    def apply(self, me: Visitor) -> Work:
        if me.work.saved is None:
            raise InputError("No saved model is loaded.")
        rule = RULES["threshold"]
        threshold = typed_number(self.value, rule) if isinstance(self.value, str) else self.value
        return replace(me.work, saved=replace(me.work.saved, threshold=threshold))


def threshold_edit(me: Visitor) -> Set | SetSavedThreshold:
    return SetSavedThreshold() if uses_saved(me) else Set("threshold")


def second_file(me: Visitor) -> Second:
    if me.work.second is None and not uses_saved(me):
        raise InputError("There is no second file.")
    return Second(scored_table(me), quoted(scored_title(me)))


def judge_key(me: Visitor) -> object:
    """With a model's own job, it says which rows judge."""
    judge = judge_in_use(me)
    return (me.work.second.key, me.work.second.name) if judge == "second" and me.work.second else judge


def evaluation_job(me: Visitor) -> Job:
    if uses_saved(me):
        return saved_on_its_rows(me).then("evaluation", judge_key(me))
    return chosen_job(me).then("evaluation", me.settings.seed, judge_key(me))


def evaluation(me: Visitor) -> Evaluation:
    job, judge = evaluation_job(me), judge_in_use(me)
    if judge == "second":
        return _on_second_file(me, predicting_model(me), job)
    if me.settings.model == "run":
        run = my_run(me)
        return me.cache.remember(job, lambda: evaluate_run(run, on_own_rows=judge == "own"))
    problem, model = me.setup.problem, best_fit(me)
    doing = "Cross-validating" if judge == "unseen" else "Scoring"
    return me.compute(job, doing, lambda progress: evaluate_fit(problem, model, me.settings, progress))


def _on_second_file(me: Visitor, model: Model, job: Job) -> Evaluation:
    second, training = second_file(me), learned_rows(me)
    return me.compute(job, "Scoring", lambda progress: on_second_file(model, second, training, progress))


def learned_rows(me: Visitor) -> tuple[Cases, Ints] | None:
    """Those of the model in use. A saved model does not hold its own."""
    if uses_saved(me):
        return None
    setup = me.setup
    return setup.problem.cases, setup.training.index if me.settings.model == "run" else setup.problem.rows
