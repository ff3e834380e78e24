"""Pinned runs, and what to call them."""

from dataclasses import replace
from typing import Any

from core import InputError, Run, Settings, train
from core.figures.epochs import Curve
from core.figures.look import Pinned
from core.models.run import run_on
from core.settings import RULES
from core.stage.colours import PIN_COLOURS
from core.types import Progress
from core.words import described, figure, listing

from ..session.cache import Job
from ..session.playing import same_run
from ..session.results import run_job
from ..session.usable import usable
from ..session.visitor import Visitor


def pinned_runs(me: Visitor, current: Run) -> tuple[list[Pinned], list[int]]:
    """Those that can be shown, and the numbers of those that do not fit the table as it is read now."""
    pins = [usable(pin, me.table)[0] for pin in me.study.pins]
    shown, unfit = [], []
    for place, pin in enumerate(pins):
        if kept := _trained(me, current, place, pin):
            name = f"Pin {place + 1}: {pin_label(pin, me.settings)}"
            shown.append(replace(kept, name=name, colour=PIN_COLOURS[place]))
        else:
            unfit.append(place + 1)
    return shown, unfit


def _trained(me: Visitor, current: Run, place: int, pin: Settings) -> Pinned | None:
    same = same_run(me, pin, me.settings)

    def keep(progress: Progress) -> Pinned | None:
        try:
            run = current if same else _run_of(me, pin, progress)
        except InputError:
            return None
        loss, accuracy = (Curve(run.path.epochs, run.curves[name]) for name in ("loss", "threshold_accuracy"))
        return Pinned(loss, accuracy, run.model)

    return me.compute(_job(me, place, pin), "Training a pinned run", keep, _seconds(me, pin))


def _seconds(me: Visitor, pin: Settings) -> float:
    return 0 if same_run(me, pin, me.settings) else me.setup.seconds(pin)


def _job(me: Visitor, place: int, pin: Settings) -> Job:
    return replace(run_job(me, pin).then("pin", pin.threshold), slot=place)


def _run_of(me: Visitor, pin: Settings, progress: Progress) -> Run:
    """Most pins differ only in how they descend, and need no second copy of the rows."""
    rows = {(settings.key("data", "terms", "split"), settings.is_penalised) for settings in (pin, me.settings)}
    if len(rows) == 1:
        return run_on(me.setup, pin, progress)
    return train(me.dataset.table(pin), settings=pin, progress=progress)


def finished_pins(me: Visitor) -> tuple[Settings, ...]:
    """Those before the first that has yet to be trained."""
    pins = me.study.pins
    for place, pin in enumerate(pins):
        if not me.cache.find(_job(me, place, usable(pin, me.table)[0])):
            return pins[:place]
    return pins


def pins_to_train(me: Visitor) -> list[tuple[Job, float]]:
    """The job of each pin that is not held, and a guess at its seconds."""
    pins = (usable(pin, me.table)[0] for pin in me.study.pins)
    jobs = ((_job(me, place, pin), pin) for place, pin in enumerate(pins))
    return [(job, _seconds(me, pin)) for job, pin in jobs if not me.cache.find(job)]


def pin_label(pin: Settings, current: Settings) -> str:
    """The pin's value for each setting in which it is not like the current run."""
    names = [name for name in pin.differences(current) if RULES[name].stage != "view" and _matters(name, pin)]
    words = (_words(name, getattr(pin, name), getattr(current, name)) for name in sorted(names, key=_is_a_detail))
    return ", ".join(filter(None, words)) or "this run"


def _is_a_detail(name: str) -> bool:
    """These come last, since a narrow screen may cut the label short."""
    return name in ("epochs", "start", "seed", "momentum", "strength")


def _matters(name: str, pin: Settings) -> bool:
    return {"momentum": pin.optimiser == "momentum", "strength": pin.penalty != "none"}.get(name, True)


def _words(name: str, value: Any, current: Any) -> str:
    if name == "optimiser":
        return (RULES[name].choices or {})[value]
    if name in ("features", "interactions", "categorical"):
        return _with_and_without(value, current, " as a category" * (name == "categorical"))
    if name == "penalty":
        return "no penalty" if value == "none" else f"{value.upper()} penalty"
    if name == "learning_rate" and value is None:
        return "the rate that suits"
    if name == "batch_size" and not value:
        return "no mini-batches"
    if name == "start" and value:
        return f"start {listing((figure(weight, 3) for weight in value), 3)}"
    if name == "points" and len(value) == len(current):
        return "an earlier drawing"
    return described(name, value)


def _with_and_without(own: tuple[Any, ...], current: tuple[Any, ...], suffix: str) -> str:
    def only_in(first: tuple[Any, ...], second: tuple[Any, ...]) -> str:
        return listing((item if isinstance(item, str) else " × ".join(item) for item in first if item not in second), 3)

    sides = {"with": only_in(own, current), "without": only_in(current, own)}
    return ", ".join(f"{side} {items}{suffix}" for side, items in sides.items() if items)
