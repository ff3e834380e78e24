"""Two ways to turn a probability into a class."""

import numpy as np
import streamlit as st

from core import Settings
from core.evaluate.metrics import Judged

from ..figures import parts
from ..figures.evaluation import draws_panel
from ..stage import component as stage
from . import Lesson, ask, preset, trained

DRAWS, EXAMPLE = 500, 0.7


def show() -> Settings:
    settings = preset("breast_cancer", test_share=0)
    run = trained(settings)
    rows = run.setup.training.rows
    judged, by_threshold = Judged(rows.y, rows.X @ run.weights), run.curves["threshold_accuracy"][-1]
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
    footer: parts.Text = [
        "This draw got ",
        parts.number(accuracies, "percent"),
        " right. The mean so far is ",
        parts.number(np.cumsum(accuracies) / numbers, "fine"),
        f", and the expectation is {judged.sampled.value:.2%}.",
    ]
    panel = draws_panel(judged, accuracies, by_threshold, growing=True)
    stage.show(stage.Stage("draws", [panel], [parts.Slider("Draw", numbers, 0, "whole", 1)], footer))
    coin = EXAMPLE**2 + (1 - EXAMPLE) ** 2
    ask(
        "coin",
        f"Many lumps each truly have a {EXAMPLE:.0%} chance. How often is the coin right about them?",
        [f"{0.5:.0%}", f"{coin:.0%}", f"{EXAMPLE:.0%}"],
        1,
        f"The coin and the truth agree {EXAMPLE:g} × {EXAMPLE:g} + {1 - EXAMPLE:.1f} × {1 - EXAMPLE:.1f} = "
        f"{coin:.0%} of the time, while the threshold is right {EXAMPLE:.0%} of the time. On the real lumps that is "
        f"{judged.sampled.value:.1%} against {by_threshold:.1%}. The coin's merit is that it keeps the mix: it calls "
        f"{EXAMPLE:.0%} of those lumps malignant, where the threshold calls them all malignant.",
    )
    return settings


LESSON = Lesson("Threshold or coin flip", show)
