"""Results for the current settings: computed once, with progress, and abandoned when a control changes."""

from collections.abc import Callable
from dataclasses import replace

from core import InputError, Model, Run, Scored, Settings, fit, load_model
from core.fitting.descent import Path
from core.models.run import Setup, judged, run_on
from core.types import Progress, part

from .cache import Job
from .visitor import Visitor

Preview = Callable[[Setup, Callable[[], Path]], None]


def run_job(me: Visitor, settings: Settings) -> Job:
    return me.job("run", settings, "terms", "split", "penalty", "descent")


def my_run(me: Visitor, preview: Preview | None = None) -> Run:
    settings, setup = me.settings, me.setup

    def train(progress: Progress) -> Run:
        setup.optimum(settings, part(progress, 0, 0.05))  # every page wants it, and here it has a progress bar
        watch = (lambda so_far: preview(setup, so_far)) if preview else None
        return run_on(setup, settings, part(progress, 0.05, 1), watch)

    job = run_job(me, settings)
    run = me.compute(job, "Training", train, setup.seconds(settings))
    if run.settings.threshold == settings.threshold:
        return run
    return me.compute(job.then("judged", settings.threshold), "Scoring", lambda p: judged(setup, settings, run.path, p))


def best_job(me: Visitor) -> Job:
    return me.job("best", me.settings, "terms")


def best_fit(me: Visitor) -> Model:
    settings, job = me.settings, best_job(me)
    rows, size = me.setup.training.rows.X.shape
    model = me.compute(job, "Fitting", lambda p: fit(me.table, settings=settings, progress=p), rows * size**2 * 2e-9)
    if (model.threshold, model.seed) == (settings.threshold, settings.seed):
        return model
    job = job.then("best here", settings.threshold, settings.seed)
    return me.cache.remember(job, lambda: replace(model, threshold=settings.threshold, seed=settings.seed))


def chosen_job(me: Visitor) -> Job:
    """The chosen model's weights. Its threshold and seed are not part of this."""
    return best_job(me) if me.settings.model == "best" else run_job(me, me.settings)


def chosen_model(me: Visitor) -> Model:
    return best_fit(me) if me.settings.model == "best" else my_run(me).model


def uses_saved(me: Visitor) -> bool:
    return bool(me.work.saved and me.work.dataset in me.work.saved.used_on)


def saved_model(me: Visitor) -> Model:
    saved = me.work.saved
    if saved is None:
        raise InputError("No saved model is loaded.")
    job = Job("saved", "", (saved.file,))
    model = me.compute(job, "Loading the model", lambda _: load_model(me.content(saved.file, job)))
    return model if saved.threshold is None else replace(model, threshold=saved.threshold)


def predicting_model(me: Visitor) -> Model:
    return saved_model(me) if uses_saved(me) else chosen_model(me)


def scored_job(me: Visitor) -> Job:
    model = me.work.saved if uses_saved(me) else None
    made_from = (model.file, model.threshold) if model else (chosen_job(me), me.settings.threshold, me.settings.seed)
    if me.work.second:
        return Job("scored", me.work.second.key, made_from)
    return me.job("scored", me.settings).then("scored", *made_from)


def scored(me: Visitor) -> Scored:
    """The second file if there is one, and otherwise the open dataset."""
    model, table = predicting_model(me), me.read(me.work.second) if me.work.second else me.table
    return me.compute(scored_job(me), "Scoring", lambda progress: model.predict(table, progress=progress))
