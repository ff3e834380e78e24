"""The kept models beside the current one. Each is fitted once for as long as the shared rows stay the same."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from core import InputError, Settings
from core.evaluate.comparison import Comparison, blaming
from core.evaluate.traits import model_alone, with_model
from core.evaluate.trials import Trial, are_nested, on_shared_rows, tried
from core.notes import Note
from core.prepare.problem import Problem, pose
from core.types import Progress
from core.words import names, quoted

from .cache import Job
from .judging import evaluation, evaluation_job, judge_in_use, judge_key, second_file
from .keeping import kept_as
from .results import best_fit, saved_model, uses_saved
from .usable import usable
from .visitor import Visitor
from .work import MOST_KEPT, Kept, unused_name

CURRENT, SAVED = 0, MOST_KEPT + 1  # their numbers, beside those of the kept models
MOST_PAIRS = MOST_KEPT * (MOST_KEPT + 1) // 2


@dataclass(frozen=True, eq=False)
class Lineup:
    comparison: Comparison | None  # None with fewer than two models
    numbers: dict[str, int]  # by name
    faults: list[str]  # why a model is left out, or is not quite as it was kept


def lineup_job(me: Visitor) -> Job:
    saved = evaluation_job(me) if uses_saved(me) else None
    return _fit_job(me, "lineup", me.settings).then("lineup", me.study.kept, judge_key(me), saved)


def lineup(me: Visitor) -> Lineup:
    return me.cache.remember(lineup_job(me), lambda: _lineup(me))


def _lineup(me: Visitor) -> Lineup:
    if uses_saved(me) and not has_rivals(me):
        raise InputError(no_rivals(me))
    entrants, problems = {}, {}
    faults: list[str] = []
    for kept in _models(me):
        try:
            settings, problems[kept.name], set_aside = _posed(me, kept)
        except InputError as error:
            said = f"{quoted(kept.name)} is left out."
            faults.append(Note(f"{said} {error.for_the_page}", said))
        else:
            entrants[kept.name] = replace(kept, settings=settings)
            said = f"{quoted(kept.name)} is not as it was kept."
            faults += [Note(f"{said} {reason}", said) for reason in set_aside]
    saved = _saved(me, list(entrants))
    numbers = {name: kept.number for name, kept in entrants.items()} | dict.fromkeys(saved, SAVED)
    if len(numbers) < 2:
        return Lineup(None, numbers, faults)

    problems, notes = on_shared_rows(problems)
    jobs = {name: _trial_job(me, kept.settings, problems[name]) for name, kept in entrants.items()}
    _make_room(me, list(jobs.values()))
    trials = {name: _trial(me, kept, problems[name], jobs[name]) for name, kept in entrants.items()}
    pairs = {(a, b): jobs[a].then("nesting", jobs[b].inputs) for a, b in combinations(trials, 2)}
    _make_room(me, list(pairs.values()))
    nested = [
        (a, b)
        for (a, b), job in pairs.items()
        if _held(me, job, "Comparing the terms", partial(are_nested, trials[a], trials[b], problems[a]))
    ]
    return Lineup(Comparison.of(trials | saved, nested, notes), numbers, faults)


def _models(me: Visitor) -> Iterator[Kept]:
    yield from me.study.kept
    if not kept_as(me):
        yield Kept(unused_name("Current", [kept.name for kept in me.study.kept]), model_alone(me.settings), CURRENT)


def _posed(me: Visitor, kept: Kept) -> tuple[Settings, Problem, list[str]]:
    """With today's classes, counts and split, and without any choice that the table can no longer meet."""
    if kept.settings.target != me.settings.target:
        raise InputError(f"It predicts {quoted(kept.settings.target or '')}, and comes back with that target.")
    settings, set_aside = usable(with_model(me.settings, kept.settings), me.table)
    if judge_in_use(me) == "second":
        second = second_file(me)
        columns = (me.table[name] for name in settings.features or ())
        if absent := [c.name for c in columns if not (second.table.find(c.name) or second.table.find(c.name_in_file))]:
            raise InputError(f"It needs {names(absent)}, which {second.title} does not have.")
    job = replace(me.job("kept problem", settings, "terms"), slot=kept.number)
    return settings, me.cache.remember(job, lambda: pose(me.table, settings)), set_aside


def has_rivals(me: Visitor) -> bool:
    """Whether the dataset that the saved model hides has models that predict the same."""
    saved, second = saved_model(me).outcome, evaluation(me).cases.source
    with suppress(InputError):
        outcomes = (me.setup.problem.outcome, saved)
        return len({(second.find(one.column), one.labels[1], one.counting) for one in outcomes}) == 1
    return False


def no_rivals(me: Visitor) -> str:
    return (
        f"The saved model predicts {saved_model(me).outcome.names[1]}. To compare it with other models, train one "
        "that predicts the same, and then come back to the saved model."
    )


def _saved(me: Visitor, taken: list[str]) -> dict[str, Trial]:
    """A saved model that is in use joins in as it is."""
    if not uses_saved(me):
        return {}
    return {unused_name("Saved model", taken): Trial(saved_model(me).recipe, None, np.nan, evaluation(me))}


def _fit_job(me: Visitor, kind: str, settings: Settings) -> Job:
    """Without the settings that only a run uses."""
    fitted = with_model(settings, model_alone(settings))
    return me.job(kind, fitted.but(test_share=None), "terms", "split", "penalty")


def _trial_job(me: Visitor, settings: Settings, problem: Problem) -> Job:
    rows = [hashlib.sha256(index.tobytes()).hexdigest() for index in (problem.rows, problem.apart)]
    return _fit_job(me, "trial", settings).then("trial", *rows, problem.shuffled_last, judge_key(me))


def _trial(me: Visitor, kept: Kept, problem: Problem, job: Job) -> Trial:
    own, settings = me.setup.problem, kept.settings
    is_on_the_page = (
        me.settings.model == "best"
        and not uses_saved(me)
        and model_alone(settings) == model_alone(me.settings)
        and (len(problem.rows), len(problem.apart)) == (len(own.rows), len(own.apart))
        and problem.shuffled_last == own.shuffled_last
    )
    if is_on_the_page:
        found = Trial.of(best_fit(me), evaluation(me))
        return _held(me, job, "Fitting", lambda _: found)
    second = second_file(me) if judge_in_use(me) == "second" else None
    with blaming(kept.name):
        return _held(me, job, f"Fitting {quoted(kept.name)}", partial(tried, problem, settings, second))


def _make_room(me: Visitor, jobs: list[Job]) -> None:
    """Drops the results of their kind that none of these jobs wants."""
    for slot in range(MOST_PAIRS):
        if jobs and not any(me.cache.find(replace(job, slot=slot)) for job in jobs):
            me.cache.forget(replace(jobs[0], slot=slot))


def _held[Value](me: Visitor, job: Job, doing: str, make: Callable[[Progress], Value]) -> Value:
    """From whichever slot has it, so that a result outlives its model's being kept, renamed or moved up."""
    jobs = [replace(job, slot=slot) for slot in range(MOST_PAIRS)]
    empty = (one for one in jobs if (one.kind, one.slot) not in me.cache.results)
    return me.compute(next(filter(me.cache.find, jobs), None) or next(empty), doing, make)
