"""What the stage is told while the hand is moving."""

import json
import struct
import zlib

import msgspec
import numpy as np
import pandas as pd
import pytest
from helpers import CASES, ROOT, random_frame, run_of
from scipy.special import expit
from tab import Tab

from ui.player.glimpses import Declined, glimpse
from ui.session.address import Navigate
from ui.session.choices import OpenDataset, Set
from ui.session.drawing import MovePoint, Paint
from ui.session.exchange import Forget
from ui.session.project import SaveProject
from ui.session.results import my_run


def on_screen(*edits, tab=None):
    tab = (tab or Tab()).do(*edits)
    my_run(tab.me)
    return tab


def ask(tab, kind, **fields):
    return glimpse(tab.reply["ticket"], msgspec.json.encode({"type": kind, **fields}))


def unpacked(packed):
    data = zlib.decompress(packed)
    start = 8 + struct.unpack_from("<I", data)[0]

    def array(item):
        if "$array" not in item:
            return item
        kind, offset, *shape = item["$array"]
        return np.frombuffer(data, kind, np.prod(shape), start + offset).reshape(shape)

    return json.loads(data[8:start], object_hook=array)


def end_labels(stage, name):
    (panel,) = (panel for panel in stage["panels"] if panel["name"] == name)
    return {trace["name"]: trace["meta"]["label"]["heights"] for trace in panel["data"] if "label" in trace["meta"]}


@pytest.mark.parametrize("more", [{}, {"batch_size": 32, "optimiser": "adam"}, {"penalty": "l2", "strength": 0.1}])
def test_each_rung_shows_the_figures_of_the_run_at_that_rate(more):
    tab = on_screen(OpenDataset("blobs"), Set("epochs", 60), *(Set(*change) for change in more.items()))
    ladder = unpacked(ask(tab, "Ladder"))
    rates, shown = ladder["sliders"][0]["values"], end_labels(ladder, "accuracy")
    assert rates[-1] / rates[0] == pytest.approx(1e6)
    for rung in (0, 14, 22):
        alone = run_of("blobs", epochs=60, learning_rate=float(f"{rates[rung]:.3g}"), **more).history.iloc[-1]
        assert shown["right by sampling"][rung] == pytest.approx(alone.sampled_accuracy)
        assert shown["right by threshold"][rung] == pytest.approx(alone.threshold_accuracy)
        assert end_labels(ladder, "loss")["on test rows"][rung] == pytest.approx(alone.test_loss, rel=1e-5)
    assert ladder["footer"][0]["values"][-1] == ("penalty" in more)  # it blew up


def test_a_ladder_follows_every_change_but_the_rates_own():
    tab = on_screen(OpenDataset("iris"), Set("epochs", 20))
    first = ask(tab, "Ladder")
    assert ask(on_screen(Set("learning_rate", 0.3), tab=tab), "Ladder") == first
    for change in ({"seed": 2}, {"threshold": 0.3}, {"view": "z"}, {"degree": 2}):
        before = ask(tab, "Ladder")
        assert ask(on_screen(Set(*change.popitem()), tab=tab), "Ladder") != before


def test_an_uploads_ladder_is_trained_once_though_its_axes_follow_the_rate(monkeypatch):
    tab = on_screen(Set("epochs", 20), Set("view", "z"), tab=Tab().upload(random_frame(0, 80).to_csv(index=False)))
    first = unpacked(ask(tab, "Ladder"))
    monkeypatch.delattr("ui.player.staging.sweep")
    second = unpacked(ask(on_screen(Set("learning_rate", 0.31), tab=tab), "Ladder"))
    assert first["ladder"] != second["ladder"]
    np.testing.assert_equal(end_labels(first, "loss"), end_labels(second, "loss"))


def test_large_data_has_no_ladder_and_no_trials():
    tab = on_screen(Set("epochs", 3000), tab=Tab().upload(random_frame(0, 20_000).to_csv(index=False)))
    for kind, fields in (("Ladder", {}), ("Trial", {"pending": [], "edit": Set("epochs", 9000)})):
        with pytest.raises(Declined):
            ask(tab, kind, **fields)


