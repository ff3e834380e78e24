"""Draw your own: points as x, y, class, x, …, on a grid of tenths from 0 to 10, and the changes made to them."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..errors import InputError
from ..settings import Settings
from ..types import Floats

Points = tuple[float, ...]
MOST_POINTS, FEWEST_OF_A_CLASS = 200, 2
REACH = 0.2  # a place this near a point means that point
TOO_FEW = f"Training starts once the drawing has {FEWEST_OF_A_CLASS} points of each class."
FULL = f"A drawing has at most {MOST_POINTS} points."


class Unfinished(InputError):
    """A drawing that is too small to train on. It may stay on screen, since every drawing starts that way."""


def rows_of(points: Points) -> Floats:
    if len(points) % 3:
        raise InputError("Each point needs an x, a y and a class.")
    if len(points) // 3 > MOST_POINTS:
        raise InputError(FULL)
    return np.reshape(np.array(points, float), (-1, 3))


def is_unfinished(settings: Settings) -> bool:
    if settings.dataset != "drawn":
        return False
    orange = rows_of(settings.points)[:, 2] != 0
    return bool(min(orange.sum(), (~orange).sum()) < FEWEST_OF_A_CLASS)


def clicked(points: Points, place: Sequence[float], orange: bool) -> Points:
    """Without the point at that place if there is one, and otherwise with a new point there."""
    at = _point_at(points, place)
    return (*points, *_on_grid(place), float(orange)) if at is None else points[:at] + points[at + 3 :]


def moved(points: Points, old: Sequence[float], new: Sequence[float]) -> Points:
    at = _point_at(points, old)
    return points if at is None else (*points[:at], *_on_grid(new), *points[at + 2 :])


def painted(points: Points, stroke: Iterable[Sequence[float]], orange: bool) -> Points:
    """With a new point at each free place of the stroke, until the drawing is full."""
    for place in map(_on_grid, stroke):
        if len(points) // 3 < MOST_POINTS and _point_at(points, place) is None:
            points = (*points, *place, float(orange))
    return points


def _point_at(points: Points, place: Sequence[float]) -> int | None:
    """Where the nearest point within reach begins in `points`."""
    distance = np.linalg.norm(rows_of(points)[:, :2] - place, axis=1)
    return 3 * int(distance.argmin()) if (distance < REACH).any() else None


def _on_grid(place: Sequence[float]) -> list[float]:
    return [round(min(max(value, 0.0), 10.0), 1) for value in place]
