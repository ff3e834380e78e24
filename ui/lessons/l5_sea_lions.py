"""A whole example, and what separation does to its answer."""

from dataclasses import replace
from functools import cache

import numpy as np
import streamlit as st

from core import Model, Settings, fit
from core.fitting.descent import at_most
from core.fitting.objective import sigmoid
from core.fitting.perceptron import perceptron
from core.rules import Rule
from core.words import percent

from ..figures import parts
from ..figures.surface import surface_panel
from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from ..stage.colours import (
    INK,
)
from ..stage.spec import Slider, Stage
from ..widgets.bound import knob
from . import Lesson, ask, preset, trained

LONG = 100_000
BODY = Knob("body", Rule("view", "Body length (cm)", "number", 100, 300), 240)
SKULL = Knob("skull", Rule("view", "Skull length (mm)", "number", 180, 340), 260)


def experiment(_me: Visitor) -> Settings:
    return preset("sea_lions")


def show(me: Visitor) -> None:
    settings = experiment(me)
    run, long_run = trained(settings), trained(settings.but(epochs=LONG))
    recipe, firth = run.setup.training.recipe, _firth()
    st.markdown(
        "Can two lengths tell a sea lion's sex? First **standardise** each: subtract its mean and divide by its "
        f"standard deviation, so that one learning rate suits both. Then train on all {len(run.setup.training.rows)} "
        f"animals for {settings.epochs:,} epochs, and measure a new one."
    )
    with st.container(horizontal=True):
        body, skull = (knob(me, length, step=5, width=180) for length in (BODY, SKULL))
    animal = [np.array([float(body)]), np.array([float(skull)])]
    x = recipe.matrix(animal, 1)[0]
    (b, w1, w2), z = run.weights, float(x @ run.weights)
    short, long, gentle = (model.probability_of(animal) for model in (run.model, long_run.model, firth))
    st.markdown(
        f"Standardised, it measures {x[1]:.3f} and {x[2]:.3f}. So *z* = {b:.3f} + ({w1:.3f} × {x[1]:.3f}) + "
        f"({w2:.3f} × {x[2]:.3f}) = {z:.3f}, and P(Female) = **{percent(short, 2)}**: it is classed "
        f"{run.model.outcome.names[short >= 0.5]}."
    )

    early, late = at_most(settings.epochs + 1, 100), np.flatnonzero(long_run.path.epochs > settings.epochs)[::-4][::-1]
    epochs = np.concatenate([early, long_run.path.epochs[late]])
    weights = np.concatenate([run.path.weights[early], long_run.path.weights[late]])
    new = parts.points([body], [skull], "the new animal", INK, "star", 15)
    logistic = surface_panel(run.setup, weights, settings)
    rivals = surface_panel(run.setup, weights[-1:], settings, _perceptrons())
    # The perceptron has lines only: no surface, no rings and no probability.
    lines = [
        trace
        for trace in rivals.data
        if trace["type"] == "scatter" and trace["name"] not in ("boundary", "classed wrongly")
    ]
    panels = [
        replace(
            logistic,
            title="Logistic regression",
            data=[*logistic.data, new],
            caption=["P(Female) for the new animal: ", parts.number(sigmoid(weights @ x), "fine")],
        ),
        replace(
            rivals,
            name="perceptron",
            title="Three perceptrons",
            data=[*lines, new],
            caption=["Each stopped at the first line that separates. None gives a probability."],
        ),
    ]
    slider = Slider("Epoch", epochs, len(early) - 1, "whole", 0.25)
    stage.show(me, Stage("lions", panels, [stage.linked(me, "epoch", slider)]))
    ask(
        me,
        f"Train for {LONG:,} epochs instead. What happens to the probabilities?",
        ["They have already settled", "They keep moving towards 0% and 100%", "They drift back to 50%"],
        1,
        f"This animal's goes from {percent(short, 2)} to {percent(long, 2)}. A line **separates** the sexes "
        "perfectly, so larger weights always lower the loss, and there is no best answer: the figure depends on "
        f"when you stop. Firth's fit, which holds the weights back, says {percent(gentle)}.",
    )


@cache
def _firth() -> Model:
    run = trained(preset("sea_lions"))
    return fit(run.setup.problem.table, settings=run.settings)


@cache
def _perceptrons() -> list[tuple[str, Model]]:
    run = trained(preset("sea_lions"))
    return [
        (f"perceptron {seed}", replace(run.model, weights=perceptron(run.setup.training.rows, seed)))
        for seed in (1, 2, 3)
    ]


LESSON = Lesson("Sea lions", show, experiment)