def test_a_trial_includes_the_edits_on_their_way_and_changes_nothing():
    tab = on_screen(OpenDataset("drawn"))
    before = tab.work
    pending = [(tab.number, Paint(value=((9, 1),))), (tab.number + 1, Paint(value=((1, 9),)))]  # the first is old
    stage = unpacked(ask(tab, "Trial", pending=pending, edit=MovePoint(value=((2, 3), (0.5, 0.5)))))
    (points,) = (trace for trace in stage["panels"][0]["data"] if "rows" in trace["meta"])
    places = set(zip(points["x"], points["y"], strict=True))
    assert (stage["rows"], {(1, 9), (0.5, 0.5)} <= places, (2, 3) in places) == (15, True, False)
    assert tab.do().work == before


def test_only_the_tabs_own_ticket_and_only_harmless_edits_are_answered():
    tab = on_screen(tab=Tab().upload(CASES / "clean.csv"))
    for ticket, body in (("", b'{"type": "Ladder"}'), (tab.reply["ticket"], b"{")):
        with pytest.raises(Declined):
            glimpse(ticket, body)
    for kind, fields in (("Trial", {"pending": [], "edit": SaveProject()}), ("WorkOut", {"epoch": 1, "row": 40})):
        with pytest.raises(Declined):
            ask(tab, kind, **fields)
    assert ask(tab, "WorkOut", epoch=1, row=39)
    old = tab.reply["ticket"]
    tab.do(Forget(""))
    tab.connection.cache.clear()
    with pytest.raises(Declined):
        glimpse(old, b'{"type": "Ladder"}')


def numbers_of(card):
    return {name: float(size.replace(",", "")) for name, _, size in card["lines"]}


def test_a_sea_lion_is_worked_out_as_the_textbook_does():
    lions = pd.read_csv(ROOT / "data" / "sea_lions.csv")[["body_length_cm", "skull_length_mm"]]
    slopes = np.array([-2.678264, -3.011079]) / lions.std(ddof=0)
    bias = -3.250277 - slopes @ lions.mean()
    tab = on_screen(OpenDataset("sea_lions"))
    card = json.loads(ask(tab, "WorkOut", epoch=1000, place=[240.2, 259.9]))
    expected = {"bias": bias, **(slopes * [240, 260]), "z": bias + slopes @ [240, 260]}
    assert numbers_of(card) == pytest.approx(expected, rel=1e-3)
    assert card["result"][2] == ") = 2.9%, so it is classed Male"
    row = json.loads(ask(tab, "WorkOut", epoch=1000, row=7))
    assert numbers_of(row)["z"] == pytest.approx(bias + slopes @ lions.iloc[7], rel=1e-3)
    assert row["lines"][1][1].startswith(f"{lions.body_length_cm[7]:g} × ")
    assert abs(numbers_of(json.loads(ask(tab, "WorkOut", epoch=0, row=7)))["z"]) < 0.1


@pytest.mark.parametrize("question", [{"row": 3}, {"row": 200}, {"place": [1.2, 4000]}])
def test_the_lines_add_up_with_levels_powers_and_gaps(question):
    link = "?dataset=penguins&features=species&features=body_mass_g&features=bill_depth_mm&degree=3&fill_missing=1"
    tab = on_screen(Navigate(f"{link}&axes=species&axes=body_mass_g&target=island&positive=Dream&penalty=l2"))
    card = json.loads(ask(tab, "WorkOut", epoch=500, **question))
    *parts, z = numbers_of(card).values()
    assert sum(parts) == pytest.approx(z, abs=2e-3 * max(map(abs, parts)))
    assert (len(parts), "smaller term" in card["lines"][-2][0]) == (10, True)
    if "row" in question:
        assert expit(z) == pytest.approx(
            my_run(tab.me).model.predict(tab.me.table).probability[question["row"]], abs=1e-3
        )


def test_a_card_names_a_reference_level_and_a_held_category():
    tab = on_screen(
        Navigate(
            "?dataset=penguins&features=species&features=island&features=body_mass_g&axes=species&axes=body_mass_g"
        )
    )
    lines = numbers_of(json.loads(ask(tab, "WorkOut", epoch=500, place=[0.2, 4000])))
    assert list(lines) == [
        "bias",
        "[species = Adelie], the reference",
        "island, at its average effect",
        "body_mass_g",
        "z",
    ]
    assert lines["[species = Adelie], the reference"] == 0
