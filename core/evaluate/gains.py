"""What comes of trying rows in the order of their probability: the events found, the lift, and the profit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError
from ..models.model import Model
from ..models.run import Run
from ..rules import Rule
from ..tables.table import Table
from ..types import Floats, Ints, Progress, silent
from ..words import chance, count, figure, percent
from .judging import evaluation_of
from .metrics import Judged

VALUE = Rule("view", "Value of a hit", "number", 0, 1e12)
COST = Rule("view", "Cost of a try", "number", 0, 1e12)
HEADLINE_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Gains:
    judged: Judged
    event: str  # the positive class's name
    unit: str = "row"

    def __post_init__(self) -> None:
        if not self.judged.has_both:
            raise InputError(f"Gains need {self.unit}s of both classes, and these are all of one.")

    @cached_property
    def corners(self) -> tuple[Ints, Floats]:
        """The rows tried and the events among them, from none to all, wherever the probability changes."""
        curve = self.judged.curve(most=len(self.judged))
        return (curve["tp"] + curve["fp"]).astype(int), curve["tp"]

    def hits(self, tried: Ints) -> Floats:
        """Tied rows share their events evenly, so the file's order cannot flatter the model."""
        return np.asarray(np.interp(tried, *self.corners))

    def found(self, tried: Ints) -> Floats:
        return self.hits(tried) / self.judged.y.sum()

    def lift(self, tried: Ints) -> Floats:
        return self.found(tried) * len(self.judged) / tried

    def top(self, shares: Floats) -> Ints:
        """How many rows each share is, to the nearest whole one."""
        return np.maximum(np.floor(shares * len(self.judged) + 0.5), 1).astype(int)

    @property
    def sentence(self) -> str:
        tried, rows = self.top(np.array([HEADLINE_SHARE])), len(self.judged)
        lift = float(self.lift(tried)[0])
        against = f"{lift:.1f} times better than chance" if lift >= 1.05 else "no better than chance"
        return (
            f"The top {tried[0] / rows:.0%} by probability ({tried[0]:,} of {count(rows, self.unit)}) hold "
            f"{percent(self.found(tried)[0])} of those that are {self.event}. That is {against}."
        )

    @property
    def frame(self) -> pd.DataFrame:
        """For the top tenth, the top two tenths, and so on."""
        tried = np.unique(self.top(np.arange(1, 11) / 10))
        columns = {"share": tried / len(self.judged), "tried": tried, "hits": self.hits(tried)}
        return pd.DataFrame(columns | {"found": self.found(tried), "lift": self.lift(tried)})

    def __repr__(self) -> str:
        return self.sentence

    def profit(self, value: float, cost: float) -> Profit:
        return Profit(self, VALUE.checked(value), COST.checked(cost))


@dataclass(frozen=True, eq=False)
class Profit:
    """Every try has its cost, a hit's too."""

    gains: Gains
    value: float
    cost: float

    def at(self, tried: Ints) -> Floats:
        return self.value * self.gains.hits(tried) - self.cost * tried

    @cached_property
    def best(self) -> int:
        """The fewest tries that give the highest profit."""
        tried = self.gains.corners[0]
        return int(tried[np.argmax(self.at(tried))])

    @property
    def sentence(self) -> str:
        judged, unit = self.gains.judged, self.gains.unit
        if self.cost >= self.value:
            return "A try costs at least as much as a hit is worth, so no number of tries makes a profit."
        peak, everyone = map(_money, self.at(np.array([self.best, len(judged)])))
        found = f"the profit peaks at {peak}, for the top {self.best:,}" if self.best else "no number of tries pays"
        said = f"On these {count(len(judged), unit)} {found}. Trying them all gives {everyone}."
        threshold = break_even(self.value, self.cost)
        if threshold is None:
            return said
        at = judged.at([threshold])
        tried = (at["tp"] + at["fp"]).astype(int)
        return (
            f"{said} A peak is partly luck, so on new {unit}s try those with a probability of at least "
            f"{chance(threshold)}, the cost over the value. Here that is {tried[0]:,} of them, and gives "
            f"{_money(self.at(tried)[0])}."
        )

    def __repr__(self) -> str:
        return self.sentence


def gains(made: Model | Run, second: Table | None = None, progress: Progress = silent) -> Gains:
    """From rows that the model never learned from: a run's test rows, a best fit's folds, or a `second` table."""
    found, model = evaluation_of(made, second, progress), made.model if isinstance(made, Run) else made
    return Gains(found.judged, model.outcome.names[1], found.unit)


def break_even(value: float, cost: float) -> float | None:
    """The probability from which a try pays on average, unless every try does or none."""
    return cost / value if 0 < cost < value else None


def _money(amount: float) -> str:
    return f"{amount:,.0f}" if abs(amount) >= 1000 else figure(round(amount, 9))
