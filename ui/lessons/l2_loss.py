"""Likelihood, its logarithm, and why cross-entropy is the loss to descend."""

from dataclasses import replace
from functools import cache

import numpy as np

from core import Settings
from core.evaluate.metrics import Judged
from core.figures import parts
from core.fitting.descent import Plan, descend
from core.fitting.objective import CROSS_ENTROPY, SQUARED_ERROR, Rows, mean_loss
from core.stage.colours import ACCENT, INK
from core.stage.spec import Panel, Slider, Stage, Text

from ..session.visitor import Visitor
from ..stage import component as stage
from . import Content, Lesson, Question, place_of, preset, trained

START, RATE, EPOCHS, MANY = -10.0, 1.0, 800, 5000
NEAR = 0.05  # a loss this close to its lowest value has arrived
DOUBTFUL, LIKELY = 0.1, 0.6


def experiment(_me: Visitor) -> Settings:
    return preset("cookies", test_share=0, start=(0, START), landscape=True, learning_rate=RATE, epochs=EPOCHS)


def content(me: Visitor) -> Content:
    run = trained(preset("cookies", test_share=0))
    rows = run.setup.training.rows
    q = Judged(rows.y, rows.X @ run.weights).q
    digits, power = f"{q.prod():.1e}".split("e")
    power = power.translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    race, arrivals = _race()
    return Content(
        "A good model gives a high probability *q* to what really happened. The product of every *q* is the "
        f"**likelihood**: {digits} × 10{power} for our {len(q)} cookies. For {MANY:,} it is too small to store, and "
        f"the computer gets {np.resize(q, MANY).prod():g}. Logarithms turn the product into a sum, and the same "
        f"weights stay best. So each row costs −ln *q*: {-np.log(DOUBTFUL):.2f} if you were {DOUBTFUL:.0%} sure of the "
        f"truth, and {-np.log(LIKELY):.2f} at {LIKELY:.0%}. The mean cost is the **loss**, or **cross-entropy**. "
        "Why not use the squared error, (*p* − *y*)²? Answer below, then press Play to race them.",
        [_cost(me), replace(race, sliders=[stage.linked(me, "epoch", race.sliders[0])])],
        Question(
            f"Both start confidently wrong, at w = {START:g}, with the same rate. Which reaches the bottom first?",
            [*arrivals, "They tie"],
            min(arrivals, key=lambda name: arrivals[name]),
            f"Cross-entropy is within {NEAR:g} of its lowest value after {arrivals['Cross-entropy']} epochs, and "
            f"squared error after {arrivals['Squared error']}. Cross-entropy is **convex**, one bowl that stays steep "
            "where the model is badly wrong. Squared error is almost flat there, so it gives little push.",
        ),
    )


def _cost(me: Visitor) -> Stage:
    sure = np.arange(1, 101) / 100
    cost = -np.log(sure) + 0.0
    layout = {"xaxis": parts.share_axis("q, given to the true class", (0, 1.04)), "yaxis": parts.axis("cost")}
    curve = parts.line(sure, cost, "cost", ACCENT, 3, key=["costs ", parts.number(cost, "cents")])
    panel = Panel("cost", "One guess", [curve], layout, [parts.dot(sure, cost, size=13)])
    slider = Slider("Sure", sure, place_of(LIKELY, sure), "percent")
    return Stage("cost", [panel], [stage.linked(me, "sure", slider)])


@cache
def _race() -> tuple[Stage, dict[str, int]]:
    """Both losses of the cookies with one weight and no bias, and the epoch at which each arrives."""
    cookies = trained(preset("cookies", test_share=0)).setup.training.rows
    rows, grid = Rows(cookies.X[:, 1:], cookies.y), np.linspace(START - 2, 12, 120)
    panels, arrivals = [], {}
    for name, loss in (("Cross-entropy", CROSS_ENTROPY), ("Squared error", SQUARED_ERROR)):
        path = descend(rows, np.array([START]), RATE, Plan(EPOCHS), loss)
        heights, shape = mean_loss(rows, path.weights, loss), mean_loss(rows, grid[:, None], loss)
        arrivals[name] = int(path.epochs[heights < shape.min() + NEAR][0])  # fails if the race is too short
        key: Text = [parts.number(heights)]
        layout = {"xaxis": parts.axis("w, standardised"), "yaxis": parts.axis("loss", (0, 1.08 * shape.max()))}
        ball = parts.dot(path.weights[:, 0], heights, INK, 14)
        panels.append(Panel(name, name, [parts.line(grid, shape, name, ACCENT, 3, key=key)], layout, [ball]))
    return Stage("race", panels, [Slider("Epoch", path.epochs, 0, "whole", 1)]), arrivals


LESSON = Lesson("Likelihood and loss", content, experiment)
