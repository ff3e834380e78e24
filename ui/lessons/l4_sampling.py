"""Two ways to turn a probability into a class."""

from dataclasses import replace

import numpy as np

from core import Settings
from core.evaluate.metrics import Judged
from core.figures import parts
from core.figures.evaluation import draws_panel
from core.stage.spec import Slider, Stage, Text

from ..session.visitor import Visitor
from ..stage import component as stage
from . import Content, Lesson, Question, preset, trained

DRAWS, EXAMPLE = 500, 0.7


def experiment(_me: Visitor) -> Settings:
    return preset("breast_cancer", test_share=0)


def content(me: Visitor) -> Content:
    settings = experiment(me)
    run = trained(settings)
    rows = run.setup.training.rows
    judged = Judged(rows.y, rows.X @ run.weights, run.drawn_right(run.setup.training))
    by_threshold = run.curves["threshold_accuracy"][-1]
    accuracies = judged.draws(DRAWS, settings.seed)["accuracy"]
    numbers = np.arange(1, DRAWS + 1)
    footer: Text = [
        "This draw got ",
        parts.number(accuracies, "percent"),
        " right. The mean so far is ",
        parts.number(np.cumsum(accuracies) / numbers, "fine"),
        f", and the expectation is {judged.sampled.value:.2%}.",
    ]
    panel = replace(draws_panel(judged, accuracies, by_threshold, growing=True), height=0)
    slider = stage.linked(me, "draw", Slider("Draw", numbers, 0, "whole", 1))
    coin = EXAMPLE**2 + (1 - EXAMPLE) ** 2
    return Content(
        f"The model says that a lump is {EXAMPLE:.0%} likely to be malignant. What do you call it? A **threshold** "
        "always picks the likelier class. **Sampling** flips a weighted coin: draw a number *u* between 0 and 1, "
        f"and say malignant when *u* < *p*. Each draw below flips a coin for all {len(rows)} lumps, and scores the "
        "result. Step through a few, then press Play.",
        [Stage("draws", [panel], [slider], footer)],
        Question(
            f"Many lumps each truly have a {EXAMPLE:.0%} chance. How often is the coin right about them?",
            [f"{0.5:.0%}", f"{coin:.0%}", f"{EXAMPLE:.0%}"],
            f"{coin:.0%}",
            f"Coin and truth agree {EXAMPLE:g} × {EXAMPLE:g} + {1 - EXAMPLE:.1f} × {1 - EXAMPLE:.1f} = {coin:.0%} of "
            f"the time, against the threshold's {EXAMPLE:.0%}. On the real lumps it is {judged.sampled.value:.1%} "
            f"against {by_threshold:.1%}. But the coin keeps the mix: it calls {EXAMPLE:.0%} of such lumps malignant, "
            "not all of them.",
        ),
    )


LESSON = Lesson("Threshold or coin flip", content, experiment)
