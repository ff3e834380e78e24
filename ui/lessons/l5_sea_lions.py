"""A whole example, and what separation does to its answer."""

from dataclasses import replace
from functools import cache

import numpy as np
import streamlit as st

from core import Model, Settings, fit
from core.explore.slices import Axis
from core.figures import parts
from core.figures.surface import boundary, surface_panel
from core.fitting.descent import at_most
from core.fitting.objective import sigmoid
from core.fitting.perceptron import perceptron
from core.rules import Rule
from core.stage.colours import INK, PIN_COLOURS
from core.stage.spec import Slider, Stage, Text
from core.types import Floats
from core.words import percent

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from ..widgets.bound import knob
from . import Content, Lesson, Question, preset, trained

LONG = 100_000
BODY = Knob("body", Rule("view", "Body length (cm)", "number", 100, 300), 240)
SKULL = Knob("skull", Rule("view", "Skull length (mm)", "number", 180, 340), 260)


def experiment(_me: Visitor) -> Settings:
    return preset("sea_lions")


def controls(me: Visitor) -> None:
    for length in (BODY, SKULL):
        knob(me, length, step=5, width=150)
    st.markdown(working(me), width="stretch")


def working(me: Visitor) -> str:
    """The new animal's probability, step by step."""
    run = trained(experiment(me))
    x = run.setup.training.recipe.matrix(_animal(me), 1)[0]
    (b, w1, w2), p = run.weights, run.model.probability_of(_animal(me))
    return (
        f"**Standardise** each length (subtract the mean, divide by the standard deviation): {x[1]:.3f} and "
        f"{x[2]:.3f}. After {run.settings.epochs:,} epochs, *z* = {b:.3f} + ({w1:.3f} × {x[1]:.3f}) + ({w2:.3f} × "
        f"{x[2]:.3f}) = {x @ run.weights:.3f}, so P(Female) = **{percent(p, 2)}**: it is classed "
        f"{run.model.outcome.names[p >= 0.5]}."
    )


def _animal(me: Visitor) -> list[Floats]:
    return [np.array([float(length.of(me))]) for length in (BODY, SKULL)]


def content(me: Visitor) -> Content:
    settings = experiment(me)
    run, long_run = trained(settings), trained(settings.but(epochs=LONG))
    body, skull, animal = BODY.of(me), SKULL.of(me), _animal(me)
    recipe = run.setup.training.recipe
    x = recipe.matrix(animal, 1)[0]
    short, long, gentle = (model.probability_of(animal) for model in (run.model, long_run.model, _firth()))

    early, late = at_most(settings.epochs + 1, 100), np.flatnonzero(long_run.path.epochs > settings.epochs)[::-4][::-1]
    epochs = np.concatenate([early, long_run.path.epochs[late]])
    weights = np.concatenate([run.path.weights[early], long_run.path.weights[late]])
    new = parts.points([body], [skull], "the new animal", INK, "star", 15)
    axes = [Axis.of(feature).including(length) for feature, length in zip(recipe.features, (body, skull), strict=True)]
    logistic = surface_panel(run.setup, weights, settings, axes=axes)
    animals = [trace for trace in logistic.data if trace.get("mode") == "markers"]
    lines = [
        parts.line(
            None, None, f"perceptron {seed}", colour, live=boundary(recipe, found, axes[0], axes[1], 0.5), key=()
        )
        for (seed, found), colour in zip(_perceptrons().items(), PIN_COLOURS, strict=False)
    ]
    chance: Text = ["P(Female) for the new animal: ", parts.number(sigmoid(weights @ x), "fine")]
    no_chance = ["Each stopped at the first line that separates. None gives a probability."]
    panels = [
        replace(logistic, title="Logistic regression", data=[*logistic.data, new], caption=chance),
        replace(
            logistic, name="perceptron", title="Three perceptrons", data=[*animals, *lines, new], caption=no_chance
        ),
    ]
    grows_surer = (long - short) * (short - 0.5) >= 0
    exception = "" if grows_surer else ", but only because it stands so near the boundary, which still shifts a little"
    slider = Slider("Epoch", epochs, len(early) - 1, "whole", 0.25)
    return Content(
        f"Can two lengths tell a sea lion's sex? Train on {len(run.setup.training.rows)} animals, then measure a new "
        "one: the star.",
        [Stage("lions", panels, [stage.linked(me, "epoch", slider)])],
        Question(
            f"Train for {LONG:,} epochs instead. What happens to the probabilities?",
            ["They have already settled", "They keep moving towards 0% and 100%", "They drift back to 50%"],
            "They keep moving towards 0% and 100%",
            f"This animal's goes from {percent(short, 2)} to {percent(long, 2)}{exception}. A line "
            "**separates** the sexes perfectly, so larger weights can always lower the loss, and the figure depends "
            f"on when you stop. Firth's fit, which holds the weights back, says {percent(gentle)}.",
        ),
    )


@cache
def _firth() -> Model:
    run = trained(preset("sea_lions"))
    return fit(run.setup.problem.table, settings=run.settings)


@cache
def _perceptrons() -> dict[int, Floats]:
    rows = trained(preset("sea_lions")).setup.training.rows
    return {seed: perceptron(rows, seed) for seed in (1, 2, 3)}


LESSON = Lesson("Sea lions", content, experiment, controls)
