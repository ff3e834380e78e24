"""The Playground's own edits: the axes, pins, the start, and a cure."""

from dataclasses import replace

from core import InputError, Run, Settings
from core.explore.diagnosis import Diagnosis, cure, diagnose
from core.explore.landscape import start_at
from core.explore.slices import axis_features
from core.rules import Rule
from core.settings import RULES
from core.words import described, listing

from .choices import change
from .edit import Edit
from .looking import Knob
from .results import my_run, run_job
from .typed import typed_number
from .undo import restudying
from .visitor import Visitor
from .work import MOST_PINS, Note, Work

DETAILS = Knob("details", Rule("view", "More lines and marks", "switch"), False)
LOG_EPOCHS = Knob("log", Rule("view", "Epochs on a log scale", "switch"), False)
WEIGHT = Rule("view", "A weight", "number", -1e6, 1e6)


def landscape_places(me: Visitor) -> list[int]:
    names = me.setup.training.recipe.names
    wanted = dict.fromkeys([*me.settings.landscape_axes, *names[1:], names[0]])
    return [names.index(name) for name in wanted if name in names][:2]


class StartAt(Edit, frozen=True):
    value: tuple[float | str, float | str] = (0, 0)  # clicked or typed

    def apply(self, me: Visitor) -> Work:
        places = landscape_places(me)
        if len(places) < 2:
            raise InputError("A landscape needs at least one feature.")
        across, up = (typed_number(value, WEIGHT) if isinstance(value, str) else value for value in self.value)
        return change(me, start=start_at(my_run(me), places, across, up))


def axis_names(me: Visitor, setting: str) -> list[str]:
    """What stands across and up, on the map ("axes") or on the landscape."""
    recipe = me.setup.training.recipe
    if setting == "axes":
        return [feature.name for feature in axis_features(me.setup.training, my_run(me).weights, me.settings.axes)]
    return [recipe.names[place] for place in landscape_places(me)]


class ChooseAxis(Edit, frozen=True):
    setting: str
    side: int
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        pair = axis_names(me, self.setting)
        others = [self.value if side == self.side else name for side, name in enumerate(pair)]
        return change(me, **{self.setting: others if len(set(others)) == len(pair) else pair[::-1]})


def same_run(me: Visitor, first: Settings, second: Settings) -> bool:
    return (run_job(me, first), first.threshold) == (run_job(me, second), second.threshold)


class Pin(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        pins = me.study.pins
        if any(same_run(me, pin, me.settings) for pin in pins):
            return me.work.noting(Note("info", "This run is pinned already. Change a setting to compare it."))
        if len(pins) >= MOST_PINS:
            raise InputError(f"{MOST_PINS} runs are pinned already. Clear the pins first.")
        return me.work.with_study(replace(me.study, pins=(*pins, me.settings)))


class ClearPins(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return restudying(me.study, me.work.with_study(replace(me.study, pins=())), "the pins")


def diagnosis(me: Visitor, run: Run) -> Diagnosis | None:
    job = run_job(me, me.settings).then("diagnosis", run.settings.threshold)
    return me.compute(job, "Checking the run", lambda _: diagnose(run))


class Cure(Edit, frozen=True):
    kind: str

    def apply(self, me: Visitor) -> Work:
        run = my_run(me)
        found = diagnosis(me, run)
        if found is None or found.kind != self.kind:
            return me.work.noting(Note("info", "The run no longer has that fault."))
        with me.working("Trying cures", None) as progress:
            cured = cure(run, found, progress)
        changes = {n: v for n, v in cured.differences(run.settings).items() if RULES[n].stage != "view"}
        if not changes:
            return me.work.noting(Note("info", "That did not help here. Try other features."))
        done = Note("info", f"Changed to {listing(described(name, value) for name, value in changes.items())}.")
        return restudying(me.study, change(me, **changes), "the run before its cure").noting(done)
