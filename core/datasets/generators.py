"""Made-up datasets. They use RandomState, whose streams never change, so a link always shows the same rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState

from ..fitting.objective import sigmoid
from ..settings import Settings
from ..types import Floats, Mask
from .drawing import TOO_FEW, Unfinished, is_unfinished, rows_of

Columns = dict[str, Any]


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
    if is_unfinished(settings):
        raise Unfinished(TOO_FEW)
    x, y, orange = rows_of(settings.points).T
    return {"x": x, "y": y, "group": np.where(orange, "orange", "blue")}


def _alternate(settings: Settings) -> Mask:
    return np.arange(settings.size) % 2 == 0


def _scatter(x: Floats, y: Floats, spread: float, random: RandomState) -> Columns:
    return {name: (centre + random.normal(0, spread, len(centre))).round(3) for name, centre in (("x", x), ("y", y))}


GENERATORS: dict[str, Callable[[Settings, RandomState], Columns]] = {
    make.__name__: make for make in (cookies, blobs, moons, circles, xor, rare_class, drawn)
}
