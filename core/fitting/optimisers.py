"""Ways to turn a gradient into a step. A new one is a class here and a line in OPTIMISERS."""

from dataclasses import dataclass
from typing import ClassVar

from ..types import Floats
from . import formulas


@dataclass
class Plain:
    """One is made for each run, so a subclass may remember things between steps."""

    title: ClassVar[str] = "Gradient descent"
    # The same step as “Show the code” prints it. `memory` is a dict that lasts for the run.
    code: ClassVar[str] = "w = w - rate * gradient"

    momentum: float = 0.0

    def step(self, w: Floats, gradient: Floats, rate: float | Floats) -> Floats:
        return formulas.step(w, gradient, rate)


@dataclass
class Momentum(Plain):
    title: ClassVar[str] = "Gradient descent with momentum"
    code: ClassVar[str] = (
        'velocity = w - memory.get("previous", w)\n'
        'memory["previous"] = w\n'
        "w = w - rate * gradient + {momentum} * velocity"
    )

    previous: Floats | None = None

    def step(self, w: Floats, gradient: Floats, rate: float | Floats) -> Floats:
        # The velocity is the last move actually made, so that an L1 penalty's shrinking counts too.
        velocity = 0.0 if self.previous is None else w - self.previous
        self.previous = w
        return formulas.step(w, gradient, rate) + self.momentum * velocity


OPTIMISERS: dict[str, type[Plain]] = {"plain": Plain, "momentum": Momentum}
