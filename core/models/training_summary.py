"""What a model remembers of its training rows, for reasons and drift. Every figure is over many rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from ..fitting.far.rows import typical_distance
from ..fitting.objective import sigmoid
from ..parallel import each
from ..prepare.features import MISSING, UNSEEN, Category, Feature, Input, Quantity
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe, Term, has_powers
from ..rounding import round_down
from ..streams import scattered
from ..types import Floats, Ints, Mask
from .offsets import Partners, partners_in
from .shares import Shares

FEWEST_ROWS = 10  # behind a bin, so that none gives a row away
CUTS = np.array([0, 0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99, 1])  # an edge lies between two such quantiles
WIDEST_SHARE = 30.0  # log-odds. Means are taken of shares cut off here, so that one absurd value cannot decide them.
OUTLYING = 100  # in log-odds, and in typical distances from the median


@dataclass(frozen=True)
class FeatureSummary:
    gaps: float | None  # the share of cases with no value; None if that is not known
    outside: float  # the share beyond the model's range, or with a level that it does not have
    edges: tuple[float, ...]  # of a number's bins, each of which includes its lower edge
    bins: tuple[float, ...]  # the share of the values in each bin or level
    push: float  # the mean of the feature's share of the log-odds
    spread: float  # and its standard deviation
    offset_by: tuple[int, ...] = ()


@dataclass(frozen=True)
class TrainingSummary:
    term_means: tuple[float, ...]
    cases: int  # behind the features' summaries
    mean_probability: float | None
    features: tuple[FeatureSummary, ...]

    @property
    def partners(self) -> Partners:
        return tuple(feature.offset_by for feature in self.features)


def sample_size(recipe: Recipe) -> int:
    """Cases enough to know a share to a fraction of a percentage point, or fewer for a very wide model."""
    return min(max(2_000_000 // (len(recipe.terms) + 1), 5000), 100_000)


def gaps_in(feature: Feature, values: Input) -> Mask:
    return np.asarray(values == MISSING if isinstance(feature, Category) else np.isnan(values))


def outside_of(feature: Feature, values: Input) -> Mask:
    if isinstance(feature, Category):
        return np.asarray(values == UNSEEN)
    return (values < feature.low) | (values > feature.high)


def counts_in(feature: Feature, values: Input, edges: Sequence[float]) -> Ints:
    """Of each level, or in each bin."""
    if isinstance(feature, Category):
        return np.bincount(values[values >= 0], minlength=len(feature.levels))
    return np.bincount(np.searchsorted(edges, values[~np.isnan(values)], "right"), minlength=len(edges) + 1)


@np.errstate(over="ignore", invalid="ignore")
def summarise(recipe: Recipe, weights: Floats, problem: Problem) -> TrainingSummary:
    """The means are of the rows that were learned from. The rest is of the rows on offer, as a second file's are."""
    shares, size = Shares(recipe, weights, _term_means(recipe, weights, problem)), sample_size(recipe)
    offered = problem.offered
    # With only a few more rows on offer, the difference from the model's own figures would give those rows away.
    rows = offered if len(offered) >= len(problem.rows) + FEWEST_ROWS else problem.rows
    rows, offered = rows[scattered(len(rows), size)], offered[scattered(len(offered), size)]
    inputs = [problem.values_of(feature, rows) for feature in recipe.features]
    found = shares.of(inputs, len(rows))
    found = found[:, np.isfinite(shares.start + found.sum(axis=0))]
    mean_probability = float(sigmoid(shares.start + found.sum(axis=0)).mean()) if found.shape[1] else None
    found = found.clip(-WIDEST_SHARE, WIDEST_SHARE) if found.shape[1] else np.zeros((len(inputs), 1))
    distinct = np.unique(rows // problem.cases.rows_each, return_index=True)[1]

    def summary(feature: Feature, values: Input, own: Floats, partners: tuple[int, ...]) -> FeatureSummary:
        edges = _edges(feature, values, values[distinct]) if isinstance(feature, Quantity) else ()
        counts = counts_in(feature, values, edges)
        return FeatureSummary(
            gaps=_rounded(gaps_in(feature, problem.values_of(feature, offered)).mean()),
            outside=_rounded(outside_of(feature, values).mean()),
            edges=edges,
            bins=tuple(map(_rounded, counts / (int(counts.sum()) or 1))),
            push=round(float(own.mean()), 3) + 0.0,
            spread=_rounded(round(float(own.std()), 3), 2),
            offset_by=partners,
        )

    features = tuple(map(summary, recipe.features, inputs, found, partners_in(found), strict=True))
    probability = None if mean_probability is None else _rounded(mean_probability)
    return TrainingSummary(tuple(shares.term_means.tolist()), len(rows), probability, features)


def _rounded(value: float, digits: int = 4) -> float:
    return float(f"{value:.{digits}g}")


def _term_means(recipe: Recipe, weights: Floats, problem: Problem) -> Floats:
    inputs = [problem.values_of(feature, problem.rows) for feature in recipe.features]
    some = scattered(len(problem.rows), 2000)

    @cache
    def has_a_lone_row(place: int) -> bool:
        feature = recipe.features[place]
        return bool(feature.groups) and 1 in np.bincount(feature.group_of(inputs[place]) - UNSEEN)[-UNSEEN:]

    def tells_of_one_row(term: Term, column: Floats) -> bool:
        """The mean of a product with a level that one row has would give that row's value."""
        return np.count_nonzero(column) == 1 or any(has_a_lone_row(place) for place, _ in term.factors)

    def mean(place: int) -> float:
        term, weight = recipe.terms[place], abs(float(weights[place + 1]))
        column = recipe.column(term, inputs)
        if len(term.factors) > 1 and not is_centred(recipe, term) and tells_of_one_row(term, column):
            return math.prod(float(recipe.product([factor], inputs).mean()) for factor in term.factors) / term.scale
        if weight * np.ptp(column) > OUTLYING:  # a huge value would be the whole average, and every other row's reason
            median = float(np.median(column[some]))
            reach = OUTLYING * max(typical_distance(column[some], median), 1 / weight)
            column = column[np.abs(column - median) <= reach]
        return float(column.mean())

    return np.array(list(each(mean, range(len(recipe.terms)), len(problem.rows) * len(recipe.terms))))


def _edges(feature: Quantity, values: Floats, of_distinct_rows: Floats) -> tuple[float, ...]:
    """Round numbers, so that none is there for being some row's value."""
    if feature.is_yes_no:
        return (1.0,)
    present, rows = values[~np.isnan(values)], np.sort(of_distinct_rows[~np.isnan(of_distinct_rows)])
    edges: list[float] = []
    if len(rows) < 2 * FEWEST_ROWS:
        return ()
    for low, high in pairwise(np.unique(np.quantile(present, CUTS, method="inverted_cdf")).tolist()):
        step = round_down(high - low)
        edge = float(f"{(math.floor(low / step + 1e-9) + 1) * step:.12g}")
        before, under = np.searchsorted(rows, [edges[-1] if edges else -np.inf, edge])
        if min(under - before, len(rows) - under) >= FEWEST_ROWS:
            edges.append(edge)
    return tuple(edges)


def is_centred(recipe: Recipe, term: Term) -> bool:
    """Whether the term was standardised, so that its training mean is 0."""
    (place, k), *others = term.factors
    feature = recipe.features[place]
    is_plain = isinstance(feature, Quantity) and has_powers(feature) and k == 1 and not others
    return (term.mean, term.scale) != (0, 1) or (is_plain and isinstance(feature, Quantity) and bool(feature.centre))


def knows_its_means(recipe: Recipe) -> bool:
    """Whether the recipe alone holds the mean of every term."""
    return all(
        is_centred(recipe, t) or (len(t.factors) == 1 and isinstance(recipe.features[t.factors[0][0]], Category))
        for t in recipe.terms
    )


@np.errstate(over="ignore", invalid="ignore")
def from_the_recipe(recipe: Recipe, weights: Floats, cases: int) -> TrainingSummary:
    """For a file that has no summary: what its centres, medians, ranges and shares of levels tell."""
    at_medians = recipe.matrix(recipe.unknown(), 1)[0, 1:]
    shares = Shares(recipe, weights, np.where([is_centred(recipe, t) for t in recipe.terms], 0.0, at_medians))

    def summary(place: int) -> FeatureSummary:
        feature = recipe.features[place]
        known = FeatureSummary(None, 0.0, (), (1.0,), 0.0, 0.0)
        values: Input
        if isinstance(feature, Category):
            values, known = np.arange(len(feature.levels)), replace(known, bins=feature.shares)
        elif feature.is_yes_no and 0 < feature.centre < 1:
            values, known = np.arange(2), replace(known, edges=(1.0,), bins=(1 - feature.centre, feature.centre))
        else:
            values = np.array([feature.low, feature.median, feature.high])
        inputs = recipe.unknown(len(values))
        inputs[place] = values
        own = np.nan_to_num(shares.of(inputs, len(values))[place]).clip(-WIDEST_SHARE, WIDEST_SHARE)
        if len(known.bins) > 1:
            return replace(known, spread=float(np.average(own**2, weights=known.bins)) ** 0.5)
        return replace(known, spread=float(np.ptp(own)) / 5)  # a range is about five standard deviations

    features = tuple(map(summary, range(len(recipe.features))))
    return TrainingSummary(tuple(shares.term_means.tolist()), cases, None, features)
