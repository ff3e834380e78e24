"""The Playground's stage: a run by epoch, or its ladder by learning rate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..fitting.descent import at_most
from ..models.run import Run
from ..settings import Settings
from ..stage.spec import Slider, Stage
from ..types import Floats
from .curves import Curves, accuracy_panel, loss_panel
from .landscape import landscape_panel
from .look import PLAIN, Look
from .surface import surface_panel, view_of
from .weights import equation, weights_panel

MOST_BYTES = 130_000  # with the page around it, a change then stays under 150 KB
FEWEST_FRAMES = 30


def player(run: Run, settings: Settings, look: Look = PLAIN) -> Stage:
    """`settings` says how to look at the run. A run with much to send for each frame gets fewer frames."""

    def with_frames(most: int) -> Stage:
        frames = at_most(len(run.path.epochs), most)
        curves, epochs = Curves([run], frames, look), run.path.epochs[frames]
        slider = Slider("Epoch", epochs, len(epochs) - 1, "whole", 1)
        return _stage(run, settings, curves, run.path.weights[frames], replace(slider, paces=curves.axis.paces(epochs)))

    most = min(len(run.path.epochs), max(MOST_BYTES // len(run.weights), FEWEST_FRAMES))
    stage = with_frames(most)
    if most <= 501 and len(run.weights) <= 4 and not (look.pins or look.other_rates):  # well under the limit
        return stage
    while most > FEWEST_FRAMES and (size := len(stage.packed())) > MOST_BYTES:
        most = max(int(0.9 * most * MOST_BYTES / size), FEWEST_FRAMES)
        stage = with_frames(most)
    return stage


def ladder_stage(run: Run, settings: Settings, ladder: Sequence[Run], look: Look = PLAIN) -> Stage:
    """A frame for each rate, at its last epoch. The learning rate's own control moves through them."""
    curves = Curves(ladder, None, replace(look, other_rates=faint_rates(ladder)))
    slider = Slider("Learning rate", np.array([rung.settings.learning_rate for rung in ladder]), 0)
    stage = _stage(run, settings, curves, np.array([rung.weights for rung in ladder]), slider)
    ending = {
        "values": np.array([rung.blew_up for rung in ladder], np.uint8),
        "words": ["", "Just before it blew up: "],
    }
    return replace(stage, footer=[ending, *stage.footer])


def faint_rates(ladder: Sequence[Run]) -> Sequence[Run]:
    """Two to each power of ten."""
    return ladder[::3]


def _stage(run: Run, settings: Settings, curves: Curves, weights: Floats, slider: Slider) -> Stage:
    look, recipe = curves.look, run.setup.training.recipe
    panels = [surface_panel(run.setup, weights, settings, look, run.path.weights if curves.places is None else None)]
    if view_of(settings, recipe) == "z" and recipe.terms:
        panels.append(weights_panel(run, weights))
    if look.ground:
        panels.append(landscape_panel(run, look.ground, weights, curves.runs if curves.places is None else ()))
    return Stage(
        "player",
        [*panels, loss_panel(curves), accuracy_panel(curves)],
        [slider],
        footer=equation(recipe, weights),
        grid="wide" if look.ground else "player",
        subject=settings.dataset,
        rows=len(run.setup.problem.usable),
        key=[(pin.colour, pin.name) for pin in look.pins],
        stamp=f"{run.settings.learning_rate:g} {run.settings.epochs}",
    )
