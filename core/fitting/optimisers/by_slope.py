"""The optimisers that use the gradient alone."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...types import Floats, Progress, silent
from .. import formulas
from ..objective import CROSS_ENTROPY, Loss, Rows, without_bias
from ..plan import Plan


@dataclass
class Plain:
    """One is made for each run, so a subclass may remember things between steps."""

    title: ClassVar[str] = "Gradient descent"
    usual_rate: ClassVar[float | None] = None  # None where it depends on the data
    scale_free: ClassVar[bool] = False  # whether a summed gradient gives the same step as a mean one
    uses_curvature: ClassVar[bool] = False  # then the features' units do not matter, and the usual rate is the best

    rows: Rows
    plan: Plan
    loss: Loss = CROSS_ENTROPY
    progress: Progress = silent  # for a step that can take long

    def begin_epoch(self, w: Floats) -> None:
        """For work that all of an epoch's batches share."""

    def step(self, w: Floats, gradient: Floats, rate: float | Floats, batch: Rows) -> Floats:
        return self.shrunk(formulas.step(w, gradient, rate), rate)

    def shrunk(self, w: Floats, rate: float | Floats) -> Floats:
        """L1's proximal step: move each weight towards zero, and stop there."""
        l1 = self.plan.l1
        return w - without_bias(np.clip(w, -rate * l1, rate * l1)) if l1 else w

    def seconds(self) -> float:
        """Roughly how long an epoch takes on a laptop."""
        rows, weights = self.rows.X.shape
        return self.steps * 8e-6 + rows * (3e-9 + weights * 4e-10) * (4 if self.steps > 1 else 1)

    @property
    def steps(self) -> int:
        """In an epoch."""
        return -(-len(self.rows) // (self.plan.batch_size or len(self.rows)))

    # The same, as “Show the code” prints it. x and y name the batch, and `memory` is a dict that lasts for the run.

    def epoch_code(self) -> list[str]:
        return []

    def step_code(self, x: str, y: str) -> list[str]:
        return ["w = w - rate * gradient", *self.shrink_code("rate", y)]

    def shrink_code(self, rate: str, y: str) -> list[str]:
        if not self.plan.l1:
            return []
        summed = f" * len({y})" if self.plan.summed and not self.scale_free else ""
        return [
            f"shrink = {rate} * {self.plan.l1}{summed}  # the L1 penalty spares the bias",
            "w[1:] = np.sign(w[1:]) * np.maximum(np.abs(w[1:]) - shrink, 0)",
        ]


@dataclass
class Momentum(Plain):
    title: ClassVar[str] = "Gradient descent with momentum"

    previous: Floats | None = None

    def step(self, w: Floats, gradient: Floats, rate: float | Floats, batch: Rows) -> Floats:
        # The velocity is the last move actually made, so that an L1 penalty's shrinking counts too.
        velocity = 0.0 if self.previous is None else w - self.previous
        self.previous = w
        return self.shrunk(formulas.step(w, gradient, rate) + self.plan.momentum * velocity, rate)

    def step_code(self, x: str, y: str) -> list[str]:
        return [
            'velocity = w - memory.get("previous", w)',
            'memory["previous"] = w',
            f"w = w - rate * gradient + {self.plan.momentum} * velocity",
            *self.shrink_code("rate", y),
        ]


@dataclass
class Adam(Plain):
    """Kingma and Ba's: a running mean of the gradient, over the root of a running mean of its square."""

    title: ClassVar[str] = "Adam"
    usual_rate: ClassVar[float | None] = 0.1
    scale_free: ClassVar[bool] = True

    count: int = 0
    mean: float | Floats = 0.0
    square: float | Floats = 0.0

    def step(self, w: Floats, gradient: Floats, rate: float | Floats, batch: Rows) -> Floats:
        self.count += 1
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.999 * self.square + 0.001 * gradient**2
        # Both means start at zero, which dividing by 1 - βᵗ makes up for.
        rates = rate / (np.sqrt(self.square / (1 - 0.999**self.count)) + 1e-8)
        # L1 shrinks each weight at that weight's own rate. At any other, the run would settle off the optimum.
        return self.shrunk(w - rates * self.mean / (1 - 0.9**self.count), rates)

    def seconds(self) -> float:
        return super().seconds() + self.steps * 8e-6

    def step_code(self, x: str, y: str) -> list[str]:
        return [
            't = memory["t"] = memory.get("t", 0) + 1',
            'mean = memory["mean"] = 0.9 * memory.get("mean", 0) + 0.1 * gradient',
            'square = memory["square"] = 0.999 * memory.get("square", 0) + 0.001 * gradient**2',
            "rates = rate / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)  # one for each weight",
            "w = w - rates * mean / (1 - 0.9**t)",
            *self.shrink_code("rates[1:]", y),
        ]
