"""A student who clicks everything, in odd orders, at the extremes."""

import html
import random
import re

import pytest
from helpers import CASES, hostile_frame
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from ui.session.visitor import Files
from ui.widgets.routes import ROUTES

UPLOADS = [hostile_frame().to_csv(index=False).encode(), *(path.read_bytes() for path in sorted(CASES.glob("*.csv")))]
TABS = {
    "evaluate": ["Threshold", "Threshold or sampling", "Calibration", "Worst mistakes"],
    "explain": ["Coefficients", "Effects on probability", "Quality of fit"],
}
NEVER = ("Start", "Compute p-values and intervals")  # they are asked about because they take long


def entry():
    import app

    app.main()


def act(page, choose):
    kinds = [
        "selectbox",
        "multiselect",
        "number_input",
        "slider",
        "toggle",
        "checkbox",
        "button",
        "radio",
        "button_group",
    ]
    widget = choose.choice([w for kind in kinds for w in page.get(kind) if not w.disabled and w.label not in NEVER])
    if widget.type == "button":
        widget.click()
    elif widget.type in ("toggle", "checkbox"):
        widget.set_value(not widget.value)
    elif widget.type in ("number_input", "slider"):
        low, high = (
            max(-1e12 if widget.min is None else widget.min, -1e12),
            min(widget.max or 1e12, 1500 if widget.label == "Epochs" else 1e12),
        )
        value = choose.choice([low, high, min(low + 7 * widget.step, high), (low + high) / 2])
        widget.set_value(type(widget.step if widget.value is None else widget.value)(value))
    else:
        values = (
            list(page.session_state[f"bound {widget.key.rsplit('-', 1)[0]}"][2] or [])
            if f"bound {str(widget.key).rsplit('-', 1)[0]}" in page.session_state
            else []
        )
        if widget.type == "multiselect":
            widget.set_value(
                choose.sample(values, choose.choice([0, min(1, len(values)), min(3, len(values)), min(len(values), 9)]))
            )
        elif values:
            widget.set_value(choose.choice(values))
        elif widget.type == "radio":
            widget.set_value(choose.randrange(len(widget.options)) + (widget.label == "Lessons"))
    return widget.label


@pytest.mark.parametrize("seed", range(12))
def test_no_walk_meets_a_crash_a_nan_or_a_blank_page(seed):
    choose, page, trail = random.Random(seed), AppTest.from_function(entry, default_timeout=120).run(), []
    seen = ""
    for _ in range(100):
        move = choose.random()
        if move < 0.3:
            title = "Data" if move < 0.04 else choose.choice(ROUTES)
            page._page_hash = calc_hash(title.lower())  # AppTest's own switch_page takes only files
            if move < 0.04:
                page.session_state["upload arrived"] = Files("mine.csv", [choose.choice(UPLOADS)])
            trail.append(title)
        else:
            trail.append(act(page, choose))
        page.session_state["more options"] = True
        for key, tabs in TABS.items():
            page.session_state[key] = choose.choice(tabs)
        page.run()
        assert not page.exception, (trail, page.exception[0].stack_trace, page.exception[0].value)
        text = html.unescape(re.sub("<[^>]*>", " ", " ".join(element.proto.body for element in page.main.get("html"))))
        assert not re.search(r"\bnan\b|\binf\b", text), (trail, text)
        assert len(text) > 40 or page.main.markdown or page.main.get("bidi_component"), trail
        seen += text
    signs = ["My run uses", "Tick the features", "These figures come from", "log-odds(", "Sampled:"]
    assert sum(sign in seen for sign in signs) >= 3, "the walk must really change pages"
