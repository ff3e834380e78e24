"""The Playground's stage: a run by epoch, or a sweep by learning rate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core import Run, Settings
from core.explore.landscape import Landscape
from core.explore.slices import axis_features
from core.explore.sweep import Sweep
from core.fitting.descent import Path, at_most
from core.models.run import Setup, training_curves
from core.types import Floats

from ..session.choices import Set
from ..session.looking import SetEpoch
from ..session.playing import Draw, StartAt
from ..stage.colours import (
    INK,
    SAMPLED,
)
from ..stage.spec import Json, Panel, Slider, Stage, Text
from . import parts
from .curves import Curves, Pinned, accuracy_panel, loss_panel
from .surface import surface_panel

MOST_BYTES = 130_000  # with the page around it, a change then stays under 150 KB
FEWEST_FRAMES = 30
EQUATION_TERMS = 5
PREVIEW_ROWS = 2000


def player(
    run: Run,
    settings: Settings,
    pins: Sequence[tuple[str, Pinned]] = (),
    landscape: tuple[Landscape, int, int] | None = None,
) -> Stage:
    """`settings` says how to look at the run. A run with much to send for each frame gets fewer frames."""

    def with_frames(most: int) -> Stage:
        frames = at_most(len(run.path.epochs), most)
        epochs, weights = run.path.epochs[frames], run.path.weights[frames]
        values = {name: curve[frames] for name, curve in run.curves.items()}
        curves = Curves(epochs, values, int(epochs[-1]), pins, settings.dataset)
        panels = [
            surface_panel(
                run.setup, weights, settings, [(name, pin.model) for name, pin in pins], _drawing(run, settings)
            )
        ]
        if landscape:
            panels.append(_landscape_panel(run, weights, *landscape))
        slider = Slider("Epoch", epochs, len(epochs) - 1, "whole", 1, SetEpoch(settings.dataset), "epoch")
        return _stage(run, settings, panels, curves, weights, slider)

    most = min(len(run.path.epochs), max(MOST_BYTES // len(run.weights), FEWEST_FRAMES))
    stage = with_frames(most)
    if most <= 501 and len(run.weights) <= 4 and not pins:  # well under the limit, so spare the measuring
        return stage
    while most > FEWEST_FRAMES and (size := len(stage.packed())) > MOST_BYTES:
        most = max(int(0.9 * most * MOST_BYTES / size), FEWEST_FRAMES)
        stage = with_frames(most)
    return stage


def _drawing(run: Run, settings: Settings) -> Draw | None:
    across = [feature.name for feature in axis_features(run.setup.training.recipe, settings.axes)]
    return Draw(swapped=across[:1] == ["y"]) if settings.dataset == "drawn" else None


def sweep_stage(run: Run, settings: Settings, sweep: Sweep) -> Stage:
    curves = Curves(sweep.epochs, sweep.curves, settings.epochs, subject=settings.dataset)
    start = int(np.abs(np.log(sweep.rates / (settings.learning_rate or 1))).argmin())
    slider = Slider("Learning rate", sweep.rates, start, edit=Set("learning_rate"))
    stage = _stage(
        run,
        settings,
        [surface_panel(run.setup, sweep.weights, settings, click=_drawing(run, settings))],
        curves,
        sweep.weights,
        slider,
    )
    ending = {"values": sweep.blew_up.astype(np.uint8), "words": ["After the last epoch: ", "Before it blew up: "]}
    return replace(stage, footer=[ending, *stage.footer])


def _stage(run: Run, settings: Settings, panels: list[Panel], curves: Curves, weights: Floats, slider: Slider) -> Stage:
    optimum, penalised = run.optimum, bool(run.settings.l1 or run.settings.l2)
    note = () if optimum else ["No optimum: the classes are separable, so the weights grow for ever."]
    panels += [
        loss_panel(curves, optimum.loss if optimum else None, penalised, note),
        accuracy_panel(curves, run.setup.majority),
    ]
    return Stage(
        "player",
        panels,
        [slider],
        footer=_equation(run.setup, weights),
        grid="wide" if len(panels) > 3 else "player",
        subject=settings.dataset,
        rows=len(run.setup.problem.rows),
        stamp=f"{run.settings.learning_rate:g} {run.settings.epochs}",
    )


def preview(setup: Setup, settings: Settings, path: Path) -> Stage:
    """A long run so far, judged on a sample so that watching does not slow it."""
    frames = at_most(len(path.epochs), 100)
    epochs, weights, rows = path.epochs[frames], path.weights[frames], setup.training.rows.sample(PREVIEW_ROWS)
    curves = Curves(
        epochs, training_curves(rows, Path(epochs, weights), settings), settings.epochs, subject=settings.dataset
    )
    note = [f"Still training. For now the curves use {len(rows):,} training rows."]
    panels = [
        surface_panel(setup, weights, settings),
        loss_panel(curves, None, bool(settings.l1 or settings.l2), note),
        accuracy_panel(curves, setup.majority),
    ]
    slider = Slider("Epoch", epochs, len(epochs) - 1, "whole", 1)
    return Stage("player", panels, [slider], _equation(setup, weights), "player", settings.dataset, preview=True)


def _equation(setup: Setup, weights: Floats) -> Text:
    recipe = setup.training.recipe
    own = recipe.in_own_units(weights, EQUATION_TERMS + 1)
    text: list[str | Json] = ["P = 1 / (1 + e⁻ᶻ), where z = ", parts.number(own[0], "short")]
    for name, values in zip(recipe.equation_names, own[1:], strict=False):
        text += [" ", parts.number(values, "term"), f" × {name}"]
    hidden = len(recipe.names) - len(own)
    return [*text, f" + {hidden:,} more"] if hidden else text


def _landscape_panel(run: Run, weights: Floats, landscape: Landscape, first: int, second: int) -> Panel:
    names, path = run.setup.training.recipe.names, {"x": weights[:, first], "y": weights[:, second]}
    # The shading follows the root of the height, which spaces the rings evenly around the bottom.
    height = np.sqrt(landscape.loss - landscape.loss.min())
    shades = [[0, "rgba(125,95,220,0.02)"], [1, "rgba(125,95,220,0.55)"]]
    data: list[Json] = [
        {"type": "contour", "x": landscape.x, "y": landscape.y, "z": height, "colorscale": shades, "showscale": False}
        | {
            "contours": {"coloring": "heatmap"},
            "line": {"color": "rgba(125,95,220,0.5)", "width": 0.7},
            "ncontours": 14,
        }
        | {"customdata": landscape.loss, "hovertemplate": "loss %{customdata:.3f}<extra></extra>"},
        parts.line(None, None, "path", INK, live={axis: {"upto": values} for axis, values in path.items()}),
    ]
    if run.optimum:
        data.append(
            parts.points([run.optimum.weights[first]], [run.optimum.weights[second]], "optimum", SAMPLED, "star", 14)
        )
    caption = ["Fainter is lower. Click to start from there. "]
    if len(names) > 2:
        caption.append(
            f"A slice: the other weights are held at {'the optimum' if run.optimum else 'their last values'}. "
        )
    if landscape.rows < len(run.setup.training.rows):
        caption.append(f"Drawn from {landscape.rows:,} training rows.")
    layout = {
        axis: parts.axis(f"weight of {names[place]}" if place else "bias", values[[0, -1]].tolist())
        for axis, place, values in (("xaxis", first, landscape.x), ("yaxis", second, landscape.y))
    }
    overlays = [parts.dot(path["x"], path["y"], INK, 11)]
    return Panel(
        "landscape", "Loss landscape", data, layout, overlays, caption, click=StartAt(), subject=run.settings.dataset
    )
