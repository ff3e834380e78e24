"""The stage of a visitor's run, of a run that is still training, and of the same run at other rates."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from core import Run
from core.explore.landscape import landscape
from core.explore.sweep import rates_for, sweep, sweep_seconds
from core.figures.look import Ground, Look
from core.figures.player import faint_rates, ladder_stage, player
from core.figures.surface import view_of
from core.fitting.descent import Path, at_most
from core.models.run import Setup, judged
from core.stage.spec import Stage
from core.words import figure

from ..session.cache import Halted, Job
from ..session.playing import DETAILS, LOG_EPOCHS, landscape_places
from ..session.results import run_job, run_settings
from ..session.visitor import Visitor
from .pins import finished_pins, pinned_runs, pins_to_train
from .wiring import keeping_its_epoch, wired

LADDER_SECONDS, SHARED_LADDER_SECONDS = 1, 4
EXPLAINS: dict[str, Any] = {"map": "anywhere", "z": "rows", "3d": ""}
PREVIEW_ROWS, PREVIEW_FRAMES = 2000, 100


def stage_of(me: Visitor, run: Run) -> Stage:
    look, unfit = look_of(me, run)
    if me.settings.sweep:
        look = replace(look, other_rates=faint_rates(_ladder(me)))
    shown = keeping_its_epoch(player(run, me.settings, look), me.settings)
    notes = [f" Pin {number} is not shown: it does not fit the table as it is read now." for number in unfit]
    chosen = [f"λ = {figure(run.tuning.best)} was chosen for you. "] if run.tuning else []
    return _live(me, replace(shown, footer=[*chosen, *shown.footer, *notes]))


def allowed_stage(me: Visitor, run: Run) -> tuple[Stage, Halted | None]:
    """While a pin, the landscape or the other rates wait for the user's word, the run is shown without them."""
    try:
        return stage_of(me, run), None
    except Halted as halt:
        return stage_so_far(me, run), halt


def stage_so_far(me: Visitor, run: Run) -> Stage:
    return replace(stage_of(with_what_is_held(me), run), ladder="")


def with_what_is_held(me: Visitor) -> Visitor:
    """Without the other rates, and any pin or landscape that has yet to be made."""
    has_landscape = me.settings.landscape and len(me.setup.training.recipe.names) > 1
    study = me.study.choosing(sweep=False, landscape=has_landscape and bool(me.cache.find(_landscape_job(me))))
    return me.at(me.work.with_study(replace(study, pins=finished_pins(me))))


def seconds_for_other_runs(me: Visitor) -> float:
    """Roughly how long `allowed_stage` will spend on training pins and other rates."""
    jobs = pins_to_train(me)
    if me.settings.sweep:
        jobs.append((ladder_job(me), sweep_seconds(me.setup, run_settings(me))))
    return sum(seconds for _, seconds in takewhile(lambda pair: me.would_start(*pair), jobs))


def _live(me: Visitor, stage: Stage) -> Stage:
    """With what it needs to ask for glimpses."""
    surface, *others = stage.panels
    explaining = replace(surface, explains=EXPLAINS[view_of(me.settings, me.setup.training.recipe)])
    return wired(replace(stage, panels=[explaining, *others], ladder=ladder_name(me)))


def preview(me: Visitor, setup: Setup, path: Path) -> Stage:
    """A long run so far, judged on a sample so that watching does not slow it."""
    frames, rows = at_most(len(path.epochs), PREVIEW_FRAMES), setup.training.rows.sample(PREVIEW_ROWS)
    sampled = Setup(setup.problem, replace(setup.training, rows=rows), None)
    run = replace(judged(sampled, run_settings(me), Path(path.epochs[frames], path.weights[frames])), setup=setup)
    shown = player(run, me.settings, Look(log_epochs=LOG_EPOCHS.of(me), unfinished=True))
    note = f"Still training. For now the curves use {len(rows):,} training rows. "
    return replace(wired(shown), footer=[note, *shown.footer], preview=True, stamp="")


def rates(me: Visitor) -> list[float]:
    """The stops of the learning rate's slider."""
    setup, settings = me.setup, run_settings(me)
    return me.compute(_any_rate(me).then("rates"), "Finding rates that suit", lambda _: rates_for(setup, settings))


def shares_ladders(me: Visitor) -> bool:
    """Only those of the server's own datasets, which hold nothing of the visitor's."""
    return not me.source and me.work.dataset != "drawn"


def ladder_name(me: Visitor) -> str:
    """Names all that the ladder's stage is made from. It is "" where that would take too long to train."""
    settings, recipe = me.settings, me.setup.training.recipe
    longest = SHARED_LADDER_SECONDS if shares_ladders(me) else LADDER_SECONDS
    if sweep_seconds(me.setup, settings) > longest and not settings.sweep:
        return ""
    # The current rate shows in the pins' labels, and in the axes of all but a plain map.
    rate_shows = me.study.pins or settings.landscape or len(recipe.features) > 2 or view_of(settings, recipe) == "z"
    looking = DETAILS.of(me), LOG_EPOCHS.of(me), me.view.present, settings.key("view", "threshold")
    return _any_rate(me).then("sweep", looking, me.study.pins, bool(rate_shows) and settings.learning_rate).name


def ladder_of(me: Visitor, run: Run) -> Stage:
    return _live(me, ladder_stage(run, me.settings, _ladder(me), look_of(me, run)[0]))


def _any_rate(me: Visitor) -> Job:
    return run_job(me, me.settings.but(learning_rate=None))


def ladder_job(me: Visitor) -> Job:
    return _any_rate(me).then("sweep", me.settings.threshold)


def _ladder(me: Visitor) -> list[Run]:
    settings = run_settings(me)
    job, seconds = ladder_job(me), sweep_seconds(me.setup, settings)
    return me.compute(job, "Training at other rates", lambda progress: sweep(me.setup, settings, progress), seconds)


def _landscape_job(me: Visitor) -> Job:
    return run_job(me, me.settings).then("landscape", *landscape_places(me))


def look_of(me: Visitor, run: Run) -> tuple[Look, list[int]]:
    ground = None
    if me.settings.landscape and len(run.weights) > 1:
        first, second = landscape_places(me)
        losses = me.compute(_landscape_job(me), "Mapping the loss", lambda _: landscape(run, first, second))
        ground = Ground(losses, first, second)
    pins, unfit = pinned_runs(me, run)
    return Look(pins, ground, detailed=DETAILS.of(me), log_epochs=LOG_EPOCHS.of(me)), unfit
