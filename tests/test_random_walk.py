"""A student who clicks everything, in odd orders, at the extremes."""

import html
import json
import random
import re

import pytest
from helpers import CASES, hostile_frame
from streamlit.testing.v1 import AppTest

from ui.session.exchange import Message, Numbered

UPLOADS = [hostile_frame().to_csv(index=False).encode(), *(path.read_bytes() for path in sorted(CASES.glob("*.csv")))]
TYPED = ["0", "1", "7", "0.5", "-1e12", "1e12", "1500", "", "many"]
NEVER = ("Start", "Compute p-values and intervals", "Forget my data")  # two take long, and the last is the browser's
SHOWN = ("words", "table", "rows")  # these send no edit


def entry():
    import app

    app.main()


def components(page, name):
    found = (element.proto for element in page.get("bidi_component"))
    return [json.loads(proto.bytes) for proto in found if proto.component_name == name]


def edit_from(control, choose, cache):
    """What the browser would send for one use of this control."""
    kind, edit = control["kind"], control["edit"]
    if kind in ("files", "paste"):
        name, data = f"file {choose.random()}", choose.choice(UPLOADS)
        cache.files[name] = data
        return edit | {"files": [{"id": name, "name": "mine.csv", "size": len(data)}]}
    if kind == "switch":
        return edit | {control["field"]: not control["value"]}
    if kind in ("number", "dial", "text", "date", "datetime-local"):
        typed = choose.choice(TYPED)
        is_slow = edit.get("name") == "batch_size" and typed == "1"  # millions of steps
        return edit | {"value": "50" if is_slow else typed}
    if kind == "form":
        return edit | {"value": choose.choices(TYPED, k=2)}
    options = [value for value, _ in control.get("options", ())]
    value = choose.choice(options or [None])
    return (
        edit
        | ({"value": value} if options else {})
        | ({"on": value not in control["value"]} if control.get("many") else {})
    )


@pytest.mark.parametrize("seed", range(12))
def test_no_walk_meets_a_crash_a_nan_or_a_blank_page(seed, monkeypatch):
    message = [Message(line="walk")]
    monkeypatch.setattr("ui.widgets.line.heard", lambda: message[0])
    monkeypatch.setattr("ui.session.cache.Cache.keep_only", lambda cache, work: cache.keep_tables(work))
    choose, page, trail, seen = random.Random(seed), AppTest.from_function(entry, default_timeout=120).run(), [], ""
    for number in range(1, 101):
        controls = [
            c
            for sent in components(page, "controls")
            for c in sent["controls"]
            if c["label"] not in NEVER and c["kind"] not in ("stop", *SHOWN)
        ]
        if choose.random() < 0.25:
            controls = [control for control in controls if control["label"] == "Pages"]
        trail.append(edit_from(choose.choice(controls), choose, page.session_state["connection"].cache))
        work, edits = components(page, "reply")[0]["work"], [Numbered(number, trail[-1])]
        message[0] = Message("", "walk", number, number - 1, work, tuple(edits))
        page.run()
        assert not page.exception, (trail, page.exception[0].stack_trace, page.exception[0].value)
        text = html.unescape(re.sub("<[^>]*>", " ", " ".join(element.proto.body for element in page.main.get("html"))))
        assert not re.search(r"\bnan\b|\binf\b|fault in Logit Lab|not understood", text), (trail, text)
        charts = any(element.proto.component_name == "stage" for element in page.get("bidi_component"))
        assert len(text) > 40 or page.main.markdown or charts, trail
        seen += text
    signs = ["Watch logistic regression", "Tick the features", "These figures come from", "log-odds(", "Sampled:"]
    assert sum(sign in seen for sign in signs) >= 3, "the walk must really change pages"
