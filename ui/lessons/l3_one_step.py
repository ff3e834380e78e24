"""The gradient from the chain rule, and one update that a calculator can confirm."""

import numpy as np

from core import Settings
from core.figures import parts
from core.fitting import formulas
from core.fitting.objective import Rows, mean_loss, sigmoid
from core.rules import Rule
from core.stage.colours import CLASS_COLOURS, CLASS_SHAPES, INK, MUTED
from core.stage.spec import Json, Panel, Slider, Stage
from core.types import Floats

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from ..widgets.bound import knob
from . import Content, Lesson, Question, place_of, preset, slid_to, trained

POINTS = (1, 2, 0, 2, 6, 0, 4, 3, 0, 3, 7, 1, 6, 5, 1)  # x, y and class of five drawn points
START = (-1.0, 0.5)
RATES = np.arange(1, 21) / 20
RATE = Knob("rate", Rule("view", "Learning rate", "number", 0.05, 1), 0.1)
SUMMED = Knob("summed", Rule("view", "Sum over the rows instead of averaging", "switch"), False)


def experiment(me: Visitor) -> Settings:
    one_step = preset("drawn", points=POINTS, features=["x"], standardise=False, start=START, epochs=1)
    return one_step.but(learning_rate=slid_to(me, RATE, RATES), summed=SUMMED.of(me))


def controls(me: Visitor) -> None:
    knob(me, SUMMED)


def content(me: Visitor) -> Content:
    setup, summed, start = trained(experiment(me)).setup, SUMMED.of(me), np.array(START)
    rows = setup.training.rows
    pushes = formulas.row_gradients(rows.X, rows.y, start)
    gradient = pushes.sum(axis=0) if summed else pushes.mean(axis=0)
    stepped = start - np.outer(RATES, gradient)

    z, p = formulas.log_odds(rows.X, start), formulas.probability(rows.X, start)
    table = [["Row", "x", "y", "z = b + wx", "p", "p − y", "(p − y) x"]]
    for at in range(len(rows)):
        exact = [f"{value:g}" for value in (at + 1, rows.X[at, 1], rows.y[at], z[at])]
        table.append(exact + [f"{value:.4f}" for value in (p[at], *pushes[at])])
    table.append(["Sum" if summed else "Mean", "", "", "", "", *(f"{slope:.4f}" for slope in gradient)])
    updates: list[str | Json] = []
    for name, old, slope, new in zip("bw", START, gradient, stepped.T, strict=True):
        rate, result = parts.number(RATES, "short"), parts.number(new)
        updates += [f"New {name} = {old:g} − ", rate, f" × {slope:.4f} = ", result, "\n"]
    panels = [
        Panel("gradient", "", table=[[[cell] if cell else [] for cell in row] for row in table], caption=updates),
        _step_panel(rows, setup.problem.outcome.names, stepped),
    ]
    slider = Slider("Learning rate", RATES, place_of(RATE.default, RATES))
    friend, count = RATE.default, len(rows)
    return Content(
        "A weight moves *z*, which moves *p*, which moves the loss *L*, so the **chain rule** multiplies three slopes. "
        "What is left is the **gradient**: the error times the input, which is 1 for the bias. "
        f"Start at *b* = {START[0]:g} and *w* = {START[1]:g}, and check a row with a calculator.",
        [Stage("one-step", panels, [stage.linked(me, RATE.name, slider)])],
        Question(
            f"A friend sums the gradient over these {count} rows, at rate {friend:g}. "
            "Which averaged rate takes the same step?",
            [f"{friend / count:g}", f"{friend:g}", f"{friend * count:g}"],
            f"{friend * count:g}",
            f"The sum is {count} times the mean, so the averaged rate must be {count} times as large. Try both above. "
            "Averaging lets one rate suit any number of rows.",
        ),
        r"\begin{aligned} \frac{\partial L}{\partial w} &= "
        r"\frac{\partial L}{\partial p}\,\frac{\partial p}{\partial z}\,\frac{\partial z}{\partial w} \\"
        r"&= \tfrac{p-y}{p(1-p)}\cdot p(1-p)\cdot x = (p-y)\,x \end{aligned}",
    )


def _step_panel(rows: Rows, names: tuple[str, str], stepped: Floats) -> Panel:
    start, x = np.array(START), np.linspace(0, 7, 57)
    across = np.array([np.ones_like(x), x])
    after = {"y": {"weights": stepped, "across": across, "sigmoid": True}}
    data = [
        parts.line(x, sigmoid(start @ across), f"before, loss {mean_loss(rows, start):.3f}", MUTED, 2, "dash"),
        parts.line(x, None, "after", INK, 3, live=after, key=["after, loss ", parts.number(mean_loss(rows, stepped))]),
    ]
    for label, name in enumerate(names):
        own = rows.y == label
        data.append(
            parts.points(rows.X[own, 1], rows.y[own], name, CLASS_COLOURS[label], CLASS_SHAPES[label], 10, key=())
        )
    layout = {"xaxis": parts.axis("x", (0, 7)), "yaxis": parts.axis("p and y", (-0.1, 1.1))}
    return Panel("step", "One step", data, layout)


LESSON = Lesson("One step by hand", content, experiment, controls)
