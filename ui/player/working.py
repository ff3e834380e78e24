"""The card that works out the probability of a row, or of any place on the map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import Run, Settings
from core.explore.working import Working, worked_out
from core.figures.surface import map_axes
from core.prepare.features import Input
from core.types import Floats
from core.words import count, figure, percent

MOST_LINES = 8


@dataclass(frozen=True)
class Card:
    title: str
    lines: list[tuple[str, str, str]]  # a name, a product, and what it comes to
    result: tuple[str, str, str]  # the middle part is a power
    note: str = "value × weight, in the data's own units"


def frame_at(run: Run, epoch: int | None) -> int:
    """Its place in the run's path. None is the last."""
    last = len(run.path.epochs) - 1
    return last if epoch is None else min(int(np.searchsorted(run.path.epochs, epoch)), last)


def row_card(run: Run, weights: Floats, settings: Settings, row: int) -> Card:
    problem, test = run.setup.problem, run.setup.test
    case = run.setup.training.recipe.read(problem.table, np.array([row]))
    if problem.outcome.counting.column:  # its cases may be of both classes, and on both sides of the split
        return _card("These cases", run, weights, settings, case)
    kind = "test row" if test and row in test.index else "row"
    return _card(f"This {kind} is {problem.outcome.names[int(problem.y[row])]}", run, weights, settings, case)


def place_card(run: Run, weights: Floats, settings: Settings, place: Sequence[float]) -> Card:
    """Features on neither axis are held as they are on the map."""
    recipe = run.setup.training.recipe
    case = recipe.unknown()
    places = {feature.name: at for at, feature in enumerate(recipe.features)}
    for axis, position in zip(map_axes(run.setup, run.weights, settings), place, strict=False):
        if (at := places.get(axis.feature.name)) is not None:
            case[at] = axis.at(position).input_for(recipe.features[at])
    others = ", typical in all else" * (len(places) > 2)
    return _card(f"What if a new case stood here{others}?", run, weights, settings, case)


def _card(title: str, run: Run, weights: Floats, settings: Settings, case: Sequence[Input]) -> Card:
    working, names = worked_out(run.setup.training.recipe, weights, case), run.setup.problem.outcome.names
    z, p = working.z, working.probability
    result = "P = 1 / (1 + e", figure(-z), f") = {percent(p)}, so it is classed {names[p >= settings.threshold]}"
    return Card(title, [*_lines(working), ("z", "", figure(z))], result)


def _lines(working: Working) -> list[tuple[str, str, str]]:
    products = list(working.products)
    if len(products) > MOST_LINES:
        products.sort(key=lambda product: -abs(product.size))
    shown, rest = products[:MOST_LINES], products[MOST_LINES:]
    lines = [("bias", "", figure(working.bias))]
    lines += [(p.name, f"{figure(p.value, 6)} × {figure(p.weight)} =", figure(p.size)) for p in shown]
    return lines + [(count(len(rest), "smaller term"), "", figure(sum(p.size for p in rest)))] * bool(rest)
