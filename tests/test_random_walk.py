"""A student who clicks everything, in odd orders, at the extremes."""

import html
import json
import random
import re

import pandas as pd
import pytest
from helpers import CASES, ROOT, hostile_frame
from streamlit.testing.v1 import AppTest

from core import fit, read_table
from ui.session.exchange import Message, Numbered
from ui.session.work import from_json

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


def edit_from(control, choose, cache, uploads):
    """What the browser would send for one use of this control."""
    kind, edit = control["kind"], control["edit"]
    if kind in ("files", "paste"):
        name, data = f"file {choose.random()}", choose.choice(uploads)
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


class Walk:
    """The app, with each page checked as it is drawn."""

    def __init__(self, monkeypatch):
        self.message, self.trail = Message(line="walk"), []
        monkeypatch.setattr("ui.widgets.line.heard", lambda: self.message)
        monkeypatch.setattr("ui.session.cache.Cache.keep_only", lambda cache, work: cache.keep_tables(work))
        self.page = AppTest.from_function(entry, default_timeout=120).run()

    @property
    def cache(self):
        return self.page.session_state["connection"].cache

    @property
    def reply(self):
        return components(self.page, "reply")[0]

    @property
    def controls(self):
        return [control for sent in components(self.page, "controls") for control in sent["controls"]]

    def at_random(self, choose, uploads):
        controls = [c for c in self.controls if c["label"] not in NEVER and c["kind"] not in ("stop", *SHOWN)]
        if choose.random() < 0.25:
            controls = [control for control in controls if control["label"] == "Pages"]
        return self.do(edit_from(choose.choice(controls), choose, self.cache, uploads))

    def do(self, edit):
        """Returns the page's text."""
        page, trail = self.page, self.trail
        trail.append(edit)
        number = len(trail)
        self.message = Message("", "walk", number, number - 1, self.reply["work"], (Numbered(number, edit),))
        page.run()
        assert not page.exception, (trail, page.exception[0].stack_trace, page.exception[0].value)
        text = text_of(page.main)
        assert not re.search(r"\bnan\b|\binf\b|fault in Logit Lab|not understood", text), (trail, text)
        charts = any(element.proto.component_name == "stage" for element in page.get("bidi_component"))
        assert len(text) > 40 or page.main.markdown or charts, trail
        return text


def text_of(part):
    return html.unescape(re.sub("<[^>]*>", " ", " ".join(element.proto.body for element in part.get("html"))))


@pytest.mark.parametrize("seed", range(11))
def test_no_walk_meets_a_crash_a_nan_or_a_blank_page(seed, monkeypatch):
    choose, walk = random.Random(seed), Walk(monkeypatch)
    seen = "".join(walk.at_random(choose, UPLOADS) for _ in range(100))
    signs = ["Watch logistic regression", "Tick the features", "These figures come from", "log-odds(", "Sampled:"]
    assert sum(sign in seen for sign in signs) >= 3, "the walk must really change pages"


def models_and_files():
    frame = pd.read_csv(ROOT / "data" / "penguins.csv").dropna().rename(columns={"island": "secret"})
    table, features = read_table(frame), ["body_mass_g", "bill_depth_mm", "secret"]
    ways = [{}, {"penalty": "l1", "strength": 0.05, "degree": 2}, {"interactions": [features[1:]]}, {"features": []}]
    models = [fit(table, "sex", **{"features": features} | way).to_json() for way in ways]
    frames = [frame, frame.drop(columns="sex"), frame[:3], frame.drop(columns="secret"), frame[frame.sex == "male"]]
    texts = [*models, models[0][:200], *(one.to_csv(index=False) for one in frames)]
    return [text.encode() for text in texts]


@pytest.mark.parametrize("seed", range(2))
def test_no_walk_with_a_saved_model_shows_another_dataset_or_links_its_columns(seed, monkeypatch):
    choose, walk, uploads, steps = random.Random(seed), Walk(monkeypatch), models_and_files(), 0
    box = {"kind": "files", "edit": {"do": "Receive", "box": "upload"}}
    walk.do(edit_from(box, choose, walk.cache, uploads[:1]))
    for _ in range(80):
        text, work = walk.at_random(choose, uploads), from_json(walk.reply["work"])
        if work.uses_saved and work.view.page != "learn":
            steps += 1
            shown = [control for control in walk.controls if control["label"] != "Dataset"]
            everything = f"{text} {text_of(walk.page.sidebar)} {shown}"
            assert not re.search("(?i)breast|malignant|mean radius", everything), (walk.trail, everything)
            assert not re.search("secret|body_mass|breast", walk.reply["address"]), walk.trail
        elif choose.random() < 0.5:
            walk.do(edit_from(box, choose, walk.cache, uploads[:4]))
            walk.do({"do": "Go", "value": choose.choice(["data", "evaluate", "explain"])})
    assert steps > 30
