"""The notice that a scored file differs from the training data."""

import streamlit as st

from ..session.results import scored, scored_job
from ..session.visitor import Visitor
from .bound import fold
from .text import bullets, say

SHOWN = 3


def drift_notice(me: Visitor) -> None:
    """For the file that `scored` gives. It takes no room if nothing differs."""
    found = scored(me)
    drift = me.compute(scored_job(me).then("drift"), "Comparing with the training data", lambda _: found.drift)
    with st.container(gap="xsmall") if drift else st.empty():
        if not drift:
            return
        say(drift.headline, "warning")
        bullets(drift.sentences[:SHOWN])
        if (rest := drift.sentences[SHOWN:]) and fold(me, "The other columns that differ"):
            bullets(rest)
        advice = "If the file is right, judge the model on new rows whose class is known, or fit it again."
        say(f"{advice} {drift.basis}".strip(), "small")
