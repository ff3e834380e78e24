"""The notice that a scored file differs from the training data."""

import streamlit as st

from ..session.results import scored, scored_job
from ..session.visitor import Visitor
from .bound import fold
from .text import bullets, say

ADVICE = "If the file is right, judge the model on new rows whose class is known, or fit it again."


def drift_notice(me: Visitor) -> None:
    """For the file that `scored` gives. It takes no room if nothing differs."""
    found = scored(me)
    drift = me.compute(scored_job(me).then("drift"), "Comparing with the training data", lambda _: found.drift)
    with st.container(gap="xsmall") if drift else st.empty():
        if not drift:
            return
        first, *rest = drift.sentences
        say(f"{drift.headline} {first}", "warning")
        if not rest or fold(me, "How the other columns differ"):
            if rest:
                bullets(rest)
            say(f"{ADVICE} {drift.basis}".strip(), "small")
