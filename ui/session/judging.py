"""The rows that judge the model in use, and how it does on them."""

from core.evaluate.held_out import Evaluation, cross_validate, evaluate_run

from .cache import Job
from .results import best_fit, chosen_job, my_run
from .visitor import Visitor


def evaluation_job(me: Visitor) -> Job:
    return chosen_job(me).then("evaluation", me.settings.seed)


def evaluation(me: Visitor) -> Evaluation:
    if me.settings.model == "run":
        run = my_run(me)
        return me.cache.remember(evaluation_job(me), lambda: evaluate_run(run))
    problem, model = me.setup.problem, best_fit(me)
    return me.compute(evaluation_job(me), "Cross-validating", lambda p: cross_validate(problem, model, me.settings, p))
