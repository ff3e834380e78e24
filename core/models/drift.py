"""Drift: where a file differs from the training data by more than chance, and by enough to matter to the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, rel_entr

from ..fitting.objective import sigmoid
from ..limits import MAX_CASES
from ..prepare.features import Category, Feature, Input, Quantity
from ..prepare.totals import total_rows
from ..streams import scattered
from ..tables.columns.guided import exact_counts
from ..tables.table import Table
from ..types import Floats, Ints, Mask
from ..words import count, names, percent, quoted
from .amounts import amount
from .fitted import Fitted
from .training_summary import WIDEST_SHARE, FeatureSummary, counts_in, gaps_in, outside_of, sample_size

FALSE_ALARMS = 0.01  # for all of a file's tests together. The bound that is used is loose, so far fewer happen.
FEWEST_CASES = 5
SHIFT = 0.1  # of the cases, that must have changed bin or level
STRAYS = 0.05  # of the cases: the rise in gaps, new levels, or values outside the range
MATTERS = 0.1  # log-odds, which is a tenth of the odds
OF_A_SPREAD = 0.25  # a move of a feature's mean share that is no trifle, however few cases made it
PUT_BACK = 2000  # cases, on which the effect of a change is measured
GOLDEN = (5**0.5 - 1) / 2  # its multiples fall evenly between whole numbers, in step with no pattern of rows
OLDER_FILE = (
    "This model was saved without a summary of its training rows, so the file is compared only with each number's "
    "median and range, and each level's share. Fit and save the model again to check gaps and spreads too."
)


@dataclass(frozen=True)
class Change:
    column: str
    kinds: tuple[str, ...]  # of "shift", "gaps", "new levels" and "outside"
    moves: float  # the mean probability, by this column's change alone
    affects: float  # how far that change moves a case's probability either way, on average
    unscored: float  # the share of the cases that it leaves with no probability
    sentence: str


@dataclass(frozen=True, repr=False)
class Drift:
    """False if nothing differs enough to matter."""

    changes: tuple[Change, ...]  # the one that moves the predictions most comes first
    headline: str
    basis: str = ""  # what an older model file could not check

    def __bool__(self) -> bool:
        return bool(self.changes)

    @property
    def columns(self) -> list[str]:
        return [change.column for change in self.changes]

    @property
    def sentences(self) -> list[str]:
        return [change.sentence for change in self.changes]

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.headline, *(f"- {text}" for text in self.sentences), self.basis]))


def drift_of(model: Fitted, table: Table, inputs: Sequence[Input], z: Floats) -> Drift:
    rows, basis = _some_cases(model, table), "" if model.has_summary else OLDER_FILE
    if len(rows) < FEWEST_CASES:
        return Drift((), f"With under {FEWEST_CASES} {model.unit}s, the file is too small to compare. See its notes.")
    summary, z = model.training_summary, z[rows]
    values = [column[rows] for column in inputs]
    shares = model.shares.of(values, len(rows))
    compared = (_Compared(model, table, rows, values, z, place, own) for place, own in enumerate(shares))
    changes = sorted(
        filter(None, (one.change() for one in compared)), key=lambda change: -change.affects - change.unscored
    )
    if not changes:
        return Drift((), "No column clearly differs from the training data by enough to matter.", basis)
    headline = f"This file differs from the training data in {names((change.column for change in changes), 4)}."
    if np.isfinite(z).any():
        then = summary.mean_probability
        headline += f" Its mean probability of {model.outcome.names[1]} is {percent(np.nanmean(sigmoid(z)))}"
        headline += "." if then is None else f", against {percent(then)} in training."
    return Drift(tuple(changes), headline, basis)


def _some_cases(model: Fitted, table: Table) -> Ints:
    """The row of each case, or of an even sample of the cases."""
    counting, weights = model.outcome.counting, np.ones(len(table))
    wanted = [counting.column, *[model.outcome.column] * bool(counting.failures)]
    counted = [column for name in wanted if name and (column := table.find(name)) and column.kind == "number"]
    if len(counted) == len(wanted):
        weights = np.nan_to_num(np.sum([exact_counts(column) for column in counted], axis=0)).clip(0, MAX_CASES)
        weights[total_rows(table, counted)] = 0
    weights[table.ragged] = 0
    ends = np.cumsum(np.ceil(weights).astype(np.int64))
    return np.searchsorted(ends, scattered(int(ends[-1]) if ends.size else 0, sample_size(model.recipe)), "right")


@dataclass(frozen=True, eq=False)
class _Compared:
    """One feature, in the file's cases and in training."""

    model: Fitted
    table: Table
    rows: Ints  # of the table, one for each case below
    inputs: list[Input]
    z: Floats
    place: int
    shares: Floats

    @property
    def feature(self) -> Feature:
        return self.model.recipe.features[self.place]

    @property
    def then(self) -> FeatureSummary:
        return self.model.training_summary.features[self.place]

    @property
    def values(self) -> Input:
        return self.inputs[self.place]

    @property
    def units(self) -> str:
        return f"{self.model.unit}s"

    @cached_property
    def _scored(self) -> Mask:
        return np.isfinite(self.z) & np.isfinite(self.shares)

    @cached_property
    def _bounded(self) -> Floats:
        return self.shares[self._scored].clip(-WIDEST_SHARE, WIDEST_SHARE)

    @cached_property
    def _pushed(self) -> float:
        """How far the feature's mean share has moved."""
        return float(self._bounded.mean()) - self.then.push if self._bounded.size else 0.0

    def change(self) -> Change | None:
        found = dict(self._findings())
        if not found:
            return None
        moved = self._moved()
        moves, affects = (float(moved.mean()), float(np.abs(moved).mean())) if moved.size else (0.0, 0.0)
        sentences = [f"{quoted(self.feature.name)} {'. It '.join(found.values())}."]
        if found.keys() & {"gaps", "new levels"}:
            sentences.append(f"Those {self.units} are scored as if they had a typical value.")
        if affects >= 0.0005:
            way = "some up and some down" if abs(moves) < affects / 2 else "mostly up" if moves > 0 else "mostly down"
            sentences.append(
                f"This column alone moves probabilities by about {100 * affects:.1f} points a {self.model.unit}, {way}."
            )
        if unscored := float(np.isnan(self.shares).mean()):
            sentences.append(f"It leaves {percent(unscored)} of {self.units} with no prediction.")
        return Change(self.feature.name, tuple(found), moves, affects, unscored, " ".join(sentences))

    def _moved(self) -> Floats:
        """Some cases' probabilities, less what they would be if each kept its rank among training's values."""
        scored = np.flatnonzero(self._scored)
        cases = scored[scattered(len(scored), PUT_BACK)]
        if not cases.size:
            return np.empty(0)
        inputs, lots = [values[cases] for values in self.inputs], np.arange(len(cases)) * GOLDEN % 1
        values, gaps = inputs[self.place], gaps_in(self.feature, inputs[self.place])
        stays = gaps if self.then.gaps is None else gaps & (lots * gaps.mean() < self.then.gaps)  # as in training
        if isinstance(self.feature, Category):
            sizes = np.where(values < 0, 0, self._level_shares[values.clip(0)])
        else:
            sizes = np.where(gaps, self.feature.median, values)
        order = np.lexsort((lots, sizes))
        order = order[~stays[order]]
        values[order] = self._in_training((np.arange(len(order)) + 0.5) / len(order))
        moved = sigmoid(self.z[cases]) - sigmoid(self.model.log_odds(inputs, len(cases)))
        return moved[np.isfinite(moved)]

    def _in_training(self, quantiles: Floats) -> Input:
        """The values at these quantiles, as near as the summary tells. Levels are in the order of their effects."""
        feature, bins, edges = self.feature, np.array(self.then.bins), self.then.edges
        if isinstance(feature, Category):
            levels = np.argsort(self._level_shares)
            return levels[np.searchsorted(bins[levels].cumsum()[:-1], quantiles)]
        if not edges:  # a range is about five standard deviations
            bell = feature.median + ndtri(quantiles) * (feature.high - feature.low) / 5
            return np.asarray(bell.clip(feature.low, feature.high))
        inside = np.sort(self.values[(self.values >= feature.low) & (self.values <= feature.high)])
        by_bin = zip(np.split(inside, np.searchsorted(inside, edges)), (feature.low, *edges), strict=True)
        typical = np.array([own[len(own) // 2] if own.size else edge for own, edge in by_bin])
        return typical[np.searchsorted(bins.cumsum()[:-1], quantiles)]

    @cached_property
    def _level_shares(self) -> Floats:
        inputs = self.model.recipe.unknown(len(self.then.bins))
        inputs[self.place] = np.arange(len(self.then.bins))
        return np.asarray(self.model.shares.of(inputs, len(self.then.bins))[self.place])

    def _findings(self) -> Iterator[tuple[str, str]]:
        feature, is_used = self.feature, self.then.spread >= MATTERS
        if shift := self._shift():
            yield "shift", shift
        if isinstance(feature, Quantity) and (outside := self._outside(feature)):
            yield "outside", outside
        if isinstance(feature, Category) and is_used and (unseen := self._unseen(feature)):
            yield "new levels", unseen
        gaps, then = float(gaps_in(feature, self.values).mean()), self.then.gaps
        if is_used and then is not None and gaps - then >= STRAYS and self._is_real(gaps, then, len(self.values)):
            yield "gaps", f"is missing in {self._against(gaps, then)}"

    def _shift(self) -> str:
        counts = counts_in(self.feature, self.values, self.then.edges)
        spreads = abs(float(self._bounded.std()) - self.then.spread) if self._bounded.size else 0.0
        if not counts.sum() or max(abs(self._pushed), spreads * self.model.has_summary) < MATTERS:
            return ""
        what, now, then = self._contrasts(counts)
        is_real = self._is_real(now, then, int(counts.sum()), len(now))
        sizes = np.abs(now - then) * is_real
        if not is_real.any() or (sizes.max() < SHIFT and abs(self._pushed) < OF_A_SPREAD * self.then.spread):
            return ""
        at, feature = int(sizes.argmax()), self.feature
        said = f"is {what[at]} in {self._against(now[at], then[at], bound=len(counts) == 1)}"
        if isinstance(feature, Category) or feature.is_yes_no:
            return said
        medians = [amount(feature, median, 4) for median in (float(np.nanmedian(self.values)), feature.median)]
        return said + f" (median {medians[0]}, against {medians[1]})" * (medians[0] != medians[1])

    def _contrasts(self, counts: Ints) -> tuple[list[str], Floats, Floats]:
        """Sets of values in words, with their shares in the file and in training."""
        feature, now, then = self.feature, counts / counts.sum(), np.array(self.then.bins)
        if isinstance(feature, Category):
            what = list(map(quoted, feature.levels))
            if len(what) < 4:
                return what, now, then
            # Many small levels may each change by little, and all the same way.
            raises = self._level_shares > 0
            if 1 < raises.sum() < len(what) - 1:
                what.append(f"one of the {raises.sum():,} levels that raise the chance")
                now, then = np.append(now, counts[raises].sum() / counts.sum()), np.append(then, then[raises].sum())
            return what, now, then
        if feature.is_yes_no and self.then.edges:
            return ["yes"], now[1:], then[1:]
        under, over = ("before", "after") if feature.is_date else ("under", "over")
        if self.then.edges:
            now, then = counts.cumsum()[:-1] / counts.sum(), then.cumsum()[:-1]
            fell, edges = now > then, [amount(feature, edge) for edge in self.then.edges]  # name the side that grew
            onwards = "or later" if feature.is_date else "or more"
            what = [f"{under} {e}" if down else f"{e} {onwards}" for e, down in zip(edges, fell, strict=True)]
            return what, np.where(fell, now, 1 - now), np.where(fell, then, 1 - then)
        # Without bins, it is still known that at most half the values lay on either side of the median.
        sides = np.array([(self.values < feature.median).sum(), (self.values > feature.median).sum()]) / counts.sum()
        return [f"{side} {amount(feature, feature.median)}" for side in (under, over)], sides, sides.clip(0, 0.5)

    def _outside(self, feature: Quantity) -> str:
        outside, then = outside_of(feature, self.values), self.then.outside + 2 / self.model.training_summary.cases
        share = float(outside.mean())
        if share <= then or not self._is_real(share, then, len(outside)):
            return ""
        inputs = [values[outside] for values in self.inputs]
        inputs[self.place] = inputs[self.place].clip(feature.low, feature.high)
        beyond = np.abs(self.shares[outside] - self.model.shares.of(inputs, len(inputs[0]))[self.place])
        reach = float(np.fmin(beyond, WIDEST_SHARE).mean())  # a value that has no log counts in full
        if reach < MATTERS or (share - then < STRAYS and share * reach < MATTERS):
            return ""
        ends = (amount(feature, end) for end in (feature.low, feature.high))
        return f"is outside the training range, {' to '.join(ends)}, in {percent(share, 0)} of {self.units}"

    def _unseen(self, feature: Category) -> str:
        """New labels turn up by chance about as often as training had labels with a single row."""
        cases, unseen = self.model.training_summary.cases, outside_of(feature, self.values)
        lone = 1 + len(feature.pooled) + sum(share * self.model.row_count < 1.5 for share in feature.shares)
        share, then = float(unseen.mean()), self.then.outside + lone / cases
        if share - then < STRAYS or not self._is_real(share, then, len(unseen)):
            return ""
        labels = feature.labels(self.table[feature.name])
        counts = np.bincount(labels.codes[self.rows[unseen]])
        new = [labels.names[code] for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]]
        which = f"{count(len(new), 'level')} that the model never saw, {names(new, 3)},"
        return f"has {which} in {percent(share, 0)} of {self.units}"

    def _is_real(self, now: ArrayLike, then: ArrayLike, cases: int, tests: int = 1) -> Mask:
        """Whether two shares differ beyond chance, by Chernoff's bound p ≤ exp(-G / 2), which holds at any size."""
        before = self.model.training_summary.cases
        now, then = np.clip(now, 0, 1), np.clip(then, 0, 1)
        both = (now * cases + then * before) / (cases + before)
        half_g = sum(n * (rel_entr(p, both) + rel_entr(1 - p, 1 - both)) for p, n in ((now, cases), (then, before)))
        return np.asarray(half_g > np.log(3 * tests * len(self.inputs) / FALSE_ALARMS))  # three kinds for a feature

    def _against(self, now: float, then: float, bound: bool = False) -> str:
        return f"{percent(now, 0)} of {self.units}, against {'at most ' * bound}{percent(then, 0)} in training"
