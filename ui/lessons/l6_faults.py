"""A gallery of failures. The Playground's own diagnosis finds each one and supplies its cure."""

from dataclasses import replace
from functools import cache

import streamlit as st

from core import Settings
from core.explore.diagnosis import cure, diagnose
from core.rules import Rule
from core.words import described, listing

from ..figures.player import player
from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from ..widgets.bound import knob
from ..widgets.text import say
from . import Lesson, ask, preset, trained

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


def show(me: Visitor) -> None:
    fault = TITLES[knob(me, FAULT, resets=(CURED.name, "epoch"))]
    found, settings = diagnose(trained(FAULTS[fault])), experiment(me)
    with st.container(horizontal=True, vertical_alignment="center"):
        healed = knob(me, CURED, label=f"Cure it: {found.remedy.lower()}" if found else "Cure it", resets=("epoch",))
        if healed:
            say(
                f"Changed to {listing(described(*change) for change in settings.differences(FAULTS[fault]).items())}.",
                "info",
            )
        elif found:
            say(found.sentence, "warning")
    shown = player(trained(settings), settings)
    sliders = [stage.linked(me, "epoch", shown.sliders[0])]
    stage.show(me, replace(shown, name="faults", sliders=sliders, subject=f"{fault} {healed}"))
    overfit = trained(FAULTS["Overfitting"]).curves
    ask(
        me,
        "Which of these faults can the training rows never reveal?",
        ["Rate too high", "Separation", "Overfitting"],
        2,
        f"The overfitted run ends with a training loss of {overfit['loss'][-1]:.3f}, which looks splendid. Only the "
        f"test rows, which it never saw, show the damage: their loss is {overfit['test_loss'][-1]:.3f}.",
    )


LESSON = Lesson("When it goes wrong", show, experiment)
