"""After Stop there is always a way on."""

import zlib

import pytest
from test_random_walk import Walk

from ui.widgets.progress import ProgressBox

PINS = "pin=learning_rate%3D0.1&pin=learning_rate%3D0.2"
ADDRESSES = [
    f"?dataset=penguins&{PINS}&sweep=1",
    "data?dataset=penguins&view.tab=classes",
    "evaluate?dataset=penguins&model=run&penalty=l2&strength=auto",
    "explain?dataset=penguins&view.tab=odds",
    "explain?dataset=penguins&view.tab=effects",
    "predict?dataset=penguins",
    "report?dataset=penguins",
]


@pytest.fixture
def walk(monkeypatch):
    """It lists the jobs that would have had a Stop button."""
    walk, watch = Walk(monkeypatch), ProgressBox.watch
    walk.jobs = []

    def listing(screen, doing, job, *more):
        walk.jobs += [(doing, job)] if job else []
        return watch(screen, doing, job, *more)

    monkeypatch.setattr(ProgressBox, "watch", listing)
    return walk


def buttons(walk):
    return {control["label"]: control["edit"] for control in walk.controls if control["kind"] == "button"}


def stop(walk, job):
    walk.cache.forget(job)
    return walk.do({"do": "StopJob", "job": job.name})


@pytest.mark.parametrize("address", ADDRESSES)
def test_any_job_can_be_stopped_and_started_again(walk, address):
    whole = walk.do({"do": "Navigate", "value": address})
    jobs = list(walk.jobs)
    assert jobs
    for doing, job in jobs:
        walk.cache.results.clear()
        assert f"{doing} was stopped" in stop(walk, job)
        assert any(control["label"] == "Pages" for control in walk.controls)
        start = buttons(walk)["Start again"]
    assert walk.do(start) == whole


def test_a_stopped_pin_leaves_the_chart_and_clear_pins(walk):
    walk.do({"do": "Navigate", "value": f"?{PINS}"})
    assert "pinned run was stopped" in stop(walk, walk.jobs[-1][1])
    (stage,) = (
        zlib.decompress(part.proto.bytes)
        for part in walk.page.get("bidi_component")
        if part.proto.component_name == "stage"
    )
    assert b"Pin 1" in stage
    assert b"Pin 2" not in stage
    assert "stopped" not in walk.do(buttons(walk)["Clear pins"])


def test_stop_does_not_merely_start_the_next_job(walk, monkeypatch):
    monkeypatch.setattr("ui.turns.LAST_WORDS", -1)  # so every job counts as slow
    walk.do({"do": "Navigate", "value": "explain?dataset=penguins&view.tab=effects"})
    jobs = dict(walk.jobs)
    walk.cache.forget(jobs["Weighing the features"])
    assert "Weighing the features was stopped too" in stop(walk, jobs["Looking for bends"])
    assert not walk.cache.find(jobs["Weighing the features"])
    assert "stopped" not in walk.do(buttons(walk)["Start again"])
