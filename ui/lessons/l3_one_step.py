"""The gradient from the chain rule, and one update that a calculator can confirm."""

import numpy as np
import streamlit as st

from core import Settings
from core.fitting import formulas
from core.rules import Rule

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..widgets import text
from ..widgets.bound import knob
from . import Lesson, ask, preset, trained

POINTS = (1, 2, 0, 2, 6, 0, 4, 3, 0, 3, 7, 1, 6, 5, 1)  # x, y and class of five drawn points
START = (-1.0, 0.5)
RATE = Knob("rate", Rule("view", "Learning rate", "number", 0.05, 1), 0.1)
SUMMED = Knob("summed", Rule("view", "Sum over the rows instead of averaging", "switch"), False)


def experiment(me: Visitor) -> Settings:
    one_step = preset("drawn", points=POINTS, features=["x"], standardise=False, start=START, epochs=1)
    return one_step.but(learning_rate=RATE.of(me), summed=SUMMED.of(me))


def show(me: Visitor) -> None:
    st.markdown(
        "Training asks how the loss *L* changes when a weight does. The weight moves *z*, which moves *p*, which moves "
        "the loss, so the **chain rule** multiplies three slopes. Nearly everything cancels."
    )
    st.latex(
        r"\begin{aligned} \frac{\partial L}{\partial w} &= "
        r"\frac{\partial L}{\partial p}\,\frac{\partial p}{\partial z}\,"
        r"\frac{\partial z}{\partial w} \\"
        r"&= \frac{p-y}{p(1-p)}\cdot p(1-p)\cdot x \\ &= (p-y)\,x \end{aligned}"
    )
    st.markdown(
        "That is the **gradient**: the error times the input, where *y* is 1 for the positive class and 0 "
        f"otherwise. For the bias, the input is 1. Start at *b* = {START[0]:g} and *w* = {START[1]:g}, and check "
        "each cell with a calculator."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rate, summed = knob(me, RATE, step=0.05, slider=True, width=300), knob(me, SUMMED)
    run = trained(experiment(me))
    X, y = run.setup.training.rows.X, run.setup.training.rows.y
    w = np.array(START)
    z, p, pushes = formulas.log_odds(X, w), formulas.probability(X, w), formulas.row_gradients(X, y, w)
    gradient = pushes.sum(axis=0) if summed else pushes.mean(axis=0)
    rows = [
        [f"{at + 1}", f"{X[at, 1]:g}", f"{y[at]:g}", f"{z[at]:g}", *(f"{v:.4f}" for v in (p[at], *pushes[at]))]
        for at in range(len(y))
    ]
    rows.append(["Sum" if summed else "Mean", "", "", "", "", *(f"{v:.4f}" for v in gradient)])
    text.table(["Row", "x", "y", "z = b + wx", "p", "p − y", "(p − y) x"], rows, "One step")
    for name, old, slope, new in zip("bw", START, gradient, run.weights, strict=True):
        st.markdown(f"New *{name}* = {old:g} − {rate:g} × ({slope:.4f}) = **{new:.4f}**")
    before, after = run.curves["loss"]
    st.markdown(
        f"The loss goes from {before:.4f} to {after:.4f}{'.' if after < before else ': this step was too long.'}"
    )
    ask(
        me,
        f"A friend sums the gradient over these {len(y)} rows, at rate 0.1. Which averaged rate takes the same step?",
        [f"{0.1 / len(y):g}", "0.1", f"{0.1 * len(y):g}"],
        2,
        f"The sum is {len(y)} times the mean, so the averaged rate must be {len(y)} times as large. Try both above. "
        "Averaging lets one rate suit any number of rows.",
    )


LESSON = Lesson("One step by hand", show, experiment)
