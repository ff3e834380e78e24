"""Likelihood, its logarithm, and why cross-entropy is the loss to descend."""

from dataclasses import replace
from functools import cache

import numpy as np
import streamlit as st

from core import Settings
from core.evaluate.metrics import Judged
from core.fitting.descent import Plan, descend
from core.fitting.objective import CROSS_ENTROPY, SQUARED_ERROR, Rows, mean_loss

from ..figures import parts
from ..session.visitor import Visitor
from ..stage import component as stage
from ..stage.colours import (
    ACCENT,
    INK,
)
from ..stage.spec import Panel, Slider, Stage, Text
from . import Lesson, ask, preset, trained

START, RATE, EPOCHS, MANY = -10.0, 1.0, 800, 5000


def experiment(_me: Visitor) -> Settings:
    return preset("cookies", test_share=0, start=(0, START), landscape=True, learning_rate=RATE, epochs=EPOCHS)


def show(me: Visitor) -> None:
    settings = preset("cookies", test_share=0)
    run = trained(settings)
    rows = run.setup.training.rows
    q = Judged(rows.y, rows.X @ run.weights).q
    many = np.resize(q, MANY)
    digits, power = f"{q.prod():.1e}".split("e")
    power = power.translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    st.markdown(
        "A good model gives a high probability *q* to what really happened. The cookies are independent, so the "
        f"chance of all of them together is the product of their *q*: the **likelihood**. For our {len(q)} cookies "
        f"it is {digits} × 10{power}. For {MANY:,} like them the computer gets {many.prod():g}, because the product "
        f"is too small to store. Logarithms turn it into a sum, {np.log(many).sum():,.0f}, and keep the maximum in "
        "place, since a larger number always has a larger logarithm."
    )
    st.markdown(
        "Flip the sign and take the mean, and you have the **loss**, also called cross-entropy. Climbing the "
        f"likelihood and descending the loss are one idea. Each row costs −ln *q*: {-np.log(0.1):.2f} if you were "
        f"10% sure of the truth, and {-np.log(0.6):.2f} at 60%."
    )
    sure = np.arange(1, 101) / 100
    cost = -np.log(sure) + 0.0
    layout = {
        "xaxis": parts.share_axis("q, the probability given to the true class", (0, 1.02)),
        "yaxis": parts.axis("cost"),
    }
    key: Text = ["this one costs ", parts.number(cost, "cents")]
    panel = Panel(
        "cost",
        "What a guess costs",
        [parts.line(sure, cost, "cost", ACCENT, 3, key=key)],
        layout,
        [parts.dot(sure, cost, size=13)],
        height=190,
    )
    slider = Slider("Sure", sure, int(np.searchsorted(sure, 0.6)), "percent")
    stage.show(me, Stage("cost", [panel], [stage.linked(me, "sure", slider)]))

    st.markdown(
        "Why not use the squared error, (*p* − *y*)²? Here are both losses for the same cookies, with one weight. "
        f"Both start confidently wrong, at *w* = {START:g}, and descend at the same rate. Answer, then press Play."
    )
    race, arrivals = _race()
    stage.show(me, replace(race, sliders=[stage.linked(me, "epoch", race.sliders[0])]))
    ask(
        me,
        "Which reaches the bottom first?",
        ["Cross-entropy", "Squared error", "They tie"],
        int(np.argmin(arrivals)),
        f"Cross-entropy is within 0.05 of its lowest value after {arrivals[0]} epochs, and squared error after "
        f"{arrivals[1]}. Cross-entropy is **convex**, a single bowl, and stays steep where the model is badly wrong. "
        "Squared error flattens into a plateau there, so its slope gives almost no push.",
    )


@cache
def _race() -> tuple[Stage, list[int]]:
    cookies = trained(preset("cookies", test_share=0)).setup.training.rows
    rows, grid = Rows(cookies.X[:, 1:], cookies.y), np.linspace(START - 2, 12, 120)
    panels, arrivals = [], []
    for name, loss in (("Cross-entropy", CROSS_ENTROPY), ("Squared error", SQUARED_ERROR)):
        path = descend(rows, np.array([START]), RATE, Plan(EPOCHS), loss)
        heights, shape = mean_loss(rows, path.weights, loss), mean_loss(rows, grid[:, None], loss)
        arrivals.append(int(path.epochs[heights < shape.min() + 0.05][0]))  # fails if the race is too short
        key: Text = ["loss ", parts.number(heights)]
        layout = {"xaxis": parts.axis("w"), "yaxis": parts.axis("loss", (0, 1.08 * shape.max()))}
        ball = parts.dot(path.weights[:, 0], heights, INK, 14)
        panels.append(
            Panel(name, name, [parts.line(grid, shape, name, ACCENT, 3, key=key)], layout, [ball], height=210)
        )
    return Stage("race", panels, [Slider("Epoch", path.epochs, 0, "whole", 1)]), arrivals


LESSON = Lesson("Likelihood and loss", show, experiment)
