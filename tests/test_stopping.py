"""After Stop there is always a way on."""

import zlib

import pytest
from test_random_walk import Walk, text_of

from core.stage.spec import Stage
from ui.stage import component
from ui.widgets.progress import ProgressBox

PINS = "pin=learning_rate%3D0.1&pin=learning_rate%3D0.2"
ADDRESSES = [
    f"?dataset=penguins&{PINS}&sweep=1&landscape=1",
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
    monkeypatch.setattr("ui.turns.LAST_WORDS", 1e6)  # so no job counts as slow, on any machine

    def listing(screen, doing, job, *more):
        walk.jobs += [(doing, job)] if job else []
        return watch(screen, doing, job, *more)

    monkeypatch.setattr(ProgressBox, "watch", listing)
    return walk


def buttons(walk):
    return {control["label"]: control["edit"] for control in walk.controls if control["kind"] == "button"}


def stages(walk):
    parts = (part.proto for part in walk.page.get("bidi_component"))
    return [zlib.decompress(part.bytes) for part in parts if part.component_name == "stage"]


def pin_jobs(walk):
    walk.do({"do": "Navigate", "value": f"?{PINS}"})
    return [job for _, job in walk.jobs if job.kind == "pin"]


def stop(walk, job):
    walk.cache.forget(job)
    return walk.do({"do": "StopJob", "job": job.name})


@pytest.mark.parametrize("address", ADDRESSES)
def test_any_job_can_be_stopped_and_started_again(walk, address, monkeypatch):
    monkeypatch.setattr("ui.session.looking.MOST_STOPPED", 1)  # so each is tried alone
    whole = walk.do({"do": "Navigate", "value": address})
    jobs = list(walk.jobs)
    assert jobs
    for doing, job in jobs:
        walk.cache.results.clear()
        assert f"{doing} was stopped" in stop(walk, job) + text_of(walk.page.sidebar)
        assert any(control["label"] == "Pages" for control in walk.controls)
        start = buttons(walk)["Start again"]
    assert walk.do(start) == whole


def test_a_stopped_pin_leaves_the_chart_and_clear_pins(walk):
    assert "pinned run was stopped" in stop(walk, pin_jobs(walk)[1])
    (stage,) = stages(walk)
    assert b"Pin 1" in stage
    assert b"Pin 2" not in stage
    assert "stopped" not in walk.do(buttons(walk)["Clear pins"])


def test_stop_does_not_merely_start_the_next_job(walk, monkeypatch):
    monkeypatch.setattr("ui.turns.LAST_WORDS", -1)  # so every job counts as slow
    walk.do({"do": "Navigate", "value": "explain?dataset=penguins&view.tab=effects"})
    jobs = dict(walk.jobs)
    walk.cache.forget(jobs["Weighing the features"])
    assert stop(walk, jobs["Looking for bends"]).count("was stopped") == 1
    assert not walk.cache.find(jobs["Weighing the features"])
    assert "stopped" not in walk.do(buttons(walk)["Start again"])


def test_a_stop_that_comes_as_its_job_ends_stops_the_next(walk, monkeypatch):
    first, second = pin_jobs(walk)
    walk.cache.forget(second)
    with monkeypatch.context() as patch:
        patch.setattr("ui.turns.LAST_WORDS", -1)
        assert "pinned run was stopped" in walk.do({"do": "StopJob", "job": first.name})
    assert "pinned run was stopped" in walk.do({"do": "Set", "name": "epochs", "value": "7"})
    assert not walk.cache.find(second)
    assert "stopped" not in walk.do(buttons(walk)["Start again"])
    assert walk.cache.find(second)


def test_each_stop_is_remembered_until_its_own_start(walk):
    pin = pin_jobs(walk)[0]
    stop(walk, pin)
    assert "Training was stopped" in stop(walk, dict(walk.jobs)["Training"])
    assert "pinned run was stopped" in walk.do(buttons(walk)["Start again"])
    assert not walk.cache.find(pin)


def test_downloads_hold_the_pins_that_the_page_shows(walk, monkeypatch):
    pin, drawn = pin_jobs(walk)[1], []
    stop(walk, pin)
    packed = Stage.packed
    monkeypatch.setattr(
        Stage, "packed", lambda stage, *more, **named: drawn.append(stage) or packed(stage, *more, **named)
    )
    walk.do({"do": "Go", "value": "report"})
    walk.do({"do": "Set", "name": "model", "value": "run"})
    for edit in ({"do": "Animation"}, buttons(walk)["Download the report"]):
        drawn.clear()
        walk.do(edit)
        assert len(walk.trail) in walk.cache.deliveries
        assert {name[:5] for stage in drawn for _, name in stage.key if name.startswith("Pin")} == {"Pin 1"}
    assert not walk.cache.find(pin)


@pytest.mark.parametrize(("seconds", "pictures"), [(5, [False, True]), (0.01, [True])])
def test_the_run_is_drawn_first_only_while_slow_pins_train(walk, monkeypatch, seconds, pictures):
    has_pins, show = [], component.show

    def noting(me, stage, *more):
        has_pins.append(any(name.startswith("Pin") for _, name in stage.key))
        show(me, stage, *more)

    walk.do({"do": "Navigate", "value": "?epochs=20"})
    monkeypatch.setattr("ui.player.pins._seconds", lambda *_: seconds)
    monkeypatch.setattr(component, "show", noting)
    walk.do({"do": "Navigate", "value": f"?epochs=20&{PINS}"})
    assert has_pins == pictures
    walk.do({"do": "DismissNotes"})  # they are held
    stop(walk, next(job for _, job in walk.jobs if job.slot == 1))
    assert has_pins == [*pictures, True, True]


def test_all_that_the_playground_computes_has_a_stop_button(walk):
    walk.do({"do": "Navigate", "value": "?dataset=penguins&landscape=1"})
    assert {"rates", "landscape", "diagnosis"} <= {job.kind for _, job in walk.jobs}
