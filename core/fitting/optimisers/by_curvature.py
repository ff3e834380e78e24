"""Newton's method as a run, step by step. The best fit's own solver is in ../newton.py."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ...types import Floats, Progress
from ..objective import Objective, Rows, mean_loss, penalty, without_bias
from .by_slope import Plain

RIDGE = 1e-12  # of each term's mean square. It keeps H invertible when terms are redundant, or every p is 0 or 1.
HALVINGS = 60  # enough to undo a step that only the ridge bounds
ROUNDING = 1e-12  # a loss that rises by this share of itself has not risen


@dataclass
class Newton(Plain):
    """w - rate × H⁻¹ gradient, with the step halved while it would raise the loss."""

    title: ClassVar[str] = "Newton's method"
    usual_rate: ClassVar[float | None] = 1.0
    scale_free: ClassVar[bool] = True
    uses_curvature: ClassVar[bool] = True

    hessians: Floats | None = None  # one for each run

    @cached_property
    def damping(self) -> Floats:
        squares = 4 * Objective(self.rows).hessian(np.zeros(self.rows.X.shape[1]), self.progress)  # XᵀX / n
        ridge = RIDGE * np.diag(np.where(squares.diagonal() > 0, squares.diagonal(), 1))
        # A small batch is often separable, so its own loss cannot refuse a huge step. This bounds the step instead.
        return ridge + squares / (4 * self.plan.batch_size) if self.steps > 1 else ridge

    def begin_epoch(self, w: Floats) -> None:
        """The curvature is that of all rows. A batch's own would be singular, or would bias the steps."""
        objective = Objective(self.rows, self.plan.l2)
        self.hessians = np.array([objective.hessian(run, self.progress) for run in np.atleast_2d(w)]) + self.damping

    def step(self, w: Floats, gradient: Floats, rate: float | Floats, batch: Rows) -> Floats:
        assert self.hessians is not None
        runs, gradient = np.atleast_2d(w, gradient)
        if self.plan.l1:
            direction, sides = _direction_with_l1(self.hessians, gradient, runs, self.plan.l1, self.progress)
        else:
            direction, sides = _solve(self.hessians, gradient), np.zeros_like(runs)

        move, moved = rate * direction, runs.copy()
        # Under L1, halving alone would creep up on a zero for ever. So the step that just reaches one is tried too.
        crosses = (move * sides > 0) & (runs != 0)
        to_zero = np.divide(runs, move, out=np.full(runs.shape, np.inf), where=crosses).min(axis=1) * (1 + 1e-9)
        share, waiting = np.ones(len(runs)), np.arange(len(runs))
        limit = self.batch_loss(batch, runs) * (1 + ROUNDING)
        for _ in range(HALVINGS):
            trial = runs - share[:, None] * move
            trial[trial * sides < 0] = 0
            good = self.batch_loss(batch, trial[waiting]) <= limit[waiting]
            moved[waiting[good]] = trial[waiting[good]]
            waiting = waiting[~good]
            if not waiting.size:
                break
            share = np.where(share > to_zero, np.maximum(share / 2, to_zero), share / 2)
        return moved.reshape(w.shape)

    def batch_loss(self, batch: Rows, w: Floats) -> Floats:
        loss, l1, l2 = mean_loss(batch, w, self.loss, self.progress), self.plan.l1, self.plan.l2
        return loss + penalty(w, l1, l2) if l1 or l2 else loss

    def seconds(self) -> float:
        rows, weights = self.rows.X.shape
        hessian = rows * (1e-8 + weights * 2e-9 + weights**2 * 2e-11)
        solving = (8e-5 + weights**2 * 1e-8 + weights**3 * 1e-11) * (2 if self.plan.l1 else 1)
        return 3 * super().seconds() + rows * 2e-8 + hessian + self.steps * solving

    def epoch_code(self) -> list[str]:
        lines = ["p = sigmoid(X @ w)", "hessian = (X.T * (p * (1 - p))) @ X / len(X)"]
        if self.plan.l2:
            lines.append(f"hessian[1:, 1:] += {self.plan.l2} * np.eye(len(w) - 1)")
        if self.steps > 1:
            lines.append(f"hessian += X.T @ X / len(X) / {4 * self.plan.batch_size}  # bounds a small batch's step")
        ridge = "np.diag(np.where(X.any(axis=0), (X**2).mean(axis=0), 1))"
        return [*lines, f"hessian += {RIDGE} * {ridge}  # so that it has an inverse"]

    def step_code(self, x: str, y: str) -> list[str]:
        l1, l2 = self.plan.l1, self.plan.l2
        charge = f" + {l1} * np.abs(w[1:]).sum()" if l1 else f" + {l2} * w[1:] @ w[1:] / 2" if l2 else ""
        direction = [
            "side = np.sign(np.where(w == 0, -gradient, w))  # of zero, for the L1 penalty",
            "side[0] = 0  # it spares the bias",
            f"slope = gradient + {l1} * side",
            "free = (w != 0) | (slope * side <= 0)",
            "while True:  # a weight at zero stays there, unless it would leave on its own side",
            "    direction = np.zeros(len(w))",
            "    direction[free] = np.linalg.solve(hessian[free][:, free], slope[free])",
            "    stays = (w == 0) & (direction * side > 0)",
            "    if not stays.any():",
            "        break",
            "    free &= ~stays",
            "crosses = (direction * side > 0) & (w != 0)",
            "to_zero = np.min(w[crosses] / direction[crosses], initial=np.inf) * (1 + 1e-9)",
        ]
        return [
            *(direction if l1 else ["direction = np.linalg.solve(hessian, gradient)"]),
            "",
            "def loss(w):",
            f"    return np.logaddexp(0, (1 - 2 * {y}) * ({x} @ w)).mean(){charge}",
            "",
            "size = rate",
            f"for _ in range({HALVINGS}):  # halve the step while it would raise the loss",
            "    trial = w - size * direction",
            *(["    trial[trial * side < 0] = 0  # a weight stops at zero"] if l1 else []),
            f"    if loss(trial) <= loss(w) * (1 + {ROUNDING}):",
            "        w = trial",
            "        break",
            "    size = max(size / 2, to_zero) if size > to_zero else size / 2" if l1 else "    size /= 2",
        ]


def _solve(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.linalg.solve(matrices, vectors[..., None])[..., 0])


def _direction_with_l1(
    hessians: Floats, gradient: Floats, w: Floats, l1: float, progress: Progress
) -> tuple[Floats, Floats]:
    """|w| is smooth while each weight keeps to one side of zero. So choose the sides, and take Newton's step there."""
    sides = without_bias(np.sign(np.where(w == 0, -gradient, w)))
    slope = gradient + l1 * sides
    free = (w != 0) | (slope * sides <= 0)
    while True:  # a weight at zero stays there, unless it would leave on its own side
        among_free = np.where(free[:, :, None] & free[:, None, :], hessians, np.eye(w.shape[1]))
        direction = _solve(among_free, slope * free)
        stays = (w == 0) & (direction * sides > 0)
        if not stays.any():
            return direction, sides
        free &= ~stays
        progress(0)
