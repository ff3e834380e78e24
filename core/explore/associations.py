"""Which features move together. Each pair is measured on the cases that have both values, before any shape or merge.

Two numbers have Pearson's r, a number and a category the correlation ratio η, and two categories Cramér's V. All three
are as large as |r| when the categories have two levels, so one scale from 0 to 1 serves them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from ..prepare.cases import Cases
from ..prepare.problem import Problem
from ..streams import scattered
from ..tables.columns.column import Column
from ..types import Floats, Ints, Progress, silent
from ..words import count, quoted

MEASURES = ("Pearson's r", "correlation ratio η", "Cramér's V")  # by how many of the two are categories
DEGREES = {0.9: "very strongly", 0.7: "strongly", 0.4: "moderately", 0.2: "weakly"}
MOST_ROWS, FEWEST_ROWS, MOST_PRODUCTS = 100_000, 5_000, 2e10  # a wide table is measured on fewer rows
MOST_LEVELS = 100  # the rarer ones count as one more
FEWEST_SHARED = 5
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    value: float
    measure: str
    shared: int  # the cases that it was measured on

    @property
    def figure(self) -> str:
        """It is never rounded up to a perfect one."""
        size = abs(self.value)
        return f"{'−' * (self.value <= -0.005)}{min(size, 0.99) if size < 1 - 1e-9 else 1:.2f}"


@dataclass(frozen=True, eq=False)
class Associations:
    names: tuple[str, ...]
    is_category: tuple[bool, ...]
    values: Floats  # by pair; NaN on the diagonal, and where there are too few cases or one of the two is constant
    shared: Floats
    measured: int  # cases
    total: int  # more, if those were a sample
    unit: str

    def pair(self, first: int, second: int) -> Pair:
        measure = MEASURES[self.is_category[first] + self.is_category[second]]
        value, shared = float(self.values[first, second]), round(self.shared[first, second])
        return Pair(self.names[first], self.names[second], value, measure, shared)

    def _ranked(self) -> Ints:
        """The places of each pair that has a value, the strongest first."""
        places = np.argwhere(np.triu(~np.isnan(self.values)))
        return places[np.argsort(-np.abs(self.values[*places.T]).round(9), kind="stable")]

    def strongest(self, most: int) -> list[Pair]:
        return [self.pair(*places) for places in self._ranked()[:most].tolist()]

    def arranged(self, most: int) -> list[int]:
        """The features of the strongest pairs, with those that move together side by side."""
        by_strength = [*self._ranked().ravel().tolist(), *range(len(self.names))]
        places = np.sort(list(dict.fromkeys(by_strength))[:most])
        distances = 1 - np.abs(np.nan_to_num(self.values[np.ix_(places, places)]))
        return list(places[leaves_list(linkage(distances[np.triu_indices(len(places), 1)], "average"))].tolist())

    def sentence(self, pair: Pair) -> str:
        size = float(pair.figure.lstrip("−"))
        way = "go together"
        if pair.measure == MEASURES[0]:
            way = "move in opposite directions" if pair.value < 0 else "rise and fall together"
        way = next((f"{way} {degree}" for least, degree in DEGREES.items() if size >= least), "are hardly related")
        among = f", in the {count(pair.shared, self.unit)} with both" * (pair.shared < self.measured)
        return f"{quoted(pair.first)} and {quoted(pair.second)} {way}: {pair.measure} is {pair.figure}{among}."

    def table(self, most: int) -> list[list[str]]:
        """With its header."""
        lines = ([p.first, p.second, p.measure, p.figure, f"{p.shared:,}"] for p in self.strongest(most))
        return [["Feature", "With", "Measure", "Value", f"{self.unit.capitalize()}s"], *lines]


def associations(problem: Problem, progress: Progress = silent) -> Associations:
    """Among the features, in the rows that are kept and have a class."""
    cases = problem.cases
    numbers = [c for c in problem.columns if c.is_quantity and c.name not in problem.categorical]
    categories = [c for c in problem.columns if c not in numbers]
    widths = [min(max(len(column.labels.names), 1), MOST_LEVELS + 1) for column in categories]
    rows, weights = _rows_to_measure(cases, 3 * len(numbers) + sum(widths))
    scores = [_scores(column.values[rows]) for column in numbers]
    codes = [_codes(column, rows) for column in categories]
    products = _products(scores, codes, widths, weights, progress)
    values, shared = _measures(products, len(numbers), widths)
    values[(shared < FEWEST_SHARED - 0.5) | np.eye(len(values), dtype=bool)] = np.nan
    order = [[*numbers, *categories].index(column) for column in problem.columns]
    return Associations(
        names=tuple(column.name for column in problem.columns),
        is_category=tuple(place >= len(numbers) for place in order),
        values=values[np.ix_(order, order)].clip(-1, 1),
        shared=shared[np.ix_(order, order)],
        measured=int(weights.sum()),
        total=cases.among(~np.isnan(cases.y)),
        unit=cases.unit,
    )


def _rows_to_measure(cases: Cases, width: int) -> tuple[Ints, Ints]:
    """And the cases in each. A sample is one of cases, so that it cannot miss a row that holds many."""
    known = ~np.isnan(cases.y)
    rows, most = (
        np.flatnonzero(known),
        int(np.clip(round(MOST_PRODUCTS / max(width, 1) ** 2, -3), FEWEST_ROWS, MOST_ROWS)),
    )
    if len(rows) <= most:
        return rows, np.ones(len(rows), int) if cases.weights is None else cases.weights[rows]
    every = cases.written_out(known)
    return every[scattered(len(every), most)], np.ones(most, int)


def _scores(values: Floats) -> Floats:
    """Around 0 and no larger than 1, so that sums of their squares keep their digits."""
    present = values[~np.isnan(values)]
    if not present.size:
        return values
    middle = np.median(present)
    return np.asarray((values - middle) / (np.abs(present - middle).max() or 1))


def _codes(column: Column, rows: Ints) -> Ints:
    codes, levels = column.labels.codes[rows], len(column.labels.names)
    if levels <= MOST_LEVELS + 1:
        return codes
    rank = np.argsort(np.argsort(-np.bincount(codes + 1, minlength=levels + 1)[1:], kind="stable"))
    return np.where(codes < 0, -1, np.minimum(rank, MOST_LEVELS)[codes])


def _products(
    scores: Sequence[Floats], codes: Sequence[Ints], widths: Sequence[int], weights: Ints, progress: Progress
) -> Floats:
    """The weighted sum of every product of two of these: the scores, their squares, whether each is there, the levels.

    They hold every sum that any pair needs, over just the cases that have both values.
    """
    width = 3 * len(scores) + sum(widths)
    products, step = np.zeros((width, width)), BLOCK_CELLS // max(width, 1) + 1
    for start in range(0, len(weights), step):
        progress(start / len(weights))
        part, roots = slice(start, start + step), np.sqrt(weights[start : start + step])
        raw = np.array([one[part] for one in scores]).reshape(len(scores), len(roots))
        present = ~np.isnan(raw)
        filled = np.where(present, raw, 0)
        levels = [one[part] == np.arange(size)[:, None] for one, size in zip(codes, widths, strict=True)]
        block = np.concatenate([filled, filled**2, present, *levels])
        block *= roots
        products += block @ block.T
    return products


def _measures(products: Floats, numbers: int, widths: Sequence[int]) -> tuple[Floats, Floats]:
    """Each pair's value and its cases, with the numbers first."""
    score, square, there = (slice(k * numbers, (k + 1) * numbers) for k in range(3))
    level = slice(3 * numbers, None)
    starts, owner = np.cumsum([0, *widths])[:-1], np.repeat(np.arange(len(widths)), widths)

    def by_category(by_level: Floats) -> Floats:
        return np.add.reduceat(by_level, starts) if widths else by_level

    with np.errstate(divide="ignore", invalid="ignore"):
        both, sums = products[there, there], products[score, there]
        spread = _around_the_mean(products[square, there], sums, both)
        r = (products[score, score] - sums * sums.T / both) / np.sqrt(spread) / np.sqrt(spread.T)

        sizes, totals = products[level, there], products[level, score]
        mixed, total = by_category(sizes), by_category(totals)
        between = by_category(np.where(sizes > 0, totals**2 / sizes, 0)) - total**2 / mixed
        eta = np.sqrt(between.clip(0) / _around_the_mean(by_category(products[level, square]), total, mixed))
        eta[by_category((sizes > 0).astype(float)) < 2] = math.nan

        cells = products[level, level]
        margins = by_category(cells)  # of each level, among the cases that have a value in each category
        shares = np.where(cells > 0, cells**2 / (margins[owner] * margins[owner].T), 0)
        occurring = by_category((margins.T > 0).astype(float))
        freedom = np.minimum(occurring, occurring.T) - 1
        v = np.sqrt((by_category(by_category(shares).T) - 1).clip(0) / np.where(freedom > 0, freedom, math.nan))
    return np.block([[r, eta.T], [eta, v]]), np.block([[both, mixed.T], [mixed, by_category(margins.T)]])


def _around_the_mean(squares: Floats, sums: Floats, sizes: Floats) -> Floats:
    """The sum of squares, or NaN where only rounding is left of it."""
    left = squares - sums**2 / sizes
    return np.where(left > 1e-11 * squares, left, math.nan)
