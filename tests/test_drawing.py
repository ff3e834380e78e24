"""Draw your own."""

import pytest
from helpers import CASES
from tab import Tab

from ui.player.staging import stage_of
from ui.session.address import Navigate
from ui.session.choices import ClearFeatures, OpenDataset, Reset, Set, Tick
from ui.session.drawing import ClearDrawing, Draw, MovePoint, Paint
from ui.session.looking import SetEpoch, Turn
from ui.session.playing import ClearPins, Pin
from ui.session.project import SaveProject
from ui.session.results import my_run
from ui.session.undo import Redo, Undo

ORANGE = Turn("", "pen", "orange")


def points(tab):
    return tab.me.study.settings.points


def blank():
    return Tab().do(OpenDataset("drawn"), ClearDrawing())


def test_a_drawing_is_built_from_nothing_and_trains_once_it_can():
    tab = blank().do(Set("degree", 2), Paint(value=((1.04, 1), (1.1, 1), (2, 2))), ORANGE, Draw(value=(8, 8)))
    assert (points(tab), tab.me.is_unfinished, tab.notes) == ((1, 1, 0, 2, 2, 0, 8, 8, 1), True, "")
    tab.do(Draw(value=(9, 3)), MovePoint(value=((2.1, 2), (-4, 5.26))))
    assert (points(tab)[3:6], len(tab.me.setup.training.rows), tab.settings.degree) == ((0, 5.3, 0), 4, 2)


def test_undo_and_redo_go_stroke_by_stroke():
    tab, seen = Tab().do(OpenDataset("drawn")), []
    for edit in (MovePoint(value=((2, 3), (9, 9))), Draw(value=(1, 1)), ClearDrawing(), Paint(value=((1, 1), (5, 5)))):
        seen.append(points(tab))
        tab.do(edit)
    last = points(tab)
    assert [points(tab.do(Undo())) for _ in seen] == seen[::-1]
    assert points(tab.do(*[Redo()] * 4)) == last == (1, 1, 0, 5, 5, 0)


def test_strokes_never_push_a_replaced_file_out_of_undo():
    tab = Tab().upload(CASES / "clean.csv").upload(CASES / "thousands.csv").do(OpenDataset("drawn"))
    tab.do(*(Draw(value=(n / 2, 9.5)) for n in range(14)), *[Undo()] * 11)
    assert tab.me.dataset.title == "clean.csv"


def test_a_stroke_stops_at_200_points_and_says_so():
    tab = blank().do(Paint(value=tuple((x / 2, y / 2) for x in range(20) for y in range(20))))
    assert (len(points(tab)), tab.notes) == (600, "A drawing has at most 200 points.")
    assert ("at most 200" in tab.do(Draw(value=(9.9, 9.9))).notes, len(points(tab))) == (True, 600)


def test_an_unfinished_drawing_survives_a_link_and_a_project():
    for tab in (blank(), blank().do(Draw(value=(3, 4)))):
        linked, opened = Tab().do(Navigate(tab.address)), Tab().upload(tab.download(SaveProject()))
        assert (points(linked), points(opened), linked.notes) == (points(tab), points(tab), "")


def test_the_drawings_own_undo_leaves_everything_else():
    tab = Tab().do(OpenDataset("drawn"), Pin(), Draw(value=(1, 1)), ClearPins(), OpenDataset("iris"), Set("epochs", 7))
    tab.do(Reset(), OpenDataset("drawn"), Undo(of_drawing=True), Undo(of_drawing=True))
    assert (tab.me.work.dataset, len(points(tab)), tab.me.study.pins) == ("drawn", 42, ())


@pytest.mark.parametrize("edit", [Set("view", "z"), Set("test_share", 0.2), Tick("x", False), ClearFeatures()])
def test_the_canvas_stays_a_map_to_draw_on(edit):
    tab = Tab().do(OpenDataset("drawn"), edit, ClearDrawing(), Paint(value=((1, 1), (2, 1))), ORANGE)
    tab.do(Paint(value=((7, 1), (8, 1))))  # y is constant, so the model leaves it out
    canvas = stage_of(tab.me, my_run(tab.me)).panels[0]
    axes = [(canvas.layout[axis]["title"]["text"], canvas.layout[axis]["range"]) for axis in ("xaxis", "yaxis")]
    assert (axes, canvas.click) == ([("x", [0, 10]), ("y", [0, 10])], Draw())


def test_undo_passes_over_a_stroke_that_back_has_taken_away():
    tab = Tab().do(OpenDataset("drawn"), Draw(value=(1, 1)))
    earlier = tab.address
    tab.do(Draw(value=(9, 1)), Navigate(earlier, by_history=True), Undo(of_drawing=True))
    assert len(points(tab)) == 42
    assert "nothing to bring back" in tab.do(Undo(of_drawing=True)).notes


def test_a_stroke_shows_the_fit_even_if_the_player_stood_at_the_start():
    assert Tab().do(OpenDataset("drawn"), SetEpoch("drawn", 0), Draw(value=(1, 1))).me.study.epoch is None
