"""The edits of Draw your own."""

from dataclasses import replace
from typing import Any

from core import InputError
from core.datasets.drawing import FULL, MOST_POINTS, Points, clicked, moved, painted
from core.rules import Rule

from .choices import change
from .edit import Edit
from .looking import Knob
from .typed import typed_number
from .undo import DRAWING, restudying
from .visitor import Visitor
from .work import Note, Work

PENS = {"blue": "Add blue", "orange": "Add orange"}
PEN = Knob("pen", Rule("view", "Class to add", "text", choices=PENS), "blue", linked=False)
COORDINATE = Rule("view", "Each of x and y", "number", 0, 10)
Place = tuple[float | str, float | str]  # pointed at or typed


class Stroke(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        if me.work.dataset != "drawn":
            raise InputError("Points can be drawn only in Draw your own.")
        points = self.redrawn(me.study.settings.points, PEN.of(me) == "orange")
        # A blank canvas is a map whatever the view, and must stay one when training starts in mid-stroke.
        view = {"view": "auto"} if me.is_unfinished else {}
        work = change(me, points=points, **view)
        at_the_fit = work.with_study(replace(work.study, epoch=None))
        return restudying(replace(me.study, epoch=None), at_the_fit, DRAWING)

    def redrawn(self, points: Points, orange: bool) -> Points:
        raise NotImplementedError


def _place(given: Place) -> list[float]:
    return [typed_number(value, COORDINATE) if isinstance(value, str) else value for value in given]


class Draw(Stroke, frozen=True):
    """A point at this place, or none if there is one."""

    value: Place = (0, 0)

    def redrawn(self, points: Points, orange: bool) -> Points:
        return clicked(points, _place(self.value), orange)


class MovePoint(Stroke, frozen=True):
    value: tuple[Place, Place] = ((0, 0), (0, 0))  # from and to

    def redrawn(self, points: Points, orange: bool) -> Points:
        return moved(points, *map(_place, self.value))


class Paint(Stroke, frozen=True):
    value: tuple[Place, ...] = ()

    def redrawn(self, points: Points, orange: bool) -> Points:
        return painted(points, map(_place, self.value[: 5 * MOST_POINTS]), orange)

    def apply(self, me: Visitor) -> Work:
        work = super().apply(me)
        return work.noting(Note("info", FULL)) if len(work.study.settings.points) == 3 * MOST_POINTS else work


class ClearDrawing(Stroke, frozen=True):
    def redrawn(self, points: Points, orange: bool) -> Points:
        return ()


# What a click and a drag do on the map, as a Panel's fields.
GESTURES: dict[str, Any] = {"click": Draw(), "drags": {"move": MovePoint(), "paint": Paint()}}
