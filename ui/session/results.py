"""Results for the current settings: computed once, with progress, and abandoned when a control changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from core import InputError, Model, Run, Scored, Settings, Table, load_model
from core.fitting.descent import Path
from core.models.best_fit import best_on
from core.models.run import Setup, judged, run_on
from core.models.tuning import Tuning, tune, tuning_seconds
from core.prepare.problem import Problem
from core.types import Progress, part
from core.words import names

from .cache import Job
from .visitor import Visitor
from .work import UPLOAD

Preview = Callable[[Setup, Callable[[], Path]], None]


def run_job(me: Visitor, settings: Settings) -> Job:
    return me.job("run", settings, "terms", "split", "penalty", "descent")


def learning_problem(me: Visitor, model: str) -> Problem:
    """On the rows that "run" or "best" learns from."""
    return me.setup.training_problem if model == "run" else me.setup.problem


def tuning_job(me: Visitor, model: str) -> Job:
    """The strength is not part of it, so that dragging λ repeats none of the work."""
    settings, is_run = me.settings, model == "run"
    split = settings.key("split") if is_run else (settings.standardise, settings.seed)
    return me.job("tuning", settings, "terms").then(f"{model} tuning", settings.penalty, split)


def tuning(me: Visitor, model: str) -> Tuning:
    settings, setup = me.settings, me.setup

    def make(progress: Progress) -> Tuning:
        return setup.tuning(settings, progress) if model == "run" else tune(setup.problem, settings, progress)

    return me.compute(tuning_job(me, model), "Choosing λ", make, tuning_seconds(*setup.training.rows.X.shape))


def run_settings(me: Visitor) -> Settings:
    """With numbers for an automatic strength and for the rate."""
    settings = me.settings.but(strength=tuning(me, "run").best) if me.settings.is_tuned else me.settings
    setup = me.setup
    if settings.learning_rate is not None:
        return setup.filled_in(settings)
    job = run_job(me, settings).then("rate")
    rate = me.compute(job, "Choosing the learning rate", lambda _: setup.filled_in(settings).learning_rate)
    return setup.filled_in(settings.but(learning_rate=rate))


def my_run(me: Visitor, preview: Preview | None = None) -> Run:
    settings, setup = run_settings(me), me.setup
    chosen_by = tuning(me, "run") if me.settings.is_tuned else None

    def train(progress: Progress) -> Run:
        setup.optimum(settings, part(progress, 0, 0.05))  # every page wants it, and here it has a progress bar
        watch = (lambda so_far: preview(setup, so_far)) if preview else None
        return replace(run_on(setup, settings, part(progress, 0.05, 1), watch), tuning=chosen_by)

    def rejudge(progress: Progress) -> Run:
        return replace(judged(setup, settings, run.path, progress), tuning=chosen_by)

    job = run_job(me, me.settings)
    run = me.compute(job, "Training", train, setup.seconds(settings))
    if run.settings.threshold == settings.threshold:
        return run
    return me.compute(job.then("judged", settings.threshold), "Scoring", rejudge)


def best_job(me: Visitor) -> Job:
    settings = me.settings
    if not settings.is_penalised:  # then the terms' scales change nothing
        return me.job("best", settings, "terms")
    folds = settings.seed if settings.is_tuned else None
    return me.job("best", settings, "terms", "penalty").then("best", settings.standardise, folds)


def best_fit(me: Visitor) -> Model:
    settings, job = me.settings, best_job(me)
    rows, size = me.setup.training.rows.X.shape
    problem, tried = me.setup.problem, tuning(me, "best") if settings.is_tuned else None
    model = me.compute(job, "Fitting", lambda p: best_on(problem, settings, p, tried), rows * size**2 * 2e-9)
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
    return me.work.uses_saved


def saved_model(me: Visitor) -> Model:
    saved = me.work.saved
    if saved is None:
        raise InputError("No saved model is loaded.")
    job = Job("saved", "", (saved.file,))
    model = me.compute(job, "Loading the model", lambda _: load_model(me.content(saved.file, job)))
    return model if saved.threshold is None else replace(model, threshold=saved.threshold)


def predicting_model(me: Visitor) -> Model:
    return saved_model(me) if uses_saved(me) else chosen_model(me)


def model_job(me: Visitor) -> Job:
    """The weights of the model in use, saved or not."""
    return Job("saved", "", (me.work.saved.file,)) if me.work.saved and uses_saved(me) else chosen_job(me)


def saved_on_its_rows(me: Visitor) -> Job:
    """The saved model's weights, and the table that it scores."""
    rows = Job("rows", me.work.second.key) if me.work.second else me.job("rows", me.study.settings)
    return rows.then("saved rows", model_job(me))


def scored_title(me: Visitor) -> str:
    """The name of the table that is scored. It is "" while a saved model has nothing to score."""
    if me.work.second:
        return me.work.second.name
    return me.dataset.title if not uses_saved(me) or _suits_the_saved_model(me) else ""


def _suits_the_saved_model(me: Visitor) -> bool:
    """Whether the open dataset has all its features. An upload that has them becomes its file instead."""
    model = saved_model(me)
    with suppress(InputError):
        if me.work.dataset != UPLOAD and model.recipe.features:
            return all(me.table.answering_to(model.former_names).find(f.name) for f in model.recipe.features)
    return False


def scored_table(me: Visitor) -> Table:
    """The second file if there is one, and otherwise the open dataset."""
    if not scored_title(me):
        needed = names((feature.name for feature in saved_model(me).recipe.features), 20)
        raise InputError(f"Upload a file for the saved model to score{f', with the columns {needed}' * bool(needed)}.")
    return me.read(me.work.second) if me.work.second else me.table


def scored_job(me: Visitor) -> Job:
    if me.work.saved and uses_saved(me):
        return saved_on_its_rows(me).then("scored", me.work.saved.threshold)
    made_from = chosen_job(me), me.settings.threshold, me.settings.seed
    if me.work.second:
        return Job("scored", me.work.second.key, made_from)
    return me.job("scored", me.settings).then("scored", *made_from)


def scored(me: Visitor) -> Scored:
    model, table = predicting_model(me), scored_table(me)
    return me.compute(scored_job(me), "Scoring", lambda progress: model.predict(table, progress=progress))
