"""`train`: a run of gradient descent, with its history."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..display import Display, Displayed
from ..errors import InputError, Unsettled
from ..fitting.descent import Path, descend, recorded_epochs, starting_weights
from ..fitting.history import Draws, curves
from ..fitting.objective import Rows, mean_loss, penalty
from ..fitting.optimisers import OPTIMISERS
from ..fitting.optimum import Optimum, find_optimum
from ..notes import harmless
from ..prepare.design import Design, learn_design
from ..prepare.problem import Problem, pose, split
from ..rounding import round_down
from ..settings import Settings
from ..streams import Stream
from ..tables.table import Table
from ..types import Floats, Mask, Progress, part, silent
from ..words import count, figure, percent
from .arguments import FOR_TRAIN, check_columns_are_used, from_arguments
from .fitted import null_deviance
from .model import Model
from .notes import Caution
from .tuning import Tuning, tune


@dataclass(frozen=True, eq=False)
class Setup:
    """The rows of a run, ready to train on. It outlives changes to the rate, the epochs and the optimiser."""

    problem: Problem
    training: Design
    test: Design | None
    _optima: dict[tuple[float, float], Optimum] = field(default_factory=dict)
    _tunings: dict[str, Tuning] = field(default_factory=dict)  # by penalty

    @property
    def training_problem(self) -> Problem:
        return self.problem.on(self.training.index)

    @property
    def row_counts(self) -> dict[str, int]:
        """How many rows each model learns from."""
        return {"run": len(self.training.rows), "best": len(self.problem.rows)}

    def tuning(self, settings: Settings, progress: Progress = silent) -> Tuning:
        """On the training rows alone, so that the test rows still judge the run fairly."""
        if settings.penalty not in self._tunings:
            self._tunings[settings.penalty] = tune(self.training_problem, settings, progress)
        return self._tunings[settings.penalty]

    def filled_in(self, settings: Settings) -> Settings:
        """With numbers for an automatic strength and for the rate."""
        if settings.is_tuned:
            settings = settings.but(strength=self.tuning(settings).best)
        return settings if settings.learning_rate else settings.but(learning_rate=self.safe_rate(settings))

    def optimum(self, settings: Settings, progress: Progress = silent) -> Optimum | None:
        lowest = self.lowest(settings.l1, settings.l2, progress)
        return lowest if lowest.exists else None

    def lowest(self, l1: float, l2: float, progress: Progress = silent) -> Optimum:
        if (l1, l2) not in self._optima:
            try:
                self._optima[l1, l2] = find_optimum(self.training.rows, l1, l2, progress)
            except InputError as error:  # only a search with no penalty can fail
                raise Unsettled(error.for_the_page) from None
        return self._optima[l1, l2]

    @property
    def majority(self) -> float:
        """The training accuracy of always choosing the commoner class."""
        share = float(self.training.rows.y.mean())
        return max(share, 1 - share)

    def start(self, settings: Settings) -> Floats:
        size = len(self.training.recipe.names)
        if settings.start and len(settings.start) != size:
            raise InputError(f"There are {len(settings.start)} starting weights, but the model has {size}.")
        return np.array(settings.start) if settings.start else starting_weights(size, settings.seed)

    def safe_rate(self, settings: Settings) -> float:
        """A round learning rate that suits the optimiser and these rows."""
        optimiser, rows = OPTIMISERS[settings.optimiser], self.training.rows
        rate = optimiser.usual_rate
        if rate is None:  # at 1 / the loss's greatest curvature, the loss cannot rise
            X = rows.sample(5000).X
            rate = 1 / max(np.linalg.eigvalsh(X.T @ X / len(X))[-1] / 4 + settings.l2, 1)
        batch = min(settings.batch_size or math.inf, len(rows))
        if batch < len(rows):  # small batches are noisy, and there are more steps
            rate *= batch / len(rows)
        return round_down(rate / batch if settings.summed and not optimiser.scale_free else rate)

    def seconds(self, settings: Settings) -> float:
        """Roughly how long training will take on a laptop."""
        plan = settings.but(strength=None).plan if settings.is_tuned else settings.plan  # any strength takes as long
        return settings.epochs * OPTIMISERS[settings.optimiser](self.training.rows, plan).seconds()


def set_up(table: Table, settings: Settings, progress: Progress = silent) -> Setup:
    problem = pose(table, settings)
    training_rows, test_rows = split(problem, settings.test_share, settings.seed)
    # A penalty gives redundant terms one best answer, so they stay in.
    design = learn_design(problem, training_rows, settings.standardise, settings.is_penalised, progress)
    return Setup(problem, design, design.applied_to(problem, test_rows) if len(test_rows) else None)


@dataclass(frozen=True, eq=False, repr=False)
class Run(Displayed):
    settings: Settings  # with the strength and the learning rate filled in
    setup: Setup
    path: Path
    curves: dict[str, Floats]  # the history's columns
    tuning: Tuning | None = None  # if cross-validation chose the strength

    @property
    def weights(self) -> Floats:
        return self.path.weights[-1]

    @property
    def rate(self) -> float:
        return self.settings.learning_rate or self.setup.safe_rate(self.settings)

    @property
    def blew_up(self) -> bool:
        return bool(self.path.epochs[-1] < self.settings.epochs)

    @cached_property
    def history(self) -> pd.DataFrame:
        return pd.DataFrame({"epoch": self.path.epochs, **self.curves})

    @property
    def optimum(self) -> Optimum | None:
        return self.setup.optimum(self.settings)

    @property
    def lowest_loss(self) -> float:
        """The optimum's, or under separation the value that the loss approaches."""
        return self.setup.lowest(self.settings.l1, self.settings.l2).loss

    @property
    def loss_gap(self) -> float:
        """How far the loss ended above its lowest possible value."""
        return max(float(self.curves["loss"][-1]) - self.lowest_loss, 0.0)

    @property
    def distance_left(self) -> float:
        """From the last weights to the optimum."""
        return float(np.linalg.norm(self.weights - self.optimum.weights)) if self.optimum else math.inf

    def drawn_right(self, design: Design) -> Mask:
        """Of the training rows or the test rows, those that the last epoch's draw classes rightly."""
        stream = Stream.TEST_DRAWS if design is self.setup.test else Stream.TRAINING_DRAWS
        return Draws(stream, self.settings.seed, len(design.rows)).right(
            design.rows, self.weights, self.path.epochs[-1]
        )

    @cached_property
    def model(self) -> Model:
        design, problem = self.setup.training, self.setup.problem
        said = f"The run blew up and was stopped after epoch {self.path.epochs[-1]:,}."
        stopped = harmless(said, "Lower the learning rate.")
        chosen = (self.tuning.note,) if self.tuning else ()
        return Model(
            recipe=design.recipe,
            outcome=problem.outcome,
            weights=self.weights,
            method="gradient descent",
            row_count=len(design.rows),
            deviance=2 * len(design.rows) * float(mean_loss(design.rows, self.weights)),
            null_deviance=null_deviance(design.rows.y),
            threshold=self.settings.threshold,
            seed=self.settings.seed,
            notes=problem.notes + design.notes + chosen + (Caution.of("blow-up", stopped),) * self.blew_up,
            penalty=self.settings.penalty,
            strength=self.settings.l1 + self.settings.l2,
            problem=self.setup.training_problem,
        )

    def _display(self) -> Display:
        def ends(name: str) -> list[str]:
            return [figure(value) if name.endswith("loss") else percent(value) for value in self.curves[name][[0, -1]]]

        epochs, optimiser = count(int(self.path.epochs[-1]), "epoch"), self.settings.optimiser
        return Display(
            f"A run of {epochs} on {count(self.model.row_count, self.model.unit)}: optimiser {optimiser}, "
            f"learning rate {figure(self.rate)}",
            ["", "At the start", "At the end"],
            [[name, *ends(name)] for name in self.curves if name.endswith(("loss", "accuracy"))],
            [*self.model.cautions("blow-up"), "See .history for every epoch, and .model for the coefficients."],
        )


