"""Odds, log-odds and the sigmoid, by fitting the cookies by hand."""

import numpy as np

from core import Settings, fit
from core.figures import parts
from core.fitting.objective import logit, mean_loss, sigmoid
from core.stage.colours import (
    ACCENT,
    CLASS_COLOURS,
    CLASS_SHAPES,
    INK,
)
from core.stage.spec import Panel, Slider, Stage, Text

from ..session.visitor import Visitor
from ..stage import component as stage
from . import Content, Lesson, Question, answered, preset, trained

SLOPES, BIASES = np.arange(-10, 21) / 10, np.arange(-16, 17) / 4
EXAMPLE, FLAVOUR = 0.8, 2


def experiment(_me: Visitor) -> Settings:
    return preset("cookies", test_share=0)


def content(me: Visitor) -> Content:
    settings = experiment(me)
    run = trained(settings.but(standardise=False, epochs=0))
    rows, names = run.setup.training.rows, run.setup.problem.outcome.names
    best = fit(run.setup.problem.table, settings=settings)
    bias, slope = best.coefficients["estimate"]
    odds = EXAMPLE / (1 - EXAMPLE)

    weights = np.array([(b, w) for w in SLOPES for b in BIASES])
    x = np.linspace(-10, 10, 81)
    line = {"weights": weights, "across": np.array([np.ones_like(x), x])}
    curve = [
        parts.points(rows.X[rows.y == c, 1], rows.y[rows.y == c], names[c], CLASS_COLOURS[c], CLASS_SHAPES[c])
        for c in (0, 1)
    ]
    curve.append(
        parts.line(
            x,
            None,
            "yours",
            INK,
            3,
            live={"y": line | {"sigmoid": True}},
            key=["your loss ", parts.number(mean_loss(rows, weights))],
        )
    )
    straight = [parts.line(x, None, "yours", INK, 3, live={"y": line}, key=())]
    best_loss = best.deviance / 2 / len(rows)
    if answered(me):
        curve.append(parts.line(x, sigmoid(bias + slope * x), f"best fit, loss {best_loss:.3f}", ACCENT, 2.5, "dash"))
        straight.append(parts.line(x, bias + slope * x, "best fit", ACCENT, 2.5, "dash", key=()))
    z = weights @ [1, FLAVOUR]
    footer: Text = [
        f"At flavour {FLAVOUR}: the log-odds are ",
        parts.number(z, "cents"),
        ", the odds ",
        parts.number(np.exp(z), "short"),
        " to 1, and the probability ",
        parts.number(sigmoid(z), "percent"),
        ".",
    ]
    across = parts.axis("chocolate flavour", (-10.4, 10.4))
    panels = [
        Panel("line", "Log-odds: a line", straight, {"xaxis": across, "yaxis": parts.axis("z", (-12, 12))}),
        Panel("curve", "Probability", curve, {"xaxis": across, "yaxis": parts.share_axis("p", (-0.06, 1.06))}),
    ]
    sliders = [
        Slider("w", SLOPES, int(np.searchsorted(SLOPES, 0.2)), "cents"),
        Slider("b", BIASES, len(BIASES) * 3 // 4, "cents"),
    ]
    by_hand = Stage("by-hand", panels, [stage.linked(me, slider.label, slider) for slider in sliders], footer)
    return Content(
        "You rate a cookie's chocolate flavour *x*. Is it dark chocolate chip? A line can't give the probability *p*, "
        f"since it runs past 0 and 1. So turn *p* into **odds** ({EXAMPLE:.0%} is {odds:.0f} to 1), then **log-odds** "
        f"(ln {odds:.0f} = {logit(EXAMPLE):.2f}), which can be any number *z*. The **sigmoid** undoes both steps. "
        "Drag *w* and *b* to make the **loss**, which scores your misfit, as low as you can.",
        [by_hand],
        Question(
            "Add 1 to the flavour. What happens, wherever you start?",
            ["The probability rises by the same amount", "The odds are multiplied by the same number"],
            "The odds are multiplied by the same number",
            "The line adds *w* to the log-odds, which multiplies the odds by *e* to the power *w*. The best fit, now "
            f"dashed on the charts, has *w* = {slope:.2f} and *b* = {bias:.2f}, so each step multiplies the odds by "
            f"{np.exp(slope):.2f}. Its loss is {best_loss:.3f}. How close did you get?",
        ),
        r"\begin{aligned} z &= \ln\frac{p}{1-p} = b + wx \\ p &= \frac{1}{1+e^{-z}} \end{aligned}",
    )


LESSON = Lesson("From a line to a probability", content, experiment)
