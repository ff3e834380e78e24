"""Made-up datasets. They use RandomState, whose streams never change, so a link always shows the same rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState

from ..errors import InputError
from ..fitting.objective import sigmoid
from ..settings import Settings
from ..types import Floats, Mask

Columns = dict[str, Any]
MOST_POINTS = 200


def cookies(settings: Settings, random: RandomState) -> Columns:
    flavour = random.uniform(-10, 10, settings.size).round(1)
    dark = random.random_sample(settings.size) < sigmoid(flavour / (0.2 + 4 * settings.noise))
    return {"chocolate flavour": flavour, "cookie": np.where(dark, "dark chocolate chip", "candy-coated")}


def blobs(settings: Settings, random: RandomState) -> Columns:
    upper = _alternate(settings)
    centre = np.where(upper, 1.0, -1.0)
    return _scatter(centre, centre, 0.3 + 2.5 * settings.noise, random) | {"group": np.where(upper, "upper", "lower")}


def moons(settings: Settings, random: RandomState) -> Columns:
    upper, angle = _alternate(settings), random.uniform(0, np.pi, settings.size)
    side = np.where(upper, 1.0, -1.0)
    points = _scatter(side * (np.cos(angle) - 0.5), side * (np.sin(angle) - 0.25), 0.8 * settings.noise, random)
    return points | {"group": np.where(upper, "upper", "lower")}


def circles(settings: Settings, random: RandomState) -> Columns:
    inner, angle = _alternate(settings), random.uniform(0, 2 * np.pi, settings.size)
    radius = np.where(inner, random.uniform(0, 1, settings.size), 2.0)
    points = _scatter(radius * np.cos(angle), radius * np.sin(angle), 1.5 * settings.noise, random)
    return points | {"group": np.where(inner, "inner", "outer")}


def xor(settings: Settings, random: RandomState) -> Columns:
    same, x = _alternate(settings), np.where(np.arange(settings.size) % 4 < 2, 1.0, -1.0)
    points = _scatter(x, np.where(same, x, -x), 0.15 + 1.5 * settings.noise, random)
    return points | {"signs": np.where(same, "same", "different")}


def rare_class(settings: Settings, random: RandomState) -> Columns:
    faulty = np.arange(settings.size) % 16 == 0
    points = _scatter(1.0 * faulty, 1.0 * faulty, 0.4 + 2 * settings.noise, random)
    return {"heat": points["x"], "vibration": points["y"], "part": np.where(faulty, "faulty", "sound")}


def drawn(settings: Settings, _random: RandomState) -> Columns:
    if len(settings.points) % 3 or not 4 <= len(settings.points) // 3 <= MOST_POINTS:
        raise InputError(f"A drawing has from 4 to {MOST_POINTS} points.")
    x, y, orange = np.reshape(settings.points, (-1, 3)).T
    if min(np.count_nonzero(orange), np.count_nonzero(orange == 0)) < 2:
        raise InputError("A drawing needs at least two points of each class.")
    return {"x": x, "y": y, "group": np.where(orange, "orange", "blue")}


def clicked(points: tuple[float, ...], x: float, y: float, orange: bool) -> tuple[float, ...]:
    """The drawing without the point at (x, y) if there is one, and otherwise with a new point there."""
    rows = np.reshape(points, (-1, 3))
    distance = np.hypot(rows[:, 0] - x, rows[:, 1] - y)
    if distance.min() < 0.2:
        return tuple(np.delete(rows, distance.argmin(), axis=0).ravel().tolist())
    return (*points, *np.clip([x, y], 0, 10).round(1).tolist(), float(orange))


def _alternate(settings: Settings) -> Mask:
    return np.arange(settings.size) % 2 == 0


def _scatter(x: Floats, y: Floats, spread: float, random: RandomState) -> Columns:
    return {name: (centre + random.normal(0, spread, len(centre))).round(3) for name, centre in (("x", x), ("y", y))}


GENERATORS: dict[str, Callable[[Settings, RandomState], Columns]] = {
    make.__name__: make for make in (cookies, blobs, moons, circles, xor, rare_class, drawn)
}
