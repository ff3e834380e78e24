"""A model with too many weights for its rows, and the penalty that holds them back."""

from functools import cache

import numpy as np

from core import Settings
from core.explore.slices import Axis
from core.figures import marks, parts
from core.figures.surface import boundary
from core.fitting.objective import mean_loss
from core.models.run import Setup
from core.prepare.design import Design
from core.rules import Rule
from core.stage.colours import ACCENT, INK, MUTED, SURFACE
from core.stage.spec import Json, Panel, Slider, Stage
from core.types import Floats

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from . import Content, Lesson, Question, preset, slid_to, trained

POWERS = range(-4, 1)
STRENGTHS = np.array([float(f"{digit}e{power}") for power in POWERS for digit in (1, 1.5, 2, 3, 5, 7)] + [10.0])
STRENGTH = Knob("strength", Rule("view", "Penalty λ", "number", 0), STRENGTHS[0])
MOONS = preset("moons", size=300, noise=0.4, degree=6, penalty="l2", test_share=0.9, seed=2)


def experiment(me: Visitor) -> Settings:
    """With enough training to reach the lesson's fit, even under the weakest penalty."""
    strength = slid_to(me, STRENGTH, STRENGTHS)
    return MOONS.but(strength=strength, optimiser="momentum", learning_rate=0.2, epochs=10_000)


def content(me: Visitor) -> Content:
    setup, test, weights = _fits()
    training = setup.training
    training_loss, test_loss = mean_loss(training.rows, weights), mean_loss(test.rows, weights)
    best = int(test_loss.argmin())
    panels = [
        _map("Training points", training, 8),
        _map("Test points", test, 5),
        _loss_panel(training_loss, test_loss),
    ]
    slider = Slider("Penalty λ", STRENGTHS, 0)
    return Content(
        f"This model has {weights.shape[1]} weights and only {len(training.rows)} points to learn from, so it can bend "
        f"round every one, flukes and all. That is **overfitting**, and {len(test.rows)} test points that it never saw "
        "show the harm. A **penalty** makes large weights cost extra in training, which smooths the boundary. "
        "Drag its strength, λ (lambda).",
        [Stage("penalty", panels, [stage.linked(me, STRENGTH.name, slider)])],
        Question(
            "Which penalty would you use to predict new points?",
            ["The weakest: it fits training best", "One in between", "The strongest: it is simplest"],
            "One in between",
            f"The test loss is {test_loss[0]:.2f} with the weakest, {test_loss[best]:.2f} at λ = {STRENGTHS[best]:g}, "
            f"and {test_loss[-1]:.2f} with the strongest, which **underfits**: it misses the real curve too. Training "
            "loss always favours the weakest, so choose λ on points kept out of training.",
        ),
    )


@cache
def _fits() -> tuple[Setup, Design, Floats]:
    """The rows, those of them kept for testing, and the best weights for each strength."""
    setup = trained(MOONS.but(epochs=0)).setup
    optima = [setup.optimum(MOONS.but(strength=float(strength))) for strength in STRENGTHS]
    assert setup.test and all(optima)  # a penalised loss always has a lowest point
    return setup, setup.test, np.array([optimum.weights for optimum in optima if optimum])


def _map(title: str, design: Design, size: int) -> Panel:
    """Both maps have the same axes and the same boundary. Only their points differ."""
    setup, _, weights = _fits()
    rows, features = design.rows, design.recipe.features
    columns = [setup.problem.table[feature.name].values for feature in features]
    spans = [(column.min() - 0.1, column.max() + 0.1) for column in columns]
    across, up = (Axis.of(feature, span) for feature, span in zip(features, spans, strict=True))
    edge = boundary(design.recipe, weights, across, up, MOONS.threshold)
    shading: Json = {"type": "heatmap", "x": across.positions, "y": up.positions, "hoverinfo": "skip"}
    shading |= {"colorscale": SURFACE, "zmin": 0, "zmax": 1, "zsmooth": "fast", "showscale": False}
    data = [shading | {"meta": {"live": {"z": edge["boundary"] | {"sigmoid": True}}}}]
    x, y = (column[design.index] for column in columns)
    data += [*marks.class_key(setup.problem.outcome.names), marks.class_points(x, y, rows.y == 1, size=size)]
    data.append(parts.line(None, None, "boundary", live=edge, key=(), hoverinfo="skip"))
    layout = {"xaxis": parts.feature_axis(features[0], spans[0]), "yaxis": parts.feature_axis(features[1], spans[1])}
    accuracy = ((weights @ rows.X.T >= 0) == rows.y).mean(axis=1)
    return Panel(title, title, data, layout, caption=[parts.number(accuracy, "percent"), " are classed rightly."])


def _loss_panel(training: Floats, test: Floats) -> Panel:
    x = np.log10(STRENGTHS)
    data = [
        parts.line(x, losses, name, colour, 2.5, dash, key=[f"{name} ", parts.number(losses, "cents")], hoverinfo="y")
        for name, losses, colour, dash in (("training", training, MUTED, "dash"), ("test", test, ACCENT, "solid"))
    ]
    ticks = {"tickvals": list(POWERS[::2]), "ticktext": [f"{10.0**power:g}" for power in POWERS[::2]]}
    layout = {
        "xaxis": parts.axis("penalty λ", (x[0] - 0.5, x[-1] + 0.2), **ticks),
        "yaxis": parts.axis("loss", (-0.05, 1.1 * test.max())),
    }
    overlays = [parts.cursor(x), parts.dot(x, training, INK), parts.dot(x, test, INK)]
    return Panel("losses", "Loss", data, layout, overlays, ["Lower is better. The penalty is not counted."])


LESSON = Lesson("Overfitting and the penalty", content, experiment)