def train(
    table: Table,
    target: str | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Run:
    """Gradient descent on the training rows. The options are Settings' fields."""
    settings = from_arguments(settings, target, options, FOR_TRAIN)
    setup = set_up(table, settings, progress)
    check_columns_are_used(setup.problem, options)
    return run_on(setup, settings, progress)


def run_on(
    setup: Setup,
    settings: Settings,
    progress: Progress = silent,
    preview: Callable[[Callable[[], Path]], None] | None = None,
) -> Run:
    tuning = None
    if settings.is_tuned:
        tuning, progress = setup.tuning(settings, part(progress, 0, 0.5)), part(progress, 0.5, 1)
    settings = setup.filled_in(settings)
    recorded = len(recorded_epochs(settings.epochs, len(setup.training.rows)))
    share = (settings.epochs + 1) / (settings.epochs + 1 + 0.7 * recorded)  # of the time, roughly

    def watch(done: float, so_far: Callable[[], Path]) -> None:
        progress(share * done)
        if preview:
            preview(so_far)

    rate = settings.learning_rate or 0.0
    path = descend(setup.training.rows, setup.start(settings), rate, settings.plan, watch=watch)
    return replace(judged(setup, settings, path, part(progress, share, 1)), tuning=tuning)


def judged(setup: Setup, settings: Settings, path: Path, progress: Progress = silent) -> Run:
    """The run of a finished path. A new threshold needs only this step again."""
    found = training_curves(setup.training.rows, path, settings, part(progress, 0, 0.8))
    if setup.test:
        test = curves(
            setup.test.rows, path, settings.threshold, Stream.TEST_DRAWS, settings.seed, part(progress, 0.8, 1)
        )
        found |= {f"test_{name}": values for name, values in test.items()}
    return Run(settings, setup, path, found)


def training_curves(rows: Rows, path: Path, settings: Settings, progress: Progress = silent) -> dict[str, Floats]:
    """The training loss is the objective, so it includes the penalty. The test loss does not."""
    found = curves(rows, path, settings.threshold, Stream.TRAINING_DRAWS, settings.seed, progress)
    if settings.is_penalised:
        found["loss"] += penalty(path.weights, settings.l1, settings.l2)
    return found
