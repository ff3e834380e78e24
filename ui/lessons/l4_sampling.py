"""Two ways to turn a probability into a class."""

import numpy as np
import streamlit as st

from core import Settings
from core.evaluate.metrics import Judged

from ..figures import parts
from ..figures.evaluation import draws_panel
from ..session.visitor import Visitor
from ..stage import component as stage
from ..stage.spec import Slider, Stage, Text
from . import Lesson, ask, preset, trained

DRAWS, EXAMPLE = 500, 0.7


def experiment(_me: Visitor) -> Settings:
    return preset("breast_cancer", test_share=0)


def show(me: Visitor) -> None:
    settings = experiment(me)
    run = trained(settings)
    rows = run.setup.training.rows
    judged = Judged(rows.y, rows.X @ run.weights, run.drawn_right(run.setup.training))
    by_threshold = run.curves["threshold_accuracy"][-1]
    st.markdown(
        f"The model says that a lump is {EXAMPLE:.0%} likely to be malignant. What do you call it? A **threshold** "
        "always picks the likelier class. **Sampling** flips a weighted coin: draw a number *u* between 0 and 1, "
        "and say malignant when *u* < *p*."
    )
    st.markdown(
        f"Each draw below flips a coin for all {len(rows)} lumps, and scores the result. Step through a few, then "
        "press Play."
    )
    accuracies = judged.draws(DRAWS, settings.seed)["accuracy"]
    numbers = np.arange(1, DRAWS + 1)
    footer: Text = [
        "This draw got ",
        parts.number(accuracies, "percent"),
        " right. The mean so far is ",
        parts.number(np.cumsum(accuracies) / numbers, "fine"),
        f", and the expectation is {judged.sampled.value:.2%}.",
    ]
    panel = draws_panel(judged, accuracies, by_threshold, growing=True)
    stage.show(me, Stage("draws", [panel], [stage.linked(me, "draw", Slider("Draw", numbers, 0, "whole", 1))], footer))
    coin = EXAMPLE**2 + (1 - EXAMPLE) ** 2
    ask(
        me,
        f"Many lumps each truly have a {EXAMPLE:.0%} chance. How often is the coin right about them?",
        [f"{0.5:.0%}", f"{coin:.0%}", f"{EXAMPLE:.0%}"],
        1,
        f"The coin and the truth agree {EXAMPLE:g} × {EXAMPLE:g} + {1 - EXAMPLE:.1f} × {1 - EXAMPLE:.1f} = "
        f"{coin:.0%} of the time, while the threshold is right {EXAMPLE:.0%} of the time. On the real lumps that is "
        f"{judged.sampled.value:.1%} against {by_threshold:.1%}. The coin's merit is that it keeps the mix: it calls "
        f"{EXAMPLE:.0%} of those lumps malignant, where the threshold calls them all malignant.",
    )


LESSON = Lesson("Threshold or coin flip", show, experiment)
