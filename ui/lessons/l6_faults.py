"""A gallery of failures. The Playground's own diagnosis finds each one and supplies its cure."""

from dataclasses import replace
from functools import cache

from core import Settings
from core.explore.diagnosis import cure, diagnose
from core.figures.player import player
from core.rules import Rule
from core.stage.spec import Stage
from core.words import described, listing

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from ..widgets.bound import knob
from ..widgets.text import say
from . import Content, Lesson, Question, preset, trained

FAULTS = {
    "Rate too high": preset("breast_cancer", learning_rate=50, epochs=100),
    "Rate too low": preset("breast_cancer", learning_rate=0.001),
    "Unscaled features": preset("penguins", standardise=False, learning_rate=0.001),
    "XOR": preset("xor", interactions=()),
    "Rare class": preset("rare_class", threshold=0.5),
    "Separation": preset("sea_lions"),
    "Overfitting": preset("moons", size=80, noise=0.5, degree=6, penalty="none", test_share=0.5, epochs=2000),
}
TITLES = {title.lower().replace(" ", "-"): title for title in FAULTS}
FAULT = Knob("fault", Rule("view", "The fault", "text", choices=TITLES), next(iter(TITLES)))
CURED = Knob("cured", Rule("view", "The cure", "switch"), False)


@cache
def cured(fault: str) -> Settings:
    run = trained(FAULTS[fault])
    found = diagnose(run)
    return cure(run, found) if found else run.settings


def experiment(me: Visitor) -> Settings:
    fault = TITLES[FAULT.of(me)]
    return cured(fault) if CURED.of(me) else FAULTS[fault]


def controls(me: Visitor) -> None:
    fault = TITLES[knob(me, FAULT, resets=(CURED.name, "epoch"))]
    found = diagnose(trained(FAULTS[fault]))
    if knob(me, CURED, label=f"Cure it: {found.remedy.lower()}" if found else "Cure it", resets=("epoch",)):
        changes = cured(fault).differences(FAULTS[fault])
        say(f"Changed to {listing(described(*change) for change in changes.items())}.", "info")
    elif found:
        say(found.sentence, "warning")


def content(me: Visitor) -> Content:
    settings = experiment(me)
    shown = player(trained(settings), settings)
    panels = [replace(panel, caption=()) for panel in shown.panels]  # the diagnosis speaks for them
    sliders = [stage.linked(me, "epoch", shown.sliders[0])]
    overfit = trained(FAULTS["Overfitting"]).curves
    return Content(
        "",
        [Stage("faults", panels, sliders, subject=f"{FAULT.of(me)} {CURED.of(me)}")],
        Question(
            "Which of these faults can the training rows never reveal?",
            ["Rate too high", "Separation", "Overfitting"],
            "Overfitting",
            f"The overfitted run's training loss keeps falling, to {overfit['loss'][-1]:.3f}, so all looks well. Only "
            f"the test rows, which it never saw, show the damage: their loss falls to {overfit['test_loss'].min():.3f} "
            f"and then climbs to {overfit['test_loss'][-1]:.3f}.",
        ),
    )


LESSON = Lesson("When it goes wrong", content, experiment, controls)
